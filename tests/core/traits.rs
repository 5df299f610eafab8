//! The standard traits of the public types. A private field could take one away unnoticed.

use std::error::Error;
use std::fmt::Debug;
use std::fs::File;

use pack_core::geometry::{DirectionCodebook, GroundQuantizer, VectorQuantizer};
use pack_core::half_position::{HalfPositionReceiver, HalfPositionSender};
use pack_core::model::MessageModel;
use pack_core::profile::Profiler;
use pack_core::{BitReader, BitWriter, InvalidCodec, Limits, Quantizer, io};
use pack_stream::{
    DynamicReplay, DynamicSave, FileError, FileSchema, Frame, Frames, InputOptions, InputReceiver,
    InputSender, Model, Receiver, Recorder, RecorderOptions, Replay, ReplayOptions,
    ReplicationError, ReplicationOptions, SaveOptions, SendStats, Sender, Survey, Trainer,
    TrainerOptions, Value,
};

/// Fails to compile unless each type has the bounds.
macro_rules! assert_bounds {
    ([$($bounds:tt)*] $($type:ty),* $(,)?) => {
        const _: () = {
            const fn check<T: $($bounds)*>() {}
            $(check::<$type>();)*
        };
    };
}

// Engines keep these in resources that threads share.
assert_bounds! { [Debug + Send + Sync]
    BitWriter<'_>, Profiler<u8>, io::Reader<File>, io::Writer<File>,
    Frames<u8>, Sender<u8>, Receiver<u8>, Trainer<u8>, InputSender<u8>, InputReceiver<u8>,
    Recorder<u8, File>, Replay<u8, File>, DynamicReplay<File>,
}

assert_bounds! { [Clone + Debug + Send + Sync]
    BitReader<'_>, Quantizer<f32>, VectorQuantizer<f32, 3>, GroundQuantizer<22, 10>,
    DirectionCodebook, HalfPositionSender, HalfPositionReceiver, MessageModel<u8>,
    Model<u8>, SendStats, Frame<'_, u8>, Survey, DynamicSave, FileSchema, Value,
}

assert_bounds! { [Clone + Debug + Default + Send + Sync]
    Limits, ReplicationOptions, InputOptions, TrainerOptions, RecorderOptions, ReplayOptions,
    SaveOptions,
}

assert_bounds! { [Error + Send + Sync + 'static]
    pack_core::Error, InvalidCodec, ReplicationError, FileError,
}
