//! Schemas, and single messages, bulk values and deltas.

#![allow(unsafe_code)]

use std::sync::Arc;

use pack_core::dynamic::Walker;
use pack_core::{Cause, TypeSchema};
use pack_stream::{Message, Translator};

use crate::call::{answer, bytes, run};
use crate::error::Result;
use crate::handles;
use crate::value::{Reader, Writer, put_value};

const UNCHANGED: [u8; 1] = [0];

pub(crate) type Schema = Arc<TypeSchema>;

pub(crate) fn schema_of(handle: i32) -> Result<Schema> {
    handles::with(handle, |schema: &mut Schema| Ok(schema.clone()))
}

pub(crate) fn encode(schema: &TypeSchema, value: &[u8]) -> Result<Message> {
    let mut value = Reader::new(value);
    let message = Walker::new(schema).encode(&mut value)?;
    value.finish()?;
    Ok(Message(message))
}

/// Gives the values of another version's messages.
pub(crate) struct Translating(Schema, Translator<Message>);

impl Translating {
    pub fn new(own: Schema, peer: &TypeSchema) -> Result<Self> {
        let translator = Translator::for_schema(&own, peer)?;
        Ok(Self(own, translator))
    }

    pub fn put(&self, out: &mut Vec<u8>, message: &[u8]) -> Result<()> {
        put_value(out, &self.0, &self.1.decode(message)?)
    }
}

/// Returns a handle to the schema in the bytes of a `.schema` file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pack_schema_new(file: *const u8, len: usize) -> i32 {
    // SAFETY: The caller keeps the contract of `bytes`.
    let file = unsafe { bytes(file, len) };
    run(|| Ok(handles::insert(Schema::new(TypeSchema::from_bytes(file?)?))))
}

/// Result: the value's message.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pack_encode(schema: i32, value: *const u8, len: usize) -> i32 {
    // SAFETY: The caller keeps the contract of `bytes`.
    let value = unsafe { bytes(value, len) };
    answer(|out| encode(&*schema_of(schema)?, value?).map(|message| out.extend(message.0)))
}

/// Result: the message's value.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pack_decode(schema: i32, message: *const u8, len: usize) -> i32 {
    // SAFETY: The caller keeps the contract of `bytes`.
    let message = unsafe { bytes(message, len) };
    answer(|out| Ok(Walker::new(&*schema_of(schema)?).decode(message?, &mut Writer(out))?))
}

/// Result: the value of what `pack_core::bulk` has encoded.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pack_decode_bulk(schema: i32, bulk: *const u8, len: usize) -> i32 {
    // SAFETY: The caller keeps the contract of `bytes`.
    let bulk = unsafe { bytes(bulk, len) };
    answer(|out| Ok(Walker::new(&*schema_of(schema)?).decode_bulk(bulk?, &mut Writer(out))?))
}

/// Result: the value that a receiver of this one gets.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pack_snap(schema: i32, value: *const u8, len: usize) -> i32 {
    // SAFETY: The caller keeps the contract of `bytes`.
    let value = unsafe { bytes(value, len) };
    answer(|out| {
        let schema = schema_of(schema)?;
        put_value(out, &schema, &encode(&schema, value?)?)
    })
}

/// Result: the delta from the value `baseline` to `value`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pack_encode_delta(
    schema: i32,
    baseline: *const u8,
    baseline_len: usize,
    value: *const u8,
    value_len: usize,
) -> i32 {
    // SAFETY: The caller keeps the contract of `bytes`.
    let (baseline, value) = unsafe { (bytes(baseline, baseline_len), bytes(value, value_len)) };
    answer(|out| {
        let (mut baseline, mut value) = (Reader::new(baseline?), Reader::new(value?));
        out.extend(Walker::new(&*schema_of(schema)?).encode_delta(&mut baseline, &mut value)?);
        Ok(baseline.finish().and(value.finish())?)
    })
}

/// Result: the value that the delta makes of the value `baseline`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pack_decode_delta(
    schema: i32,
    baseline: *const u8,
    baseline_len: usize,
    delta: *const u8,
    delta_len: usize,
) -> i32 {
    // SAFETY: The caller keeps the contract of `bytes`.
    let (baseline, delta) = unsafe { (bytes(baseline, baseline_len), bytes(delta, delta_len)) };
    answer(|out| {
        let (schema, baseline, delta) = (schema_of(schema)?, baseline?, delta?);
        let mut reader = Reader::new(baseline);
        match Walker::new(&schema).decode_delta(&mut reader, delta, &mut Writer(out)) {
            // The walker has no codes for a baseline that can't be encoded, but none are needed.
            Err(error) if delta == UNCHANGED && error.cause() == Cause::InvalidCode => {
                out.extend(baseline)
            }
            other => other?,
        }
        Ok(reader.finish()?)
    })
}

/// Returns a handle to a translator from the version of the type whose `.schema` bytes are `peer`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pack_translator_new(schema: i32, peer: *const u8, len: usize) -> i32 {
    // SAFETY: The caller keeps the contract of `bytes`.
    let peer = unsafe { bytes(peer, len) };
    run(|| {
        Ok(handles::insert(Translating::new(schema_of(schema)?, &TypeSchema::from_bytes(peer?)?)?))
    })
}

/// Result: the value of the peer's message.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pack_translator_decode(
    translator: i32,
    message: *const u8,
    len: usize,
) -> i32 {
    // SAFETY: The caller keeps the contract of `bytes`.
    let message = unsafe { bytes(message, len) };
    answer(|out| {
        handles::with(translator, |translator: &mut Translating| translator.put(out, message?))
    })
}
