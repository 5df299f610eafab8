//! Refuses keys that conflict, or that lack the keys they need.

use proc_macro2::Span;
use syn::spanned::Spanned;

use crate::ast::{Container, Field, Variant};
use crate::attr::codecs::{Codec, NAMED_CODECS, PARAMETERS};
use crate::attr::{Entry, Keys};
use crate::errors::Errors;
use crate::expand::{is_float, range};

type Verdict = Result<(), (Span, String)>;

pub fn check(container: &mut Container<'_>, errors: &mut Errors) {
    let mut report =
        |verdict: Verdict| verdict.map_err(|(span, message)| errors.add(span, message)).is_err();
    report(exclusive(&container.pack, &["bits", "max_bits"]));
    report(tags(container));
    report(unique_names(container.variants.iter().filter_map(|variant| {
        let span = variant.pack.get("rename").map_or(variant.ident?.span(), |entry| entry.span);
        Some((variant.name.as_str(), span))
    })));
    for variant in &mut container.variants {
        for field in &mut variant.fields {
            // After a misspelt key, the complaint that it is missing would be a second error.
            field.invalid = field.invalid || report(check_field(field));
        }
        variant.wire_fields().for_each(|field| _ = report(velocity(variant, field)));
        report(unique_names(variant.wire_fields().map(|field| {
            (
                field.name.as_str(),
                field.pack.get("rename").map_or(field.member.span(), |entry| entry.span),
            )
        })));
    }
}

fn conflict(first: &str, second: &Entry) -> Verdict {
    Err((second.span, format!("`{}` conflicts with `{first}`; keep one of them", second.key)))
}

fn exclusive(keys: &Keys, group: &[&str]) -> Verdict {
    let mut present = keys.among(group);
    match (present.next(), present.next()) {
        (Some(first), Some(second)) => conflict(first.key, second),
        _ => Ok(()),
    }
}

fn unique_names<'a>(names: impl Iterator<Item = (&'a str, Span)>) -> Verdict {
    let mut seen = std::collections::HashSet::new();
    for (name, span) in names {
        if !seen.insert(name) {
            return Err((
                span,
                format!("duplicate name `{name}` in the schema; change a `rename`"),
            ));
        }
    }
    Ok(())
}

fn tags(container: &Container<'_>) -> Verdict {
    let first = |key| container.variants.iter().find_map(|variant| variant.pack.get(key));
    match (first("tag"), first("weight"), container.pack.get("tag_bits")) {
        (_, _, Some(entry)) if !container.is_enum() => Err((
            entry.span,
            "`tag_bits` applies to enums, and a struct has no tag; remove it".into(),
        )),
        (Some(_), Some(weight), _) => conflict("tag", weight),
        (_, Some(_), Some(tag_bits)) => conflict("weight", tag_bits),
        (Some(_), None, _) => {
            match container.variants.iter().find(|variant| !variant.pack.has("tag")) {
                Some(variant) => {
                    let message = format!(
                        "`{}` has no `tag`, but others do; tag all variants or none",
                        variant.name
                    );
                    Err((variant.ident.span(), message))
                }
                None => Ok(()),
            }
        }
        _ => Ok(()),
    }
}

fn velocity(variant: &Variant<'_>, field: &Field<'_>) -> Verdict {
    // It may name a field whose own mistake is reported already.
    let is_settled =
        variant.velocity_of(field).is_some() || variant.fields.iter().any(|field| field.invalid);
    match field.pack.get("velocity") {
        Some(entry) if !is_settled => Err((
            entry.span,
            format!(
                "`{}` is no other field here that is sent; write `velocity = ` and such a field's name",
                entry.value
            ),
        )),
        _ => Ok(()),
    }
}

fn check_field(field: &Field<'_>) -> Verdict {
    const INTEGER: [&str; 3] = ["bits", "range", "varint"];
    let Field { pack, quant, delta, .. } = field;
    exclusive(pack, &INTEGER)?;
    exclusive(pack, &["with", "serde"])?;
    exclusive(pack, &["discrete", "teleport", "velocity"])?;

    let attribute =
        |keys: &Keys, key| keys.span.map(|span| Entry { key, span, value: <_>::default() });
    let (quant_entry, delta_entry) = (attribute(quant, "#[quant]"), attribute(delta, "#[delta]"));
    let attributes = || quant_entry.iter().chain(&delta_entry);
    if pack.has("skip") {
        let others = pack.entries.iter().filter(|entry| !["skip", "default"].contains(&entry.key));
        return others.chain(attributes()).next().map_or(Ok(()), |other| conflict("skip", other));
    }
    if let (true, Some(other)) =
        (pack.has("serde"), pack.among(&INTEGER).chain(attributes()).next())
    {
        return conflict("serde", other);
    }
    if let (Some(integer), Some(other)) =
        (pack.among(&INTEGER).next(), quant_entry.as_ref().or(delta.get("scale")))
    {
        return conflict(&format!("#[pack({})]", integer.key), other);
    }
    if let (Some(_), Some(scale)) = (quant.span, delta.get("scale")) {
        return Err((
            scale.span,
            "`scale` conflicts with #[quant], which already sets the grid; remove `scale`".into(),
        ));
    }
    if let Some(entry) = delta.get("predict").filter(|entry| entry.value.to_string() != "linear") {
        return Err((
            entry.span,
            format!("unknown predictor `{}`; write `predict = linear`", entry.value),
        ));
    }
    if let Some(entry) = pack.get("range").filter(|entry| is_float(&entry.value)) {
        return Err((
            entry.span,
            "`range` takes integers; for a float, use #[quant(bits = …, min = …, max = …)]".into(),
        ));
    }
    if let Some(entry) = pack.get("range").filter(|entry| range(&entry.value).is_none()) {
        return Err((entry.span, "`range` needs both ends, such as `range = 0..=100`".into()));
    }
    if let Some(entry) =
        pack.get("with").filter(|entry| syn::parse2::<syn::Type>(entry.value.clone()).is_err())
    {
        return Err((
            entry.span,
            "`with` takes a type that implements `Convert`, with no quotes".into(),
        ));
    }
    quant.span.map_or(Ok(()), |span| check_quant(quant, span))
}

fn check_quant(quant: &Keys, span: Span) -> Verdict {
    exclusive(quant, &Vec::from_iter(NAMED_CODECS.iter().map(|codec| codec.key)))?;
    let Codec { key: codec, takes, example, .. } = Codec::named(|key| quant.has(key));
    let mut unused = PARAMETERS.iter().filter(|key| !takes.contains(key));
    if let Some(entry) = unused.find_map(|key| quant.get(key)) {
        return Err((
            entry.span,
            format!("`{}` conflicts with `{codec}`, which has no use for it; remove it", entry.key),
        ));
    }
    let lacks = |key| takes.contains(&key) && !quant.has(key);
    let needs = [
        ("`bits` (or `max_error`)", lacks("bits") && !quant.has("max_error")),
        ("`min`", lacks("min")),
        ("`max`", lacks("max")),
    ];
    let missing: Vec<_> =
        needs.iter().filter(|(_, missing)| *missing).map(|(key, _)| *key).collect();
    if missing.is_empty() {
        return Ok(());
    }
    Err((
        span,
        format!(
            "#[quant] is missing {}; write for example #[quant({example})]",
            missing.join(" and ")
        ),
    ))
}
