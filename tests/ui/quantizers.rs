use pack_core::Pack;

#[derive(Pack)]
struct Ranges {
    #[quant(bits = 8, min = 5, max = 5)]
    empty: f32,
    #[quant(bits = 8, min = 0, max = 1e39)]
    beyond_f32: f32,
    #[quant(bits = 8, min = 0, max = 1, exact_zero)]
    lopsided: f32,
    #[quant(bits = 8, min = [0, 0], max = 1)]
    axes: [f32; 3],
}

#[derive(Pack)]
struct Steps {
    #[quant(step = 0, min = 0, max = 1)]
    zero: f32,
    #[quant(step = 0.3, min = 0, max = 1)]
    uneven: f32,
    #[delta(scale = -0.1)]
    negative: f32,
    #[delta(scale = f64::INFINITY)]
    infinite: f32,
}

#[derive(Pack)]
struct Precision {
    #[quant(bits = 33, min = 0, max = 1)]
    wider_than_the_type: f32,
    #[quant(bits = 26, min = -500, max = 500)]
    too_many_bits: f32,
    #[quant(step = 0.0001, min = 0, max = 100_000)]
    too_fine: f32,
    #[quant(bits = 8, min = -500, max = 500, max_error = 0.01)]
    missed: f32,
    #[quant(min = -500, max = 500, max_error = 1e-9)]
    unreachable: f32,
}

fn main() {}
