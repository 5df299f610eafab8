//! The client's side: it gives the components that replicon has inserted their later values.

mod apply;
mod connection;
mod incoming;
mod insertion;
mod mapping;

use bevy::prelude::*;
use bevy_replicon::prelude::*;

pub use self::apply::Interpolated;
pub(crate) use self::incoming::prepare;
pub(crate) use self::insertion::{deserialize, insert, remove};
use crate::form::Form;

/// The steps of a frame. They come before replicon's, so that its events see the newest values.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
enum Step {
    Sort,
    Apply,
    Ack,
}

pub(crate) fn build(app: &mut App) {
    // It takes an id among replicon's functions, which must be the same on both sides.
    app.init_resource::<mapping::Reserver>().init_resource::<connection::Connection>();
    if !app.is_plugin_added::<ClientPlugin>() {
        return;
    }
    let steps = (Step::Sort, Step::Apply, Step::Ack).chain();
    let steps = steps.after(ClientSystems::ReceivePackets).before(ClientSystems::Receive);
    let on_connecting = (connection::greet, connection::sort).chain();
    app.add_observer(connection::defer_updates)
        .configure_sets(PreUpdate, steps.run_if(in_state(ClientState::Connected)))
        .add_systems(OnEnter(ClientState::Connected), on_connecting.before(ClientSystems::Receive))
        .add_systems(PreUpdate, connection::sort.in_set(Step::Sort))
        .add_systems(PreUpdate, connection::acknowledge.in_set(Step::Ack));
}

pub(crate) fn register<F: Form>(app: &mut App) {
    let stream = app.world_mut().resource_mut::<connection::Connection>().add_stream::<F>();
    if app.is_plugin_added::<ClientPlugin>() {
        let apply = apply::update::<F>.with_input(stream);
        app.add_systems(PreUpdate, apply.in_set(Step::Apply));
    }
}
