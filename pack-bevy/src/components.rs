//! Registers components.

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use bevy_replicon::shared::replication::registry::ReplicationRegistry;
use bevy_replicon::shared::replication::rules::component::{ComponentRule, IntoComponentRule};
use pack_core::Pack;

use crate::form::{Form, Itself, Overwrite, Proxy};
use crate::protocol::{Entry, Protocol};
use crate::{client, diagnostics, server};

/// Registers components with [`PackPlugin`](crate::PackPlugin), in the same order on both sides.
pub trait PackAppExt {
    /// Replicates a component that derives `Pack`, in place of replicon's `replicate`.
    ///
    /// # Panics
    /// If `PackPlugin` has not been added, or the component is registered twice.
    fn replicate_packed<C: Component<Mutability: Overwrite<C>> + Pack>(&mut self) -> &mut Self;

    /// Replicates any component, such as `Transform`, as a `Pack` type of yours.
    ///
    /// # Panics
    /// As for [`replicate_packed`](Self::replicate_packed).
    fn replicate_packed_as<C, P>(&mut self) -> &mut Self
    where
        C: Component<Mutability: Overwrite<C>> + Clone + Into<P> + From<P>,
        P: Pack + Send + Sync + 'static;
}

impl PackAppExt for App {
    fn replicate_packed<C: Component<Mutability: Overwrite<C>> + Pack>(&mut self) -> &mut Self {
        register::<Itself<C>>(self)
    }

    fn replicate_packed_as<C, P>(&mut self) -> &mut Self
    where
        C: Component<Mutability: Overwrite<C>> + Clone + Into<P> + From<P>,
        P: Pack + Send + Sync + 'static,
    {
        register::<Proxy<C, P>>(self)
    }
}

fn register<F: Form>(app: &mut App) -> &mut App {
    let entry = Entry::new::<F::Packed>(F::name(), client::prepare::<F> as _);
    Protocol::of(app).from_server.push(entry);
    diagnostics::register::<F::Component>(app);
    server::register::<F>(app);
    client::register::<F>(app);
    app.replicate_with(PackedRule(|world, registry| {
        let fns = RuleFns::new(server::serialize::<F>, client::deserialize::<F>);
        (fns, ReplicationMode::Once).into_rule(world, registry)
    }))
    .set_receive_fns::<F::Component>(client::insert::<F>, client::remove::<F>)
}

/// replicon's protocol hash takes in the name of a rule's type. This one names no component, so that
/// a patch may rename or move it. The handshake compares the types themselves.
struct PackedRule(fn(&mut World, &mut ReplicationRegistry) -> ComponentRule);

impl IntoComponentRule for PackedRule {
    fn into_rule(self, world: &mut World, registry: &mut ReplicationRegistry) -> ComponentRule {
        self.0(world, registry)
    }
}
