//! The server's side: it follows what replicon has sent, and streams each client what changes.

mod datagram;
mod handshake;
mod outlet;
mod scopes;
mod source;
mod streams;
mod withhold;

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use bevy_replicon::server::server_tick::ServerTick;

pub use self::source::OwnedBy;
pub(crate) use self::source::serialize;
use crate::form::Form;

#[derive(Resource)]
pub(crate) struct Settings {
    pub max_datagrams: usize,
    pub tick_rate: Option<f64>,
}

/// The steps of a tick. replicon sends between the second and the third.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
enum Step {
    CheckSpawns,
    Withhold,
    Prepare,
    Collect,
    Send,
}

pub(crate) fn build(app: &mut App, settings: Settings) {
    if !app.is_plugin_added::<ServerPlugin>() {
        return;
    }
    let before = (Step::CheckSpawns, Step::Withhold).chain();
    let after = (Step::Prepare, Step::Collect, Step::Send).chain();
    let steps = (
        before.after(ServerSystems::IncrementTick).before(ServerSystems::Send),
        after.after(ServerSystems::Send).before(ServerSystems::SendPackets),
    );
    let running = || in_state(ServerState::Running);
    let receive = (handshake::exchange, streams::read_acks).chain().run_if(running());
    app.insert_resource(settings)
        .init_resource::<withhold::Withheld>()
        .init_resource::<scopes::Scopes>()
        .register_required_components::<ConnectedClient, handshake::Handshake>()
        .register_required_components::<ConnectedClient, datagram::Pace>()
        .configure_sets(PostUpdate, steps.run_if(resource_changed::<ServerTick>).run_if(running()))
        .add_systems(
            PreUpdate,
            receive.after(ServerSystems::ReceivePackets).before(ServerSystems::Receive),
        )
        .add_systems(
            PostUpdate,
            (
                withhold::hide.in_set(Step::Withhold),
                streams::advance_tick.in_set(Step::Prepare),
                datagram::send.in_set(Step::Send),
            ),
        );
}

pub(crate) fn register<F: Form>(app: &mut App) {
    if !app.is_plugin_added::<ServerPlugin>() {
        return;
    }
    streams::Streams::of(&mut app.world_mut().resource_mut()).add(source::Source::<F>::new());
    app.add_observer(source::note_removal::<F>).add_observer(source::note_disowning::<F>);
    app.add_systems(
        PostUpdate,
        (
            withhold::check::<F>.in_set(Step::CheckSpawns),
            source::collect::<F>.in_set(Step::Collect),
        ),
    );
}
