//! The `delta-pack` and `sdec` crates. Neither tracks acks, so each is handed its snapshots ready
//! made, and the right baseline for each.

use std::hint::black_box;
use std::rc::Rc;

use delta_pack::{DeltaPack, IndexMap};
use sdec_codec::{
    CodecLimits, CodecScratch, CompactHeaderMode, ComponentSnapshot, EntityId, EntitySnapshot,
    FieldValue, SessionState, Snapshot, SnapshotTick, WireLimits,
};
use sdec_schema::{ComponentDef, ComponentId, FieldCodec, FieldDef, FieldId, Schema};

use crate::client::ACK_DELAY;
use crate::tracks::{Codes, Entry, Recording};

/// Each frame's snapshot, after the empty ones that the first frames are coded against.
fn snapshots<S>(recording: &Recording, snapshot: impl Fn(usize, &[(u64, Codes)]) -> S) -> Rc<[S]> {
    let frames = recording.iter().map(|(_, entities)| &entities[..]);
    let all = std::iter::repeat_n(&[][..], ACK_DELAY).chain(frames);
    all.enumerate().map(|(index, entities)| snapshot(index, entities)).collect()
}

/// `write` codes a snapshot against a baseline, and `read` undoes that.
fn entry<S: 'static>(
    snapshots: Rc<[S]>,
    mut write: impl FnMut(&S, &S, &mut dyn FnMut(&[u8])) + 'static,
    read: impl Fn(&S, &[u8]) -> S + 'static,
    equal: fn(&S, &S) -> bool,
) -> Entry {
    let (mut packets, baselines) = (Vec::new(), Rc::clone(&snapshots));
    for (base, snapshot) in snapshots.iter().zip(&snapshots[ACK_DELAY..]) {
        write(base, snapshot, &mut |packet| {
            assert!(equal(&read(base, packet), snapshot));
            packets.push(packet.to_vec());
        });
    }
    Entry {
        bytes: packets.iter().map(Vec::len).sum(),
        write: Box::new(move || {
            for (base, snapshot) in snapshots.iter().zip(&snapshots[ACK_DELAY..]) {
                write(base, snapshot, &mut |packet| _ = black_box(packet));
            }
        }),
        read: Box::new(move || {
            for (base, packet) in baselines.iter().zip(&packets) {
                black_box(read(base, packet));
            }
        }),
    }
}

#[derive(Clone, DeltaPack)]
struct Point {
    x: u64,
    y: u64,
    z: u64,
}

#[derive(Clone, DeltaPack)]
struct Pose {
    position: Point,
    #[delta_pack(range(min = 0, max = 3))]
    largest: u64,
    a: u64,
    b: u64,
    c: u64,
}

#[derive(Clone, DeltaPack)]
struct Points {
    entities: IndexMap<u64, Point>,
}

#[derive(Clone, DeltaPack)]
struct Poses {
    entities: IndexMap<u64, Pose>,
}

pub fn delta_pack(recording: &Recording, rotates: bool) -> Entry {
    fn of<W: DeltaPack + 'static>(worlds: Rc<[W]>) -> Entry {
        entry(
            worlds,
            |base, world, send| send(&W::encode_diff(base, world)),
            W::decode_diff,
            W::equals,
        )
    }
    let poses = |entities: &[(u64, Codes)]| -> IndexMap<u64, Pose> {
        let pose = |[x, y, z, largest, a, b, c]: [u64; 7]| Pose {
            position: Point { x, y, z },
            largest,
            a,
            b,
            c,
        };
        entities.iter().map(|(id, codes)| (*id, pose(codes.map(u64::from)))).collect()
    };
    match rotates {
        true => of(snapshots(recording, |_, entities| Poses { entities: poses(entities) })),
        false => of(snapshots(recording, |_, entities| Points {
            entities: poses(entities).into_iter().map(|(id, pose)| (id, pose.position)).collect(),
        })),
    }
}

/// With its compact header, and each field as narrow as the track allows.
pub fn sdec(recording: &Recording, rotates: bool) -> Entry {
    let (component, count) = (ComponentId::new(1).unwrap(), if rotates { 7 } else { 3 });
    let field = |index: usize| {
        let entities = recording.iter().flat_map(|(_, entities)| entities);
        let bits = entities.map(|(_, codes)| codes[index].max(1).ilog2() + 1).max().unwrap();
        FieldDef::new(FieldId::new(index as u16 + 1).unwrap(), FieldCodec::uint(bits as u8))
    };
    let schema =
        Schema::new(vec![ComponentDef::with_fields(component, (0..count).map(field).collect())])
            .unwrap();
    let snapshots = snapshots(recording, |index, entities| {
        let entity = |(id, codes): &(u64, Codes)| {
            let fields = codes[..count].iter().map(|&code| FieldValue::UInt(code.into())).collect();
            EntitySnapshot {
                id: EntityId::new(*id as u32),
                components: vec![ComponentSnapshot { id: component, fields }],
            }
        };
        Snapshot {
            tick: SnapshotTick::new(index as u32 + 1),
            entities: entities.iter().map(entity).collect(),
        }
    });
    let tick_before = |base: &Snapshot| SnapshotTick::new(base.tick.raw() + ACK_DELAY as u32 - 1);

    let (written, mut scratch, mut packet) =
        (schema.clone(), CodecScratch::default(), vec![0; 1 << 16]);
    let write = move |base: &Snapshot, new: &Snapshot, send: &mut dyn FnMut(&[u8])| {
        let len = sdec_codec::encode_delta_snapshot_for_client_session_with_scratch(
            &written,
            new.tick,
            base.tick,
            base,
            new,
            &CodecLimits::unlimited(),
            &mut scratch,
            &mut tick_before(base),
            &mut packet,
        );
        send(&packet[..len.unwrap()]);
    };
    let schema_hash = sdec_schema::schema_hash(&schema);
    let read = move |base: &Snapshot, bytes: &[u8]| {
        let mut session = SessionState {
            schema_hash,
            session_id: None,
            last_tick: tick_before(base),
            compact_mode: CompactHeaderMode::SessionV1,
        };
        let packet = sdec_codec::decode_session_packet(
            &schema,
            &mut session,
            bytes,
            &WireLimits::unlimited(),
        );
        sdec_codec::apply_delta_snapshot_from_packet(
            &schema,
            base,
            &packet.unwrap(),
            &CodecLimits::unlimited(),
        )
        .unwrap()
    };
    entry(snapshots, write, read, Snapshot::eq)
}
