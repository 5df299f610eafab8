//! What went wrong, and in which field.

mod cause;
mod path;

use core::fmt;

pub use cause::Cause;
pub use path::Path;
#[cfg(feature = "alloc")]
pub(crate) use path::write_path;
pub(crate) use path::{PathNode, Segment};

/// The result of encoding or decoding.
pub type Result<T, E = Error> = core::result::Result<T, E>;

/// A value that can't be encoded, or bytes that can't be decoded.
///
/// It prints the field's path and the cause, in release builds too, and never allocates.
///
/// ```
/// # use pack_core::{Cause, Pack};
/// #[derive(Pack)]
/// struct Unit {
///     #[pack(range = 0..=3)]
///     team: u8,
/// }
///
/// let error = pack_core::encode(&[Unit { team: 1 }, Unit { team: 7 }]).unwrap_err();
/// assert_eq!(error.to_string(), "`[1].team`: 7 is outside the range 0..=3");
/// assert!(matches!(error.cause(), Cause::OutOfRange { .. }));
/// ```
#[derive(Clone, PartialEq)]
pub struct Error {
    cause: Cause,
    path: Path,
}

impl Error {
    /// An error with a message of your own, for a [`Convert`](crate::Convert) to return.
    pub const fn custom(message: &'static str) -> Self {
        Self::new(Cause::Custom(message))
    }

    #[inline]
    pub(crate) const fn new(cause: Cause) -> Self {
        Self { cause, path: Path::ROOT }
    }

    /// What went wrong.
    pub const fn cause(&self) -> Cause {
        self.cause
    }

    /// The field in which it went wrong. Empty if the fault lies with the message as a whole.
    pub const fn path(&self) -> &Path {
        &self.path
    }

    /// Notes that the fault lies in child number `step` of a value of type `parent`.
    #[cold]
    #[inline(never)]
    pub(crate) fn within(&mut self, parent: &'static dyn PathNode, step: usize) {
        self.path.prepend(parent, step);
    }
}

impl From<Cause> for Error {
    #[inline]
    fn from(cause: Cause) -> Self {
        Self::new(cause)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.path.is_empty() {
            write!(f, "`{}`: ", self.path)?;
        }
        write!(f, "{}", self.cause)?;
        match (self.cause, self.path.target()) {
            (Cause::OutOfRange { .. }, Some(target)) => target.write_range(f),
            _ => Ok(()),
        }
    }
}

// `unwrap` shows this, so it should read as well as the message does.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Error({self})")
    }
}

impl core::error::Error for Error {}
