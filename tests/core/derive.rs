//! The kinds of type that the derive takes, and the `#[pack]` attributes.

use std::borrow::Cow;
use std::marker::PhantomData;
use std::net::Ipv4Addr;

use pack_core::{Cause, Convert, Error, Pack, decode, decode_into, encode, fingerprint, snap};

use crate::support::{assert_round_trip, check_arbitrary, check_delta, one, received, refusal};

#[test]
fn types_with_no_choice_take_no_bits() {
    #[derive(Pack, Debug, PartialEq)]
    struct Unit;
    #[derive(Pack, Debug, PartialEq)]
    struct Empty {}
    #[derive(Pack, Debug, PartialEq)]
    enum Only {
        One,
    }
    #[derive(Pack, Debug, PartialEq)]
    enum Never {}
    assert_round_trip((Unit, Empty {}, Only::One), 0);
    assert_round_trip(None::<Never>, 1);
    assert!(decode::<Never>(&[]).is_err());
}

#[test]
fn positions_go_on_the_wire_and_discriminants_do_not() {
    #[derive(Pack, Debug, PartialEq)]
    enum Code {
        High = 20,
        Low = -1,
        Next,
    }
    assert_eq!(
        [Code::High, Code::Low, Code::Next].map(|code| encode(&code).unwrap()[0]),
        [0, 1, 2]
    );
    assert_eq!(decode::<Code>(&[3]).unwrap_err().cause(), Cause::UnknownVariant { tag: 3 });
}

#[test]
fn tags_keep_the_bytes_when_a_variant_is_configured_out() {
    macro_rules! message {
        ($name:ident, $on:tt) => {
            #[derive(Pack, Debug, PartialEq)]
            #[pack(tag_bits = 4)]
            enum $name {
                #[cfg($on)]
                #[pack(tag = 9)]
                Cheat,
                #[pack(tag = 2)]
                Say(bool),
            }
        };
    }
    message!(With, true);
    message!(Without, false);
    assert_ne!(fingerprint::<With>(), fingerprint::<Without>());
    assert_eq!(encode(&Without::Say(true)).unwrap(), [0x12]);
    assert_eq!(decode::<With>(&[0x12]).unwrap(), With::Say(true));
    assert_eq!(decode::<Without>(&[9]).unwrap_err().cause(), Cause::UnknownVariant { tag: 9 });
}

#[test]
fn weights_make_a_huffman_code() {
    #[derive(Pack, Clone, Debug, PartialEq)]
    enum Action {
        Die,
        #[pack(weight = 100)]
        Walk,
        #[pack(weight = 10)]
        Jump(bool),
        Quit,
    }
    assert_round_trip(Action::Walk, 1);
    assert_round_trip(Action::Jump(true), 3);
    assert_eq!(
        [Action::Die, Action::Quit].map(|action| encode(&action).unwrap()[0]),
        [0b011, 0b111]
    );
    check_arbitrary::<[Action; 3]>();
}

#[test]
fn generics() {
    trait Game {
        type Id;
    }
    #[derive(Debug, PartialEq)]
    struct Chess;
    impl Game for Chess {
        type Id = u8;
    }
    #[derive(Pack, Debug, PartialEq)]
    #[rustfmt::skip]
    struct Move<G: Game, T: Copy = bool, const BITS: u32 = 3>
    where
        G::Id: Copy,
    {
        piece: G::Id,
        extra: Option<T>,
        #[pack(bits = BITS)]
        squares: [u8; 2],
        game: PhantomData<G>,
    }
    #[derive(Pack, Debug, PartialEq)]
    struct Samples<F, const N: usize>(#[quant(bits = 5, min = 0, max = N)] [F; N]);
    #[derive(Pack, Debug, PartialEq)]
    #[pack(bound = "T: Pack")]
    enum Either<T> {
        One(T),
        Two(T, T),
    }

    assert_round_trip(
        Move::<Chess> { piece: 1, extra: None, squares: [7, 0], game: PhantomData },
        15,
    );
    assert_round_trip(Samples([0.0f32, 2.0]), 10);
    assert_round_trip(Samples([6.0f64; 6]), 30);
    assert_round_trip(Either::Two(Either::One(true), Either::One(false)), 5);
}

#[test]
fn a_type_that_borrows_encodes_as_its_owned_twin() {
    #[derive(Pack)]
    struct Borrowed<'a, 'b, T> {
        #[pack(max_len = 7)]
        name: &'a str,
        nick: &'b str,
        items: &'a [T],
    }
    #[derive(Pack, Debug, PartialEq)]
    struct Owned<'a> {
        #[pack(max_len = 7)]
        name: Cow<'a, str>,
        nick: String,
        items: Vec<u8>,
    }
    let bytes = encode(&Borrowed { name: "Ann", nick: "A", items: &[1u8] }).unwrap();
    assert_eq!(
        decode::<Owned>(&bytes).unwrap(),
        Owned { name: "Ann".into(), nick: "A".into(), items: vec![1] }
    );
}

#[test]
fn recursion() {
    #[derive(Pack, Clone, Debug, PartialEq)]
    enum Tree<T> {
        Leaf(T),
        Empty,
        Pair(#[pack(recursive)] Box<(Tree<T>, Tree<T>)>),
        Many(#[pack(max_len = 1)] Vec<Self>),
    }
    #[derive(Pack, Clone, Debug, PartialEq)]
    struct Room {
        #[pack(recursive, max_len = 1)]
        doors: Vec<Door>,
    }
    #[derive(Pack, Clone, Debug, PartialEq)]
    struct Door {
        #[quant(axis)]
        open: f32,
        beyond: Room,
    }
    check_arbitrary::<Tree<u8>>();
    check_arbitrary::<Room>();
    assert_eq!((Room::MAX_BITS, Door::MAX_BITS), (None, None));
    assert_ne!(fingerprint::<Tree<u8>>(), fingerprint::<Tree<i8>>());
}

#[test]
fn values_are_const_expressions() {
    const WORLD: f32 = 8.0;
    const ENDS: [f64; 2] = [1.0, 2.0];
    const COUNT: usize = 4;
    #[derive(Pack, Debug, PartialEq)]
    #[pack(bits = Self::BITS as usize + 10)]
    struct Sized {
        #[pack(bits = Self::BITS)]
        a: u8,
        #[quant(step = 1/2, min = -WORLD / 2.0, max = 1 << 1)]
        b: f32,
        #[quant(bits = COUNT / 2, min = 0, max = ENDS)]
        c: [f32; 2],
        #[pack(range = 0..COUNT, offset = 11)]
        d: u8,
    }
    impl Sized {
        const BITS: u8 = 3;
    }
    assert_round_trip(Sized { a: 7, b: -3.5, c: [1.0, 2.0], d: 3 }, 13);
}

#[test]
fn skipped_fields_are_filled_in_or_kept() {
    struct Handle(u8);
    #[derive(Pack)]
    struct Sprite {
        #[quant(step = 1, min = 0, max = 7)]
        x: f32,
        #[pack(skip)]
        frames: u32,
        #[pack(skip, default = Handle(9))]
        handle: Handle,
    }
    let state = |sprite: &Sprite| (sprite.x, sprite.frames, sprite.handle.0);
    let mut sprites = vec![Sprite { x: 1.2, frames: 5, handle: Handle(1) }];
    assert_eq!(state(&received(&sprites)[0]), (1.0, 0, 9));
    snap(&mut sprites);
    assert_eq!(state(&sprites[0]), (1.0, 5, 1));

    let others: Vec<_> = [3.0, 4.0].map(|x| Sprite { x, frames: 0, handle: Handle(0) }).into();
    decode_into(&mut sprites, &encode(&others).unwrap()).unwrap();
    assert_eq!([state(&sprites[0]), state(&sprites[1])], [(3.0, 5, 1), (4.0, 0, 9)]);
    let delta = pack_core::encode_delta(&others[0], &others[1]).unwrap();
    pack_core::apply_delta(&mut sprites[0], &delta).unwrap();
    assert_eq!(state(&sprites[0]), (4.0, 5, 1));
}

#[test]
fn with_converts_a_foreign_type() {
    struct Host;
    impl Convert<Ipv4Addr> for Host {
        type Packed = u8;

        fn pack(address: &Ipv4Addr) -> pack_core::Result<u8> {
            let [10, 0, 0, host] = address.octets() else { return Err(Error::custom("not local")) };
            Ok(host)
        }

        fn unpack(host: u8) -> pack_core::Result<Ipv4Addr> {
            if host == 0 { Err(Error::custom("no host")) } else { Ok([10, 0, 0, host].into()) }
        }
    }
    one! {
        #[pack(with = Host, bits = 4)] Peer(Ipv4Addr);
        #[pack(with = Vec<Option<Host>>, max_len = 3)] Peers(Vec<Option<Ipv4Addr>>);
    }
    let local = |host| Ipv4Addr::new(10, 0, 0, host);
    assert_round_trip(Peer { v: local(15) }, 4);
    assert_round_trip(Peers { v: vec![None, Some(local(1))] }, 12);
    check_delta(&Peers { v: vec![Some(local(1))] }, &Peers { v: vec![Some(local(2)), None] });
    assert_eq!(refusal(&Peer { v: Ipv4Addr::LOCALHOST }), "`v`: not local");
    assert_eq!(decode::<Peer>(&[0]).unwrap_err().to_string(), "`v`: no host");
}

#[test]
fn the_fingerprint_follows_the_encoding_and_the_names() {
    one! {
        #[quant(bits = 8, min = 0, max = 1)] Base(f32);
        #[quant(bits = 8, min = 0, max = 1, strict)] #[pack(default = Box::new(1.0), offset = 0)] Alike(Box<f32>);
        #[quant(bits = 8, min = 0, max = 2)] Range(f32);
        #[quant(bits = 8, min = 0, max = 1, wrap)] Codec(f32);
        #[quant(bits = 8, min = 0, max = 1)] #[delta] Delta(f32);
        #[quant(bits = 8, min = 0, max = 1)] #[pack(rename = "w")] Name(f32);
    }
    assert_eq!(fingerprint::<Base>(), fingerprint::<Alike>());
    let all = std::collections::HashSet::from([
        fingerprint::<Base>(),
        fingerprint::<Range>(),
        fingerprint::<Codec>(),
        fingerprint::<Delta>(),
        fingerprint::<Name>(),
        fingerprint::<(u8, bool)>(),
        fingerprint::<(bool, u8)>(),
    ]);
    assert_eq!(all.len(), 7);
}
