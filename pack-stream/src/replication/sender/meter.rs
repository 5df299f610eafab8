//! Counts where the bits of a sender's packets go.
//!
//! A finished packet is coded a second time, into nothing, so the first time pays no heed to this.

use std::sync::Arc;

use pack_core::__private::walk::Graph;
use pack_core::dynamic::Node;

use super::metered::{Account, Metered, Shares};
use super::profile::{PacketCost, PacketProfile};
use super::scribe::{Scribe, Written};
use crate::replication::baselines::Contents;
use crate::replication::row::RowLayout;
use crate::replication::wire::{Scheme, Sink};

#[derive(Debug, Default)]
pub(super) struct Meter {
    layout: Option<Arc<RowLayout>>,
    packets: u64,
    bytes: u64,
    despawn_bits: u64,
    /// By node and account: its own bytes, and for a variant or the root, all of its entities'.
    fields: Vec<[f64; 3]>,
    entities: Vec<[f64; 3]>,
}

impl Meter {
    pub fn prepare(&mut self, layout: &Arc<RowLayout>) {
        self.fields.resize(layout.graph.nodes().len(), [0.0; 3]);
        self.entities.resize(self.fields.len(), [0.0; 3]);
        self.layout.get_or_insert_with(|| Arc::clone(layout));
    }

    pub fn add_packet(&mut self, len: usize) {
        (self.packets, self.bytes) = (self.packets + 1, self.bytes + len as u64);
    }

    /// Counts a packet's mentions, before the roster hears that they were sent.
    pub fn add_mentions<S: Scheme + Sink>(
        &mut self,
        mut sink: S,
        scribe: &Scribe<'_>,
        packet: &Contents,
    ) {
        let (layout, roster) = (scribe.grammar.layout, scribe.roster);
        let (mut cursor, mut scratch) = (scribe.cursor(), Contents::new(layout));
        for (index, mention) in packet.mentions.iter().enumerate() {
            let slot = mention.slot();
            let mut shares = Shares::new(layout, packet.rows.get(index), Account::Resends);
            let mut metered = Metered::new(sink, &mut shares);
            scratch.clear();
            let written = scribe.mention(&mut metered, &mut cursor, &mut scratch, slot);
            sink = metered.into_inner();
            shares.account = match written {
                Written::Despawn => {
                    self.despawn_bits += shares.bits.iter().map(|(_, bits)| bits).sum::<u64>();
                    continue;
                }
                Written::Spawn if roster.seats.unannounced().contains(slot) => Account::Spawns,
                Written::Update if roster.is_unsent(slot) => Account::Updates,
                _ => Account::Resends,
            };
            self.add(&shares, shares.account, 1.0 / 8.0);
        }
    }

    /// Counts some bytes of a record, in the proportions of the whole.
    pub fn add_piece(&mut self, shares: &Shares, len: usize, is_resent: bool) {
        let total: u64 = shares.bits.iter().map(|(_, bits)| bits).sum();
        let account = if is_resent { Account::Resends } else { shares.account };
        self.add(shares, account, len as f64 / total as f64);
    }

    fn add(&mut self, shares: &Shares, account: Account, bytes_a_bit: f64) {
        for &(node, bits) in &shares.bits {
            let node = if node == Graph::ROOT { shares.entity } else { node };
            self.fields[node][account as usize] += bits as f64 * bytes_a_bit;
            self.entities[shares.entity][account as usize] += bits as f64 * bytes_a_bit;
        }
    }

    pub fn profile(&self) -> PacketProfile {
        let [fields, variants] = [&self.fields, &self.entities].map(|bytes| self.costs(bytes));
        let despawns = self.despawn_bits as f64 / 8.0;
        let headers =
            self.bytes as f64 - despawns - fields.iter().map(PacketCost::total).sum::<f64>();
        PacketProfile {
            packets: self.packets,
            bytes: self.bytes,
            headers,
            despawns,
            variants,
            fields,
        }
    }

    /// One for each path that cost anything. An option and its value have the same.
    fn costs(&self, bytes: &[[f64; 3]]) -> Vec<PacketCost> {
        let Some(layout) = &self.layout else { return Vec::new() };
        let mut costs: Vec<PacketCost> = Vec::new();
        let nodes = layout.graph.paths().into_iter().zip(layout.graph.nodes()).zip(bytes);
        for ((path, node), &[spawns, updates, resends]) in
            nodes.filter(|(_, bytes)| **bytes != [0.0; 3])
        {
            let description =
                if matches!(node, Node::Struct(_)) { String::new() } else { node.description() };
            let mut cost = PacketCost { path, description, spawns, updates, resends };
            if let Some(outer) = costs.pop_if(|last| last.path == cost.path) {
                cost.spawns += outer.spawns;
                cost.updates += outer.updates;
                cost.resends += outer.resends;
            }
            costs.push(cost);
        }
        costs
    }
}
