//! Where it went wrong.

use core::fmt::{self, Write};
use core::panic::RefUnwindSafe;

const CAPACITY: usize = 22;

/// A type that a path passes through.
pub trait PathNode: Sync + RefUnwindSafe {
    /// The type of its child number `step`.
    fn child(&self, step: usize) -> Option<&'static dyn PathNode>;

    /// How a path prints that step.
    fn segment(&self, step: usize) -> Segment<'static>;

    /// Writes a space and the range of its values, if it has one.
    fn write_range(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result;
}

/// One step of a path, as it prints.
#[derive(Clone, Copy, PartialEq)]
pub enum Segment<'a> {
    /// `Some` and its one field add nothing that a reader needs.
    Hidden,
    /// A field or a variant.
    Name(&'a str),
    /// An element of an array, a sequence or a set.
    Element,
    /// A map's key at an even step, or its value at an odd one.
    Entry,
}

/// The way from a value to one of its fields. It prints as `players[3].position`.
///
/// A path of more than about twenty steps keeps its end, and prints `…` for its start.
#[derive(Clone, Copy)]
pub struct Path {
    /// The type that the first kept step starts from. Names are looked up only to print.
    root: Option<&'static dyn PathNode>,
    /// Child numbers, seven bits a byte, filled from the back as the error travels outwards.
    steps: [u8; CAPACITY],
    len: u8,
    elided: bool,
}

impl Path {
    pub(crate) const ROOT: Self = Self { root: None, steps: [0; CAPACITY], len: 0, elided: false };

    /// Whether the path names no field, but the value itself.
    pub fn is_empty(&self) -> bool {
        self.segments().all(|(segment, _)| segment == Segment::Hidden)
    }

    pub(crate) fn prepend(&mut self, parent: &'static dyn PathNode, step: usize) {
        let size = (usize::BITS - step.leading_zeros()).div_ceil(7).max(1) as usize;
        let end = CAPACITY - usize::from(self.len);
        if self.elided || size > end {
            self.elided = true;
            return;
        }
        for (i, byte) in self.steps[end - size..end].iter_mut().enumerate() {
            let more = if i + 1 < size { 0x80 } else { 0 };
            *byte = (step >> (7 * i)) as u8 & 0x7f | more;
        }
        self.len += size as u8;
        self.root = Some(parent);
    }

    /// The type of the field that the path leads to.
    pub(crate) fn target(&self) -> Option<&'static dyn PathNode> {
        let (parent, step) = self.hops().last()?;
        parent.child(step)
    }

    /// Each step, with the type that it starts from.
    fn hops(&self) -> impl Iterator<Item = (&'static dyn PathNode, usize)> {
        let mut schema = self.root;
        self.steps[CAPACITY - usize::from(self.len)..]
            .split_inclusive(|byte| byte & 0x80 == 0)
            .map(|bytes| bytes.iter().rfold(0, |step, byte| step << 7 | usize::from(byte & 0x7f)))
            .map_while(move |step| {
                let parent = schema?;
                schema = parent.child(step);
                Some((parent, step))
            })
    }

    fn segments(&self) -> impl Iterator<Item = (Segment<'static>, u64)> {
        self.hops().map(|(parent, step)| (parent.segment(step), step as u64))
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.elided {
            f.write_char('…')?;
        }
        write_path(f, self.segments(), true)
    }
}

/// Prints a path from its segments, each with its step. Unless it is `indexed`, its brackets are
/// empty.
pub(crate) fn write_path<'a>(
    f: &mut fmt::Formatter<'_>,
    segments: impl Iterator<Item = (Segment<'a>, u64)>,
    indexed: bool,
) -> fmt::Result {
    let index = |index| fmt::from_fn(move |f| if indexed { write!(f, "{index}") } else { Ok(()) });
    let mut dot = "";
    for (segment, step) in segments {
        match segment {
            Segment::Hidden => continue,
            Segment::Name(name) => write!(f, "{dot}{name}")?,
            Segment::Element => write!(f, "[{}]", index(step))?,
            Segment::Entry if step % 2 == 0 => write!(f, "[{}].key", index(step / 2))?,
            Segment::Entry => write!(f, "[{}].value", index(step / 2))?,
        }
        dot = ".";
    }
    Ok(())
}

impl fmt::Debug for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\"{self}\"")
    }
}

impl PartialEq for Path {
    fn eq(&self, other: &Self) -> bool {
        self.elided == other.elided && self.segments().eq(other.segments())
    }
}

impl PartialEq<str> for Path {
    fn eq(&self, text: &str) -> bool {
        struct Expect<'a>(&'a str);
        impl Write for Expect<'_> {
            fn write_str(&mut self, piece: &str) -> fmt::Result {
                self.0 = self.0.strip_prefix(piece).ok_or(fmt::Error)?;
                Ok(())
            }
        }
        let mut rest = Expect(text);
        write!(rest, "{self}").is_ok() && rest.0.is_empty()
    }
}

impl PartialEq<&str> for Path {
    fn eq(&self, text: &&str) -> bool {
        self == *text
    }
}
