//! A sink that watches an encoding, and writes nothing.

use super::sink::stopped;
use super::{Auto, Encoder, Faults, Flow, Plain, Sink, write_delta};
use crate::bits::WriteBits;
use crate::codec::{Leaf, Raw};
use crate::schema::Schema;
use crate::{Encode, Error, Limits, Result};

/// Follows an encoding step by step.
pub trait Observer {
    /// Child number `step` of a `parent` begins; see [`Schema::child`].
    fn enter(&mut self, parent: &'static Schema, step: usize);

    /// The child entered last ends.
    fn leave(&mut self);

    /// Bits are written for the current child itself: a leaf, tag, length or changed bit.
    fn bits(&mut self, _count: u32) {}

    /// A leaf is about to be written, whole or as a change.
    fn leaf(&mut self, _leaf: &'static Leaf, _raw: Raw) {}

    /// The next leaf is a change from this value.
    fn baseline(&mut self, _raw: Raw) {}

    /// The current child is a string of so many bytes.
    fn text(&mut self, _len: usize) {}

    /// The current child has been compared with its baseline.
    fn compared(&mut self, _changed: bool) {}
}

/// Shows the observer how a value is encoded.
pub fn observe<T: Encode + ?Sized>(value: &T, observer: &mut dyn Observer) -> Result<()> {
    Probe::run(observer, false, |probe| Auto::<Plain>::encode(value, probe))
}

/// Shows the observer how a delta is encoded.
pub fn observe_delta<T: Encode + ?Sized>(
    base: &T,
    value: &T,
    observer: &mut dyn Observer,
) -> Result<()> {
    Probe::run(observer, false, |probe| write_delta::<Auto<Plain>, T, _>(base, value, probe))
}

/// The paths of the fields that encoding would clamp, such as `units[3].health`.
///
/// A field that encoding would refuse, as under `strict`, is not among them.
///
/// ```
/// # use pack_core::Pack;
/// #[derive(Pack)]
/// struct Input {
///     #[quant(axis)]
///     steer: f32,
/// }
///
/// assert_eq!(pack_core::clamped(&Input { steer: 7.0 }), ["steer"]);
/// ```
#[cfg(feature = "alloc")]
pub fn clamped<T: Encode + ?Sized>(value: &T) -> alloc::vec::Vec<alloc::string::String> {
    use alloc::string::{String, ToString};
    use alloc::vec::Vec;

    use crate::error::{PathNode, write_path};

    #[derive(Default)]
    struct Finder {
        steps: Vec<(&'static Schema, usize)>,
        found: Vec<String>,
    }

    impl Observer for Finder {
        fn enter(&mut self, parent: &'static Schema, step: usize) {
            self.steps.push((parent, step));
        }

        fn leave(&mut self) {
            self.steps.pop();
        }

        fn leaf(&mut self, leaf: &'static Leaf, raw: Raw) {
            if leaf.clamps(raw) && leaf.quantize(raw).is_ok() {
                let steps = self.steps.iter();
                let segments = steps.map(|&(parent, step)| (parent.segment(step), step as u64));
                let path = core::fmt::from_fn(|f| write_path(f, segments.clone(), true));
                self.found.push(path.to_string());
            }
        }
    }

    let mut finder = Finder::default();
    // What can't be encoded is for `encode` to report.
    let _ = Probe::run(&mut finder, true, |probe| Auto::<Plain>::encode(value, probe));
    finder.found
}

struct Probe<'a> {
    observer: &'a mut dyn Observer,
    /// Go on to the next field after one that can't be encoded.
    lenient: bool,
    fault: Option<Error>,
    depth: u32,
}

impl<'a> Probe<'a> {
    fn run(
        observer: &'a mut dyn Observer,
        lenient: bool,
        encode: impl FnOnce(&mut Self) -> Flow,
    ) -> Result<()> {
        let mut probe = Self { observer, lenient, fault: None, depth: Limits::DEFAULT_DEPTH };
        encode(&mut probe).map_err(|_| stopped(probe.fault))
    }
}

impl WriteBits for Probe<'_> {
    fn put(&mut self, _: u64, count: u32) {
        self.observer.bits(count);
    }
}

impl Faults for Probe<'_> {
    fn fault(&mut self) -> &mut Option<Error> {
        &mut self.fault
    }

    fn depth(&mut self) -> &mut u32 {
        &mut self.depth
    }
}

impl Sink for Probe<'_> {
    const OBSERVES: bool = true;

    fn enter(&mut self, parent: &'static Schema, step: usize) {
        self.observer.enter(parent, step);
    }

    fn leave(&mut self, flow: Flow) -> Flow {
        self.observer.leave();
        if self.lenient { Ok(()) } else { flow }
    }

    fn saw(&mut self, leaf: &'static Leaf, raw: Raw) {
        self.observer.leaf(leaf, raw);
    }

    fn saw_baseline(&mut self, raw: Raw) {
        self.observer.baseline(raw);
    }

    fn bytes(&mut self, bytes: &[u8]) {
        self.observer.text(bytes.len());
        bytes.iter().for_each(|_| self.observer.bits(8));
    }

    fn compared(&mut self, changed: bool) {
        self.observer.compared(changed);
    }
}
