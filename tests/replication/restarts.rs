//! Old packets that come again, and peers that have been rebuilt.

use fastrand::Rng;
use pack_stream::{
    DespawnCause, Frames, InputReceiver, InputSender, PacketStatus, Receiver, ReplicationError,
    Sender,
};

use crate::support::{Body, Session, circlers, held};

fn flips(packet: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    (0..packet.len() * 8).map(|bit| {
        let mut flipped = packet.to_vec();
        flipped[bit / 8] ^= 1 << (bit % 8);
        flipped
    })
}

fn play(session: &mut Session<Body>, ticks: u64) -> Vec<Vec<u8>> {
    let tick = |_| {
        session.circle();
        let packet = session.packet();
        session.read(&packet);
        session.sender.ack(session.receiver.ack());
        packet
    };
    (0..ticks).map(tick).collect()
}

/// Plays until the client has the server's world, and returns how many packets it ignored in silence.
fn recover(session: &mut Session<Body>) -> usize {
    let mut stale = 0;
    for _ in 0..6 {
        session.circle();
        let packet = session.packet();
        match session.receiver.read(&packet) {
            Ok(PacketStatus::Applied) => session.assert_equal(),
            Ok(_) => stale += 1,
            Err(error) => assert_eq!(error, ReplicationError::Unrecognized),
        }
        session.sender.ack(session.receiver.ack());
    }
    assert_eq!(session.receiver.complete_tick(), Some(session.tick));
    session.assert_equal();
    stale
}

#[test]
fn no_old_packet_passes_with_a_flipped_bit() {
    let mut session = Session::new(circlers(2));
    let mut packets = play(&mut session, 177);
    for _ in 0..3 {
        let before = (held(&session.receiver), session.receiver.ack());
        for damaged in packets.iter().flat_map(|packet| flips(packet)) {
            assert_eq!(session.receiver.read(&damaged), Err(ReplicationError::Unrecognized));
        }
        assert_eq!((held(&session.receiver), session.receiver.ack()), before);
        packets.extend(play(&mut session, 40));
    }
}

#[test]
fn random_bytes_stay_refused_in_an_old_connection() {
    let mut session = Session::new(circlers(1));
    session.round_trip();
    for _ in 0..40_000 {
        let packet = session.write();
        session.receiver.read(&packet).unwrap();
        session.sender.ack(session.receiver.ack());
    }
    let (mut random, mut packet) = (Rng::with_seed(1), [0; 6]);
    for _ in 0..100_000 {
        random.fill(&mut packet);
        assert_eq!(session.receiver.read(&packet), Err(ReplicationError::Unrecognized));
    }
}

#[test]
fn a_receiver_follows_a_new_sender() {
    for ticks in [1, 2, 5, 65, 300] {
        for (first_tick, resets) in [(0, 0), (1000, 0), (0, 3)] {
            let mut session = Session::new(circlers(3));
            (0..resets).for_each(|_| session.sender.reset());
            play(&mut session, ticks);
            (session.frames, session.sender) = (Frames::new(), Sender::new());
            (session.tick, session.world) = (first_tick, circlers(9).skip(2).collect());
            if resets == 0 {
                assert_eq!(recover(&mut session), 0, "after {ticks} ticks");
            } else {
                // At first its packets look like late ones from before a reset.
                for _ in 0..8 {
                    let packet = session.packet();
                    assert_eq!(session.receiver.read(&packet), Err(ReplicationError::Unrecognized));
                }
                recover(&mut session);
            }
        }
    }
}

#[test]
fn a_sender_follows_a_new_receiver() {
    for ticks in [1, 2, 5, 65, 300] {
        let mut session = Session::new(circlers(3));
        play(&mut session, ticks);
        session.receiver = Receiver::new();
        assert_eq!(recover(&mut session), 0, "after {ticks} ticks");
    }
}

#[test]
fn a_new_receiver_that_gets_copies_of_some_packets_misreads_none() {
    let mut session = Session::new(circlers(3));
    let packets = play(&mut session, 10);
    session.receiver = Receiver::new();
    packets[..3].iter().for_each(|packet| _ = session.read(packet));
    for packet in &packets[4..] {
        assert_eq!(session.receiver.read(packet), Err(ReplicationError::Unrecognized));
    }
}

#[test]
fn a_reset_of_a_rebuilt_peer_recovers() {
    let rebuilds: [fn(&mut Session<Body>); 2] = [
        |session| {
            session.sender = Sender::new();
            session.sender.reset();
        },
        |session| {
            session.receiver = Receiver::new();
            session.receiver.reset();
        },
    ];
    for (rebuild, resets) in rebuilds.into_iter().flat_map(|rebuild| [(rebuild, 0), (rebuild, 1)]) {
        let mut session = Session::new(circlers(3));
        (0..resets).for_each(|_| session.sender.reset());
        play(&mut session, 70);
        rebuild(&mut session);
        recover(&mut session);
    }
}

#[test]
fn a_restart_despawns_with_its_own_cause() {
    let mut session = Session::new(circlers(2));
    play(&mut session, 3);
    session.sender.reset();
    session.unacked();
    let causes = session.receiver.despawns().iter().map(|gone| gone.cause);
    assert_eq!(Vec::from_iter(causes), [DespawnCause::Reset; 2]);
}

#[test]
fn inputs_that_start_over_are_an_error() {
    let (mut client, mut server, mut packet) =
        (InputSender::new(), InputReceiver::<u8>::new(), [0; 64]);
    let mut send = |client: &mut InputSender<u8>, tick| {
        client.push(tick, &1).unwrap();
        let len = client.write(&mut packet).unwrap();
        let status = server.read(&packet[..len]);
        client.ack(server.ack());
        status
    };
    assert!((0..100).all(|tick| send(&mut client, tick) == Ok(PacketStatus::Applied)));
    let mut client = InputSender::new();
    let statuses = Vec::from_iter((0..5).map(|tick| send(&mut client, tick)));
    assert_eq!(statuses.last(), Some(&Err(ReplicationError::InputRestarted)));
}

#[test]
fn a_world_is_not_complete_while_it_holds_an_entity_of_the_sender_before() {
    let mut session = Session::new(circlers(3));
    session.unacked();
    session.sender = Sender::new();
    session.world.remove(&2);
    session.packet();
    session.unacked();
    assert_eq!((session.receiver.len(), session.receiver.complete_tick()), (3, Some(1)));
    session.sender.ack(session.receiver.ack());
    recover(&mut session);
}
