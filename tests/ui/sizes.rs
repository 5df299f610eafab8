use pack_core::Pack;

#[derive(Pack)]
#[pack(max_bits = 48)]
struct Player {
    #[pack(bits = 10)]
    id: u16,
    #[quant(bits = 8, min = 0, max = 360, wrap)]
    heading: f32,
    #[quant(bits = 12, min = -500, max = 500)]
    waypoint: [f32; 3],
}

#[derive(Pack)]
#[pack(max_bits = 16)]
enum Event {
    Ping,
    Hit(u8, Option<u8>),
}

#[derive(Pack)]
#[pack(bits = 8)]
struct Short(bool, bool);

#[derive(Pack)]
#[pack(bits = 9)]
struct Varying(Option<u8>);

#[derive(Pack)]
struct Offsets {
    a: bool,
    #[pack(offset = 8)]
    b: Option<u8>,
    #[pack(offset = 10)]
    c: u8,
}

#[derive(Pack)]
struct Profile {
    name: String,
}

#[derive(Pack)]
#[pack(max_bits = 1000)]
struct Unbounded {
    id: u8,
    profile: Option<Profile>,
}

fn main() {}
