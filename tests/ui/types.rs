use pack_core::Pack;

#[derive(Pack)]
struct Inner(f32);

#[derive(Pack)]
struct Misapplied {
    #[quant(bits = 8, min = 0, max = 1)]
    integer: u8,
    #[pack(bits = 8)]
    float: Option<f32>,
    #[quant(half)]
    mixed: (f32, bool),
    #[quant(half)]
    nested: Inner,
    #[pack(varint)]
    text: String,
    #[pack(max_len = 3)]
    number: u8,
    #[delta]
    no_grid: f32,
    #[quant(direction, bits = 16)]
    flat: [f32; 2],
    #[pack(bits = 8)]
    bits_of_a_float: half::f16,
}

#[derive(Pack)]
union Overlay {
    integer: u32,
    float: f32,
}

fn main() {}
