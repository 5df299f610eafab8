//! The programs whose builds are timed.

use crate::project::Library;

/// An attribute for pack, and the declaration that follows it.
type Field = (String, String);

/// How often each part of the source has been edited.
#[derive(Clone, Copy, Default)]
pub struct Edits {
    pub to_main: usize,
    pub to_struct: usize,
}

/// 100 structs of eight fields, for debug builds.
pub fn edited(library: Library, edits: Edits) -> String {
    const STRUCTS: usize = 100;
    let fields =
        |number| usual_fields(number, if number == STRUCTS / 2 { edits.to_struct } else { 0 });
    let round_trip = |number, encode: &str, decode: &str| {
        format!(
            "    let bytes = {encode}(&S{number} {{ id: {number}, ..Default::default() }}).unwrap();\n    \
             assert_eq!({decode}::<S{number}>(&bytes).unwrap().id, {number});\n"
        )
    };
    let ending = format!("    println!(\"edit {}\");\n", edits.to_main);
    program(library, (0..STRUCTS).map(fields), round_trip, &ending)
}

/// Structs of mixed fields, for release builds. `black_box` keeps the optimizer from working out
/// the bytes, or dropping the decoded fields.
pub fn mixed(library: Library, structs: usize, fields: usize) -> String {
    let fields = |number| (0..fields).map(|index| mixed_field(number, index)).collect();
    let round_trip = |number, encode: &str, decode: &str| {
        format!(
            "    let bytes = {encode}(std::hint::black_box(&S{number}::default())).unwrap();\n    \
             std::hint::black_box({decode}::<S{number}>(std::hint::black_box(&bytes)).unwrap());\n"
        )
    };
    program(library, (0..structs).map(fields), round_trip, "")
}

fn program(
    library: Library,
    structs: impl Iterator<Item = Vec<Field>>,
    round_trip: impl Fn(usize, &str, &str) -> String,
    ending: &str,
) -> String {
    let (derives, encode, decode) = match library {
        Library::Pack => ("pack_core::Pack", "pack_core::encode", "pack_core::decode"),
        Library::Postcard => (
            "serde::Serialize, serde::Deserialize",
            "postcard::to_allocvec",
            "postcard::from_bytes",
        ),
    };
    let (mut source, mut main) = (String::new(), String::new());
    for (number, fields) in structs.enumerate() {
        // A rotation can't be all zeros, so such a struct spells out its default.
        let rotates = |field: &str| field.ends_with("[f32; 4]");
        let derives_default = !fields.iter().any(|(_, field)| rotates(field));
        let default = if derives_default { "Default, " } else { "" };
        source += &format!("#[derive({default}{derives})]\nstruct S{number} {{\n");
        let mut values = String::new();
        for (attribute, field) in &fields {
            let attribute = if library == Library::Pack { attribute } else { "" };
            source += &format!("    {attribute} {field},\n");
            let name = field.split(':').next().unwrap_or_default();
            let value = if rotates(field) { "[0.5; 4]" } else { "Default::default()" };
            values += &format!("{name}: {value}, ");
        }
        source += "}\n";
        if !derives_default {
            source += &format!(
                "impl Default for S{number} {{ fn default() -> Self {{ Self {{ {values}}} }} }}\n"
            );
        }
        main += &round_trip(number, encode, decode);
    }
    format!("{source}fn main() {{\n{main}{ending}}}\n")
}

/// A game's usual mix. The numbers vary, so that no two structs are alike.
fn usual_fields(number: usize, edits: usize) -> Vec<Field> {
    let (bits, reach) = (8 + number % 8, 500 + number);
    let score = ["u32", "u64"][edits % 2];
    vec![
        (format!("#[pack(bits = {bits})]"), "id: u16".into()),
        ("#[pack(range = 0..=3)]".into(), "team: u8".into()),
        (String::new(), "alive: bool".into()),
        (String::new(), format!("score: {score}")),
        (format!("#[quant(bits = {bits}, min = 0, max = 360, wrap)]"), "heading: f32".into()),
        (format!("#[quant(bits = 8, min = 0, max = {reach})]"), "health: f32".into()),
        (format!("#[quant(bits = 16, min = -{reach}, max = {reach})]"), "aim: [f32; 3]".into()),
        ("#[delta(scale = 0.1)]".into(), "position: [f32; 3]".into()),
    ]
}

/// One of nine kinds. Their order and their numbers vary, so that little code can be merged.
fn mixed_field(number: usize, index: usize) -> Field {
    let variety = number + index / 9;
    let (bits, reach) = (8 + variety % 8, 500 + variety);
    let (attribute, kind) = match (number + index) % 9 {
        0 => (format!("#[pack(bits = {bits})]"), "u16"),
        1 => (String::new(), "bool"),
        2 => (format!("#[quant(bits = {bits}, min = 0, max = {reach})]"), "f32"),
        3 => (format!("#[quant(bits = 16, min = -{reach}, max = {reach})]"), "[f32; 3]"),
        4 => (format!("#[delta(scale = 0.{})]", 1 + variety % 5), "[f32; 3]"),
        5 => (format!("#[quant(rotation, bits = {})]", 29 + variety % 4), "[f32; 4]"),
        6 => (format!("#[pack(bits = {bits})]"), "Option<u32>"),
        7 => (String::new(), "String"),
        _ => (format!("#[pack(max_len = {})]", 4 + variety % 13), "Vec<u16>"),
    };
    (attribute, format!("f{index}: {kind}"))
}
