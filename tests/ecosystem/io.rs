//! Messages over byte streams.

use std::io::{self, ErrorKind, Read, Write};

use pack_core::io::{Reader, Writer};
use pack_core::{Cause, Limits};

use crate::damage::survives;

fn cause(error: &io::Error) -> Cause {
    error.get_ref().unwrap().downcast_ref::<pack_core::Error>().unwrap().cause()
}

/// Moves a few bytes at a time, and often fails instead.
struct Fitful<S>(S, fastrand::Rng);

impl<S> Fitful<S> {
    fn allow(&mut self, len: usize) -> io::Result<usize> {
        match self.1.u8(..4) {
            0 => Err(ErrorKind::WouldBlock.into()),
            1 => Err(ErrorKind::Interrupted.into()),
            _ => Ok(len.min(self.1.usize(1..50))),
        }
    }
}

impl<S: Read> Read for Fitful<S> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.allow(buffer.len())?;
        self.0.read(&mut buffer[..len])
    }
}

impl<S: Write> Write for Fitful<S> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let len = self.allow(bytes.len())?;
        self.0.write(&bytes[..len])
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

#[test]
fn golden_stream() {
    let stream = [&[2, 0x34, 0x12, 0, 0xac, 0x02][..], &[7; 300]].concat();
    let mut writer = Writer::new(Vec::new());
    writer.write(&0x1234u16).unwrap();
    writer.write(&()).unwrap();
    writer.write(&[7u8; 300]).unwrap();
    assert_eq!(writer.finish().unwrap(), stream);

    let mut reader = Reader::new(&stream[..]);
    assert_eq!(reader.read().unwrap(), Some(0x1234u16));
    assert_eq!(reader.get_mut().len(), stream.len() - 3, "it read beyond the message");
    assert_eq!(reader.read().unwrap(), Some(()));
    assert_eq!(reader.read().unwrap(), Some([7u8; 300]));
    assert_eq!(reader.read::<()>().unwrap(), None);
}

#[test]
fn nothing_is_lost_or_repeated_when_the_stream_blocks() {
    let messages: Vec<String> = (0..200).map(|len| "x".repeat(len)).collect();
    let mut writer = Writer::new(Fitful(Vec::new(), fastrand::Rng::with_seed(3)));
    for message in &messages {
        assert_eq!(writer.write(message).is_err(), writer.unsent() > 0);
    }
    while writer.flush().is_err() {}
    let stream = writer.finish().unwrap().0;

    let mut reader = Reader::new(Fitful(&stream[..], fastrand::Rng::with_seed(4)));
    let mut received = Vec::<String>::new();
    while let Some(read) = reader.read().transpose() {
        match read {
            Ok(message) => received.push(message),
            Err(error) => assert_eq!(error.kind(), ErrorKind::WouldBlock),
        }
    }
    assert_eq!(received, messages);
}

#[test]
fn a_refused_value_writes_nothing() {
    #[derive(pack_core::Pack)]
    struct Narrow(#[pack(bits = 2)] u8);

    let mut writer = Writer::new(Vec::new()).max_len(2);
    assert_eq!(writer.write(&Narrow(4)).unwrap_err().kind(), ErrorKind::InvalidInput);
    assert_eq!(cause(&writer.write(&0u32).unwrap_err()), Cause::TooLong { len: 4, max: 2 });
    writer.write(&1u16).unwrap();
    assert_eq!(writer.finish().unwrap(), [2, 1, 0]);
}

#[test]
fn a_full_stream_is_an_error() {
    let error = Writer::new(&mut [0; 2][..]).write(&0u32).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::WriteZero);
}

#[test]
fn a_bad_message_is_passed_over() {
    let mut reader = Reader::new(&[1, 0xff, 1, 1][..]);
    let error = reader.read::<bool>().unwrap_err();
    assert_eq!((error.kind(), cause(&error)), (ErrorKind::InvalidData, Cause::NonZeroPadding));
    assert_eq!(reader.read().unwrap(), Some(true));
}

#[test]
fn a_bad_length_ends_the_stream_for_good() {
    for (start, expected) in [
        (&[0x81, 0x80, 0x40][..], "the length 1048577 is over the limit of 1048576"),
        (&[0x81, 0x00], "the message's length prefix is malformed"),
        (&[0x80; 9], "the message's length prefix is malformed"),
    ] {
        let mut reader = Reader::new(start.chain(io::repeat(1)));
        for _ in 0..2 {
            let error = reader.read::<bool>().unwrap_err();
            assert_eq!((error.kind(), &*error.to_string()), (ErrorKind::InvalidData, expected));
        }
    }
}

#[test]
fn a_claimed_length_allocates_nothing() {
    let used = allocation_counter::measure(|| {
        let mut reader = Reader::new(&[0xff, 0xff, 0xff, 0xff, 0x0f, 1][..]).max_len(usize::MAX);
        assert_eq!(reader.read::<String>().unwrap_err().kind(), ErrorKind::UnexpectedEof);
    });
    assert!(used.bytes_max < 1024, "{} bytes were allocated", used.bytes_max);
}

#[test]
fn limits_hold_and_damage_is_survived() {
    let mut writer = Writer::new(Vec::new());
    writer.write(&vec!["some text"; 20]).unwrap();
    let stream = writer.finish().unwrap();
    let mut tight = Reader::new(&stream[..]).limits(Limits::new().max_allocation(100));
    assert_eq!(cause(&tight.read::<Vec<String>>().unwrap_err()), Cause::AllocationLimit);
    survives(&stream, 32 << 10, |bytes| {
        matches!(Reader::new(bytes).read::<Vec<String>>(), Ok(Some(_)))
    });
}
