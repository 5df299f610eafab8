//! Bytes by component, in Bevy's diagnostics.

use bevy::diagnostic::{Diagnostic, DiagnosticPath, RegisterDiagnostic};
use bevy::prelude::*;

/// The diagnostic `pack/sent/NAME`: the bytes of a component's stream in a tick, for all clients.
pub fn sent_bytes<C: Component>() -> DiagnosticPath {
    DiagnosticPath::new(format!("pack/sent/{}", ShortName::of::<C>()))
}

/// The diagnostic `pack/received/NAME`: the bytes of a component's stream in a client's frame.
pub fn received_bytes<C: Component>() -> DiagnosticPath {
    DiagnosticPath::new(format!("pack/received/{}", ShortName::of::<C>()))
}

pub(crate) fn register<C: Component>(app: &mut App) {
    for path in [sent_bytes::<C>(), received_bytes::<C>()] {
        app.register_diagnostic(Diagnostic::new(path).with_suffix(" B"));
    }
}
