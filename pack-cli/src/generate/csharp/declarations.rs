//! The types that a C# program sees.

use super::{GENERIC, Types, block, members};
use crate::generate::model::Root;
use crate::generate::shapes::{Fields, Shape, TypeId};

impl Types<'_> {
    pub(super) fn declarations(&self) -> String {
        let mut out = String::new();
        let is_own = |root: &Root| self.model.names[root.id].as_ref() == Some(&root.name);
        for id in (0..self.model.shapes.len()).filter(|&id| self.model.names[id].is_some()) {
            let root =
                self.model.roots.iter().enumerate().find(|(_, root)| root.id == id && is_own(root));
            out += &self
                .declaration(id, &root.map(|(index, _)| self.methods(index)).unwrap_or_default());
            out.push('\n');
        }
        // An `enum` can have no methods, and the other types here are not ours.
        for (index, root) in self.model.roots.iter().enumerate() {
            if !is_own(root) || self.is_plain(root.id) {
                let ending = if is_own(root) { "_Codec" } else { "" };
                out += &format!(
                    "public static class {}{ending}\n{}\n",
                    root.name,
                    block(self.methods(index).trim())
                );
            }
        }
        out
    }

    fn declaration(&self, id: TypeId, methods: &str) -> String {
        let name = self.name(id);
        let (heading, body) = match &self.model.shapes[id] {
            Shape::Enum(_, variants) if self.is_plain(id) => {
                let names =
                    self.variants(id, variants).into_iter().map(|variant| variant.name + ",\n");
                (format!("enum {name}"), names.collect())
            }
            Shape::Enum(_, variants) => {
                let variants = self.variants(id, variants).into_iter().map(|variant| {
                    format!(
                        "\npublic sealed record {} : {}\n{}",
                        variant.name,
                        self.spelling(id),
                        block(&self.fields(&variant.fields))
                    )
                });
                (
                    format!("abstract partial record {name}"),
                    format!("private {name}() {{ }}\n{}{methods}", variants.collect::<String>()),
                )
            }
            Shape::Struct(_, fields) => {
                let fields = members(fields, [name]);
                match self.is_recursive[id] {
                    true => {
                        (format!("sealed partial record {name}"), self.fields(&fields) + methods)
                    }
                    false => (
                        format!(
                            "partial struct {name} : global::System.IEquatable<{}>",
                            self.spelling(id)
                        ),
                        self.fields(&fields) + &self.equality(id, &fields) + methods,
                    ),
                }
            }
            _ => unreachable!("only structs and enums have names"),
        };
        format!("public {heading}\n{}", block(body.trim()))
    }

    fn fields(&self, fields: &Fields) -> String {
        fields.iter().map(|(name, id)| format!("public {} {name};\n", self.spelling(*id))).collect()
    }

    /// A struct's own would use reflection.
    fn equality(&self, id: TypeId, fields: &Fields) -> String {
        let comparer = |id| format!("{GENERIC}.EqualityComparer<{}>.Default", self.spelling(id));
        let (mut equal, mut hash) = (String::new(), String::new());
        for (name, id) in fields {
            equal +=
                &format!("if (!{}.Equals({name}, other.{name})) return false;\n", comparer(*id));
            hash +=
                &format!("hash = unchecked(hash * 31 + {}.GetHashCode({name}!));\n", comparer(*id));
        }
        let own = self.spelling(id);
        format!(
            "\npublic bool Equals({own} other)\n{}\npublic override bool Equals(object? obj) => obj is {own} other && Equals(other);\n\npublic override int GetHashCode()\n{}",
            block(&format!("{equal}return true;")),
            block(&format!("var hash = 0;\n{hash}return hash;")),
        )
    }

    fn methods(&self, root: usize) -> String {
        let own = self.spelling(self.model.roots[root].id);
        let (bytes, marshalling) = ("global::System.ReadOnlySpan<byte>", self.marshalling_class());
        format!(
            "
public static global::Pack.Codec<{own}> Codec => {marshalling}.Root{root};
public static byte[] Schema() => Codec.Schema();
public static byte[] Encode({own} value) => Codec.Encode(value);
public static {own} Decode({bytes} message) => Codec.Decode(message);
public static {own} DecodeBulk({bytes} bytes) => Codec.DecodeBulk(bytes);
public static byte[] EncodeDelta({own} baseline, {own} value) => Codec.EncodeDelta(baseline, value);
public static {own} DecodeDelta({own} baseline, {bytes} delta) => Codec.DecodeDelta(baseline, delta);
public static {own} Snap({own} value) => Codec.Snap(value);
public static global::Pack.Receiver<{own}> Receiver(global::Pack.ReceiverOptions? options = null) => new(Codec, options);
public static global::Pack.InputSender<{own}> InputSender(global::Pack.InputSenderOptions? options = null) => new(Codec, options);
public static global::Pack.Translator<{own}> Translator({bytes} peer) => new(Codec, peer);
public static global::Pack.Replay<{own}, global::System.ValueTuple> Replay({bytes} file) => new(Codec, null, file);
public static global::Pack.Replay<{own}, T_> Replay<T_>({bytes} file, global::Pack.Codec<T_> events) => new(Codec, events, file);
"
        )
    }
}
