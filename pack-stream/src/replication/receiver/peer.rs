//! Receivers for a sender that has another version of the type.

use pack_core::{Pack, TypeSchema};

use super::Receiver;
use crate::Message;
use crate::replication::error::Result;
use crate::replication::model::Trained;
use crate::replication::options::ReplicationOptions;
use crate::replication::row::RowLayout;
use crate::replication::translator::Translator;

impl<T: Pack> Receiver<T> {
    /// A receiver for a sender whose type has the schema `peer`, which may be hostile. Its values
    /// become `T`s as a [`Translator`] makes them. If the schemas are equal, that costs nothing.
    ///
    /// An entity that a `T` can't hold, such as one of a new variant, is absent, and shows in
    /// [`rejections`](Self::rejections). If the peer's entities are over four times as large as a
    /// `T`, [`max_entities`](ReplicationOptions::max_entities) falls in proportion.
    ///
    /// ```
    /// use pack_core::{Pack, TypeSchema};
    /// use pack_stream::{Frames, Receiver, ReplicationOptions, Sender};
    ///
    /// #[derive(Pack)]
    /// enum Patched { Crate { health: u8, burning: bool }, Drone }
    /// #[derive(Debug, PartialEq, Pack)]
    /// enum Entity { Crate { health: u8 } }
    ///
    /// let (mut frames, mut packet) = (Frames::new(), [0; 64]);
    /// frames.push(1, [(7, &Patched::Crate { health: 9, burning: true }), (8, &Patched::Drone)])?;
    /// let len = Sender::new().write(&frames, &mut packet)?;
    ///
    /// let peer = TypeSchema::of::<Patched>();
    /// let mut receiver = Receiver::<Entity>::for_peer(&peer, ReplicationOptions::new())?;
    /// receiver.read(&packet[..len])?;
    /// assert_eq!((receiver.get(7), receiver.get(8)), (Some(&Entity::Crate { health: 9 }), None));
    /// assert_eq!(receiver.rejections()[0].0, 8);
    /// # Ok::<(), pack_stream::ReplicationError>(())
    /// ```
    ///
    /// # Errors
    /// [`Incompatible`](crate::ReplicationError::Incompatible) if no value of the peer's type can become
    /// a `T`, or if it is far too large.
    pub fn for_peer(peer: &TypeSchema, options: ReplicationOptions) -> Result<Self> {
        Self::translating(&RowLayout::of::<T>(), peer, Translator::new(peer)?, options, None)
    }

    /// The same for a sender with a [`Model`](crate::Model), given as the bytes that it encodes to.
    /// It is of the peer's type, so take it with the schema.
    ///
    /// # Errors
    /// As for [`for_peer`](Self::for_peer), or if the bytes are no model of the peer's type.
    pub fn for_peer_with_model(
        peer: &TypeSchema,
        options: ReplicationOptions,
        model: &[u8],
    ) -> Result<Self> {
        Self::translating(&RowLayout::of::<T>(), peer, Translator::new(peer)?, options, Some(model))
    }
}

impl Receiver<Message> {
    /// As [`for_peer_with_model`](Self::for_peer_with_model), for messages of the schema `own`. The
    /// model is optional, and the two schemas may be the same.
    ///
    /// # Errors
    /// As for that.
    pub fn for_schema(
        own: &TypeSchema,
        peer: &TypeSchema,
        options: ReplicationOptions,
        model: Option<&[u8]>,
    ) -> Result<Self> {
        Self::translating(
            &RowLayout::of_schema(own, None)?,
            peer,
            Translator::for_schema(own, peer)?,
            options,
            model,
        )
    }
}

impl<T> Receiver<T> {
    fn translating(
        own: &RowLayout,
        peer: &TypeSchema,
        translator: Translator<T>,
        options: ReplicationOptions,
        model: Option<&[u8]>,
    ) -> Result<Self> {
        let (layout, fingerprint) =
            (RowLayout::of_schema(peer, Some(&own.graph))?, peer.fingerprint());
        let model = model
            .map(|bytes| Trained::decode(bytes, fingerprint, RowLayout::new(layout.graph.clone())));
        let options = options.max_entities(
            options.max_entities.div_ceil(layout.size().div_ceil(own.size_for_peers())),
        );
        Ok(Self::with_layout(layout, fingerprint, translator, options, model.transpose()?))
    }
}
