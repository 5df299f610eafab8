//! How long an entity had been at rest before it changed.

use super::BitStream;

/// The entity of a mention had one value up to a tick.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Rest {
    /// The mention's index in its packet.
    pub mention: usize,
    /// The first tick of that value, unless it is the baseline's and so surely the receiver's.
    pub from: Option<u64>,
    pub until: u64,
}

impl Rest {
    /// Codes whether a rest follows, and that rest. `last_mention` is that of the one before.
    pub fn code(
        rest: Option<Self>,
        stream: &mut impl BitStream,
        tick: u64,
        last_mention: usize,
    ) -> Option<Self> {
        if !stream.flag(rest.is_some()) {
            return None;
        }
        let Self { mention, from, until } = rest.unwrap_or_default();
        let skipped = stream.number(mention.saturating_sub(last_mention) as u64, 3);
        let until = stream.before(tick, until, 2);
        Some(Self {
            mention: last_mention.saturating_add(skipped.try_into().unwrap_or(usize::MAX)),
            from: stream.flag(from.is_some()).then(|| stream.before(until, from.unwrap_or(0), 1)),
            until,
        })
    }

    /// Writes rests in the order of their mentions, and that there are no more.
    pub fn write_all(rests: impl Iterator<Item = Self>, sink: &mut impl BitStream, tick: u64) {
        let mut last_mention = 0;
        for rest in rests {
            Self::code(Some(rest), sink, tick, last_mention);
            last_mention = rest.mention;
        }
        Self::code(None, sink, tick, last_mention);
    }

    /// Reads the rests of so many mentions, and gives each to `take`.
    pub fn read_all(
        source: &mut impl BitStream,
        tick: u64,
        mentions: usize,
        mut take: impl FnMut(Self),
    ) {
        let mut last_mention = 0;
        while let Some(rest) = Self::code(None, source, tick, last_mention) {
            if rest.mention >= mentions {
                source.fail("a rest belongs to no entity");
            }
            if source.check().is_err() {
                return;
            }
            last_mention = rest.mention;
            take(rest);
        }
    }
}
