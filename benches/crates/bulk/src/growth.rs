//! Time and memory for each record, as a log grows.

use std::hint::black_box;
use std::time::Duration;

use pack_core::bulk::Buffer;

use crate::logs::{Line, game_server};

pub fn report() {
    println!("| Records | Bytes | Encode, ns | Decode, ns | Heap to encode | Heap to decode |");
    println!("|--:|--:|--:|--:|--:|--:|");
    for count in [10_000, 100_000, 1_000_000, 10_000_000] {
        let (log, mut encoder, mut decoder) = (game_server(count), Buffer::new(), Buffer::new());
        let mut bytes = Vec::new();
        let to_encode = heap(|| _ = encoder.encode(&log));
        bytes.extend(encoder.encode(&log).expect("a valid log"));
        let to_decode =
            heap(|| assert!(decoder.decode::<Vec<Line>>(&bytes).is_ok_and(|it| it == log)));
        let times = harness::race(
            Duration::from_secs(1),
            &mut [&mut || _ = black_box(encoder.encode(&log)), &mut || {
                drop(black_box(decoder.decode::<Vec<Line>>(&bytes)));
            }],
        );
        let totals = [bytes.len() as f64, times[0], times[1], to_encode, to_decode];
        println!(
            "| {count} | {} |",
            totals.map(|all| format!("{:.1}", all / count as f64)).join(" | ").replace("NaN", "")
        );
    }
}

/// The most bytes of heap at once. Counting slows every allocation, so it is a feature.
#[cfg(feature = "heap")]
fn heap(run: impl FnOnce()) -> f64 {
    allocation_counter::measure(run).bytes_max as f64
}

#[cfg(not(feature = "heap"))]
fn heap(run: impl FnOnce()) -> f64 {
    run();
    f64::NAN
}
