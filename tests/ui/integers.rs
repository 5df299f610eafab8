use pack_core::Pack;

#[derive(Pack)]
struct Integers {
    #[pack(bits = 9)]
    too_wide: u8,
    #[pack(bits = 0)]
    no_bits: u8,
    #[pack(range = -1..=300)]
    outside: u8,
    #[pack(range = 5..5)]
    empty: u8,
    #[delta(bits = 17)]
    wide_difference: i16,
    #[pack(max_len = -1)]
    no_length: String,
}

fn main() {}
