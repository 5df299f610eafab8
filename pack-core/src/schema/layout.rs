//! The layout table.

use core::fmt::{self, Display, Formatter, Write};

use super::{Ancestors, Schema, Shape};
use crate::codec::{Form, Leaf, Length, Scalar, ScalarCodec, per_axis};
use crate::diagnostic::Text;

const HEADINGS: [&str; 7] = ["field", "offset", "bits", "codec", "range", "step", "max error"];

/// The layout table of a type of this name and size in memory.
pub(crate) struct Table {
    pub schema: &'static Schema,
    pub name: &'static str,
    pub size: usize,
}

type Cell = Text<256>;
type Row = [Cell; HEADINGS.len()];

impl Table {
    fn rows(&self, emit: &mut dyn FnMut(&Row) -> fmt::Result) -> fmt::Result {
        emit(&HEADINGS.map(|heading| cell(&heading)))?;
        Walk { emit }.value(self.schema, "", Offset { least: 0, exact: true }, None)
    }
}

impl Display for Table {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut widths = [0; HEADINGS.len()];
        self.rows(&mut |row| {
            for (width, cell) in widths.iter_mut().zip(row) {
                *width = cell.as_str().chars().count().max(*width);
            }
            Ok(())
        })?;
        // Module paths add nothing here.
        for part in
            self.name.split_inclusive(|c: char| !(c.is_alphanumeric() || "_:{}".contains(c)))
        {
            f.write_str(part.rsplit("::").next().unwrap_or(part))?;
        }
        writeln!(f)?;
        self.rows(&mut |row| {
            let last = row.iter().rposition(|cell| !cell.as_str().is_empty()).unwrap_or(0);
            for (cell, width) in row[..last].iter().zip(widths) {
                write!(f, "{:width$}  ", cell.as_str())?;
            }
            writeln!(f, "{}", row[last].as_str())
        })?;
        let (least, most) = (self.schema.min_bits, self.schema.max_bits);
        let bytes = Size(least.div_ceil(8), most.map(|bits| bits.div_ceil(8)));
        writeln!(
            f,
            "total: {} bits ({bytes} bytes) against {} bytes in memory",
            Size(least, most),
            self.size
        )
    }
}

#[derive(Clone, Copy)]
struct Offset {
    least: u64,
    exact: bool,
}

impl Offset {
    fn after(self, Size(least, most): Size) -> Self {
        Self { least: self.least.saturating_add(least), exact: self.exact && most == Some(least) }
    }
}

impl Display for Offset {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.least, if self.exact { "" } else { "+" })
    }
}

#[derive(Clone, Copy)]
struct Size(u64, Option<u64>);

impl Size {
    fn of(schema: &Schema) -> Self {
        Self(schema.min_bits, schema.max_bits)
    }
}

impl Display for Size {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match *self {
            Self(least, Some(most)) if least == most => write!(f, "{least}"),
            Self(least, Some(most)) => write!(f, "{least} to {most}"),
            Self(least, None) => write!(f, "{least} or more"),
        }
    }
}

struct Walk<'a> {
    emit: &'a mut dyn FnMut(&Row) -> fmt::Result,
}

impl Walk<'_> {
    fn value(
        &mut self,
        schema: &'static Schema,
        name: &str,
        at: Offset,
        outer: Option<&Ancestors<'_>>,
    ) -> fmt::Result {
        let schema = schema.resolved();
        let size = Size::of(schema);
        if Ancestors::distance(outer, schema).is_some() {
            return self.row(name, at, size, &[&"recursive"]);
        }
        let own = Ancestors::within(outer, schema);
        let outer = own.as_ref().or(outer);
        let child = |suffix: &dyn Display| cell(&format_args!("{name}{suffix}"));
        let member =
            |field: &str| child(&format_args!("{}{field}", if name.is_empty() { "" } else { "." }));
        match schema.shape {
            Shape::Leaf(leaf) => {
                self.row(name, at, size, &[&codec(leaf), &range(leaf), &step(leaf), &error(leaf)])
            }
            Shape::Struct(fields) => fields
                .iter()
                .try_fold(at, |at, field| {
                    let name = if schema.option_payload { child(&"?") } else { member(field.name) };
                    self.value(field.schema, name.as_str(), at, outer)?;
                    Ok(at.after(Size::of(field.schema)))
                })
                .map(drop),
            Shape::Enum { variants, optional, .. } => {
                self.row(name, at, size, &[&if optional { "option" } else { "enum" }])?;
                variants.iter().try_for_each(|variant| {
                    let tag = Size(variant.tag_bits.into(), Some(variant.tag_bits.into()));
                    let name = if optional { child(&"") } else { member(variant.name) };
                    if !optional {
                        self.row(name.as_str(), at, tag, &[&format_args!("tag {}", variant.tag)])?;
                    }
                    self.value(variant.fields, name.as_str(), at.after(tag), outer)
                })
            }
            Shape::Array { len, element } => {
                self.row(name, at, size, &[&format_args!("array of {len}")])?;
                self.value(element, child(&"[]").as_str(), Offset { exact: false, ..at }, outer)
            }
            Shape::String { length } => self.collection(name, at, size, "string", length).map(drop),
            Shape::Sequence { length, element: inner } | Shape::Set { length, key: inner } => {
                let kind =
                    if matches!(schema.shape, Shape::Set { .. }) { "set" } else { "sequence" };
                let at = self.collection(name, at, size, kind, length)?;
                self.value(inner, child(&"[]").as_str(), at, outer)
            }
            Shape::Map { length, key, value } => {
                let at = self.collection(name, at, size, "map", length)?;
                self.value(key, child(&"[].key").as_str(), at, outer)?;
                self.value(value, child(&"[].value").as_str(), at.after(Size::of(key)), outer)
            }
            Shape::Recursive(target) => self.value(target(), name, at, outer),
        }
    }

    /// Returns where the elements begin.
    fn collection(
        &mut self,
        name: &str,
        at: Offset,
        size: Size,
        kind: &str,
        length: Length,
    ) -> Result<Offset, fmt::Error> {
        let bound =
            fmt::from_fn(|f| length.max.map_or(Ok(()), |max| write!(f, "length 0..={max}")));
        self.row(name, at, size, &[&kind, &bound])?;
        Ok(at.after(Size(length.bits().0.into(), None)))
    }

    fn row(&mut self, name: &str, at: Offset, size: Size, details: &[&dyn Display]) -> fmt::Result {
        let name = if name.is_empty() { "(value)" } else { name };
        let first: [&dyn Display; 3] = [&name, &at, &size];
        let mut cells = first.iter().chain(details);
        (self.emit)(&core::array::from_fn(|_| cells.next().map_or(Cell::new(), |text| cell(text))))
    }
}

fn cell(text: &dyn Display) -> Cell {
    let mut cell = Cell::new();
    // A cell drops what doesn't fit, and never fails.
    let _ = write!(cell, "{text}");
    cell
}

fn codec(leaf: &Leaf) -> impl Display {
    fmt::from_fn(move |f| {
        let declared = match &leaf.form {
            Form::Scalars { axes, .. } => Ok(axes[0].codec),
            Form::Wide(wide) => Ok(wide.codec),
            Form::Geometry(geometry) => Err(geometry.kind().name()),
        };
        f.write_str(match declared {
            Ok(ScalarCodec::Natural | ScalarCodec::Bits { .. } | ScalarCodec::Range { .. }) => {
                leaf.primitive().name()
            }
            Ok(codec) => codec.key(),
            Err(geometry) => geometry,
        })?;
        if let Form::Scalars { count, array: true, .. } = leaf.form {
            write!(f, " x {count}")?;
        }
        f.write_str(if leaf.delta.is_some() { ", delta" } else { "" })
    })
}

fn range(leaf: &Leaf) -> impl Display {
    use crate::codec::Primitive::Integer;
    let has_range = leaf.is_lossy() || matches!(leaf.primitive(), Integer { .. });
    fmt::from_fn(move |f| if has_range { leaf.range().fmt(f) } else { Ok(()) })
}

fn step(leaf: &Leaf) -> impl Display {
    fmt::from_fn(|f| per_axis(f, leaf.scalars().iter().filter_map(Scalar::step).map(Rounded)))
}

fn error(leaf: &Leaf) -> impl Display {
    fmt::from_fn(move |f| match &leaf.form {
        Form::Geometry(geometry) => {
            let unit = if geometry.kind().is_lattice() { "" } else { "°" };
            write!(f, "{}{unit}", Rounded::up(geometry.max_error()))
        }
        _ if leaf.is_lossy() => {
            per_axis(f, leaf.scalars().iter().map(|axis| Rounded::up(axis.max_error())))?;
            let moves_zero = leaf.scalars().iter().any(misses_zero);
            f.write_str(if moves_zero { " (zero is off the grid)" } else { "" })
        }
        _ => Ok(()),
    })
}

fn misses_zero(scalar: &Scalar) -> bool {
    let (min, max) = scalar.range();
    let inside = min.to_f64() < 0.0 && max.to_f64() > 0.0;
    // Zero's raw word is 0 at either width.
    inside && scalar.quantize(0).is_ok_and(|code| scalar.dequantize(code) != 0)
}

/// Prints four significant digits.
#[derive(PartialEq)]
struct Rounded(f64);

impl Rounded {
    /// A bound stays a bound: the printed digits are never below it.
    fn up(value: f64) -> Self {
        let mut unit = 1.0;
        while unit * 1e4 <= value {
            unit *= 10.0;
        }
        while unit * 1e3 > value && unit > f64::MIN_POSITIVE {
            unit /= 10.0;
        }
        // The allowance keeps the division's own rounding from raising a round number.
        Self(value + unit * (0.5 - 1e-9))
    }
}

impl Display for Rounded {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut text = Text::<32>::new();
        text.float(self.0, 4);
        f.write_str(text.as_str())
    }
}
