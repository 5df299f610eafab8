//! The plain bits of a part that has no fixed place.

use std::ops::{Deref, Range};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use pack_core::__private::bits::BitString;

/// Clients with different round trips have different baselines, but seldom more than this many.
const CACHED_SCRIPTS: usize = 16;

/// It is shared, since every client's baseline holds the same few versions.
pub(crate) type Blob = Option<Arc<BlobBits>>;

/// Some bits of an older version, and those of the newer that take their place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Edit {
    pub old: Range<u64>,
    pub new: Range<u64>,
}

#[derive(Debug)]
pub(crate) struct BlobBits {
    bits: BitString,
    /// The edits that make it of some older versions.
    scripts: Mutex<Vec<(Weak<Self>, Script)>>,
}

/// Edits in rising order.
pub(crate) type Script = Arc<[Edit]>;

impl BlobBits {
    pub fn shared(bits: BitString) -> Blob {
        Some(Arc::new(Self { bits, scripts: Mutex::default() }))
    }

    /// The edits from `base`, which `find` works out once for all clients and packets.
    pub(super) fn script(&self, base: &Arc<Self>, find: impl FnOnce() -> Script) -> Script {
        let mut scripts = self.scripts.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, known)) = scripts.iter().find(|(of, _)| of.as_ptr() == Arc::as_ptr(base)) {
            return Arc::clone(known);
        }
        scripts.retain(|(of, _)| of.strong_count() > 0);
        scripts.truncate(CACHED_SCRIPTS - 1);
        let script = find();
        scripts.insert(0, (Arc::downgrade(base), Arc::clone(&script)));
        script
    }
}

impl Deref for BlobBits {
    type Target = BitString;

    #[inline]
    fn deref(&self) -> &BitString {
        &self.bits
    }
}

impl PartialEq for BlobBits {
    fn eq(&self, other: &Self) -> bool {
        self.bits == other.bits
    }
}

impl Eq for BlobBits {}

pub(crate) fn bits_of(blob: &Blob) -> &BitString {
    static EMPTY: BitString = BitString::EMPTY;
    blob.as_ref().map_or(&EMPTY, |blob| &blob.bits)
}
