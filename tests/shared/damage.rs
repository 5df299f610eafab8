//! Damaged copies of valid input.

/// Calls `decode` on `bytes` cut at every length, with every bit flipped, and with seeded bursts of
/// noise. It tells whether it accepted the input, and may hold `most_bytes` of heap.
pub fn survives(bytes: &[u8], most_bytes: u64, mut decode: impl FnMut(&[u8]) -> bool) {
    let mut accepts = |input: &[u8]| {
        let mut accepted = false;
        let used = allocation_counter::measure(|| accepted = decode(input)).bytes_max;
        assert!(used <= most_bytes, "{used} bytes were allocated for {input:?}");
        accepted
    };
    assert!(accepts(bytes));
    for len in 0..bytes.len() {
        assert!(!accepts(&bytes[..len]), "accepted the first {len} bytes");
    }
    for bit in 0..bytes.len() * 8 {
        let mut flipped = bytes.to_vec();
        flipped[bit / 8] ^= 1 << (bit % 8);
        accepts(&flipped);
    }
    let mut random = fastrand::Rng::with_seed(8);
    for _ in 0..2000 {
        let mut noisy = bytes.to_vec();
        let start = random.usize(..bytes.len());
        let end = bytes.len().min(start + random.usize(1..12));
        random.fill(&mut noisy[start..end]);
        accepts(&noisy);
    }
}
