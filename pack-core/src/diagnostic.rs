//! Messages with numbers in them that can be built in a constant, for compile errors.

use core::fmt;

/// A number, or a word, in a message.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Number {
    Int(i64),
    Uint(u64),
    Float(f64),
    Text(&'static str),
}

impl Number {
    /// Exact if it fits in 64 bits, and rounded otherwise.
    pub const fn wide(value: i128) -> Self {
        if value as i64 as i128 == value {
            Self::Int(value as i64)
        } else if value as u64 as i128 == value {
            Self::Uint(value as u64)
        } else {
            Self::Float(value as f64)
        }
    }

    /// The number as a float; NaN for a word.
    pub const fn to_f64(self) -> f64 {
        match self {
            Self::Int(value) => value as f64,
            Self::Uint(value) => value as f64,
            Self::Float(value) => value,
            Self::Text(_) => f64::NAN,
        }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = Text::<64>::new();
        text.number(*self);
        f.pad(text.as_str())
    }
}

/// Parameters that make no codec, such as `min >= max`. It prints the numbers and the remedy.
#[derive(Clone, Copy, PartialEq)]
pub struct InvalidCodec {
    template: &'static str,
    numbers: [Number; 4],
}

impl InvalidCodec {
    /// Each `{}` in the template stands for the next of at most four numbers.
    #[doc(hidden)]
    pub const fn new(template: &'static str, numbers: &[Number]) -> Self {
        let mut all = [Number::Int(0); 4];
        all.split_at_mut(numbers.len()).0.copy_from_slice(numbers);
        Self { template, numbers: all }
    }

    pub(crate) const fn render<const N: usize>(&self, text: &mut Text<N>) {
        text.fill(self.template, &self.numbers);
    }
}

impl fmt::Display for InvalidCodec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = Text::<512>::new();
        self.render(&mut text);
        f.write_str(text.as_str())
    }
}

impl fmt::Debug for InvalidCodec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "InvalidCodec({self})")
    }
}

impl core::error::Error for InvalidCodec {}

/// Returns an [`InvalidCodec`] from the enclosing function.
macro_rules! refuse {
    ($template:expr $(, $number:expr)* $(,)?) => {
        return Err($crate::InvalidCodec::new($template, &[$($number),*]))
    };
}

/// `?`, which constant functions lack.
macro_rules! attempt {
    ($result:expr) => {
        match $result {
            Ok(value) => value,
            Err(error) => return Err(error),
        }
    };
}

pub(crate) use {attempt, refuse};

/// A string of bounded length. What doesn't fit is dropped.
pub(crate) struct Text<const N: usize> {
    bytes: [u8; N],
    len: usize,
}

impl<const N: usize> Text<N> {
    pub const fn new() -> Self {
        Self { bytes: [0; N], len: 0 }
    }

    pub const fn as_str(&self) -> &str {
        let mut len = self.len;
        // A cut may have split a character.
        loop {
            match core::str::from_utf8(self.bytes.split_at(len).0) {
                Ok(text) => return text,
                Err(error) => len = error.valid_up_to(),
            }
        }
    }

    pub const fn push(&mut self, text: &str) {
        let mut i = 0;
        while i < text.len() {
            self.byte(text.as_bytes()[i]);
            i += 1;
        }
    }

    /// Appends the template, with the next number in place of each `{}`.
    pub const fn fill(&mut self, template: &str, numbers: &[Number]) {
        let bytes = template.as_bytes();
        let (mut i, mut next) = (0, 0);
        while i < bytes.len() {
            if bytes[i] == b'{' && i + 1 < bytes.len() && bytes[i + 1] == b'}' {
                self.number(numbers[next]);
                next += 1;
                i += 2;
            } else {
                self.byte(bytes[i]);
                i += 1;
            }
        }
    }

    pub const fn number(&mut self, number: Number) {
        match number {
            Number::Int(value) => {
                if value < 0 {
                    self.byte(b'-');
                }
                self.digits(value.unsigned_abs(), 0);
            }
            Number::Uint(value) => self.digits(value, 0),
            Number::Float(value) => self.float(value, 7),
            Number::Text(text) => self.push(text),
        }
    }

    /// Appends a float rounded to `precision` significant digits, or whole if it is an integer.
    pub const fn float(&mut self, value: f64, precision: i32) {
        if value.is_nan() {
            return self.push("NaN");
        }
        if value < 0.0 {
            self.byte(b'-');
        }
        let mut scaled = value.abs();
        if scaled.is_infinite() {
            return self.push("inf");
        }
        if scaled < 1e15 && scaled as u64 as f64 == scaled {
            return self.digits(scaled as u64, 0);
        }
        let top = 10u64.pow(precision as u32) as f64;
        let mut exponent = 0;
        while scaled >= top {
            scaled /= 10.0;
            exponent += 1;
        }
        while scaled < top / 10.0 {
            scaled *= 10.0;
            exponent -= 1;
        }
        let mut mantissa = (scaled + 0.5) as u64;
        while mantissa.is_multiple_of(10) {
            mantissa /= 10;
            exponent += 1;
        }
        let magnitude = exponent + mantissa.ilog10() as i32;
        if magnitude < -6 || magnitude >= 15 {
            self.digits(mantissa, mantissa.ilog10());
            self.byte(b'e');
            self.number(Number::Int(magnitude as i64));
        } else if exponent >= 0 {
            self.digits(mantissa * 10u64.pow(exponent as u32), 0);
        } else {
            self.digits(mantissa, exponent.unsigned_abs());
        }
    }

    /// Appends `value / 10^decimals`.
    const fn digits(&mut self, value: u64, decimals: u32) {
        let mut place = if value == 0 { 0 } else { value.ilog10() };
        if place < decimals {
            place = decimals;
        }
        loop {
            self.byte(b'0' + (value / 10u64.pow(place) % 10) as u8);
            if place == 0 {
                return;
            }
            if place == decimals {
                self.byte(b'.');
            }
            place -= 1;
        }
    }

    const fn byte(&mut self, byte: u8) {
        if self.len < N {
            self.bytes[self.len] = byte;
            self.len += 1;
        }
    }
}

impl<const N: usize> fmt::Write for Text<N> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.push(text);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::string::ToString;

    #[test]
    fn floats_print_short() {
        for (value, text) in [
            (0.0, "0"),
            (-500.0, "-500"),
            (0.1, "0.1"),
            (f64::from(0.1f32), "0.1"),
            (0.99999999, "1"),
            (1234.5678, "1234.568"),
            (0.000_061_035_156, "0.00006103516"),
            (1.5e-9, "1.5e-9"),
            (1e300, "1e300"),
            (123_456_789.5, "123456800"),
            (f64::NEG_INFINITY, "-inf"),
        ] {
            assert_eq!(Number::Float(value).to_string(), text);
        }
    }

    #[test]
    fn a_cut_keeps_whole_characters() {
        let mut text = Text::<3>::new();
        text.push("ab±");
        assert_eq!(text.as_str(), "ab");
    }
}
