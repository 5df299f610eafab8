//! Reading a save without its type.

use std::collections::BTreeMap;

use pack_core::{Cause, Pack};
use pack_stream::{DynamicSave, FileError, SaveOptions, Value, save_to_bytes};

use crate::game::game;

#[derive(Pack)]
struct Hero {
    #[pack(range = -1..=3)]
    team: i8,
    #[quant(step = 0.5, min = 0, max = 10)]
    at: [f32; 2],
    #[pack(max_len = 7)]
    name: Option<String>,
    bag: BTreeMap<char, Vec<Item>>,
}

#[derive(Pack)]
enum Item {
    Torch,
    Coins(u128),
}

fn hero() -> DynamicSave {
    let bag = [('a', vec![Item::Torch, Item::Coins(u128::MAX)])].into();
    let hero = Hero { team: -1, at: [1.3, 10.0], name: Some("Ada".into()), bag };
    let bytes = SaveOptions::new().entropy_coding(false).save_to_bytes(&hero).unwrap();
    DynamicSave::open_from_bytes(&bytes).unwrap()
}

#[test]
fn the_value_is_what_the_type_would_see() {
    let items = vec![
        Value::Variant("Torch".into(), [].into()),
        Value::Variant("Coins".into(), [("0".into(), Value::Uint(u128::MAX))].into()),
    ];
    let expected = [
        ("team", Value::Int(-1)),
        ("at", Value::List(vec![Value::F32(1.5), Value::F32(10.0)])),
        ("name", Value::Option(Some(Box::new(Value::String("Ada".into()))))),
        ("bag", Value::Map(vec![(Value::Char('a'), Value::List(items))])),
    ];
    let value = hero().value().unwrap();
    assert_eq!(value, Value::Struct(expected.map(|(name, value)| (name.into(), value)).into()));
    assert_eq!(value.get("mana"), None);
}

#[test]
fn floats_match_typed_decoding_bit_for_bit() {
    let game = game(1, 50);
    let save = DynamicSave::open_from_bytes(&save_to_bytes(&game).unwrap()).unwrap();
    let (value, codecs) = (save.value().unwrap(), &game.codecs);
    let vectors: [(_, &[f32]); 8] = [
        ("stick", &codecs.stick),
        ("aim", &codecs.aim),
        ("turn", &codecs.turn),
        ("classic", &codecs.classic),
        ("spin", &codecs.spin),
        ("cell", &codecs.cell),
        ("grain", &codecs.grain),
        ("point", &codecs.point),
    ];
    for (name, floats) in vectors {
        assert_eq!(
            value["codecs"][name],
            Value::List(floats.iter().map(|&x| Value::F32(x)).collect())
        );
    }
    assert_eq!(value["codecs"]["heading"], Value::F32(codecs.heading));
    assert_eq!(value["codecs"]["centred"], Value::F64(codecs.centred));
}

#[test]
fn the_schema_prints_as_a_list_of_fields() {
    let expected = "\
team                   i8 (range = -1..=3)
at                     [f32; 2] (step = 0.5, min = 0, max = 10)
name                   Option
name                   string (max_len = 7)
bag                    map
bag[].key              char
bag[].value            list
bag[].value[]          enum (Torch, Coins)
bag[].value[].Coins.0  u128
";
    assert_eq!(hero().schema().to_string(), expected);
}

#[test]
fn field_costs_add_up_to_the_body() {
    let costs = hero().field_costs().unwrap();
    assert_eq!((&*costs[1].path, costs[1].bits), ("at", 10.0));

    let game = game(2, 200);
    let total = |coding| {
        let bytes = SaveOptions::new().entropy_coding(coding).save_to_bytes(&game).unwrap();
        let save = DynamicSave::open_from_bytes(&bytes).unwrap();
        assert_eq!((save.is_entropy_coded(), save.file_len()), (coding, bytes.len()));
        assert_eq!(save.plain_len(), pack_core::encode(&game).unwrap().len() as u64);
        (save.field_costs().unwrap().iter().map(|cost| cost.bits).sum::<f64>(), bytes.len() as f64)
    };
    let (plain, coded) = (total(false), total(true));
    assert_eq!(plain.0, pack_core::bit_len(&game).unwrap() as f64);
    assert!(((plain.0 - coded.0) / 8.0 - (plain.1 - coded.1)).abs() < 5.0);
}

#[test]
fn a_dynamic_value_keeps_to_the_allocation_limit() {
    let bytes = save_to_bytes(&(vec![false; 100_000],)).unwrap();
    let save = SaveOptions::new().max_allocation(1 << 20).open_from_bytes(&bytes).unwrap();
    let error = save.value().unwrap_err();
    assert!(matches!(error, FileError::Stored { cause: Cause::AllocationLimit, .. }), "{error}");
}
