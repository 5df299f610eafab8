//! Where the bytes of real packets went.

use std::fmt;

/// The bytes of all the packets that a [`Sender`](crate::Sender) has written while
/// [profiling](crate::Sender::set_profiling). It prints as a table of bytes a packet.
///
/// `headers`, `despawns` and either list add up to `bytes`. Under a model, a range coder's bytes
/// fall to the field that completes them, so only sums over many packets mean anything.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct PacketProfile {
    /// The number of packets.
    pub packets: u64,
    /// All their bytes.
    pub bytes: u64,
    /// What belongs to no entity's state: seals, headers, endings, rests and the headers of pieces.
    pub headers: f64,
    /// The bytes of despawns, repeated ones included.
    pub despawns: f64,
    /// The states by variant. If the type is no enum, there is one entry, with an empty path.
    pub variants: Vec<PacketCost>,
    /// The states by field, in the order of the declaration. The entry of a variant, or of the empty
    /// path, is for naming the entity and its variant.
    pub fields: Vec<PacketCost>,
}

/// The bytes that packets have spent on one variant or field.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PacketCost {
    /// Such as `Player.position`. A string or collection counts as one field.
    pub path: String,
    /// Its type and codec, unless it is a variant or a struct.
    pub description: String,
    /// In the first sending of each entity.
    pub spawns: f64,
    /// In the first sending of each change.
    pub updates: f64,
    /// In spawns, changes and pieces that were sent again for want of an ack.
    pub resends: f64,
}

impl PacketCost {
    /// The sum of the three.
    pub fn total(&self) -> f64 {
        self.spawns + self.updates + self.resends
    }
}

impl fmt::Display for PacketProfile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let packets = self.packets.max(1) as f64;
        let width = self.fields.iter().map(|field| field.path.len() + 2).fold(16, usize::max);
        writeln!(f, "{} packets of {:.1} bytes", self.packets, self.bytes as f64 / packets)?;
        writeln!(
            f,
            "{:width$} {:>8} {:>8} {:>8} {:>8}",
            "bytes a packet", "all", "spawns", "updates", "resends"
        )?;
        let mut row = |name: &str, bytes: &[f64]| {
            write!(f, "{name:width$}")?;
            bytes.iter().try_for_each(|bytes| write!(f, " {:8.2}", bytes / packets))?;
            writeln!(f)
        };
        let columns = |cost: &PacketCost| [cost.total(), cost.spawns, cost.updates, cost.resends];
        for variant in &self.variants {
            row(
                if variant.path.is_empty() { "entities" } else { &variant.path },
                &columns(variant),
            )?;
            for field in &self.fields {
                let name = match field.path.strip_prefix(&variant.path) {
                    Some("") => "(which entity)",
                    Some(name) if variant.path.is_empty() => name,
                    Some(name) if name.starts_with('.') => &name[1..],
                    _ => continue,
                };
                row(&format!("  {name}"), &columns(field))?;
            }
        }
        row("despawns", &[self.despawns])?;
        row("headers", &[self.headers])
    }
}
