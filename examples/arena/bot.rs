//! A client's main loop, with a bot at the controls and a list in place of a screen.

use std::time::Duration;

use crate::Result;
use crate::game::{TICKS_A_SECOND, distance};
use crate::net::Client;
use crate::predict::Prediction;
use crate::types::{Controls, EDGE, Motion};
use crate::version::Version;

/// The tick that was drawn last, and the entities at it.
type Screen<T> = (f64, Vec<(u64, T)>);

pub struct Bot<V: Version> {
    pub id: u64,
    pub client: Client<V>,
    pub prediction: Prediction,
    pub screen: Option<Screen<V::Entity>>,
    /// What was predicted for the input that the server's newest word is about.
    pub predicted: Option<Motion>,
    goal: [f32; 2],
    random: fastrand::Rng,
}

impl<V: Version> Bot<V> {
    pub fn new(id: u64) -> Self {
        let (client, random) = (Client::new(), fastrand::Rng::with_seed(id));
        let (prediction, screen, predicted, goal) = Default::default();
        Self { id, client, prediction, screen, predicted, goal, random }
    }

    pub fn frame(&mut self, tick: u64, is_playing: bool) -> Result<()> {
        let now = Duration::from_secs(tick) / TICKS_A_SECOND;
        self.client.receive(now)?;
        if let Some((motion, _, Some(private))) = self.client.world.get(self.id).and_then(V::player)
        {
            self.predicted = self.prediction.correct(motion, private.last_input);
        }

        let timeline = &mut self.client.timeline;
        self.screen =
            timeline.tick_to_draw(now).map(|tick| (tick, timeline.entities_at(tick).collect()));

        if let Some(own) = self.prediction.motion.filter(|_| is_playing) {
            let controls = self.decide(tick, own.position);
            let shield = (tick / 60 + self.id).is_multiple_of(3);
            self.client.inputs.push(tick, &V::input(controls, shield))?;
            self.prediction.apply(tick, controls);
        }
        self.client.send()
    }

    /// Runs from one random place to the next, and fires at the nearest player on the screen.
    fn decide(&mut self, tick: u64, own: [f32; 2]) -> Controls {
        if self.goal == [0.0; 2] || distance(self.goal, own) < 5.0 {
            self.goal = [(); 2].map(|()| (self.random.f32() * 2.0 - 1.0) * EDGE);
        }
        let others =
            self.screen.iter().flat_map(|(_, entities)| entities).filter(|(id, _)| *id != self.id);
        let players = others.filter_map(|(_, entity)| Some(V::player(entity)?.0.position));
        let nearest = players.min_by(|a, b| distance(*a, own).total_cmp(&distance(*b, own)));
        let target = nearest.filter(|&target| distance(target, own) < 25.0);
        let [x, y] = target.unwrap_or(self.goal);
        Controls {
            thrust: [0, 1].map(|axis| (self.goal[axis] - own[axis]) / distance(self.goal, own)),
            aim: (y - own[1]).atan2(x - own[0]).to_degrees(),
            fire: target.is_some() && (tick + self.id).is_multiple_of(10),
        }
    }
}
