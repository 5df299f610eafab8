//! `packtool tune`, and the other commands on the same match.

use std::collections::VecDeque;

use pack_core::Pack;
use pack_stream::{Frames, Receiver, Recorder, Sender};
use serde_json::{Value, json};

use crate::tool::run_on;

const TICKS: u64 = 120;

/// Declares the entities, with these attributes on a kart's position and heading.
macro_rules! version {
    ($name:ident, $(#[$position:meta])+ position, $(#[$heading:meta])+ heading) => {
        #[derive(Pack)]
        enum $name {
            Kart {
                $(#[$position])+
                position: [f32; 2],
                $(#[$heading])+
                heading: f32,
                noise: bool,
            },
            Cone(#[quant(bits = 10, min = 0, max = 100)] f32),
        }

        impl $name {
            const ATTRIBUTES: &str = stringify!($(#[$position])+ $(#[$heading])+);

            fn at(tick: u64, id: u64) -> Self {
                let angle = (tick * (id + 2)) as f32 / 300.0 + id as f32;
                let position = [angle.cos() * 80.0, angle.sin() * 80.0];
                let noise = fastrand::Rng::with_seed(tick * 100 + id).bool();
                match id {
                    0..8 => Self::Kart { position, heading: angle.to_degrees(), noise },
                    _ => Self::Cone(id as f32),
                }
            }
        }
    };
}

version! { Before,
    #[quant(step = 0.01, min = -500.0, max = 500.0, strict)] position,
    #[quant(bits = 12, min = 0.0, max = 360.0, wrap)] heading
}
version! { Pasted,
    #[quant(step = 0.01, min = -500.0, max = 500.0, strict)] #[delta(predict = linear)] position,
    #[quant(bits = 12, min = 0.0, max = 360.0, wrap)] #[delta(predict = linear)] heading
}

fn world<T>(entity: fn(u64, u64) -> T, tick: u64) -> Vec<T> {
    (0..20).map(|id| entity(tick, id)).collect()
}

fn recorded<T: Pack>(entity: fn(u64, u64) -> T) -> Vec<u8> {
    let mut recorder = Recorder::new(Vec::new()).unwrap();
    for tick in 0..TICKS {
        recorder.push(tick, (0..).zip(&world(entity, tick))).unwrap();
    }
    recorder.finish().unwrap()
}

/// A mean packet's bytes, with the Rust type and a round trip of four ticks.
fn replicated<T: Pack>(entity: fn(u64, u64) -> T) -> f64 {
    let (mut frames, mut sender, mut receiver) =
        (Frames::new(), Sender::new(), Receiver::<T>::new());
    let (mut acks, mut packet, mut bytes) = (VecDeque::from([receiver.ack(); 4]), [0; 1200], 0);
    for tick in 0..TICKS {
        frames.push(tick, (0..).zip(&world(entity, tick))).unwrap();
        acks.pop_front().filter(|_| tick >= 4).map(|ack| sender.ack(ack));
        let len = sender.write(&frames, &mut packet).unwrap();
        receiver.read(&packet[..len]).unwrap();
        acks.push_back(receiver.ack());
        bytes += len;
    }
    bytes as f64 / TICKS as f64
}

fn list<'a>(value: &'a Value, key: &str) -> &'a [Value] {
    value[key].as_array().unwrap()
}

fn attributes(advice: &[Value]) -> String {
    let lines = advice.iter().flat_map(|advice| list(advice, "attributes"));
    lines.flat_map(|line| line.as_str().unwrap().split_whitespace()).collect()
}

#[test]
fn its_advice_compiles_and_saves_just_what_it_predicts() {
    let tuning = run_on("tune", "--round-trip 4 --json", recorded(Before::at)).json();
    let bytes = |key: &str| tuning[key].as_f64().unwrap();
    assert!((bytes("bytes_per_packet") - replicated(Before::at)).abs() < 1e-9);
    assert!((bytes("predicted_bytes_per_packet") - replicated(Pasted::at)).abs() < 1e-9);
    assert!(bytes("predicted_bytes_per_packet") < 0.7 * bytes("bytes_per_packet"));
    assert_eq!(
        attributes(list(&tuning, "advice")),
        Pasted::ATTRIBUTES.split_whitespace().collect::<String>()
    );
    let old =
        list(&tuning, "advice").iter().map(|advice| advice["old_attributes"][0].as_str().unwrap());
    assert!(
        old.flat_map(str::split_whitespace)
            .flat_map(str::chars)
            .eq(Before::ATTRIBUTES.split_whitespace().flat_map(str::chars))
    );

    let costs = list(&tuning, "fields")
        .iter()
        .flat_map(|cost| ["spawns", "updates", "resends"].map(|part| cost[part].as_f64().unwrap()));
    assert!(
        (costs.sum::<f64>() + bytes("headers") + bytes("despawns") - bytes("bytes_per_packet"))
            .abs()
            < 1e-6
    );
}

#[test]
fn it_advises_nothing_that_saves_nothing_and_keeps_every_key() {
    let tuning = run_on("tune", "--json", recorded(Pasted::at)).json();
    assert_eq!(tuning["advice"], json!([]));
    let coarser = list(&tuning, "coarser");
    assert!(!coarser.is_empty());
    for advice in coarser {
        let number = |key: &str| advice[key].as_f64().unwrap();
        assert!(number("saved_bytes") > 0.0 && number("max_error") > number("old_max_error"));
        let kept = match advice["fields"][0].as_str().unwrap() {
            "Kart.position" => "min=-500.0,max=500.0,strict)]#[delta(predict=linear)]",
            "Kart.heading" => "min=0.0,max=360.0,wrap)]#[delta(predict=linear)]",
            _ => "min=0.0,max=100.0)]",
        };
        assert!(attributes(std::slice::from_ref(advice)).ends_with(kept), "{advice}");
    }
}

#[test]
fn it_reports_in_text_and_as_a_page_and_says_when_packets_are_full() {
    let folder = tempfile::tempdir().unwrap();
    let page = folder.path().join("report.html");
    let options = format!("--to 40 --loss 5% --packet-size 40 --report {}", page.display());
    let run = run_on("tune", &options, recorded(Before::at));
    assert!(run.err.contains("of the packets are full"), "{}", run.err);
    for output in [run.text(), &std::fs::read_to_string(page).unwrap()] {
        for part in
            ["41 packets", "5.0% loss", "Kart.position: saves", "#[delta(predict = linear)]"]
        {
            assert!(output.contains(part), "{part} in {output}");
        }
    }
}

#[test]
fn it_refuses_what_it_cannot_play() {
    let replay = recorded(Before::at);
    run_on("tune", "--loss 5", &replay).assert_fails_with("a share below 1");
    run_on("tune", "--from 999", &replay).assert_fails_with("no frame");
    run_on("tune", "", crate::samples::save()).assert_fails_with("replay");
    run_on("tune", "", "x,y\n1,2\n").assert_fails_with("error");
}

#[test]
fn analyze_reads_a_field_of_a_replay() {
    let replay = recorded(Before::at);
    let run = run_on("analyze", "--field Kart.position --bits 10", &replay);
    assert!(run.text().contains("960 rows of 8 entities over 120 ticks"), "{}", run.out);
    run_on("analyze", "--field Kart.place", &replay).assert_fails_with("Kart.position");
}

#[test]
fn inspect_divides_a_variants_bits_by_its_own_updates() {
    let run = run_on("inspect", "", recorded(Before::at));
    for (field, updates) in [("Kart.noise", 8.0 * TICKS as f64), ("Cone.0", 12.0)] {
        let row = run.text().lines().rfind(|line| line.trim_start().starts_with(field)).unwrap();
        let [bytes, each] = [1, 3]
            .map(|column| row.split_whitespace().nth(column).unwrap().parse::<f64>().unwrap());
        assert!((bytes * 8.0 / updates - each).abs() < 0.1, "{row}");
    }
}
