//! What a column holds, told from its name.

/// The meaning of a column.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Tick,
    Time,
    Entity,
    X,
    Y,
    Z,
    Qx,
    Qy,
    Qz,
    Qw,
}

const TICKS: &[&str] = &["tick", "frame", "step", "timestep", "servertick", "gametick"];
const TIMES: &[&str] = &["time", "timestamp", "t", "seconds", "elapsed"];
const ENTITIES: &[&str] = &[
    "entity", "player", "object", "obj", "actor", "agent", "body", "track", "net", "network",
    "person", "joint",
];
const COUNTERS: &[&str] = &["", "s", "id", "no", "nr", "num", "number", "index", "idx"];
const POSITIONS: &[&str] =
    &["position", "pos", "location", "loc", "translation", "coordinate", "coord", "world"];
const ROTATIONS: &[&str] = &["quaternion", "quat", "rotation", "rot", "orientation"];
const UNITS: &[&str] =
    &["m", "cm", "mm", "km", "ft", "px", "meters", "metres", "s", "ms", "us", "ns", "sec"];

impl Role {
    pub const POSITION: [Self; 3] = [Self::X, Self::Y, Self::Z];
    pub const ROTATION: [Self; 4] = [Self::Qx, Self::Qy, Self::Qz, Self::Qw];
    pub const ALL: [Self; 10] = [
        Self::Tick,
        Self::Time,
        Self::Entity,
        Self::X,
        Self::Y,
        Self::Z,
        Self::Qx,
        Self::Qy,
        Self::Qz,
        Self::Qw,
    ];

    pub fn name(self) -> &'static str {
        ["tick", "time", "entity", "x", "y", "z", "qx", "qy", "qz", "qw"][self as usize]
    }

    /// The role that a header suggests, and how surely: of two claims, the lower rank wins.
    pub fn of(header: &str) -> Option<(Self, u8)> {
        let name = normalized(header);
        let is_counter = |stems: &[&str]| {
            let rest = |stem: &&str| name.strip_prefix(*stem);
            stems.iter().filter_map(rest).any(|rest| COUNTERS.contains(&rest))
        };
        if let Some(role) = [Self::Tick, Self::Entity].into_iter().find(|role| role.name() == name)
        {
            Some((role, 0))
        } else if is_counter(TICKS) {
            Some((Self::Tick, 1))
        } else if let Some(rank) = TIMES.iter().position(|time| *time == name) {
            Some((Self::Time, rank as u8))
        } else if is_counter(ENTITIES) {
            Some((Self::Entity, if name.ends_with("id") { 1 } else { 3 }))
        } else if name == "id" {
            Some((Self::Entity, 2))
        } else {
            Self::of_component(&name).or_else(|| Self::of_symbol(header))
        }
    }

    /// `p` or `q`, frames of reference, and the axis, as in `p_RS_R_x`.
    fn of_symbol(header: &str) -> Option<(Self, u8)> {
        let (symbol, rest) = header.split_once('_')?;
        let axis = normalized(rest.rsplit_once('_')?.1);
        Some((
            Self::of_component(&(symbol.to_lowercase() + &axis))
                .filter(|_| matches!(symbol, "p" | "q"))?
                .0,
            2,
        ))
    }

    fn of_component(name: &str) -> Option<(Self, u8)> {
        ['x', 'y', 'z', 'w'].into_iter().enumerate().find_map(|(axis, letter)| {
            let stem = name.strip_suffix(letter).or_else(|| name.strip_prefix(letter))?;
            let ends_in = |stems: &[&str]| stems.iter().any(|known| stem.ends_with(known));
            let position = Self::POSITION.get(axis).copied();
            match stem {
                "q" | "quat" | "quaternion" => Some((Self::ROTATION[axis], 0)),
                _ if ends_in(ROTATIONS) => Some((Self::ROTATION[axis], 1)),
                _ if stem.is_empty() || POSITIONS.contains(&stem) => Some((position?, 0)),
                _ if matches!(stem, "p" | "t") || ends_in(POSITIONS) => Some((position?, 1)),
                _ => None,
            }
        })
    }
}

/// A name in lower case, without its unit and punctuation: `Position.X (m)` is `positionx`.
pub(super) fn normalized(header: &str) -> String {
    let header = header.to_lowercase();
    let mut parts = header.split(['(', '[']);
    let mut words: Vec<&str> = parts
        .next()
        .into_iter()
        .flat_map(|name| name.split(|c: char| !c.is_alphanumeric()))
        .filter(|word| !word.is_empty())
        .collect();
    if words.len() > 1 && words.last().is_some_and(|word| UNITS.contains(word)) {
        words.pop();
    }
    // In brackets stands a unit, or the axis: `pos[x]`.
    let bracketed = parts.map(|part| part.trim_end_matches([')', ']']));
    words.extend(bracketed.filter(|part| matches!(*part, "x" | "y" | "z" | "w")));
    words.concat()
}

/// The seconds in the unit that a header ends with, as in `time [ms]` or `t_ns`.
pub(super) fn time_unit(header: &str) -> Option<f64> {
    let mut words = header.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    match &*words.next_back()?.to_lowercase() {
        "s" | "sec" | "seconds" => Some(1.0),
        "ms" => Some(1e-3),
        "us" | "µs" => Some(1e-6),
        "ns" => Some(1e-9),
        _ => None,
    }
}

/// Whether a cell is just a unit, such as `mm` or `[m]`.
pub(super) fn is_unit(cell: &str) -> bool {
    UNITS.contains(&cell.trim_matches(['(', ')', '[', ']']))
}
