//! Numbers with a decimal point or comma, and with or without marks between thousands.

use crate::text::quoted;

/// The mark between a number's whole part and its fraction.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Decimal {
    /// 1,234.5
    Point,
    /// 1.234,5
    Comma,
}

impl Decimal {
    fn mark(self) -> char {
        match self {
            Self::Point => '.',
            Self::Comma => ',',
        }
    }

    fn other(self) -> Self {
        match self {
            Self::Point => Self::Comma,
            Self::Comma => Self::Point,
        }
    }

    /// The value of `cell` under this convention, finite or not.
    fn parse(self, cell: &str) -> Option<f64> {
        if (self == Self::Point || !cell.contains('.'))
            && let Ok(value) = cell.parse()
        {
            return Some(value);
        }
        let cell = cell.replace('\u{2212}', "-");
        let (whole, fraction) = cell.split_once(self.mark()).unwrap_or((&cell, ""));
        let is_separator = |c| c == self.other().mark() || " '\u{2019}\u{a0}\u{202f}".contains(c);
        let mut plain = whole.to_owned();
        if whole.contains(is_separator) {
            let mut groups = whole.strip_prefix(['-', '+']).unwrap_or(whole).split(is_separator);
            let is_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
            let first = groups.next()?;
            let is_grouped = (1..=3).contains(&first.len())
                && is_digits(first)
                && !first.starts_with('0')
                && groups.all(|group| group.len() == 3 && is_digits(group));
            if !is_grouped {
                return None;
            }
            plain.retain(|c| !is_separator(c));
        }
        if whole.len() < cell.len() {
            plain.push('.');
            plain.push_str(fraction);
        }
        plain.parse().ok()
    }
}

/// Whether a cell is a number under either convention.
pub(super) fn is_number(cell: &str) -> bool {
    Decimal::Point.parse(cell).or_else(|| Decimal::Comma.parse(cell)).is_some()
}

/// Reads all the numbers of a file under one convention.
#[derive(Clone)]
pub(super) struct Numbers {
    decimal: Option<Decimal>,
    /// The user chose it, so "1,234" needs no second look.
    stated: bool,
    /// Semicolons part the cells, as they do where commas are decimal.
    expects_comma: bool,
}

impl Numbers {
    pub fn new(stated: Option<Decimal>, expects_comma: bool) -> Self {
        Self { decimal: stated, stated: stated.is_some(), expects_comma }
    }

    /// Settles the convention, if it is open and `cell` reads under only one.
    pub fn learn(&mut self, cell: &str) {
        if self.decimal.is_none() && cell.contains(['.', ',']) {
            self.decimal = match (Decimal::Point.parse(cell), Decimal::Comma.parse(cell)) {
                (Some(_), None) => Some(Decimal::Point),
                (None, Some(_)) => Some(Decimal::Comma),
                _ => None,
            };
        }
    }

    /// A finite number within the range of f32, or the cause why not.
    pub fn real(&mut self, cell: &str) -> Result<f64, String> {
        let value = self.parse(cell)?;
        if let Some(decimal) = self.decimal
            && !self.stated
            && cell.contains(decimal.other().mark())
            && decimal.other().parse(cell).is_some()
        {
            return Err(ambiguous(cell));
        }
        Ok(value)
    }

    /// A whole number that f64 holds exactly, or the cause why not.
    pub fn whole(&mut self, cell: &str) -> Result<f64, String> {
        let value = self.parse(cell)?;
        if value.fract() != 0.0 {
            Err(format!(
                "{} is not a whole number; for a time, pass --columns time=COLUMN",
                quoted(cell)
            ))
        } else if value.abs() >= (1u64 << f64::MANTISSA_DIGITS) as f64 {
            Err(format!("{} is too large for a tick", quoted(cell)))
        } else {
            Ok(value)
        }
    }

    fn parse(&mut self, cell: &str) -> Result<f64, String> {
        if cell.is_empty() {
            return Err("the cell is empty".into());
        }
        self.learn(cell);
        if self.decimal.is_none() && cell.contains(['.', ',']) && is_number(cell) {
            self.decimal = Some(match (cell.contains(','), self.expects_comma) {
                (false, _) => Decimal::Point,
                (true, true) => Decimal::Comma,
                (true, false) => return Err(ambiguous(cell)),
            });
        }
        let decimal = self.decimal.unwrap_or(Decimal::Point);
        match decimal.parse(cell) {
            // Adding zero turns −0 into 0, so that the two sort as one.
            Some(value) if (value as f32).is_finite() => Ok(value + 0.0),
            Some(value) if value.is_finite() => {
                Err(format!("{} is too large for f32", quoted(cell)))
            }
            Some(_) => Err(format!("{} is not a finite number", quoted(cell))),
            None if is_number(cell) => Err(format!(
                "{} does not use the file's decimal mark, \"{}\"",
                quoted(cell),
                decimal.mark()
            )),
            None => Err(format!("{} is not a number", quoted(cell))),
        }
    }
}

fn ambiguous(cell: &str) -> String {
    format!(
        "{} is ambiguous, since its mark may be decimal or part thousands; pass --decimal point or --decimal comma",
        quoted(cell)
    )
}
