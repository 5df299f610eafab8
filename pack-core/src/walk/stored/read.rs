//! Reads a schema, trusting none of it.

use alloc::string::{String, ToString};
use alloc::{boxed::Box, format, vec, vec::Vec};

use super::numbers::{GEOMETRY_FORM, MAX_LEAVES, MAX_MEMBERS, MAX_NAME_LEN, MAX_NODES};
use super::numbers::{POWERS_OF_TEN, kind, primitive};
use crate::bits::{ReadBits, varint};
use crate::codec::table::ReadParameter;
use crate::codec::{Delta, Form, Geometry, GeometryKind, Leaf, Length, Primitive};
use crate::codec::{Scalar, ScalarCodec, Wide};
use crate::walk::{Field, Graph, InvalidSchema, Node, NodeId, Variant, Variants, sort_by};
use crate::{BitReader, Cause};

type Result<T> = core::result::Result<T, InvalidSchema>;

pub(crate) fn at_most(count: u64, max: u64, what: &str) -> Result<u64> {
    if count > max { Err(InvalidSchema(format!("it has over {max} {what}"))) } else { Ok(count) }
}

fn unknown(what: &str) -> InvalidSchema {
    InvalidSchema(format!("it has an unknown {what}"))
}

impl Graph {
    /// The most bytes that a graph takes in a file.
    pub const MAX_STORED_LEN: usize = 1 << 20;

    /// Reads a graph that takes up all of `bytes`.
    pub fn from_stored(bytes: &[u8]) -> Result<Self> {
        at_most(bytes.len() as u64, Self::MAX_STORED_LEN as u64, "bytes")?;
        let mut reader = Reader::new(bytes);
        let nodes = reader.nodes()?;
        reader.finish()?;
        Self::new(nodes)
    }
}

pub(crate) struct Reader<'a> {
    pub input: BitReader<'a>,
    names: Vec<String>,
    /// The node being read, and then its latest child.
    last: NodeId,
    members: u64,
    leaves: u64,
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { input: BitReader::new(bytes), names: Vec::new(), last: 0, members: 0, leaves: 0 }
    }

    /// The nodes, whose references to one another are not yet checked.
    pub fn nodes(&mut self) -> Result<Vec<Node>> {
        let count = at_most(self.number()?, MAX_NODES, "nodes")?;
        (0..count as usize).map(|id| self.node(id)).collect()
    }

    pub fn finish(self) -> Result<()> {
        Ok(self.input.finish().map_err(|error| error.cause())?)
    }

    fn node(&mut self, id: NodeId) -> Result<Node> {
        self.last = id;
        Ok(match self.bits(kind::BITS)? {
            kind::LEAF => Node::Leaf(Box::new(self.leaf()?)),
            kind::STRUCT => {
                let names = self.names()?.into_iter();
                let field = |name| Ok(Field::new(name, self.child()?));
                Node::Struct(names.map(field).collect::<Result<_>>()?)
            }
            kind::ENUM => {
                let names = self.names()?;
                let tags = self.tags(names.len() as u64)?;
                self.variants(names, tags, false)?
            }
            kind::OPTION => {
                self.variants(vec!["None".into(), "Some".into()], vec![(0, 1), (1, 1)], true)?
            }
            kind::ARRAY => Node::Array { len: self.number()?, element: self.child()? },
            kind::SEQUENCE => Node::Sequence { length: self.length()?, element: self.child()? },
            kind::STRING => Node::String { length: self.length()? },
            kind::SET => Node::Set { length: self.length()?, key: self.child()? },
            kind::MAP => {
                Node::Map { length: self.length()?, key: self.child()?, value: self.child()? }
            }
            kind::RECURSIVE => Node::Recursive(self.child()?),
            _ => return Err(unknown("kind of type")),
        })
    }

    /// A child that is out of range stays so, for the graph to refuse.
    fn child(&mut self) -> Result<NodeId> {
        let child = self.last as i128 + 1 + i128::from(varint::unzigzag(self.number()?));
        self.last = NodeId::try_from(child).unwrap_or(NodeId::MAX);
        Ok(self.last)
    }

    fn names(&mut self) -> Result<Vec<String>> {
        let count = self.number()?;
        self.members =
            at_most(self.members.saturating_add(count), MAX_MEMBERS, "fields and variants")?;
        let names = (0..count).map(|position| self.name(position)).collect::<Result<Vec<_>>>()?;
        let mut sorted = Vec::from_iter(&names);
        sort_by(&mut sorted, Ord::cmp);
        if !sorted.is_sorted_by(|a, b| a < b) {
            return Err(InvalidSchema::new("two fields or variants have the same name"));
        }
        Ok(names)
    }

    fn name(&mut self, position: u64) -> Result<String> {
        match self.number()? {
            0 => Ok(position.to_string()),
            code if code % 2 == 0 => {
                let earlier = usize::try_from(code / 2 - 1).ok().and_then(|i| self.names.get(i));
                earlier.cloned().ok_or_else(|| unknown("name"))
            }
            code => {
                let name = self.text(at_most(code / 2, MAX_NAME_LEN, "bytes in a name")?)?;
                self.names.push(name.clone());
                Ok(name)
            }
        }
    }

    pub fn text(&mut self, len: u64) -> Result<String> {
        let mut bytes = vec![0; len as usize];
        self.input.take_bytes(&mut bytes)?;
        Ok(String::from_utf8(bytes).map_err(|_| Cause::InvalidUtf8)?)
    }

    fn tags(&mut self, count: u64) -> Result<Vec<(u64, u32)>> {
        if self.flag()? {
            let width = self.bits(6)? as u32;
            return Ok((0..count).map(|position| (position, width)).collect());
        }
        let tag = |_| {
            let width = self.bits(6)? as u32;
            Ok((self.bits(width)?, width))
        };
        (0..count).map(tag).collect()
    }

    fn variants(
        &mut self,
        names: Vec<String>,
        tags: Vec<(u64, u32)>,
        option: bool,
    ) -> Result<Node> {
        let variant =
            |(name, (tag, tag_bits))| Ok(Variant { name, tag, tag_bits, fields: self.child()? });
        let variants = names.into_iter().zip(tags).map(variant).collect::<Result<_>>()?;
        Ok(Node::Enum(Variants::new(variants, option)))
    }

    fn length(&mut self) -> Result<Length> {
        Ok(Length { max: if self.flag()? { Some(self.number()?) } else { None } })
    }

    fn leaf(&mut self) -> Result<Leaf> {
        self.leaves = at_most(self.leaves + 1, MAX_LEAVES, "leaves")?;
        let primitive = primitive(self.bits(5)?).ok_or_else(|| unknown("primitive"))?;
        let form = match (self.bits(3)?, primitive) {
            (0, Primitive::Integer { bits: 128, signed, nonzero }) => {
                Form::Wide(Wide::new(signed, nonzero, self.codec()?)?)
            }
            (0, _) => Form::scalar(Scalar::new(primitive, self.codec()?)?),
            (count @ 1..GEOMETRY_FORM, _) => self.vector(primitive, count)?,
            (GEOMETRY_FORM, Primitive::Float(width)) => {
                let number = self.bits(GeometryKind::NUMBER_BITS)?;
                let kind = GeometryKind::from_number(number).ok_or_else(|| unknown("codec"))?;
                let (bits, mut min, mut max) = (self.width()?, [0.0; 3], [0.0; 3]);
                for axis in (0..kind.dimensions()).filter(|_| kind.is_lattice()) {
                    (min[axis], max[axis]) = (self.float()?, self.float()?);
                }
                Form::Geometry(Geometry::new(kind, width, Some(bits), None, min, max)?)
            }
            _ => return Err(unknown("form of leaf")),
        };
        Ok(Leaf { form, delta: if self.flag()? { Some(self.delta()?) } else { None } })
    }

    fn vector(&mut self, primitive: Primitive, count: u64) -> Result<Form> {
        let mut axes = Vec::new();
        for _ in 0..count {
            axes.push(match axes.last() {
                Some(&previous) if self.flag()? => previous,
                _ => Scalar::new(primitive, self.codec()?)?,
            });
        }
        Ok(Form::vector(&axes))
    }

    fn delta(&mut self) -> Result<Delta> {
        let bits = match self.width()? {
            0 => None,
            bits @ 2..=64 => Some(bits),
            _ => return Err(unknown("width of difference")),
        };
        Ok(Delta { bits, linear: self.flag()? })
    }

    fn codec(&mut self) -> Result<ScalarCodec> {
        let number = self.bits(ScalarCodec::NUMBER_BITS)?;
        ScalarCodec::read(number, self)?.ok_or_else(|| unknown("codec"))
    }

    fn float(&mut self) -> Result<f64> {
        if self.flag()? {
            let power = POWERS_OF_TEN[self.bits(3)? as usize];
            return Ok(varint::unzigzag(self.number()?) as f64 / power);
        }
        let zeros = self.bits(6)? as u32;
        Ok(f64::from_bits(self.bits(64 - zeros)? << zeros))
    }

    fn width(&mut self) -> Result<u32> {
        Ok(at_most(self.number()?, 128, "bits in a code")? as u32)
    }

    pub fn number(&mut self) -> Result<u64> {
        Ok(varint::read(&mut self.input)?)
    }

    pub fn flag(&mut self) -> Result<bool> {
        Ok(self.bits(1)? == 1)
    }

    pub fn bits(&mut self, count: u32) -> Result<u64> {
        Ok(self.input.take(count).ok_or(Cause::Truncated)?)
    }
}

impl ReadParameter<u32, InvalidSchema> for Reader<'_> {
    fn parameter(&mut self) -> Result<u32> {
        self.width()
    }
}

impl ReadParameter<i128, InvalidSchema> for Reader<'_> {
    fn parameter(&mut self) -> Result<i128> {
        let zigzag = varint::read_wide(&mut self.input)?;
        Ok((zigzag >> 1) as i128 ^ -((zigzag & 1) as i128))
    }
}

impl ReadParameter<f64, InvalidSchema> for Reader<'_> {
    fn parameter(&mut self) -> Result<f64> {
        self.float()
    }
}
