//! The receiving end of one connection: which packets count, and what they are built on.

use std::collections::VecDeque;

use crate::replication::baselines::{Baselines, Contents, UndoLog};
use crate::replication::error::{ReplicationError, Result};
use crate::replication::row::RowLayout;
use crate::replication::wire::{Ack, AckClaim, Header, Hello, Identity, SEAL_BYTES, Seal, WINDOW};

/// A packet that has passed its checksum.
pub(super) struct Opened<'a> {
    pub epoch: u32,
    pub number: u64,
    pub checksum: u32,
    pub body: &'a [u8],
}

/// One epoch of a connection.
#[derive(Debug)]
pub(super) struct Link {
    pub epoch: u32,
    /// The number and repeat of the newest packet applied; zeros before the first.
    pub newest: (u64, u64),
    /// The baseline that it named.
    baseline: u64,
    pub baselines: Baselines,
    /// The numbered packets applied since the baseline, in order.
    applied: VecDeque<Contents>,
    /// The checksum of the first numbered packet applied.
    salt: Option<u32>,
    undo: UndoLog,
    spare: Vec<Contents>,
}

impl Link {
    pub fn new(layout: &RowLayout, epoch: u32) -> Self {
        Self {
            epoch,
            newest: (0, 0),
            baseline: 0,
            baselines: Baselines::new(layout),
            applied: VecDeque::new(),
            salt: None,
            undo: UndoLog::new(layout),
            spare: Vec::new(),
        }
    }

    pub fn open<'a>(
        &self,
        packet: &'a [u8],
        identity: Identity,
        connection: u64,
    ) -> Result<Opened<'a>> {
        const UNRECOGNIZED: ReplicationError = ReplicationError::Unrecognized;
        let (seal, checksum) = Seal::open(packet, connection, self.salt).ok_or(UNRECOGNIZED)?;
        let rest = &packet[SEAL_BYTES..];
        if !seal.has_hello() {
            let number = seal.number_near(self.newest.0, WINDOW).ok_or(UNRECOGNIZED)?;
            return Ok(Opened { epoch: self.epoch, number, checksum, body: rest });
        }
        let (hello, len) = pack_core::decode_prefix::<Hello>(rest).map_err(|_| UNRECOGNIZED)?;
        let number = u64::from(hello.number);
        if seal != Seal::new(number, true) || hello.epoch < self.epoch {
            return Err(UNRECOGNIZED);
        }
        identity.require(hello.identity)?;
        Ok(Opened { epoch: hello.epoch, number, checksum, body: &rest[len..] })
    }

    /// Moves the baselines up to the packet that `header` names. `commit` or `retreat` must follow.
    pub fn advance(&mut self, header: &Header) -> Result<()> {
        if header.baseline < self.baseline || header.baseline > self.newest.0 {
            return Err(ReplicationError::Unrecognized);
        }
        let acked = self.applied.iter().take_while(|packet| packet.number <= header.baseline);
        self.baselines.fold_tentatively(acked, &mut self.undo);
        Ok(())
    }

    pub fn retreat(&mut self) {
        self.baselines.undo(&self.undo);
    }

    pub fn blank_contents(&mut self, layout: &RowLayout, entities: usize) -> Contents {
        let mut contents = self.spare.pop().unwrap_or_else(|| Contents::new(layout));
        self.undo.reserve(contents.reserve(layout, entities));
        contents
    }

    pub fn recycle(&mut self, mut contents: Contents) {
        contents.clear();
        self.spare.push(contents);
    }

    pub fn commit(&mut self, header: &Header, contents: Contents) {
        while let Some(packet) =
            self.applied.pop_front_if(|packet| packet.number <= header.baseline)
        {
            self.recycle(packet);
        }
        (self.newest, self.baseline) = ((header.number, header.repeat), header.baseline);
        if header.repeat == 0 {
            self.salt.get_or_insert(contents.checksum);
            self.applied.push_back(contents);
        } else {
            self.recycle(contents);
        }
    }

    /// A bit for each packet since the baseline that was not applied, the newest lowest.
    pub fn lost(&self) -> u64 {
        let all = pack_core::__private::bits::mask((self.newest.0 - self.baseline) as u32);
        self.applied.iter().fold(all, |lost, packet| lost & !(1 << (self.newest.0 - packet.number)))
    }

    pub fn ack(&self, connection: u64) -> Ack {
        match self.newest.0 {
            0 => Ack::new(AckClaim::Awaiting { epoch: self.epoch.into() }, connection, [0; 2]),
            number => {
                let key = [self.epoch, self.salt.unwrap_or(0)];
                Ack::new(AckClaim::Seen { number, lost: self.lost() }, connection, key)
            }
        }
    }
}
