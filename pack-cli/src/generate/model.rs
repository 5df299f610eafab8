//! What both languages are written from: the types, and their names.

use std::collections::HashMap;

use anyhow::{Result, ensure};
use pack_core::TypeSchema;

use super::names::{Scope, pascal, without_modules};
use super::shapes::{self, Shape, TypeId};

/// The most parts of a type that has no name, and so is spelt out wherever it is used.
const MOST_SPELT: usize = 1000;

pub struct Model {
    pub shapes: Vec<Shape>,
    /// Each struct and enum has one.
    pub names: Vec<Option<String>>,
    pub roots: Vec<Root>,
}

/// The type of one file. Its name is that type's own, unless it has none or another file has it too.
pub struct Root {
    pub name: String,
    pub id: TypeId,
    pub schema: TypeSchema,
}

impl Model {
    /// It takes each file's stem and schema. Their order doesn't matter.
    pub fn new(mut files: Vec<(String, TypeSchema)>, reserved: &[&str]) -> Result<Self> {
        let own_name = |schema: &TypeSchema| {
            schema
                .type_name(TypeSchema::ROOT)
                .filter(|path| !path.contains('<'))
                .map(|path| pascal(&without_modules(path)))
        };
        // A file that is named after its type has the first claim to that name.
        files.sort_by_cached_key(|(stem, schema)| {
            (own_name(schema) != Some(pascal(stem)), stem.clone(), schema.to_bytes())
        });
        files.dedup();
        let (shapes, ids) = shapes::of(files.iter().map(|(_, schema)| schema))?;
        let (mut scope, mut names) =
            (Scope::new(reserved.iter().copied()), vec![None; shapes.len()]);

        let root = |((stem, schema), id): ((String, TypeSchema), TypeId)| {
            let name = scope.claim(
                own_name(&schema).filter(|name| !scope.has(name)).unwrap_or_else(|| pascal(&stem)),
            );
            if matches!(shapes[id], Shape::Struct(..) | Shape::Enum(..)) {
                names[id].get_or_insert(name.clone());
            }
            Root { name, id, schema }
        };
        let roots = files.into_iter().zip(ids).map(root).collect();

        let wanted = Vec::from_iter(shapes.iter().map(usual_name));
        let mut counts = HashMap::<_, usize>::new();
        wanted.iter().flatten().for_each(|name| *counts.entry(name).or_default() += 1);
        for ((shape, name), wanted) in shapes.iter().zip(&mut names).zip(&wanted) {
            if let (None, Some(wanted)) = (&name, wanted) {
                let qualified = (counts[wanted] > 1).then(|| format!("{}{wanted}", module(shape)));
                *name = Some(scope.claim(qualified.unwrap_or_else(|| wanted.clone())));
            }
        }
        let model = Self { shapes, names, roots };
        (0..model.shapes.len()).try_for_each(|id| model.check_spelling(id))?;
        Ok(model)
    }

    /// Only a forged schema fails this, by a list that holds itself or by a few shared nodes that
    /// stand for many.
    fn check_spelling(&self, id: TypeId) -> Result<()> {
        let (mut pending, mut spelt) = (vec![id], 0);
        while let Some(id) = pending.pop() {
            spelt += 1;
            ensure!(
                spelt <= MOST_SPELT,
                "a type with no name has over {MOST_SPELT} parts, or holds itself"
            );
            if self.names[id].is_none() {
                pending.extend(self.shapes[id].parts());
            }
        }
        Ok(())
    }

    pub fn is_option(&self, id: TypeId) -> bool {
        matches!(self.shapes[id], Shape::Option(_))
    }

    pub fn is_byte(&self, id: TypeId) -> bool {
        self.shapes[id] == Shape::Scalar("u8")
    }
}

/// The standard library's types have no names in a schema, but their parts give them away.
fn usual_name(shape: &Shape) -> Option<String> {
    let (path, first) = match shape {
        Shape::Struct(path, fields) => (path, fields.first().map(|(name, _)| &**name)),
        Shape::Enum(path, variants) => (path, variants.first().map(|(name, _)| &**name)),
        _ => return None,
    };
    let standard = match first {
        Some("secs") => "Duration",
        Some("start" | "end") => "Range",
        Some("Ok") => "Result",
        Some("Included" | "Unbounded") => "Bound",
        Some("V4" | "ip") => "Address",
        _ => "Part",
    };
    Some(path.as_deref().map_or(standard.into(), |path| pascal(&without_modules(path))))
}

/// `Weapons` for `game::weapons::Kind`.
fn module(shape: &Shape) -> String {
    let (Shape::Struct(Some(path), _) | Shape::Enum(Some(path), _)) = shape else {
        return String::new();
    };
    let outside_arguments = path.split('<').next().unwrap_or(path);
    outside_arguments.rsplit("::").nth(1).map(pascal).unwrap_or_default()
}
