//! Trained entropy models: a decision tree for each thing that a packet says.

mod feature;
mod grow;
mod odds;
mod samples;
mod scheme;
mod symbol;
mod tables;

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use pack_core::{Convert, Error, Pack};

pub(crate) use self::samples::Samples;
pub(crate) use self::scheme::{Modelled, ResidualLog};
use self::tables::Node;
pub(crate) use self::tables::Tables;
use super::row::RowLayout;

const VERSION: u8 = 1;

/// What a [`Trainer`](crate::Trainer) has learned of how a type's entities behave; see there for an
/// example.
///
/// With a model, packets are range coded and smaller. It changes only their size: values unlike any
/// in training still arrive exactly, and packets still decode under any loss.
///
/// A model is [`Pack`], so train it offline and ship its bytes to both sides. Decoding fails if it
/// was trained for a type with another fingerprint. Clones share their tables.
#[derive(Pack)]
#[pack(bound = "T: Pack")]
pub struct Model<T> {
    #[pack(with = Checked<T>)]
    inner: Arc<Trained>,
    entity: PhantomData<fn() -> T>,
}

/// A model, whatever its type is.
pub(crate) struct Trained {
    stored: Stored,
    pub digest: u32,
    pub layout: RowLayout,
    pub tables: Tables,
}

impl Trained {
    /// Reads a model's bytes, for the type that has this fingerprint and layout.
    pub fn decode(
        bytes: &[u8],
        fingerprint: u64,
        layout: RowLayout,
    ) -> pack_core::Result<Arc<Self>> {
        Self::new(pack_core::decode(bytes)?, fingerprint, layout)
    }

    fn new(stored: Stored, fingerprint: u64, layout: RowLayout) -> pack_core::Result<Arc<Self>> {
        if stored.version != VERSION {
            return Err(Error::custom("the model has an unknown format version"));
        }
        if stored.fingerprint != fingerprint {
            return Err(Error::custom(
                "type mismatch: the model was trained for another fingerprint",
            ));
        }
        let tables = Tables::new(&stored.nodes, &layout)?;
        let digest = crc32fast::hash(&pack_core::encode(&stored)?);
        Ok(Arc::new(Self { stored, digest, layout, tables }))
    }
}

#[derive(Clone, PartialEq, Eq, Pack)]
struct Stored {
    version: u8,
    fingerprint: u64,
    nodes: Vec<Node>,
}

struct Checked<T>(PhantomData<fn() -> T>);

impl<T: Pack> Convert<Arc<Trained>> for Checked<T> {
    type Packed = Stored;

    fn pack(inner: &Arc<Trained>) -> pack_core::Result<Stored> {
        Ok(inner.stored.clone())
    }

    fn unpack(stored: Stored) -> pack_core::Result<Arc<Trained>> {
        Trained::new(stored, pack_core::fingerprint::<T>(), RowLayout::of::<T>())
    }
}

impl<T: Pack> Model<T> {
    /// The model that suits the samples best, in about so many bits.
    pub(super) fn fitted(samples: &Samples, max_bits: u64) -> Self {
        Self::from_nodes(grow::grow(&samples.sites, max_bits))
            .expect("trees are grown within the limits that loading checks")
    }

    fn from_nodes(nodes: Vec<Node>) -> pack_core::Result<Self> {
        let stored = Stored { version: VERSION, fingerprint: pack_core::fingerprint::<T>(), nodes };
        Ok(Self { inner: Checked::<T>::unpack(stored)?, entity: PhantomData })
    }
}

impl<T> Model<T> {
    pub(crate) fn digest(&self) -> u32 {
        self.inner.digest
    }

    pub(crate) fn trained(&self) -> Arc<Trained> {
        Arc::clone(&self.inner)
    }

    pub(crate) fn tables(&self) -> &Tables {
        &self.inner.tables
    }
}

impl<T> Clone for Model<T> {
    fn clone(&self) -> Self {
        Self { inner: Arc::clone(&self.inner), entity: PhantomData }
    }
}

impl<T> PartialEq for Model<T> {
    fn eq(&self, other: &Self) -> bool {
        self.inner.stored == other.inner.stored
    }
}

impl<T> Eq for Model<T> {}

impl<T> fmt::Debug for Model<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Model")
            .field("digest", &format_args!("{:08x}", self.digest()))
            .field("nodes", &self.inner.stored.nodes.len())
            .finish()
    }
}
