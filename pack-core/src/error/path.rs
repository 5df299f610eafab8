//! Where it went wrong.

use core::fmt::{self, Write};

use crate::schema::{Schema, Shape};

const CAPACITY: usize = 22;

/// The way from a value to one of its fields. It prints as `players[3].position`.
///
/// A path of more than about twenty steps keeps its end, and prints `…` for its start.
#[derive(Clone, Copy)]
pub struct Path {
    /// The type that the first kept step starts from. Names are looked up only to print.
    root: Option<&'static Schema>,
    /// Child numbers, seven bits a byte, filled from the back as the error travels outwards.
    steps: [u8; CAPACITY],
    len: u8,
    elided: bool,
}

impl Path {
    pub(crate) const ROOT: Self = Self { root: None, steps: [0; CAPACITY], len: 0, elided: false };

    /// Whether the path names no field, but the value itself.
    pub fn is_empty(&self) -> bool {
        self.hops().all(|(parent, _)| is_silent(parent))
    }

    pub(crate) fn prepend(&mut self, parent: &'static Schema, step: usize) {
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
    pub(crate) fn target(&self) -> Option<&'static Schema> {
        let (parent, step) = self.hops().last()?;
        parent.child(step)
    }

    /// Each step, with the type that it starts from.
    fn hops(&self) -> impl Iterator<Item = (&'static Schema, usize)> {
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
}

/// `Some` and its one field add nothing that a reader needs.
fn is_silent(parent: &Schema) -> bool {
    matches!(parent.shape, Shape::Enum { optional: true, .. }) || parent.is_option_payload()
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.elided {
            f.write_char('…')?;
        }
        write_steps(f, self.hops())
    }
}

/// Prints a path from its steps, each with the type that it starts from.
pub(crate) fn write_steps(
    f: &mut fmt::Formatter<'_>,
    hops: impl Iterator<Item = (&'static Schema, usize)>,
) -> fmt::Result {
    let mut dot = "";
    for (parent, step) in hops.filter(|(parent, _)| !is_silent(parent)) {
        match parent.shape {
            Shape::Struct(fields) => {
                write!(f, "{dot}{}", fields.get(step).map_or("?", |field| field.name))?;
            }
            Shape::Enum { variants, .. } => {
                write!(f, "{dot}{}", variants.get(step).map_or("?", |variant| variant.name))?;
            }
            Shape::Map { .. } => {
                write!(f, "[{}].{}", step / 2, if step % 2 == 0 { "key" } else { "value" })?;
            }
            _ => write!(f, "[{step}]")?,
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
        let named = |(parent, step): (&'static Schema, usize)| (parent.child_name(step), step);
        self.elided == other.elided && self.hops().map(named).eq(other.hops().map(named))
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
