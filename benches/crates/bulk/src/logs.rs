//! Log records: rising times, strings that repeat, and small numbers in wide integers.

use fastrand::Rng;

use crate::{records, skewed, vocabulary};

records! {
    pub enum Level { Debug, Info, Warning, Error }

    pub struct Line {
        microseconds: u64,
        level: Level,
        module: String,
        player: Option<u64>,
        text: String,
        latency: u32,
    }

    pub struct Request {
        address: [u8; 4],
        identity: String,
        user: String,
        date: String,
        line: String,
        status: u16,
        size: u64,
    }
}

/// A few texts are common, and one in ten is unlike any other.
pub fn game_server(count: usize) -> Vec<Line> {
    let random = &mut Rng::with_seed(1);
    let (modules, words) = (vocabulary(random, 24), vocabulary(random, 400));
    let sentence = |random: &mut Rng| {
        Vec::from_iter((0..random.usize(2..7)).map(|_| &*words[skewed(random, 400)])).join(" ")
    };
    let texts = Vec::from_iter((0..300).map(|_| sentence(random)));
    let mut microseconds = 1_750_000_000_000_000;
    let line = |_| {
        microseconds += skewed(random, 40_000) as u64;
        let text = &texts[skewed(random, texts.len())];
        Line {
            microseconds,
            level: [Level::Info, Level::Debug, Level::Warning, Level::Error][skewed(random, 4)]
                .clone(),
            module: modules[skewed(random, modules.len())].clone(),
            player: random.bool().then(|| 76_000_000_000 + skewed(random, 5000) as u64),
            text: if random.u8(..10) == 0 {
                format!("{text} {}", random.u32(..))
            } else {
                text.clone()
            },
            latency: 5 + skewed(random, 900) as u32,
        }
    };
    (0..count).map(line).collect()
}

/// Every field is uniformly random, and no date comes twice.
pub fn web_server(count: usize) -> Vec<Request> {
    let random = &mut Rng::with_seed(2);
    let (users, pages) = (vocabulary(random, 12), vocabulary(random, 40));
    let request = |_| Request {
        address: random.u32(..).to_le_bytes(),
        identity: "-".into(),
        user: users[random.usize(..users.len())].clone(),
        date: format!(
            "{}-{}-{} {}:{:02}:{:02} +0{}00",
            random.u32(1990..2030),
            random.u8(1..13),
            random.u8(1..29),
            random.u8(..24),
            random.u8(..60),
            random.u8(..60),
            random.u8(..10),
        ),
        line: format!(
            "{} /static/{}.html HTTP/1.1",
            ["GET", "POST", "PUT", "DELETE"][random.usize(..4)],
            pages[random.usize(..pages.len())],
        ),
        status: 100 * random.u16(1..6) + random.u16(..9),
        size: random.u64(..50_000_000),
    };
    (0..count).map(request).collect()
}
