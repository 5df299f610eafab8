use pack_core::Pack;

#[derive(Pack)]
#[pack(maxbits = 100)]
struct Keys {
    #[quant(bist = 8, min = 0, max = 1)]
    misspelt: f32,
    #[pack(bits = 3, bits = 4)]
    duplicate: u8,
    #[pack(bits = 3, varint)]
    conflicting: u8,
    #[quant(bits = 8, min = 0, max = 1)]
    #[delta(scale = 0.1)]
    two_grids: f32,
    #[quant(bits = 8)]
    incomplete: f32,
    #[pack(scale = 0.1)]
    misplaced: f32,
    #[pack(skip, bits = 3)]
    skipped: u8,
    #[delta(predict = cubic)]
    predictor: u8,
    #[pack(bits = 9)]
    reported_with_them: u8,
}

// A type that holds a mistaken one adds no error of its own.
#[derive(Pack)]
#[pack(bits = 1)]
struct Holder(Keys);

#[derive(Pack)]
struct FloatRange(#[pack(range = 0.0..=1.0)] f32);

#[derive(Pack)]
struct Private(#[pack(owner_only)] u8);

#[derive(Pack)]
struct Marks {
    #[pack(velocity = sped)]
    misspelt: f32,
    #[pack(velocity = itself)]
    itself: f32,
}

#[derive(Pack)]
struct Both(#[pack(discrete, teleport)] u8);

#[derive(Pack)]
struct Velocities {
    #[pack(velocity = flat)]
    position: [f32; 3],
    flat: [f32; 2],
    #[pack(velocity = speed)]
    count: u32,
    speed: f32,
}

fn main() {}
