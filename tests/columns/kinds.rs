//! Every kind of field.

use std::collections::BTreeMap;
use std::num::NonZeroU8;
use std::rc::Rc;

use fastrand::Rng;
use pack_core::{Columns, Convert, Error, Pack, Result, decode, decode_into, encode};

use crate::snapped;

#[derive(Clone, Copy, Debug, PartialEq, Pack)]
enum Stance {
    Standing,
    Crouching,
    Prone,
}

#[derive(Clone, Debug, PartialEq, Pack)]
struct Gear {
    stance: Stance,
    #[pack(bits = 5)]
    ammo: i8,
}

#[derive(Clone, Debug, PartialEq, Pack, Columns)]
struct Everything {
    alive: bool,
    nothing: (),
    #[pack(bits = 57)]
    widest_window: u64,
    #[pack(bits = 63)]
    two_windows: i64,
    word: f64,
    #[pack(bits = 99)]
    wide: u128,
    letter: char,
    count: NonZeroU8,
    gear: Gear,
    boxed: Box<Gear>,
    #[pack(bits = 7)]
    too_large_for_the_stack: [u8; 75],
    #[quant(half)]
    mass: f32,
    #[quant(bits = [9, 10, 11], min = -50, max = 50)]
    waypoint: [f32; 3],
    #[quant(direction, bits = 15)]
    aim: [f32; 3],
    #[quant(rotation, bits = 29)]
    rotation: [f32; 4],
    #[quant(smallest_three, bits = 32)]
    three: [f32; 4],
    #[quant(axis_angle, bits = 30)]
    axis_angle: [f64; 4],
    #[quant(hex, bits = 21, min = -1, max = 1)]
    hex: [f32; 2],
    #[quant(fcc, bits = 31, min = -1, max = 1)]
    fcc: [f32; 3],
    #[quant(bcc, bits = 33, min = -1, max = 1)]
    #[delta]
    bcc: [f32; 3],
    target: Option<u16>,
    scores: BTreeMap<u8, u8>,
}

impl Everything {
    fn random(random: &mut Rng) -> Self {
        let mut floats = random.fork();
        let mut float = |()| floats.f32() * 2.0 - 1.0;
        let stance = [Stance::Standing, Stance::Crouching, Stance::Prone][random.usize(..3)];
        Self {
            alive: random.bool(),
            nothing: (),
            widest_window: random.u64(..1 << 57),
            two_windows: random.i64(-1 << 62..1 << 62),
            word: random.f64(),
            wide: random.u128(..1 << 99),
            letter: random.char(..),
            count: NonZeroU8::new(random.u8(1..)).unwrap(),
            gear: Gear { stance, ammo: random.i8(-16..16) },
            boxed: Box::new(Gear { stance, ammo: random.i8(-16..16) }),
            too_large_for_the_stack: [(); 75].map(|()| random.u8(..128)),
            mass: float(()),
            waypoint: [(); 3].map(&mut float),
            aim: [(); 3].map(&mut float),
            rotation: [(); 4].map(&mut float),
            three: [(); 4].map(&mut float),
            axis_angle: [(); 4].map(&mut float).map(f64::from),
            hex: [(); 2].map(&mut float),
            fcc: [(); 3].map(&mut float),
            bcc: [(); 3].map(&mut float),
            target: random.bool().then(|| random.u16(..)),
            scores: (0..random.u8(..3)).map(|key| (key, random.u8(..))).collect(),
        }
    }
}

#[test]
fn every_codec_gives_what_the_wire_would() {
    let mut random = Rng::with_seed(1);
    let mut model: Vec<_> = (0..130).map(|_| Everything::random(&mut random)).collect();
    let mut columns = EverythingColumns::new();
    columns.extend_from_slice(&model).unwrap();
    for index in 0..60 {
        model[index] = Everything::random(&mut random);
        columns.get_mut(index).unwrap().assign(&model[index]).unwrap();
        assert_eq!(columns.swap_remove(index / 2), snapped(&model.swap_remove(index / 2)));
    }
    let model = snapped(&model);
    let decoded: EverythingColumns = decode(&encode(&columns).unwrap()).unwrap();
    for columns in [columns, decoded] {
        assert_eq!(columns.iter().map(Everything::from).collect::<Vec<_>>(), model);
        assert_eq!(columns.widest_window().max(), model.iter().map(|row| row.widest_window).max());
        assert_eq!(columns.nothing().count(), model.len());
        let mut rotations = vec![[0.0; 4]; model.len()];
        columns.rotation().unpack_into(&mut rotations);
        assert!(model.iter().map(|row| row.rotation).eq(rotations));
        assert!(columns.aim().as_slice().is_none() && columns.target().as_slice().is_some());
    }
}

#[test]
fn a_refusal_deep_in_a_large_field_changes_nothing() {
    let row = Everything::random(&mut Rng::with_seed(2));
    let mut columns = EverythingColumns::new();
    columns.push(&row).unwrap();
    let mut view = columns.get_mut(0).unwrap();
    let mut bad = [1; 75];
    bad[74] = 128;
    let error = view.set_too_large_for_the_stack(bad).unwrap_err();
    assert_eq!(*error.path(), "too_large_for_the_stack[74]");
    assert_eq!(*view.set_rotation([0.0; 4]).unwrap_err().path(), "rotation");
    assert_eq!(view.to_value(), snapped(&row));
}

/// Neither `Pack` nor `Clone`.
#[derive(Debug, PartialEq)]
struct Positive(f32);

struct AsFloat;

impl Convert<Positive> for AsFloat {
    type Packed = f32;

    fn pack(value: &Positive) -> Result<f32> {
        Ok(value.0)
    }

    fn unpack(packed: f32) -> Result<Positive> {
        if packed > 0.0 { Ok(Positive(packed)) } else { Err(Error::custom("not positive")) }
    }
}

#[test]
fn a_value_that_its_converter_could_not_read_back_is_refused() {
    #[derive(Debug, Pack, Columns)]
    struct Scaled {
        #[pack(with = AsFloat)]
        #[quant(step = 1, min = 0, max = 255)]
        scale: Positive,
    }

    let mut columns = ScaledColumns::new();
    columns.push(&Scaled { scale: Positive(2.2) }).unwrap();
    let error = columns.push(&Scaled { scale: Positive(0.2) }).unwrap_err();
    assert_eq!(error.to_string(), "`scale`: not positive");
    assert_eq!(columns.clone().scale().collect::<Vec<_>>(), [Positive(2.0)]);
    let error = decode::<ScaledColumns>(&encode(&vec![5u8, 0]).unwrap()).unwrap_err();
    assert_eq!(error.to_string(), "`scale[1]`: not positive");
}

#[test]
fn a_skipped_field_is_kept_in_memory_and_left_off_the_wire() {
    #[derive(Debug, Pack, Columns)]
    struct Sprite {
        #[pack(skip, default = Rc::from(Self::BLANK))]
        texture: Rc<str>,
        frame: u8,
    }

    impl Sprite {
        const BLANK: &str = "blank";
    }

    let texture = Rc::<str>::from("hero");
    let mut columns = SpriteColumns::new();
    columns.push(&Sprite { texture: texture.clone(), frame: 1 }).unwrap();
    assert!(Rc::ptr_eq(&columns.get(0).unwrap().texture(), &texture));
    assert_eq!(encode(&columns), encode(&vec![1u8]));

    decode_into(&mut columns, &encode(&vec![5u8, 6]).unwrap()).unwrap();
    assert_eq!(columns.texture().collect::<Vec<_>>(), ["hero".into(), "blank".into()]);
    columns
        .get_mut(0)
        .unwrap()
        .apply_delta(&pack_core::encode_delta(&(5u8,), &(9u8,)).unwrap())
        .unwrap();
    assert_eq!((columns.get(0).unwrap().frame(), Rc::strong_count(&texture)), (9, 2));
    columns.clear();
    assert_eq!(Rc::strong_count(&texture), 1);
}
