use pack_core::Pack;

#[derive(Pack)]
#[pack(tag_bits = 2)]
enum Tagged {
    #[pack(tag = 1)]
    First,
    #[pack(tag = 1)]
    Duplicate,
    #[pack(tag = 4)]
    Oversized,
}

#[derive(Pack)]
#[pack(tag_bits = 1)]
enum Crowded {
    A,
    B,
    C,
}

#[derive(Pack)]
enum Partly {
    #[pack(tag = 1)]
    Tagged,
    Untagged,
}

#[derive(Pack)]
enum Weighted {
    #[pack(weight = 0)]
    Never,
    Sometimes,
}

fn main() {}
