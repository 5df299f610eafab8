//! An error in a walk, and the path to it.

use alloc::string::{String, ToString};
use alloc::{boxed::Box, collections::VecDeque, format, vec, vec::Vec};
use core::fmt::from_fn;

use super::{Graph, Node, NodeId};
use crate::error::{Segment, write_path};
use crate::schema::Schema;
use crate::{Cause, Error};

/// What stopped a walk, and where. It is boxed, to keep the frames of a deep walk small.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault<C = Cause>(Box<(C, Vec<(NodeId, u64)>)>);

impl<C> Fault<C> {
    /// A fault in the value at hand.
    #[cold]
    pub fn new(cause: C) -> Self {
        Self(Box::new((cause, Vec::new())))
    }

    /// What went wrong.
    pub fn cause(&self) -> &C {
        &self.0.0
    }

    /// Notes that the fault lies in [`child`](Node::child) number `step` of `parent`.
    #[cold]
    #[must_use]
    pub fn within(mut self, parent: NodeId, step: u64) -> Self {
        self.0.1.push((parent, step));
        self
    }

    /// The path as [`Path`](crate::Path) prints it, such as `players[3].position`.
    pub fn path(&self, graph: &Graph) -> String {
        let mut path = String::new();
        let mut in_option = false;
        for &(parent, step) in self.0.1.iter().rev() {
            // `Some` and its one field add nothing that a reader needs.
            let silent = in_option;
            in_option = matches!(&graph[parent], Node::Enum(variants) if variants.is_optional());
            if !silent && !in_option {
                push_step(&mut path, &graph[parent], step, true);
            }
        }
        path
    }
}

impl Fault {
    /// The error that decoding would give. The walk began at the root of the graph of `schema`.
    pub fn into_error(self, schema: &'static Schema) -> Error {
        let (cause, steps) = *self.0;
        let mut parents = Vec::new();
        let mut parent = Some(schema.resolved());
        for &(_, step) in steps.iter().rev() {
            let Some(schema) = parent else { break };
            parents.push((schema, step as usize));
            parent = schema.child(step as usize);
        }
        let mut error = Error::from(cause);
        parents.into_iter().rev().for_each(|(parent, step)| error.within(parent, step));
        error
    }
}

impl From<Cause> for Fault {
    fn from(cause: Cause) -> Self {
        Self::new(cause)
    }
}

impl Graph {
    /// The first path that leads to each node, with no indices: `players[].position`. One that is
    /// very long keeps its end.
    pub fn paths(&self) -> Vec<String> {
        const LONGEST: usize = 200;
        let mut paths = vec![String::new(); self.nodes().len()];
        let mut seen = vec![false; paths.len()];
        seen[Self::ROOT] = true;
        let mut pending = VecDeque::from([(Self::ROOT, false)]);
        while let Some((parent, in_option)) = pending.pop_front() {
            let node = &self[parent];
            let optional = matches!(node, Node::Enum(variants) if variants.is_optional());
            for (step, child) in node.children().enumerate() {
                if core::mem::replace(&mut seen[child], true) {
                    continue;
                }
                let mut path = paths[parent].clone();
                if !in_option && !optional {
                    push_step(&mut path, node, step as u64, false);
                }
                if path.len() > LONGEST {
                    path = format!("…{}", &path[path.ceil_char_boundary(path.len() - LONGEST)..]);
                }
                paths[child] = path;
                pending.push_back((child, optional));
            }
        }
        paths
    }
}

fn push_step(path: &mut String, parent: &Node, step: u64, indexed: bool) {
    let segment = match parent {
        Node::Struct(fields) => Segment::Name(&fields[step as usize].name),
        Node::Enum(variants) => Segment::Name(&variants[step as usize].name),
        Node::Map { .. } => Segment::Entry,
        Node::Recursive(_) => Segment::Hidden,
        _ => Segment::Element,
    };
    let start = if path.is_empty() { Segment::Hidden } else { Segment::Name(path) };
    let segments = [(start, 0), (segment, step)];
    *path = from_fn(|f| write_path(f, segments.into_iter(), indexed)).to_string();
}
