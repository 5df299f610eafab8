use half::f16;
use pack_core::{Pack, decode, decode_delta, encode, encode_delta};

#[test]
fn every_f16_is_its_own_bits() {
    assert_eq!(f16::MAX_BITS, Some(16));
    for bits in 0..=u16::MAX {
        assert_eq!(encode(&f16::from_bits(bits)).unwrap(), bits.to_le_bytes());
        assert_eq!(decode::<f16>(&bits.to_le_bytes()).unwrap().to_bits(), bits);
    }
}

#[test]
fn f16_serves_as_a_field() {
    #[derive(Pack, Debug, PartialEq)]
    struct Weights(#[pack(max_len = 3)] Vec<f16>);

    let weights = Weights(vec![f16::ONE]);
    assert_eq!(encode(&weights).unwrap(), [0x01, 0xf0, 0x00]);
    assert_eq!(decode(&[0x01, 0xf0, 0x00]), Ok(weights));
}

#[test]
fn a_long_run_and_its_delta_are_those_of_the_bits() {
    let (base, bits) = (vec![0u16; 100], Vec::from_iter((0..100).map(|i| i * 601)));
    let floats = |bits: &[u16]| Vec::from_iter(bits.iter().copied().map(f16::from_bits));
    assert_eq!(encode(&floats(&bits)), encode(&bits));
    let delta = encode_delta(&floats(&base), &floats(&bits)).unwrap();
    assert_eq!(delta, encode_delta(&base, &bits).unwrap());
    assert_eq!(encode(&decode_delta(&floats(&base), &delta).unwrap()), encode(&bits));
}

#[test]
fn it_is_interpolated_as_a_number() {
    let [a, b, between] = [1.0, 4.0, 2.5].map(f16::from_f32);
    assert_eq!(pack_core::interpolate(&a, &b, 0.5), between);
}
