//! Finds out what replicon's visibility filters hide.
//!
//! replicon tells which filters apply to an entity and a client, but not whether a filter hides the
//! entity, pauses it or only hides some components. So each is tried once, on a server made for that.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::state::app::StatesPlugin;
use bevy::time::TimePlugin;
use bevy_replicon::prelude::*;
use bevy_replicon::server::visibility::client_visibility::ClientVisibility;
use bevy_replicon::server::visibility::filters_mask::{FilterBit, FiltersMask};
use bevy_replicon::server::visibility::registry::FilterRegistry;

/// What a client has of an entity. Of several filters, the greatest holds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum View {
    Visible,
    /// It may have the entity, but must get no changes.
    Paused,
    Hidden,
}

/// By filter.
#[derive(Resource, Default)]
pub struct Scopes([Option<View>; u32::BITS as usize]);

#[derive(SystemParam)]
pub struct Sight<'w> {
    scopes: ResMut<'w, Scopes>,
    filters: ResMut<'w, FilterRegistry>,
}

impl Sight<'_> {
    #[inline]
    pub fn of(&mut self, mask: FiltersMask) -> View {
        let view = |bit: FilterBit| match self.scopes.0[usize::from(*bit)] {
            Some(view) => view,
            None => *self.scopes.0[usize::from(*bit)].insert(try_out(bit, &mut self.filters)),
        };
        mask.iter().map(view).max().unwrap_or(View::Visible)
    }
}

#[cold]
fn try_out(bit: FilterBit, filters: &mut FilterRegistry) -> View {
    let mut app = App::new();
    let replicon = RepliconSharedPlugin { auth_method: AuthMethod::None };
    app.add_plugins((StatesPlugin, TimePlugin, replicon, ServerPlugin::new(PostUpdate)));
    app.insert_resource(NextState::Pending(ServerState::Running));
    app.insert_resource(std::mem::take(filters)).finish();
    let client = app.world_mut().spawn(ConnectedClient { max_size: 1200 }).id();
    let entity = app.world_mut().spawn(Replicated).id();
    sends_anything(&mut app);

    let mut visibility = app.world_mut().get_mut::<ClientVisibility>(client);
    visibility.iter_mut().for_each(|visibility| visibility.set(entity, bit, false));
    let is_despawned = sends_anything(&mut app);
    // A client is not told that a paused entity has died.
    app.world_mut().despawn(entity);
    let view = match (is_despawned, sends_anything(&mut app)) {
        (true, _) => View::Hidden,
        (false, true) => View::Visible,
        (false, false) => View::Paused,
    };
    std::mem::swap(filters, &mut app.world_mut().resource_mut());
    view
}

fn sends_anything(app: &mut App) -> bool {
    app.update();
    app.world_mut().resource_mut::<ServerMessages>().drain_sent().len() > 0
}
