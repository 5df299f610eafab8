//! Makes a type, changes it by the manual's table, and checks what a value of it loads as.
//!
//! The types are made at run time, so values are compared as the bits that the new type would have.

use std::fmt;

use pack_core::__private::bits::varint;
use pack_core::__private::walk::Graph;
use pack_core::dynamic::{DefaultValue, Field, Length, Node, NodeId, Variant, Variants};
use pack_core::{BitReader, BitWriter, Limits};
use pack_stream::__private::Transcoder;
use pack_stream::FileError;

const DEFAULT: u8 = 7;

#[derive(Clone, Debug)]
enum Type {
    /// A `u8` or a `u16`.
    Integer {
        wide: bool,
    },
    Text,
    Struct(Vec<Member>),
    Option(Box<Type>),
    /// Each variant is a struct.
    Enum(Vec<Member>),
    Array(usize, Box<Type>),
    List(Box<Type>),
}

#[derive(Clone)]
struct Member {
    name: String,
    ty: Type,
    has_default: bool,
    moved: bool,
}

impl fmt::Debug for Member {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {:?}", self.name, self.ty)
    }
}

#[derive(Clone, Debug)]
enum Value {
    Integer(u64),
    Parts(Vec<Value>),
    Option(Option<Box<Value>>),
    Variant(usize, Box<Value>),
}

/// Turns an old value into the new one, or into `None` if loading must fail.
type Migration = Box<dyn Fn(Value) -> Option<Value>>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    Loaded,
    Refused,
    /// The types allow two readings.
    Unclear,
}

/// Takes all its choices from `choices`, and panics if a value loads wrongly.
///
/// If it `mixes` changes to newtypes and to tuples' lengths, two histories can end in the same
/// type. Loading takes the simpler, and a search soon finds a case where that was not the true one.
pub fn check(choices: &[u8], mixes: bool) -> Outcome {
    let (choices, tuples_grow, rewraps, resizes) = (choices.iter(), false, true, true);
    let maker = &mut Maker { choices, names: 0, tuples_grow, rewraps, resizes };
    let mode = maker.below(4);
    maker.tuples_grow = mode.is_multiple_of(2);
    (maker.rewraps, maker.resizes) = (mixes || mode < 2, mixes || mode >= 2);
    let old = maker.any_type(4);
    let value = maker.value(&old);
    let (new, migration) = maker.evolve(old.clone());
    let (stored, mut loaded) = (bits(&old, &value), Vec::new());
    let result = Transcoder::new(&graph(&old), &graph(&new)).and_then(|transcoder| {
        transcoder.transcode(&mut BitReader::new(&stored), &mut loaded, Limits::new())
    });
    match (result, migration(value.clone())) {
        (Ok(()), Some(expected)) if loaded == bits(&new, &expected) => Outcome::Loaded,
        (Err(FileError::Incompatible { .. }), None) => Outcome::Refused,
        // A tuple that gains a newtype round it as its first field loses one looks like two that changed their lengths.
        (Err(FileError::Incompatible { reason, .. }), _)
            if reason.contains("unclear")
                || maker.rewraps && reason.contains("would be dropped") =>
        {
            Outcome::Unclear
        }
        (result, expected) => panic!("{old:?}\n{new:?}\n{value:?}\n{expected:?}\n{result:?}"),
    }
}

fn member(name: impl ToString, ty: Type) -> Member {
    Member { name: name.to_string(), ty, has_default: false, moved: false }
}

fn is_tuple(members: &[Member]) -> bool {
    members.first().is_some_and(|member| member.name == "0")
}

impl Type {
    fn is_optional(&self) -> bool {
        match self {
            Self::Struct(members) => {
                matches!(&members[..], [only] if is_tuple(members) && only.ty.is_optional())
            }
            other => matches!(other, Self::Option(_)),
        }
    }
}

fn on_parts(edit: impl Fn(&mut Vec<Value>) -> Option<()> + 'static) -> Migration {
    Box::new(move |mut value| {
        let Value::Parts(parts) = &mut value else { unreachable!() };
        edit(parts).map(|()| value)
    })
}

fn always(edit: impl Fn(&mut Vec<Value>) + 'static) -> Migration {
    on_parts(move |parts| {
        edit(parts);
        Some(())
    })
}

fn then(first: Migration, second: Migration) -> Migration {
    Box::new(move |value| second(first(value)?))
}

fn each(migration: Migration) -> Migration {
    on_parts(move |parts| {
        parts.iter_mut().try_for_each(|part| migration(part.clone()).map(|new| *part = new))
    })
}

struct Maker<'a> {
    choices: std::slice::Iter<'a, u8>,
    names: usize,
    /// Or else they shrink. A field that leaves one tuple as another joins the next can't be told
    /// from one that stays while newtypes change round it.
    tuples_grow: bool,
    /// Newtypes may come and go.
    rewraps: bool,
    /// Tuples may change their length.
    resizes: bool,
}

impl Maker<'_> {
    fn below(&mut self, count: usize) -> usize {
        usize::from(*self.choices.next().unwrap_or(&0)) % count
    }

    fn name(&mut self) -> String {
        self.names += 1;
        format!("n{}", self.names)
    }

    fn any_type(&mut self, depth: usize) -> Type {
        match self.below(if depth == 0 { 3 } else { 12 }) {
            kind @ (0 | 1) => Type::Integer { wide: kind == 1 },
            2 => Type::Text,
            3 => Type::Option(Box::new(self.any_type(depth - 1))),
            4 => Type::Array(self.below(6), Box::new(self.any_type(depth - 1))),
            5 => Type::List(Box::new(self.any_type(depth - 1))),
            6 => Type::Enum(
                (0..=self.below(3)).map(|_| member(self.name(), self.any_struct(depth))).collect(),
            ),
            _ => self.any_struct(depth),
        }
    }

    fn any_struct(&mut self, depth: usize) -> Type {
        let is_tuple = self.below(3) > 0;
        let members = (0..=self.below(3)).map(|position| {
            let name = if is_tuple { position.to_string() } else { self.name() };
            member(name, self.any_type(depth - 1))
        });
        Type::Struct(members.collect())
    }

    fn value(&mut self, ty: &Type) -> Value {
        match ty {
            Type::Integer { wide } => {
                Value::Integer((self.below(256) + usize::from(*wide) * self.below(9)) as u64)
            }
            Type::Text => Value::Parts(
                (0..self.below(3)).map(|_| Value::Integer(self.below(128) as u64)).collect(),
            ),
            Type::Struct(members) => {
                Value::Parts(members.iter().map(|member| self.value(&member.ty)).collect())
            }
            Type::Option(inner) => {
                Value::Option((self.below(4) > 0).then(|| Box::new(self.value(inner))))
            }
            Type::Enum(variants) => {
                let position = self.below(variants.len());
                Value::Variant(position, Box::new(self.value(&variants[position].ty)))
            }
            Type::Array(len, element) => {
                Value::Parts((0..*len).map(|_| self.value(element)).collect())
            }
            Type::List(element) => {
                Value::Parts((0..self.below(4)).map(|_| self.value(element)).collect())
            }
        }
    }

    /// Changes the type's parts, then perhaps the type itself, and then perhaps what lies round it.
    fn evolve(&mut self, old: Type) -> (Type, Migration) {
        // An `Option` always pairs with an `Option`, so one is never put directly round another.
        let (was_optional, was_newtype) =
            (old.is_optional(), matches!(&old, Type::Struct(m) if m.len() == 1 && is_tuple(m)));
        let (ty, migration) = self.change(old);
        let (ty, outer): (_, Migration) = match (self.below(12), ty) {
            (1 | 2, ty) if self.rewraps => (
                Type::Struct(vec![member(0, ty)]),
                Box::new(|value| Some(Value::Parts(vec![value]))),
            ),
            (3, ty) if !was_optional && !ty.is_optional() => (
                Type::Option(Box::new(ty)),
                Box::new(|value| Some(Value::Option(Some(Box::new(value))))),
            ),
            (4..=6, Type::Struct(mut members))
                if self.rewraps && was_newtype && members.len() == 1 && is_tuple(&members) =>
            {
                let unwrap =
                    |value| if let Value::Parts(mut parts) = value { parts.pop() } else { None };
                (members.remove(0).ty, Box::new(unwrap))
            }
            (4 | 5, Type::Option(inner)) if !inner.is_optional() => {
                let unwrap = |value| {
                    if let Value::Option(inner) = value { inner.map(|inner| *inner) } else { None }
                };
                (*inner, Box::new(unwrap))
            }
            (_, ty) => (ty, Box::new(Some)),
        };
        (ty, then(migration, outer))
    }

    fn change(&mut self, old: Type) -> (Type, Migration) {
        match old {
            Type::Integer { wide } => {
                let wide = wide ^ (self.below(4) == 1);
                let fits = move |value: &Value| wide || matches!(value, Value::Integer(..256));
                (Type::Integer { wide }, Box::new(move |value| Some(value).filter(fits)))
            }
            Type::Text => (Type::Text, Box::new(Some)),
            Type::Struct(members) => self.change_fields(members),
            Type::Enum(variants) => self.change_variants(variants),
            Type::Option(inner) => {
                let (new, migration) = self.evolve((*inner).clone());
                if new.is_optional() != inner.is_optional() {
                    return (Type::Option(inner), Box::new(Some));
                }
                let migrate = move |value| match value {
                    Value::Option(Some(inner)) => {
                        Some(Value::Option(Some(Box::new(migration(*inner)?))))
                    }
                    none => Some(none),
                };
                (Type::Option(Box::new(new)), Box::new(migrate))
            }
            Type::Array(len, element) => {
                let (element, migration) = self.evolve(*element);
                let (element, migration) = (Box::new(element), each(migration));
                match self.below(3) {
                    1 => (Type::List(element), migration),
                    2 if matches!(*element, Type::Option(_)) => {
                        let grow = always(move |parts| parts.resize(len + 2, Value::Option(None)));
                        (Type::Array(len + 2, element), then(migration, grow))
                    }
                    _ => (Type::Array(len, element), migration),
                }
            }
            Type::List(element) => {
                let (element, migration) = self.evolve(*element);
                match self.below(8) {
                    1 => {
                        let fits = on_parts(|parts| (parts.len() == 2).then_some(()));
                        (Type::Array(2, Box::new(element)), then(each(migration), fits))
                    }
                    _ => (Type::List(Box::new(element)), each(migration)),
                }
            }
        }
    }

    fn change_fields(&mut self, mut members: Vec<Member>) -> (Type, Migration) {
        let (is_tuple, chosen, kind) =
            (is_tuple(&members), self.below(members.len()), self.below(12));
        let removed = match kind {
            // With no stored field left, nothing tells `Some` round the struct from a new `None` in
            // it.
            _ if members.len() == 1 => None,
            1 if !is_tuple => Some(chosen),
            1 if self.resizes && !self.tuples_grow => Some(members.len() - 1),
            _ => None,
        };
        let mut migration: Migration = Box::new(Some);
        if let Some(removed) = removed {
            members.remove(removed);
            migration = always(move |parts| drop(parts.remove(removed)));
        }
        for (position, member) in members.iter_mut().enumerate() {
            let (ty, inner) = self.evolve(member.ty.clone());
            let part = on_parts(move |parts| {
                inner(parts[position].clone()).map(|new| parts[position] = new)
            });
            (member.ty, migration) = (ty, then(migration, part));
        }
        let name = if is_tuple { members.len().to_string() } else { self.name() };
        let last: Migration = match kind {
            _ if is_tuple && !(self.resizes && self.tuples_grow) => Box::new(Some),
            2 => {
                members.push(member(name, Type::Option(Box::new(self.any_type(1)))));
                always(|parts| parts.push(Value::Option(None)))
            }
            3 => {
                members.push(Member {
                    has_default: true,
                    ..member(name, Type::Integer { wide: false })
                });
                always(|parts| parts.push(Value::Integer(DEFAULT.into())))
            }
            4 | 5 if !is_tuple => {
                members.rotate_left(chosen);
                always(move |parts| parts.rotate_left(chosen))
            }
            6 | 7 if !is_tuple => {
                let moved = Member { moved: true, ..members.remove(chosen) };
                members.push(member(name, Type::Struct(vec![moved])));
                always(move |parts| {
                    let moved = parts.remove(chosen);
                    parts.push(Value::Parts(vec![moved]));
                })
            }
            _ => Box::new(Some),
        };
        (Type::Struct(members), then(migration, last))
    }

    /// Perhaps adds one in front and removes the last.
    fn change_variants(&mut self, old: Vec<Member>) -> (Type, Migration) {
        let (added, removed) =
            (usize::from(self.below(3) == 1), usize::from(old.len() > 1 && self.below(5) == 1));
        let mut variants: Vec<_> =
            (0..added).map(|_| member(self.name(), self.any_struct(1))).collect();
        let mut migrations = Vec::new();
        for variant in &old[..old.len() - removed] {
            let (ty, migration) = self.change(variant.ty.clone());
            variants.push(member(&variant.name, ty));
            migrations.push(migration);
        }
        let migrate = move |value| {
            let Value::Variant(position, fields) = value else { unreachable!() };
            Some(Value::Variant(position + added, Box::new(migrations.get(position)?(*fields)?)))
        };
        (Type::Enum(variants), Box::new(migrate))
    }
}

const TAG_BITS: u32 = 3;

fn bits(ty: &Type, value: &Value) -> Vec<u8> {
    fn write(ty: &Type, value: &Value, out: &mut BitWriter<'_>) {
        match (ty, value) {
            (Type::Integer { wide }, Value::Integer(number)) => {
                out.write_bits(*number, 8 << u32::from(*wide))
            }
            (Type::Text, _) => {
                write(&Type::List(Box::new(Type::Integer { wide: false })), value, out)
            }
            (Type::Struct(members), Value::Parts(parts)) => {
                members.iter().zip(parts).for_each(|(member, part)| write(&member.ty, part, out));
            }
            (Type::Option(ty), Value::Option(inner)) => {
                out.write_bits(inner.is_some().into(), 1);
                inner.iter().for_each(|inner| write(ty, inner, out));
            }
            (Type::Enum(variants), Value::Variant(position, fields)) => {
                out.write_bits(*position as u64, TAG_BITS);
                write(&variants[*position].ty, fields, out);
            }
            (Type::Array(_, element) | Type::List(element), Value::Parts(parts)) => {
                if let Type::List(_) = ty {
                    varint::write(parts.len() as u64, out);
                }
                parts.iter().for_each(|part| write(element, part, out));
            }
            _ => unreachable!("{value:?} is no {ty:?}"),
        }
    }
    let mut bytes = Vec::new();
    let mut out = BitWriter::growing(&mut bytes);
    write(ty, value, &mut out);
    out.finish().unwrap();
    bytes
}

fn graph(ty: &Type) -> Graph {
    fn add(ty: &Type, nodes: &mut Vec<Node>) -> NodeId {
        let (id, length) = (nodes.len(), Length { max: None });
        let root = |graph: Graph| graph[Graph::ROOT].clone();
        let variants = |members: &[Member], tag_bits, nodes: &mut Vec<Node>| {
            let variant = |(tag, member): (u64, &Member)| {
                Variant::new(member.name.clone(), (tag, tag_bits), add(&member.ty, nodes))
            };
            Node::Enum(Variants::new((0..).zip(members).map(variant).collect(), tag_bits == 1))
        };
        nodes.push(Node::String { length });
        nodes[id] = match ty {
            Type::Integer { wide: false } => root(Graph::of::<u8>()),
            Type::Integer { wide: true } => root(Graph::of::<u16>()),
            Type::Text => Node::String { length },
            Type::Struct(members) => {
                let default = || DefaultValue::computed_by(|out| out.write(&DEFAULT));
                let fields = members.iter().map(|member| {
                    let mut field = Field::new(member.name.clone(), add(&member.ty, nodes));
                    field.default = member.has_default.then(default);
                    field.moved = member.moved.then_some(true);
                    field
                });
                Node::Struct(fields.collect())
            }
            Type::Option(inner) => {
                let some = Type::Struct(vec![member(0, (**inner).clone())]);
                variants(&[member("None", Type::Struct(vec![])), member("Some", some)], 1, nodes)
            }
            Type::Enum(members) => variants(members, TAG_BITS, nodes),
            // A short array of integers is one leaf.
            Type::Array(len, element) => match (len, &**element) {
                (2, Type::Integer { wide: false }) => root(Graph::of::<[u8; 2]>()),
                (3, Type::Integer { wide: true }) => root(Graph::of::<[u16; 3]>()),
                _ => Node::Array { len: *len as u64, element: add(element, nodes) },
            },
            Type::List(element) => Node::Sequence { length, element: add(element, nodes) },
        };
        id
    }
    let mut nodes = Vec::new();
    add(ty, &mut nodes);
    Graph::new(nodes).unwrap()
}
