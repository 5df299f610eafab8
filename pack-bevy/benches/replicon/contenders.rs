//! One component, and three ways to replicate it.

use bevy::prelude::*;
use bevy_replicon::bytes::{Buf, Bytes};
use bevy_replicon::prelude::*;
use bevy_replicon::shared::replication::registry::ctx::{SerializeCtx, WriteCtx};
use pack_bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::network;

/// Its position has so many steps in a unit of length, within 8,000 steps of the origin.
#[derive(Component, Pack, Serialize, Deserialize, Clone, Debug, PartialEq)]
pub struct Pose<const STEPS: u32> {
    #[quant(step = 1.0 / STEPS as f64, min = -8000.0 / STEPS as f64, max = 8000.0 / STEPS as f64)]
    #[delta(predict = linear)]
    pub position: [f32; 3],
    #[quant(rotation, bits = 32)]
    #[delta(predict = linear)]
    pub rotation: [f32; 4],
}

#[derive(Clone, Copy, PartialEq)]
pub enum Contender {
    /// `replicate`, with postcard.
    Replicon,
    /// Whole quantized components through replicon's `RuleFns`.
    Whole,
    /// With so many datagrams a tick.
    Plugin(usize),
}

impl Contender {
    pub fn app<const STEPS: u32>(self) -> App {
        let mut app = network::app(AuthMethod::ProtocolCheck);
        match self {
            Self::Replicon => app.replicate::<Pose<STEPS>>(),
            Self::Whole => app.replicate_with(RuleFns::<Pose<STEPS>>::new(write_whole, read_whole)),
            Self::Plugin(datagrams) => app
                .add_plugins(PackPlugin::default().max_datagrams(datagrams))
                .replicate_packed::<Pose<STEPS>>(),
        };
        app
    }
}

fn write_whole<C: Pack>(_: &mut SerializeCtx, component: &C, message: &mut Vec<u8>) -> Result {
    message.extend(pack_core::encode(component)?);
    Ok(())
}

fn read_whole<C: Pack>(_: &mut WriteCtx, message: &mut Bytes) -> Result<C> {
    let (component, len) = pack_core::decode_prefix(message)?;
    message.advance(len);
    Ok(component)
}
