//! The module that `clients/typescript` runs. Its own identifiers start with `$`, which no name from a
//! schema can.

use std::fmt::{self, Write};

use super::model::Model;
use super::names::{Scope, camel, literal};
use super::shapes::{Fields, Shape, TypeId, is_positional};
use super::{NOTICE, hexadecimal};

/// Keywords start in lower case, and other globals are reached through `globalThis`.
pub const RESERVED_TYPES: &[&str] = &["Object"];

pub fn write(model: &Model) -> Result<String, fmt::Error> {
    let mut out =
        format!("// {NOTICE}\n/* eslint-disable */\n\nimport * as $ from \"pack-client\";\n");
    let types = Types(model);
    for (id, name) in model.names.iter().enumerate() {
        name.iter().try_for_each(|name| {
            writeln!(out, "\nexport type {name} ={};", types.definition(id))
        })?;
    }
    for root in &model.roots {
        let (name, id) = (&root.name, root.id);
        if model.names[id].as_ref() != Some(name) {
            writeln!(out, "\nexport type {name} = {};", types.spelling(id))?;
        }
        writeln!(out, "\nexport const {name} = /* @__PURE__ */ new $.PackType<{name}>(")?;
        writeln!(out, "  \"{}\",", hexadecimal(&root.schema))?;
        writeln!(
            out,
            "  (r) => {},\n  (w, v) => {{ {} }},\n);",
            types.read(id),
            types.write(id, "v")
        )?;
    }
    for id in (0..model.shapes.len()).filter(|&id| types.method(id).is_none()) {
        let (spelling, (read, write)) = (types.spelling(id), types.bodies(id));
        // A type with no parts uses neither argument.
        let name = |name: &str, is_used| if is_used { name.into() } else { format!("_{name}") };
        let r = name("r", read.contains("r.") || read.contains("(r)"));
        let (w, v) = (name("w", !write.is_empty()), name("v", !write.is_empty()));
        writeln!(out, "\nfunction $read{id}({r}: $.Reader): {spelling} {{\n{}}}", indented(&read))?;
        writeln!(
            out,
            "\nfunction $write{id}({w}: $.Writer, {v}: {spelling}): void {{\n{}}}",
            indented(&write)
        )?;
    }
    Ok(out)
}

fn indented(lines: &str) -> String {
    lines.lines().map(|line| format!("  {line}\n")).collect()
}

fn joined(items: impl IntoIterator<Item = String>, separator: &str) -> String {
    Vec::from_iter(items).join(separator)
}

fn scalar(name: &str) -> &'static str {
    match name {
        "bool" => "boolean",
        "char" => "string",
        "u64" | "i64" | "u128" | "i128" => "bigint",
        _ => "number",
    }
}

/// Each field with the name of its property.
fn properties(fields: &Fields, reserved: &[&str]) -> Fields {
    let (mut scope, is_newtype) =
        (Scope::new(reserved.iter().copied()), fields.len() == 1 && is_positional(fields));
    let property = |name| if is_newtype { "value".into() } else { camel(name) };
    fields.iter().map(|(name, id)| (scope.claim(property(name)), *id)).collect()
}

fn is_plain(variants: &[(String, Fields)]) -> bool {
    variants.iter().all(|(_, fields)| fields.is_empty())
}

struct Types<'a>(&'a Model);

impl Types<'_> {
    /// A struct is an object, unless it is a tuple or a newtype of something that is never null.
    fn shape(&self, id: TypeId) -> Form {
        match &self.0.shapes[id] {
            Shape::Struct(_, fields) if !fields.is_empty() && is_positional(fields) => {
                match fields[..] {
                    [(_, inner)] if self.0.names[inner].is_none() && !self.0.is_option(inner) => {
                        Form::Alias(inner)
                    }
                    [_] => Form::Own(self.0.shapes[id].clone()),
                    _ => Form::Own(Shape::Tuple(fields.iter().map(|field| field.1).collect())),
                }
            }
            shape => Form::Own(shape.clone()),
        }
    }

    fn spelling(&self, id: TypeId) -> String {
        self.0.names[id].clone().unwrap_or_else(|| self.definition(id).trim_start().into())
    }

    /// It starts with a space or a new line.
    fn definition(&self, id: TypeId) -> String {
        let shape = match self.shape(id) {
            Form::Alias(inner) => return self.definition(inner),
            Form::Own(shape) => shape,
        };
        let property = |(name, id): (String, TypeId)| format!("{name}: {}", self.spelling(id));
        let text = match shape {
            Shape::Scalar(name) => scalar(name).into(),
            Shape::Vector(name, len) => format!("[{}]", vec![scalar(name); len].join(", ")),
            Shape::Text => "string".into(),
            Shape::Option(inner) if self.0.is_option(inner) => {
                format!("{{ some: {} }} | null", self.spelling(inner))
            }
            Shape::Option(inner) => format!("{} | null", self.spelling(inner)),
            Shape::Array(_, item) | Shape::List(item) if self.0.is_byte(item) => {
                "globalThis.Uint8Array".into()
            }
            Shape::Array(_, item) | Shape::List(item) if self.0.is_option(item) => {
                format!("({})[]", self.spelling(item))
            }
            Shape::Array(_, item) | Shape::List(item) => format!("{}[]", self.spelling(item)),
            Shape::Set(key) => format!("globalThis.Set<{}>", self.spelling(key)),
            Shape::Map(key, value) => {
                format!("globalThis.Map<{}, {}>", self.spelling(key), self.spelling(value))
            }
            Shape::Tuple(parts) => {
                format!("[{}]", joined(parts.iter().map(|&part| self.spelling(part)), ", "))
            }
            Shape::Struct(_, fields) => {
                let lines = properties(&fields, &[])
                    .into_iter()
                    .map(|field| format!("  {};\n", property(field)));
                format!("{{\n{}}}", lines.collect::<String>())
            }
            Shape::Enum(_, variants) if variants.is_empty() => "never".into(),
            Shape::Enum(_, variants) if is_plain(&variants) => {
                joined(variants.iter().map(|(name, _)| literal(name)), " | ")
            }
            Shape::Enum(_, variants) => {
                let variant = |(name, fields): &(String, Fields)| {
                    let members = properties(fields, &["kind"])
                        .into_iter()
                        .map(|field| format!("; {}", property(field)));
                    format!("\n  | {{ kind: {}{} }}", literal(name), members.collect::<String>())
                };
                return variants.iter().map(variant).collect();
            }
        };
        format!(" {text}")
    }

    /// The reader's and the writer's own, if they have one for the type.
    fn method(&self, id: TypeId) -> Option<&'static str> {
        match self.0.shapes[id] {
            Shape::Scalar(name) => Some(name),
            Shape::Text => Some("text"),
            _ => None,
        }
    }

    fn read(&self, id: TypeId) -> String {
        self.method(id).map_or_else(|| format!("$read{id}(r)"), |method| format!("r.{method}()"))
    }

    fn write(&self, id: TypeId, value: &str) -> String {
        self.method(id).map_or_else(
            || format!("$write{id}(w, {value});"),
            |method| format!("w.{method}({value});"),
        )
    }

    /// Those of the functions that read a value from `r`, and that write `v` to `w`.
    fn bodies(&self, id: TypeId) -> (String, String) {
        let shape = match self.shape(id) {
            Form::Alias(inner) => {
                return (format!("return {};", self.read(inner)), self.write(inner, "v"));
            }
            Form::Own(shape) => shape,
        };
        let each = |count: &str, item| format!("r.repeat({count}, () => {})", self.read(item));
        let write_each = |item| format!("for (const item of v) {}", self.write(item, "item"));
        let tuple = |parts: Vec<(String, String)>| {
            let (len, (reads, writes)): (_, (Vec<_>, Vec<_>)) =
                (parts.len(), parts.into_iter().unzip());
            (
                format!("[{}]", reads.join(", ")),
                format!("w.expectLength(v, {len});\n{}", writes.join("\n")),
            )
        };
        let (value, write) = match shape {
            Shape::Scalar(_) | Shape::Text => unreachable!("those have methods"),
            Shape::Vector(name, len) => tuple(
                (0..len)
                    .map(|axis| (format!("r.{name}()"), format!("w.{name}(v[{axis}]);")))
                    .collect(),
            ),
            Shape::Tuple(parts) => tuple(
                parts
                    .iter()
                    .enumerate()
                    .map(|(at, &part)| (self.read(part), self.write(part, &format!("v[{at}]"))))
                    .collect(),
            ),
            Shape::Option(inner) => {
                let (some, value) = match self.0.is_option(inner) {
                    true => (format!("{{ some: {} }}", self.read(inner)), "v.some"),
                    false => (self.read(inner), "v"),
                };
                (
                    format!("r.u32() ? {some} : null"),
                    format!(
                        "w.u32(v == null ? 0 : 1);\nif (v != null) {}",
                        self.write(inner, value)
                    ),
                )
            }
            Shape::Array(len, item) if self.0.is_byte(item) => {
                (format!("r.bytes({len})"), format!("w.bytes(v, {len});"))
            }
            Shape::List(item) if self.0.is_byte(item) => {
                ("r.bytes(r.u32())".into(), "w.bytes(v);".into())
            }
            Shape::Array(len, item) => (
                each(&len.to_string(), item),
                format!("w.expectLength(v, {len});\n{}", write_each(item)),
            ),
            Shape::List(item) => {
                (each("r.u32()", item), format!("w.u32(v.length);\n{}", write_each(item)))
            }
            Shape::Set(key) => (
                format!("new globalThis.Set({})", each("r.u32()", key)),
                format!("w.u32(v.size);\n{}", write_each(key)),
            ),
            Shape::Map(key, value) => (
                format!(
                    "new globalThis.Map(r.repeat(r.u32(), () => [{}, {}] as const))",
                    self.read(key),
                    self.read(value)
                ),
                format!(
                    "w.u32(v.size);\nfor (const [key, item] of v) {{ {} {} }}",
                    self.write(key, "key"),
                    self.write(value, "item")
                ),
            ),
            Shape::Struct(_, fields) => self.object(None, &fields),
            Shape::Enum(_, variants) => return self.variants(&variants),
        };
        (format!("return {value};"), write)
    }

    fn object(&self, kind: Option<&str>, fields: &Fields) -> (String, String) {
        let fields = properties(fields, if kind.is_some() { &["kind"] } else { &[] });
        let reads = fields.iter().map(|(name, id)| format!("{name}: {}", self.read(*id)));
        let members = kind.map(|kind| format!("kind: {}", literal(kind))).into_iter().chain(reads);
        let writes = fields.iter().map(|(name, id)| self.write(*id, &format!("v.{name}")));
        (format!("{{ {} }}", joined(members, ", ")), joined(writes, "\n"))
    }

    fn variants(&self, variants: &[(String, Fields)]) -> (String, String) {
        let names = joined(variants.iter().map(|(name, _)| literal(name)), ", ");
        let (mut read, mut write) = (String::new(), String::new());
        for (position, (name, fields)) in variants.iter().enumerate() {
            let (object, writes) = self.object(Some(name), fields);
            read += &format!(
                "  case {position}: return {};\n",
                if is_plain(variants) { literal(name) } else { object }
            );
            if !fields.is_empty() {
                write += &format!(
                    "  case {}:\n{}",
                    literal(name),
                    indented(&indented(&format!("{writes}\nreturn;")))
                );
            }
        }
        let read = format!(
            "switch (r.u32()) {{\n{read}}}\nthrow new globalThis.Error(\"the engine gave an unknown variant\");"
        );
        match is_plain(variants) {
            true => (read, format!("w.variant([{names}], v);")),
            false => {
                (read, format!("w.variant([{names}], v.kind);\nswitch (v.kind) {{\n{write}}}"))
            }
        }
    }
}

enum Form {
    Alias(TypeId),
    Own(Shape),
}
