//! That the kernels really take a run, and equal the scalar code at each level that the CPU has.
//! The tests of the root package cover every codec and width.

use std::vec::Vec;

use fearless_simd::{Level, Simd};

use super::decode::decode_with;
use super::encode::{encode_with, leading_groups};
use super::suits;
use crate::batch::destination::Fresh;
use crate::codec::{Axes, QuantSpec, Spec};
use crate::coder::{Attributes, Auto, Plain};
use crate::{BitReader, BitWriter, Pack};

enum ElevenBits {}

impl Attributes for ElevenBits {
    type OfLeaves = Self;
    const SPEC: Spec = {
        let (bits, min, max) = (Axes::All(11.0), Axes::All(-1.0), Axes::All(1.0));
        Spec { quant: Some(QuantSpec { bits, min, max, ..QuantSpec::EMPTY }), ..Spec::PLAIN }
    };
}

fn compare<S: Simd, const N: usize>(simd: S) {
    type Codec = Auto<ElevenBits>;
    let mut rng = fastrand::Rng::with_seed(1);
    for (start, len) in (0..8).flat_map(|start| (23..41).map(move |len| (start, len))) {
        let values: Vec<_> = (0..len).map(|_| [(); N].map(|()| rng.f32() * 2.2 - 1.1)).collect();
        let groups = leading_groups::<Codec, _>(&values);
        let [scalar, batched] = [&[], groups].map(|groups| {
            let mut bytes = Vec::new();
            let mut writer = BitWriter::growing(&mut bytes);
            writer.write_bits(u64::MAX, start);
            let done = encode_with::<S, Codec, _>(simd, groups, &mut writer) * 8;
            assert_eq!(done, 8 * groups.len());
            values[done..].iter().for_each(|value| writer.write_with::<Codec, _>(value).unwrap());
            writer.finish().unwrap();
            bytes
        });
        assert_eq!(batched, scalar);

        let (mut reader, mut decoded) = (BitReader::new(&scalar), Vec::<[f32; N]>::new());
        reader.skip(start.into());
        let done = decode_with::<S, Codec, Codec, _>(simd, Fresh(&mut decoded, len), &mut reader);
        assert!(done >= 8 * groups.len() && !groups.is_empty());
        let mut snapped = values;
        snapped.iter_mut().for_each(|value| <Codec as crate::coder::Decoder<_>>::snap(value, 0));
        assert_eq!(decoded, snapped[..done]);
    }
}

#[test]
fn each_level_equals_the_scalar_code() {
    let best = Level::try_detect().unwrap_or(Level::baseline());
    #[allow(unused_mut, reason = "only x86 has more levels")]
    let mut levels = Vec::from([Level::baseline(), best]);
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    levels.extend(
        [best.as_sse4_2().map(Level::Sse4_2), best.as_avx2().map(Level::Avx2)]
            .into_iter()
            .flatten(),
    );
    for level in levels {
        fearless_simd::dispatch!(level, simd => {
            compare::<_, 1>(simd);
            compare::<_, 14>(simd);
        });
    }
}

#[test]
fn only_small_records_of_a_fixed_shape_are_batched() {
    fn batched<T: Pack>() -> bool {
        suits::<Auto<Plain>, T>()
    }
    assert!(batched::<bool>() && batched::<(u64, [(i8, f32); 5])>() && batched::<[u16; 64]>());
    assert!(!batched::<u64>() && !batched::<Option<u8>>() && !batched::<[bool; 65]>());
    assert!(!batched::<()>() && !batched::<Result<u8, (bool, [bool; 7])>>());
}
