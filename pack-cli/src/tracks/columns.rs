//! Which column plays which role: from the header, and from the user's `--columns`.

use std::str::FromStr;

use super::role::{Role, normalized};
use crate::text::quoted;

/// The user's choice of columns: `x=east,y=north,entity=none`, or a bare list.
#[derive(Debug, Clone, Default)]
pub struct ColumnChoice {
    /// A column's name or number for a role; `None` leaves the role out.
    assigned: Vec<(Role, Option<String>)>,
    listed: Vec<String>,
}

impl FromStr for ColumnChoice {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut choice = Self::default();
        for item in text.split(',').map(str::trim) {
            let Some((role, column)) = item.split_once('=') else {
                choice.listed.push(item.to_owned());
                continue;
            };
            let (role, _) = Role::of(role).ok_or_else(|| {
                format!("{} is none of {}", quoted(role), Role::ALL.map(Role::name).join(", "))
            })?;
            if choice.assigned.iter().any(|(other, _)| *other == role) {
                return Err(format!("{} is given twice", role.name()));
            }
            let column = Some(column.trim()).filter(|column| !matches!(*column, "" | "none"));
            choice.assigned.push((role, column.map(str::to_owned)));
        }
        Ok(choice)
    }
}

impl ColumnChoice {
    /// The bare list, if it can stand as the header of a file that has none.
    pub(super) fn as_header(&self) -> Option<(&[String], Self)> {
        let has_x = self.listed.iter().any(|name| matches!(Role::of(name), Some((Role::X, _))));
        has_x.then(|| {
            (&self.listed[..], Self { assigned: self.assigned.clone(), listed: Vec::new() })
        })
    }

    pub(super) fn names_a_position(&self) -> bool {
        !self.listed.is_empty()
            || self.assigned.iter().any(|(role, _)| Role::POSITION.contains(role))
    }

    /// Every role that the user spoke of. In a bare list, what is no tick, time, entity or
    /// rotation is the position's next axis.
    fn roles(&self) -> Result<Vec<(Role, Option<&str>)>, String> {
        let mut roles: Vec<_> =
            self.assigned.iter().map(|(role, column)| (*role, column.as_deref())).collect();
        let mut axes = Role::POSITION.into_iter();
        for column in &self.listed {
            let role = match Role::of(column) {
                Some((role, _)) if !Role::POSITION.contains(&role) => role,
                _ => axes.next().ok_or("--columns lists more than three axes; say which is which, as in tick=1,x=2,y=3,z=4")?,
            };
            roles.push((role, Some(column)));
        }
        if axes.len() < Role::POSITION.len() {
            roles.extend(axes.map(|role| (role, None)));
        }
        Ok(roles)
    }
}

/// The columns in use, by their index.
#[derive(Debug, Clone)]
pub(super) struct Columns {
    pub tick: Option<usize>,
    /// Orders the rows where there is no tick.
    pub time: Option<usize>,
    /// A time beside the tick, which only tells the rate. Nothing in it is a fault.
    pub side_time: Option<usize>,
    pub entity: Option<usize>,
    pub position: Vec<usize>,
    pub rotation: Option<[usize; 4]>,
    /// Some of a quaternion's columns are there, but not all four.
    pub partial_rotation: bool,
}

impl Columns {
    pub fn resolve(names: &[String], choice: &ColumnChoice) -> Result<Self, String> {
        let mut found = [None; Role::ALL.len()];
        let chosen = choice.roles()?;
        for &(role, column) in &chosen {
            let Some(column) = column else { continue };
            let index = find(names, column)?;
            if found.contains(&Some(index)) {
                return Err(format!("--columns uses column {} twice", index + 1));
            }
            found[role as usize] = Some(index);
        }
        let is_chosen = |role| chosen.iter().any(|(other, _)| *other == role);
        let claims: Vec<_> = names.iter().map(|name| Role::of(name)).collect();
        for role in Role::ALL {
            let is_replaced = match role {
                Role::Tick => is_chosen(Role::Time) && found[Role::Time as usize].is_some(),
                Role::Time => found[Role::Tick as usize].is_some(),
                _ => false,
            };
            if is_chosen(role) || is_replaced {
                continue;
            }
            let mut rivals: Vec<_> = (0..names.len())
                .filter(|&index| !found.contains(&Some(index)))
                .filter_map(|index| {
                    claims[index].filter(|claim| claim.0 == role).map(|claim| (claim.1, index))
                })
                .collect();
            rivals.sort_unstable();
            if let [(rank, first), (next_rank, second), ..] = rivals[..]
                && rank == next_rank
            {
                return Err(format!(
                    "column {} ({}) and column {} ({}) could both be {role}; choose with --columns {role}={0}",
                    first + 1,
                    quoted(&names[first]),
                    second + 1,
                    quoted(&names[second]),
                    role = role.name(),
                ));
            }
            found[role as usize] = rivals.first().map(|&(_, index)| index);
        }
        let present = |roles: &[Role]| -> Vec<usize> {
            roles.iter().filter_map(|&role| found[role as usize]).collect()
        };
        let (position, rotation) = (present(&Role::POSITION), present(&Role::ROTATION));
        let lacks_x = found[Role::X as usize].is_none() && !is_chosen(Role::X);
        if position.len() < 2 || lacks_x {
            let missing = if lacks_x { "x" } else { "y" };
            return Err(format!(
                "no column is named {missing} or the like, among {}; choose with --columns x=NAME,y=NAME,z=NAME",
                listing(names)
            ));
        }
        let times = (0..names.len())
            .filter(|&index| !found.contains(&Some(index)) && !is_chosen(Role::Time));
        let time = times
            .filter_map(|index| {
                Some((claims[index].filter(|claim| claim.0 == Role::Time)?.1, index))
            })
            .min();
        let side_time = found[Role::Tick as usize]
            .and(found[Role::Time as usize].or(time.map(|(_, index)| index)));
        Ok(Self {
            side_time,
            tick: found[Role::Tick as usize],
            time: found[Role::Time as usize].filter(|_| found[Role::Tick as usize].is_none()),
            entity: found[Role::Entity as usize],
            position,
            partial_rotation: (1..4).contains(&rotation.len())
                && !Role::ROTATION.into_iter().any(is_chosen),
            rotation: rotation.try_into().ok(),
        })
    }

    /// Each role in use, with its column.
    pub fn roles(&self) -> impl Iterator<Item = (Role, usize)> {
        let single =
            [(Role::Tick, self.tick), (Role::Time, self.time), (Role::Entity, self.entity)];
        single
            .into_iter()
            .filter_map(|(role, index)| Some((role, index?)))
            .chain(Role::POSITION.into_iter().zip(self.position.iter().copied()))
            .chain(Role::ROTATION.into_iter().zip(self.rotation.into_iter().flatten()))
    }
}

/// A column by its exact name, a loose spelling of it, or its number.
fn find(names: &[String], wanted: &str) -> Result<usize, String> {
    let matching = |same: &dyn Fn(&str) -> bool| -> Vec<usize> {
        (0..names.len()).filter(|&index| same(&names[index])).collect()
    };
    let mut matches = matching(&|name| name == wanted);
    let loose = normalized(wanted);
    if matches.is_empty() && !loose.is_empty() {
        matches = matching(&|name| normalized(name) == loose);
    }
    match (&matches[..], wanted.parse::<usize>()) {
        ([index], _) => Ok(*index),
        ([first, second, ..], _) => Err(format!(
            "columns {} and {} are both named {}; give --columns a number",
            first + 1,
            second + 1,
            quoted(wanted)
        )),
        ([], Ok(number)) if (1..=names.len()).contains(&number) => Ok(number - 1),
        _ => Err(format!(
            "--columns asks for {}, but the file has {}",
            quoted(wanted),
            listing(names)
        )),
    }
}

fn listing(names: &[String]) -> String {
    const SHOWN: usize = 12;
    if names.iter().all(String::is_empty) {
        return format!("{} columns with no names", names.len());
    }
    let mut shown: Vec<_> = names.iter().take(SHOWN).map(|name| quoted(name)).collect();
    if names.len() > SHOWN {
        shown.push(format!("{} more", names.len() - SHOWN));
    }
    shown.join(", ")
}
