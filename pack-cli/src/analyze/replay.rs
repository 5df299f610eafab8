//! Takes tracks from a field of a replay's entities.

use anyhow::{Result, bail};
use pack_cli::text::quoted;
use pack_cli::tracks::{Row, Tracks};
use pack_core::TypeSchema;
use pack_core::dynamic::{Leaf, Node, NodeId, Primitive};

use super::Options;
use crate::leaves::visit_floats;
use crate::stored::{Replay, each_frame};

/// A field as the replay declares it.
pub struct Declared {
    pub path: String,
    pub leaf: Leaf,
    node: NodeId,
}

#[derive(Default)]
pub struct Fields {
    pub position: Option<Declared>,
    pub rotation: Option<Declared>,
}

pub fn read(replay: Replay, options: &Options) -> Result<(Tracks, Fields)> {
    let schema = replay.schema().type_schema().clone();
    let position = find(&schema, options.field.as_deref(), &[2, 3], "--field")?;
    let rotation = options
        .rotation_field
        .as_deref()
        .map(|path| find(&schema, Some(path), &[4], "--rotation-field"))
        .transpose()?;
    let (mut rows, mut skipped) = (Vec::new(), 0);
    let warnings = each_frame(replay, 0..=u64::MAX, |frame| {
        for (entity, value) in frame {
            let (mut place, mut turn) = (None, None);
            visit_floats(&schema, value, |node, floats| {
                let axis = |axis| floats.get(axis).copied().unwrap_or(0.0);
                if node == position.node {
                    place.get_or_insert([0, 1, 2].map(axis));
                } else if rotation.as_ref().is_some_and(|rotation| rotation.node == node) {
                    turn.get_or_insert([0, 1, 2, 3].map(|index| axis(index) as f32));
                }
            })?;
            let Some(position) = place.filter(|_| turn.is_some() == rotation.is_some()) else {
                continue;
            };
            let is_rotation =
                |turn: [f32; 4]| turn.iter().map(|part| part * part).sum::<f32>().is_normal();
            if position.iter().all(|&axis| (axis as f32).is_finite())
                && turn.is_none_or(is_rotation)
            {
                rows.push(Row { tick: frame.tick() as f64, entity, position, rotation: turn });
            } else {
                skipped += 1;
            }
        }
        Ok(true)
    })?;
    if rows.is_empty() {
        bail!(
            "no entity has a finite value in {}{}",
            quoted(&position.path),
            if rotation.is_some() { " beside a rotation" } else { "" }
        );
    }
    let mut tracks = Tracks::from_rows(position.leaf.array_len().unwrap_or(3), rows)?;
    (tracks.warnings, tracks.skipped_rows) = (warnings, skipped);
    tracks.columns.push(("position", position.path.clone()));
    tracks.columns.extend(rotation.as_ref().map(|rotation| ("rotation", rotation.path.clone())));
    if position.leaf.is_lossy() {
        tracks.warnings.push("the errors are against recorded values, which are quantized already; for packets, use `packtool tune`".into());
    }
    Ok((tracks, Fields { position: Some(position), rotation }))
}

/// The vector of floats at `wanted`, or with none, the only one of such a length.
fn find(
    schema: &TypeSchema,
    wanted: Option<&str>,
    lengths: &[usize],
    option: &str,
) -> Result<Declared> {
    let vectors =
        schema.paths().into_iter().enumerate().filter_map(|(node, path)| match &schema[node] {
            Node::Leaf(leaf)
                if matches!(leaf.primitive(), Primitive::Float(_))
                    && lengths.contains(&leaf.array_len()?)
                    && !path.contains('[') =>
            {
                Some(Declared { path, leaf: **leaf, node })
            }
            _ => None,
        });
    let (mut matching, others): (Vec<_>, Vec<_>) =
        vectors.partition(|vector| wanted.is_none_or(|path| path == vector.path));
    if matching.len() == 1 {
        return Ok(matching.remove(0));
    }
    let all = Vec::from_iter(matching.iter().chain(&others).take(20).map(|vector| &*vector.path))
        .join(", ");
    match wanted {
        _ if all.is_empty() => {
            bail!("the replay's entities have no vector of floats that suits {option}")
        }
        Some(path) => bail!("{} is no field that suits {option}; there are {all}", quoted(path)),
        None => bail!("name one of these with {option}: {all}"),
    }
}
