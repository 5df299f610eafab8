//! The code that builds values and takes them apart. Reading fills in `v`, and so reuses its objects.

use super::{Types, block, members};
use crate::generate::hexadecimal;
use crate::generate::shapes::{Fields, Shape, TypeId};

/// No name from a schema has an underscore within it.
const CLASS: &str = "Pack_Marshalling";

fn method(scalar: &str) -> String {
    if scalar == "char" { "I32".into() } else { scalar[..1].to_uppercase() + &scalar[1..] }
}

impl Types<'_> {
    pub(super) fn marshalling_class(&self) -> String {
        format!("global::{}.{CLASS}", self.namespace)
    }

    pub(super) fn marshalling(&self) -> String {
        let mut out = String::new();
        for (index, root) in self.model.roots.iter().enumerate() {
            let (own, id) = (self.spelling(root.id), root.id);
            let codec = format!(
                "public Codec{index}() : base(\"{}\") {{ }}\n\
                 protected override void Read(global::Pack.Reader r, ref {own} v) {{ {} }}\n\
                 protected override void Write(global::Pack.Writer w, in {own} v) {{ {} }}",
                hexadecimal(&root.schema),
                self.read(id, "v"),
                self.write(id, "v"),
            );
            out += &format!(
                "internal static readonly global::Pack.Codec<{own}> Root{index} = new Codec{index}();\n\n"
            );
            out += &format!(
                "private sealed class Codec{index} : global::Pack.Codec<{own}>\n{}\n",
                block(&codec)
            );
        }
        for id in (0..self.model.shapes.len()).filter(|&id| self.method(id).is_none()) {
            let (own, (read, write)) = (self.spelling(id), self.bodies(id));
            out += &format!(
                "private static void Read{id}(global::Pack.Reader r, ref {own} v)\n{}\n",
                block(&read)
            );
            out += &format!(
                "private static void Write{id}(global::Pack.Writer w, in {own} v)\n{}\n",
                block(&write)
            );
        }
        format!(
            "#nullable disable warnings\ninternal static class {CLASS}\n{}",
            block(out.trim_end())
        )
    }

    /// The reader's and the writer's own, if they have one for the type.
    fn method(&self, id: TypeId) -> Option<String> {
        match self.model.shapes[id] {
            Shape::Scalar(name) => Some(method(name)),
            Shape::Text => Some("Text".into()),
            Shape::List(item) if self.model.is_byte(item) => Some("Bytes".into()),
            _ => None,
        }
    }

    fn read(&self, id: TypeId, place: &str) -> String {
        match self.method(id) {
            Some(method) if self.model.shapes[id] == Shape::Text => {
                format!("{place} = r.{method}({place});")
            }
            Some(method) => format!("{place} = r.{method}();"),
            None => format!("Read{id}(r, ref {place});"),
        }
    }

    fn write(&self, id: TypeId, value: &str) -> String {
        self.method(id).map_or_else(
            || format!("Write{id}(w, {value});"),
            |method| format!("w.{method}({value});"),
        )
    }

    fn each_field(&self, owner: &str, fields: &Fields) -> (String, String) {
        let both = |(name, id): &(String, TypeId)| {
            let place = format!("{owner}.{name}");
            (self.read(*id, &place) + "\n", self.write(*id, &place) + "\n")
        };
        fields.iter().map(both).collect()
    }

    fn is_reference(&self, id: TypeId) -> bool {
        match self.model.shapes[id] {
            Shape::Scalar(_) | Shape::Vector(..) | Shape::Tuple(_) | Shape::Option(_) => false,
            Shape::Struct(..) => self.is_recursive[id],
            _ => !self.is_plain(id),
        }
    }

    /// Those of the methods that read `v` from `r`, and that write it to `w`.
    fn bodies(&self, id: TypeId) -> (String, String) {
        // The value within what `never_null` spells.
        let within = |id, place: &str| {
            if self.model.is_option(id) { format!("{place}.Value") } else { place.into() }
        };
        let fill = |item: String| {
            format!(
                "if (v is null) v = new(); else v.Clear();\nfor (var count = r.Count(); count > 0; count--)\n{}",
                block(&item)
            )
        };
        let fresh = |id, spelling: String, name: &str| {
            format!("{spelling} {name} = default;\n{}\n", self.read(id, &within(id, name)))
        };
        let drain = |item: String| {
            format!("w.Count(w.Enter(v).Count);\nforeach (var item in v) {{ {item} }}\nw.Leave();")
        };
        match self.model.shapes[id] {
            Shape::Scalar(_) | Shape::Text => unreachable!("those have methods"),
            Shape::Vector(name, len) => {
                let axes = if len == 1 { &["Item1"] } else { &["X", "Y", "Z", "W"][..len] };
                let method = method(name);
                axes.iter()
                    .map(|axis| {
                        (format!("v.{axis} = r.{method}();\n"), format!("w.{method}(v.{axis});\n"))
                    })
                    .collect()
            }
            Shape::Option(inner) => {
                let (old, value) = if self.is_reference(inner) {
                    ("v", "v")
                } else {
                    ("v.GetValueOrDefault()", "v.Value")
                };
                (
                    format!(
                        "if (r.Count() == 0) {{ v = null; return; }}\nvar some = {old};\n{}\nv = some;",
                        self.read(inner, &within(inner, "some"))
                    ),
                    format!(
                        "w.Count(v is null ? 0 : 1);\nif (v is not null) {}",
                        self.write(inner, &within(inner, value))
                    ),
                )
            }
            Shape::Array(len, item) => (
                format!(
                    "global::System.Array.Resize(ref v, {len});\nfor (var i = 0; i < {len}; i++) {}",
                    self.read(item, "v[i]")
                ),
                format!(
                    "global::Pack.Writer.ExpectLength(w.Enter(v), {len});\nforeach (var item in v) {}\nw.Leave();",
                    self.write(item, "item")
                ),
            ),
            Shape::List(item) | Shape::Set(item) => (
                fill(format!(
                    "{} item = default;\n{}\nv.Add(item);",
                    self.spelling(item),
                    self.read(item, "item")
                )),
                drain(self.write(item, "item")),
            ),
            Shape::Map(key, value) => (
                fill(format!(
                    "{}{} item = default;\n{}\nv[key] = item;",
                    fresh(key, self.never_null(key), "key"),
                    self.spelling(value),
                    self.read(value, "item")
                )),
                drain(format!(
                    "{} {}",
                    self.write(key, &within(key, "item.Key")),
                    self.write(value, "item.Value")
                )),
            ),
            Shape::Tuple(ref parts) => self.each_field(
                "v",
                &(1..).map(|number| format!("Item{number}")).zip(parts.iter().copied()).collect(),
            ),
            Shape::Struct(_, ref fields) => {
                match self.each_field("v", &members(fields, [self.name(id)])) {
                    (read, write) if self.is_recursive[id] => {
                        (format!("v ??= new();\n{read}"), format!("w.Enter(v);\n{write}w.Leave();"))
                    }
                    both => both,
                }
            }
            Shape::Enum(..) if self.is_plain(id) => {
                (format!("v = ({})r.Count();", self.spelling(id)), "w.Count((int)v);".into())
            }
            Shape::Enum(_, ref variants) => {
                let cases = self.variants(id, variants).into_iter().enumerate().map(|(position, variant)| {
                    let (class, (read, write)) = (format!("{}.{}", self.spelling(id), variant.name), self.each_field("variant", &variant.fields));
                    (
                        format!("case {position}:\n{}", block(&format!("var variant = v as {class} ?? new {class}();\n{read}v = variant;\nreturn;"))),
                        format!("case {class} variant:\n{}", block(&format!("w.Count({position});\n{write}break;"))),
                    )
                });
                let (reads, writes): (String, String) = cases.collect();
                (
                    format!("switch (r.Count())\n{}", block(&reads)),
                    format!("switch (w.Enter(v))\n{}w.Leave();", block(&writes)),
                )
            }
        }
    }
}
