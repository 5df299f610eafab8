//! What the game has said of one client: which ids it sees, and which it owns. This outlasts resets.

use foldhash::{HashMap, HashSet};

#[derive(Debug, Default)]
pub(super) struct Interest {
    hidden_by_default: bool,
    choices: HashMap<u64, bool>,
    /// Empty between calls. Only its memory is kept.
    former_choices: HashMap<u64, bool>,
    owned: HashSet<u64>,
    /// The ids whose standing has changed since the last sync, unless all must be looked at again.
    toggled: Vec<u64>,
    most_toggled: usize,
    rescan: bool,
}

impl Interest {
    pub fn shows(&self, id: u64) -> bool {
        self.choices.get(&id).copied().unwrap_or(!self.hidden_by_default)
    }

    pub fn owns(&self, id: u64) -> bool {
        self.owned.contains(&id)
    }

    pub fn set_visible(&mut self, id: u64, choice: Option<bool>) {
        let before = self.shows(id);
        match choice {
            Some(visible) => self.choices.insert(id, visible),
            None => self.choices.remove(&id),
        };
        if before != self.shows(id) {
            self.toggle(id);
        }
    }

    pub fn set_default_visible(&mut self, visible: bool) {
        self.rescan |= self.hidden_by_default == visible;
        self.hidden_by_default = !visible;
    }

    pub fn show_only(&mut self, ids: impl Iterator<Item = u64>) {
        self.set_default_visible(false);
        let mut former =
            std::mem::replace(&mut self.choices, std::mem::take(&mut self.former_choices));
        let first_toggled = self.toggled.len();
        for id in ids {
            if self.choices.insert(id, true).is_none() && former.remove(&id) != Some(true) {
                self.toggle(id);
            }
        }
        former.drain().filter(|&(_, was_visible)| was_visible).for_each(|(id, _)| self.toggle(id));
        // The order of a hash map must not show in packets.
        self.toggled[first_toggled..].sort_unstable();
        self.former_choices = former;
    }

    pub fn set_owner(&mut self, id: u64, owns: bool) {
        if if owns { self.owned.insert(id) } else { self.owned.remove(&id) } {
            self.toggle(id);
        }
    }

    fn toggle(&mut self, id: u64) {
        self.rescan |= self.toggled.len() >= self.most_toggled;
        if !self.rescan {
            self.toggled.push(id);
        }
    }

    /// `None` if any id may have changed.
    pub fn toggled(&self) -> Option<&[u64]> {
        (!self.rescan).then_some(&self.toggled)
    }

    /// Notes a sync with a world of so many entities. Listing more ids than that would save nothing.
    pub fn synced(&mut self, entities: usize) {
        self.toggled.clear();
        (self.most_toggled, self.rescan) = (entities, false);
    }
}
