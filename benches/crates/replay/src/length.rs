//! Shows that time grows in step with a replay's length, and that memory and seeks do not grow.

use std::cell::Cell;
use std::io::{self, Cursor, Read, Seek, SeekFrom, Write};
use std::time::Duration;

use pack_core::Pack;
use pack_stream::{Recorder, Replay};

const BIRDS: u64 = 32;
const LIFETIME: u64 = 1000;

#[derive(Clone, Copy, Default, Pack)]
struct Bird {
    #[delta(scale = 0.001)]
    position: [f32; 3],
    #[pack(skip)]
    velocity: [f32; 3],
}

/// Birds that drift at random, and are each replaced by a new one from time to time.
fn record<W: Write>(writer: W, ticks: u64) -> W {
    let (mut random, mut birds) = (fastrand::Rng::with_seed(1), [Bird::default(); BIRDS as usize]);
    let mut recorder = Recorder::new(writer).unwrap();
    for tick in 0..ticks {
        for bird in &mut birds {
            bird.velocity = bird.velocity.map(|speed| 0.99 * speed + 0.01 * (random.f32() - 0.5));
            bird.position = std::array::from_fn(|i| bird.position[i] + bird.velocity[i]);
        }
        let ids = (0..BIRDS).map(|i| (tick + i * LIFETIME / BIRDS) / LIFETIME * BIRDS + i);
        recorder.push(tick, ids.zip(&birds)).unwrap();
    }
    recorder.finish().unwrap()
}

/// Counts the bytes that are read.
struct Metered<'a>(Cursor<&'a [u8]>, &'a Cell<usize>);

impl Read for Metered<'_> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.0.read(bytes).inspect(|len| self.1.set(self.1.get() + len))
    }
}

impl Seek for Metered<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }
}

/// Recording, playing, and a seek to the end of the last chunk from its start.
fn jobs<'a>(ticks: u64, file: &'a [u8]) -> [Box<dyn FnMut() + 'a>; 3] {
    let mut replay = Replay::<Bird, _>::open(Cursor::new(file)).unwrap();
    let (first, last) = replay.chunks().last().unwrap().ticks().into_inner();
    [
        Box::new(move || {
            record(io::sink(), ticks);
        }),
        Box::new(|| crate::play::<Bird>(file)),
        Box::new(move || [first, last].into_iter().for_each(|tick| replay.seek(tick).unwrap())),
    ]
}

fn bytes_read_by_a_seek(file: &[u8], tick: u64) -> usize {
    let read = Cell::new(0);
    let mut replay = Replay::<Bird, _>::open(Metered(Cursor::new(file), &read)).unwrap();
    read.set(0);
    replay.seek(tick).unwrap();
    read.get()
}

pub fn run() {
    crate::heading(
        "Frames | File, bytes | Record, ms | Play, ms | Slowest seek, ms | A seek reads, bytes | Recorder's peak | Reader's peak",
    );
    let files = [5_120, 51_200].map(|ticks| (ticks, record(Vec::new(), ticks)));
    let mut jobs = files.each_ref().map(|(ticks, file)| jobs(*ticks, file));
    let mut all: Vec<_> = jobs.iter_mut().flatten().map(|job| job as &mut dyn FnMut()).collect();
    let times = harness::race(Duration::from_secs(10), &mut all);
    for (((ticks, file), [record, play, _]), times) in files.iter().zip(jobs).zip(times.chunks(3)) {
        let times: Vec<_> = times.iter().map(|time| format!("{:.1}", time / 1e6)).collect();
        let [recorder, reader] =
            [record, play].map(|job| allocation_counter::measure(job).bytes_max);
        let read = bytes_read_by_a_seek(file, ticks - 1);
        println!(
            "| {ticks} | {} | {} | {read} | {recorder} | {reader} |",
            file.len(),
            times.join(" | ")
        );
    }
}
