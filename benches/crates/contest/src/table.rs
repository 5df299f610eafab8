//! Times a workload's contenders, and prints the results as Markdown.

use std::time::Duration;

use crate::contender::Contender;

/// Bytes and nanoseconds for one record.
pub struct Row {
    pub name: String,
    pub bytes: f64,
    pub encode: f64,
    pub decode: f64,
}

/// The first row is pack's.
pub struct Table(pub Vec<Row>);

impl Table {
    pub fn measure(mut contenders: Vec<Contender<'_>>, records: usize, budget: Duration) -> Self {
        let mut jobs: Vec<&mut dyn FnMut()> = Vec::new();
        for contender in &mut contenders {
            jobs.extend([&mut *contender.encode as &mut dyn FnMut(), &mut *contender.decode]);
        }
        let times = harness::race(budget, &mut jobs);

        Self::best_of(contenders.into_iter().zip(times.chunks(2)).map(|(contender, times)| {
            let [bytes, encode, decode] =
                [contender.bytes as f64, times[0], times[1]].map(|total| total / records as f64);
            Row { name: contender.name, bytes, encode, decode }
        }))
    }

    /// Rows that share a name become one, with the better time in each direction.
    pub fn best_of(rows: impl Iterator<Item = Row>) -> Self {
        let mut merged: Vec<Row> = Vec::new();
        for row in rows {
            match merged.iter_mut().find(|best| best.name == row.name) {
                Some(best) => {
                    best.encode = best.encode.min(row.encode);
                    best.decode = best.decode.min(row.decode);
                }
                None => merged.push(row),
            }
        }
        Self(merged)
    }

    pub fn print(&self) {
        let ours = &self.0[0];
        println!("| Contender | Bytes | Encode, ns | Decode, ns | pack's speed, encode / decode |");
        println!("|---|--:|--:|--:|--:|");
        for Row { name, bytes, encode, decode } in &self.0 {
            let [encoding, decoding] = [encode / ours.encode, decode / ours.decode].map(figure);
            let [encode, decode] = [*encode, *decode].map(figure);
            println!("| {name} | {bytes:.2} | {encode} | {decode} | {encoding}× / {decoding}× |");
        }
        println!();
    }
}

/// Three significant digits, or all of a larger integer.
pub fn figure(value: f64) -> String {
    let decimals = (2.0 - value.log10().floor()).clamp(0.0, 3.0) as usize;
    format!("{value:.decimals$}")
}
