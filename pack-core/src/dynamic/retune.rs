//! Other attributes for a leaf, for tools that try them out.

use alloc::string::{String, ToString};
use alloc::{boxed::Box, format, vec::Vec};
use core::fmt;

use super::TypeSchema;
use crate::codec::table::Parameter;
use crate::codec::{Delta, Form, Geometry, Leaf, Primitive, Scalar, ScalarCodec, per_axis};
use crate::walk::{Graph, Node, NodeId};

impl Leaf {
    /// The same leaf under `#[delta]`, with the keys that it has. `None` if it can't take one.
    pub fn differenced(self) -> Option<Self> {
        let counts = self.is_lossy() || matches!(self.primitive(), Primitive::Integer { .. });
        counts.then(|| Self { delta: Some(self.delta.unwrap_or_default()), ..self })
    }

    /// The same under `#[delta(predict = linear)]`.
    pub fn predicted(self) -> Option<Self> {
        let delta = Delta { linear: true, ..self.differenced()?.delta? };
        Some(Self { delta: Some(delta), ..self })
    }

    /// The same with about twice the step, and no narrower a range. `None` if it has no step.
    pub fn coarsened(self) -> Option<Self> {
        let form = match self.form {
            Form::Scalars { mut axes, count, array } => {
                for axis in &mut axes {
                    let coarser = Scalar::new(axis.primitive, coarser(axis.codec)?).ok()?;
                    *axis = Scalar { strict: axis.strict, ..coarser };
                }
                Form::Scalars { axes, count, array }
            }
            Form::Geometry(old) => {
                let freedoms = old.kind().dimensions() - usize::from(!old.kind().is_lattice());
                let bits = Some(old.bits().checked_sub(freedoms as u32)?);
                let new = Geometry::new(old.kind(), old.width(), bits, None, old.min(), old.max());
                Form::Geometry(if old.strict { new.ok()?.strict() } else { new.ok()? })
            }
            Form::Wide(_) => return None,
        };
        Some(Self { form, ..self })
    }

    /// The same codec under the `#[delta]` and the `strict` that `other` has, as well as its own.
    #[must_use]
    pub fn with_keys_of(mut self, other: &Self) -> Self {
        self.set_strict(self.is_strict() || other.is_strict());
        Self { delta: other.delta.or(self.delta), ..self }
    }

    /// The `min` and the `max` that an axis of floats declares.
    pub fn bounds(&self, axis: usize) -> Option<(f64, f64)> {
        use ScalarCodec::{ExactZero, Step, Uniform, Wrap};
        match &self.form {
            Form::Geometry(geometry)
                if geometry.kind().is_lattice() && axis < geometry.kind().dimensions() =>
            {
                Some((geometry.min()[axis], geometry.max()[axis]))
            }
            _ => match self.scalars().get(axis)?.codec {
                Uniform { min, max, .. }
                | ExactZero { min, max, .. }
                | Wrap { min, max, .. }
                | Step { min, max, .. } => Some((min, max)),
                _ => None,
            },
        }
    }

    /// How far a value in range may come back from where it was, in the terms of `#[quant]`'s
    /// `max_error`.
    pub fn max_error(&self) -> f64 {
        match &self.form {
            Form::Geometry(geometry) => geometry.max_error(),
            _ => self.scalars().iter().map(Scalar::max_error).fold(0.0, f64::max),
        }
    }

    /// Its whole `#[quant]` and `#[delta]` as source text, those that it has.
    pub fn attributes(&self) -> Vec<String> {
        let (mut quant, mut delta) = (Vec::new(), Vec::new());
        match (&self.form, self.scalars().first().map(|axis| axis.codec)) {
            (Form::Geometry(geometry), _) => quant = geometry_keys(geometry),
            (_, Some(ScalarCodec::Scale { .. })) => delta = self.parameters(),
            (_, Some(codec)) if self.is_lossy() => {
                quant = self.parameters();
                let is_implied =
                    matches!(codec, ScalarCodec::Uniform { .. } | ScalarCodec::Step { .. });
                quant.extend((!is_implied).then(|| codec.key().into()));
            }
            _ => {}
        }
        quant.extend((self.is_strict() && !quant.is_empty()).then(|| "strict".into()));
        let Delta { bits, linear } = self.delta.unwrap_or_default();
        delta.extend(bits.map(|bits| format!("bits = {bits}")));
        delta.extend(linear.then(|| "predict = linear".into()));
        let attribute = |name: &str, keys: Vec<String>| match keys.is_empty() {
            true => (name == "delta" && self.delta.is_some()).then(|| "#[delta]".into()),
            false => Some(format!("#[{name}({})]", keys.join(", "))),
        };
        [attribute("quant", quant), attribute("delta", delta)].into_iter().flatten().collect()
    }

    /// Each as `key = value`, with a list if the axes differ.
    fn parameters(&self) -> Vec<String> {
        let mut all = Vec::new();
        for axis in self.scalars() {
            axis.codec.parameters(|key, value| all.push((key, literal(value))));
        }
        let keys = all[..all.len() / self.scalars().len()].iter().map(|(key, _)| key);
        let of = |key| all.iter().filter(move |(other, _)| other == key).map(|(_, value)| value);
        keys.map(|key| assignment(key, of(key))).collect()
    }
}

impl TypeSchema {
    /// The schema that the type would have if the leaf at `node` were `leaf`. It has no defaults,
    /// as those are in the old codec.
    ///
    /// # Panics
    /// If that node is no leaf.
    #[must_use]
    pub fn with_leaf(&self, node: NodeId, leaf: Leaf) -> Self {
        assert!(matches!(self[node], Node::Leaf(_)), "node {node} is no leaf");
        let mut nodes = self.nodes().to_vec();
        nodes[node] = Node::Leaf(Box::new(leaf));
        for node in &mut nodes {
            if let Node::Struct(fields) = node {
                fields.iter_mut().for_each(|field| field.default = None);
            }
        }
        let graph = Graph::measured(nodes, u32::MAX).expect("a leaf makes no cycle");
        Self { graph, ..self.clone() }
    }
}

fn coarser(codec: ScalarCodec) -> Option<ScalarCodec> {
    use ScalarCodec::{ExactZero, Scale, Step, Uniform, Wrap};
    // Through text, so that three tenths is 0.3 and not 0.30000000000000004.
    let tidy = |value: f64| format!("{value:.13e}").parse().unwrap_or(value) + 0.0;
    Some(match codec {
        Uniform { bits, min, max } => Uniform { bits: bits - 1, min, max },
        ExactZero { bits, min, max } => ExactZero { bits: bits - 1, min, max },
        Wrap { bits, min, max } => Wrap { bits: bits - 1, min, max },
        Scale { scale } => Scale { scale: 2.0 * scale },
        Step { step, min, max } => {
            let multiple =
                |end: f64, round: fn(f64) -> f64| tidy(round(tidy(end / step) / 2.0) * 2.0 * step);
            Step {
                step: 2.0 * step,
                min: multiple(min, libm::floor),
                max: multiple(max, libm::ceil),
            }
        }
        _ => return None,
    })
}

fn geometry_keys(geometry: &Geometry) -> Vec<String> {
    let kind = geometry.kind();
    let mut keys = Vec::from([kind.name().into(), format!("bits = {}", geometry.bits())]);
    for (key, ends) in [("min", geometry.min()), ("max", geometry.max())] {
        let ends = ends[..kind.dimensions().min(3)].iter().map(|&end| literal(end.into()));
        keys.extend(kind.is_lattice().then(|| assignment(key, ends)));
    }
    keys
}

fn assignment<T: fmt::Display + PartialEq>(
    key: &str,
    axes: impl Iterator<Item = T> + Clone,
) -> String {
    format!("{key} = {}", fmt::from_fn(|f| per_axis(f, axes.clone())))
}

/// With every digit.
fn literal(parameter: Parameter) -> String {
    match parameter {
        Parameter::Float(value) => format!("{value:?}"),
        whole => whole.to_string(),
    }
}
