//! Moves a client's own player at once, and corrects it by what the server later says.

use std::collections::VecDeque;

use crate::types::{Controls, Motion};

#[derive(Default)]
pub struct Prediction {
    /// Where the player is drawn, once the server has said where it starts.
    pub motion: Option<Motion>,
    /// The inputs that the server hasn't applied yet, each with its tick and its predicted result.
    pending: VecDeque<(u64, Controls, Motion)>,
}

impl Prediction {
    pub fn apply(&mut self, tick: u64, mut controls: Controls) {
        let Some(motion) = &mut self.motion else { return };
        // The server gets the controls quantized.
        pack_core::snap(&mut controls);
        motion.step(&controls);
        self.pending.push_back((tick, controls, *motion));
    }

    /// Starts again from the server's motion after `last_input`, and returns what was predicted for it.
    pub fn correct(&mut self, mut motion: Motion, last_input: u64) -> Option<Motion> {
        let applied = self.pending.partition_point(|(tick, ..)| *tick <= last_input);
        let predicted = self.pending.drain(..applied).next_back().map(|(.., predicted)| predicted);
        for (_, controls, predicted) in &mut self.pending {
            motion.step(controls);
            *predicted = motion;
        }
        self.motion = Some(motion);
        predicted
    }
}
