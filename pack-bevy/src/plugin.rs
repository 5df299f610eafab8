//! The plugin and its settings.

use bevy::diagnostic::DiagnosticsStore;
use bevy::prelude::*;
use bevy_replicon::prelude::*;

use crate::protocol::Protocol;
use crate::{client, server};

/// Carries packed components and messages. Add it after `RepliconPlugins`, on the server and on
/// the clients. Its settings concern only the server.
#[derive(Clone, Debug)]
pub struct PackPlugin {
    max_datagrams: usize,
    tick_rate: Option<f64>,
}

impl PackPlugin {
    /// The most datagrams of packed components that a client gets in a tick: 1 by default. What
    /// does not fit takes turns.
    ///
    /// Keep it under 64 divided by the ticks of a round trip, as a stream tracks 64 unacked packets.
    #[must_use]
    pub fn max_datagrams(self, count: usize) -> Self {
        Self { max_datagrams: count.max(1), ..self }
    }

    /// How many ticks the server makes a second, which [`Interpolated`](crate::Interpolated) needs.
    /// By default it is the rate of `Time<Fixed>`, at which replicon ticks unless told otherwise.
    ///
    /// # Panics
    /// Unless that is a finite number above zero.
    #[must_use]
    pub fn tick_rate(self, ticks_a_second: f64) -> Self {
        assert!(
            ticks_a_second > 0.0 && ticks_a_second.is_finite(),
            "a tick rate must be above zero, not {ticks_a_second}"
        );
        Self { tick_rate: Some(ticks_a_second), ..self }
    }
}

impl Default for PackPlugin {
    fn default() -> Self {
        Self { max_datagrams: 1, tick_rate: None }
    }
}

impl Plugin for PackPlugin {
    fn build(&self, app: &mut App) {
        assert!(
            app.is_plugin_added::<RepliconSharedPlugin>(),
            "add `RepliconPlugins` before `PackPlugin`"
        );
        let protocol = Protocol::new(app);
        app.insert_resource(protocol).init_resource::<DiagnosticsStore>();
        let Self { max_datagrams, tick_rate } = *self;
        server::build(app, server::Settings { max_datagrams, tick_rate });
        client::build(app);
    }
}
