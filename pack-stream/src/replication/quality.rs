//! How late and how lossy a link is, as its packets and acks show.

/// Each average is over about this many samples.
const ROUND_TRIPS: u32 = 16;
const PACKETS: u32 = 256;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Quality {
    round_trip: Average,
    loss: Average,
}

/// A mean at first, and then a moving average.
#[derive(Clone, Copy, Debug, Default)]
struct Average {
    value: f32,
    samples: u32,
}

impl Average {
    fn add(&mut self, sample: f32, most: u32) {
        self.samples = most.min(self.samples + 1);
        self.value += (sample - self.value) / self.samples as f32;
    }
}

impl Quality {
    pub fn note_round_trip(&mut self, ticks: u64) {
        self.round_trip.add(ticks as f32, ROUND_TRIPS);
    }

    pub fn note_packet(&mut self, was_lost: bool) {
        self.loss.add(was_lost.into(), PACKETS);
    }

    pub fn round_trip(&self) -> Option<f32> {
        (self.round_trip.samples > 0).then_some(self.round_trip.value)
    }

    pub fn loss(&self) -> f32 {
        self.loss.value
    }
}
