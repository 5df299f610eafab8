//! Saves a game, loads it after its types have changed, and then reads it with no type at all.

use std::error::Error;

use pack_stream::DynamicSave;

mod released {
    use pack_core::Pack;

    #[derive(Pack)]
    pub struct Game {
        pub gold: u8,
        #[quant(step = 0.5, min = -100, max = 100)]
        pub position: [f32; 2],
        pub saw_tutorial: bool,
        pub map: Vec<Tile>,
    }

    #[derive(Pack, Clone)]
    pub enum Tile {
        Grass,
        Water,
    }
}

mod patched {
    use pack_core::Pack;

    #[derive(Pack)]
    pub struct Game {
        pub map: Vec<Tile>,
        #[quant(step = 0.01, min = -500, max = 500)]
        pub position: [f32; 2],
        #[pack(rename = "gold", varint)]
        pub coins: u32,
        #[pack(default = 3)]
        pub lives: u8,
    }

    #[derive(Pack, PartialEq)]
    pub enum Tile {
        Lava,
        Water,
        Grass,
    }

    /// A change that the save doesn't survive.
    #[derive(Pack)]
    pub struct Poorer {
        #[pack(range = 0..=99)]
        pub gold: u8,
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("slot1.save");

    let mut map = vec![released::Tile::Grass; 256 * 256];
    map[1000..1300].fill(released::Tile::Water);
    let game = released::Game { gold: 200, position: [12.3, -7.0], saw_tutorial: true, map };
    pack_stream::save(&path, &game)?;

    let patched::Game { map, position, coins, lives } = pack_stream::load(&path)?;
    let water = map.iter().filter(|&tile| *tile == patched::Tile::Water).count();
    println!("After the patch: {coins} coins, {lives} lives, at {position:?}, {water} water tiles");
    if let Err(error) = pack_stream::load::<patched::Poorer>(&path) {
        println!("With a narrower range: {error}");
    }

    let save = DynamicSave::open(&path)?;
    println!("\n{} bytes on disk, for {} of plain bits:", save.file_len(), save.plain_len());
    print!("{}", save.schema());
    println!("\nsaw_tutorial = {:?}", save.value()?["saw_tutorial"]);
    Ok(())
}
