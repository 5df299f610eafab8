//! A replication `Model`, loaded and then used. The input is the model, and steps as for `packet`.

use pack_core::{decode, decode_prefix, encode};
use pack_stream::{Model, Trainer};

use super::packet::{BODIES, ENTITIES, Game, run};
use crate::laws::{Subject, accepted};
use crate::parts::{Parts, join, split};
use crate::session::Session;

pub const MAX_HEAP: u64 = 16 << 20;

pub fn seeds() -> Vec<Vec<u8>> {
    fn of<T: Subject>(selector: u8, game: &Game<T>) -> [Vec<u8>; 2] {
        let blank = Trainer::<T>::new(1).finish();
        [&game.model, &blank]
            .map(|model| join(selector, &[encode(model).unwrap(), vec![0], vec![0]]))
    }
    [of(0, &BODIES), of(1, &ENTITIES)].concat()
}

pub fn check(input: &[u8]) {
    match split(input) {
        (0, parts) => load(&BODIES, parts),
        (_, parts) => load(&ENTITIES, parts),
    }
}

fn load<T: Subject>(game: &Game<T>, mut parts: Parts<'_>) {
    let [shipped] = parts.several();
    let Some((model, _)) = accepted(decode_prefix::<Model<T>>(shipped)) else { return };
    assert_eq!(decode(&encode(&model).unwrap()).as_ref(), Ok(&model));
    run(Session::new(&game.story, Some(&model)), parts);
}
