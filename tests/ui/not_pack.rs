use pack_core::Pack;

struct Texture;

#[derive(Pack)]
struct Sprite {
    id: u8,
    texture: Texture,
}

fn main() {}
