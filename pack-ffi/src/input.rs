//! A client's inputs, on their way to the server.

#![allow(unsafe_code)]

use pack_stream::{InputOptions, InputSender, Message};

use crate::call::{answer, bytes, run};
use crate::error::Result;
use crate::handles;
use crate::message::{Schema, encode, schema_of};

/// A larger budget counts as this. Any transport's datagram is smaller.
const MOST_BYTES: usize = 1 << 20;

struct Sending(Schema, InputSender<Message>);

fn tell(sender: i32, work: impl FnOnce(&mut Sending) -> Result<i32>) -> i32 {
    run(|| handles::with(sender, work))
}

/// Returns a handle to a sender of inputs. The numbers are as in `InputOptions`, and 0 is the default.
#[unsafe(no_mangle)]
pub extern "C" fn pack_input_sender_new(
    schema: i32,
    redundancy: u32,
    max_input_bytes: u32,
    connection: u64,
) -> i32 {
    run(|| {
        let mut options = InputOptions::new().connection(connection);
        if redundancy > 0 {
            options = options.redundancy(redundancy as usize);
        }
        if max_input_bytes > 0 {
            options = options.max_input_bytes(max_input_bytes as usize);
        }
        let schema = schema_of(schema)?;
        let sender = InputSender::for_schema(&schema, options)?;
        Ok(handles::insert(Sending(schema, sender)))
    })
}

/// Adds the input of a tick, which must be later than the last.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pack_input_sender_push(
    sender: i32,
    tick: u64,
    value: *const u8,
    len: usize,
) -> i32 {
    // SAFETY: The caller keeps the contract of `bytes`.
    let value = unsafe { bytes(value, len) };
    tell(sender, |Sending(schema, sender)| {
        sender.push_message(tick, &encode(schema, value?)?)?;
        Ok(0)
    })
}

/// Result: a packet of the newest unacked inputs, within `budget` bytes.
#[unsafe(no_mangle)]
pub extern "C" fn pack_input_sender_write(sender: i32, budget: usize) -> i32 {
    answer(|out| {
        out.resize(budget.min(MOST_BYTES), 0);
        let len = handles::with(sender, |Sending(_, sender)| Ok(sender.write(out)?))?;
        out.truncate(len);
        Ok(())
    })
}

/// Takes the encoded `InputAck` that the bytes start with, and returns its length.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pack_input_sender_ack(
    sender: i32,
    datagram: *const u8,
    len: usize,
) -> i32 {
    // SAFETY: The caller keeps the contract of `bytes`.
    let datagram = unsafe { bytes(datagram, len) };
    tell(sender, |Sending(_, sender)| {
        let (ack, len) = pack_core::decode_prefix(datagram?)?;
        sender.ack(ack);
        Ok(len as i32)
    })
}

/// Forgets all inputs, so that ticks can start over. The server must reset its receiver too.
#[unsafe(no_mangle)]
pub extern "C" fn pack_input_sender_reset(sender: i32) -> i32 {
    tell(sender, |Sending(_, sender)| {
        sender.reset();
        Ok(0)
    })
}
