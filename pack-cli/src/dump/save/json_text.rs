//! A save as one line of JSON: the same text as [`Json`] gives for its `Value`.

use std::io::Write;

use anyhow::Result;
use pack_stream::Value;

use super::events::{Output, Step};
use crate::json::{self, Json};

pub struct JsonText<'a>(&'a mut dyn Write);

impl<'a> JsonText<'a> {
    pub fn new(out: &'a mut dyn Write) -> Self {
        Self(out)
    }

    fn put(&mut self, punctuation: &str) -> Result<()> {
        Ok(self.0.write_all(punctuation.as_bytes())?)
    }

    fn member(&mut self, before: &str, name: &str) -> Result<()> {
        self.put(before)?;
        json::write(self.0, &name)?;
        self.put(":")
    }
}

impl Output for JsonText<'_> {
    fn value(&mut self, value: &Value) -> Result<()> {
        json::write(self.0, &Json(value))
    }

    fn enter(&mut self, step: Step<'_>) -> Result<()> {
        match step {
            Step::Field(name, [true, _]) | Step::Variant(name) => self.member("{", name),
            Step::Field(name, _) => self.member(",", name),
            Step::Element(0, _) | Step::InnerOption => self.put("["),
            Step::Entry(0, _) => self.put("[["),
            Step::Entry(step, _) if step % 2 == 0 => self.put("],["),
            Step::Element(..) | Step::Entry(..) => self.put(","),
            Step::Hidden => Ok(()),
        }
    }

    fn leave(&mut self, step: Step<'_>) -> Result<()> {
        match step {
            Step::Field(_, [_, true]) | Step::Variant(_) => self.put("}"),
            Step::Element(_, true) | Step::InnerOption => self.put("]"),
            Step::Entry(_, true) => self.put("]]"),
            _ => Ok(()),
        }
    }
}
