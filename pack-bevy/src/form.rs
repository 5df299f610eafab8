//! How a component becomes a `Pack` value and back.

use std::borrow::Borrow;
use std::marker::PhantomData;

use bevy::ecs::component::{Immutable, Mutable};
use bevy::prelude::*;
use bevy_replicon::shared::replication::registry::receive_fns::MutWrite;
use pack_core::Pack;

/// A replicated component, with the type that it travels as.
pub(crate) trait Form: Send + Sync + 'static {
    type Component: Component<Mutability: Overwrite<Self::Component>>;
    type Packed: Pack + Send + Sync + 'static;

    fn pack(component: &Self::Component) -> impl Borrow<Self::Packed>;
    fn unpack(packed: Self::Packed) -> Self::Component;

    fn name() -> String {
        ShortName::of::<Self::Component>().to_string()
    }
}

/// A component that derives `Pack`.
pub(crate) struct Itself<C>(PhantomData<C>);

impl<C: Component<Mutability: Overwrite<C>> + Pack> Form for Itself<C> {
    type Component = C;
    type Packed = C;

    fn pack(component: &C) -> impl Borrow<C> {
        component
    }

    fn unpack(packed: C) -> C {
        packed
    }
}

/// A component that travels as a `P`.
pub(crate) struct Proxy<C, P>(PhantomData<(C, P)>);

impl<C, P> Form for Proxy<C, P>
where
    C: Component<Mutability: Overwrite<C>> + Clone + Into<P> + From<P>,
    P: Pack + Send + Sync + 'static,
{
    type Component = C;
    type Packed = P;

    fn pack(component: &C) -> impl Borrow<P> {
        let packed: P = component.clone().into();
        packed
    }

    fn unpack(packed: P) -> C {
        packed.into()
    }
}

/// Gives a component a new value: in place, or by insertion if it is immutable.
pub trait Overwrite<C: Component>: MutWrite<C> {
    /// Inserts the component if it is missing.
    fn overwrite(entity: &mut EntityWorldMut, value: C);
}

impl<C: Component<Mutability = Self>> Overwrite<C> for Mutable {
    fn overwrite(entity: &mut EntityWorldMut, value: C) {
        match entity.get_mut::<C>() {
            Some(mut component) => *component = value,
            None => _ = entity.insert(value),
        }
    }
}

impl<C: Component<Mutability = Self>> Overwrite<C> for Immutable {
    fn overwrite(entity: &mut EntityWorldMut, value: C) {
        entity.insert(value);
    }
}
