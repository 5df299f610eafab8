//! Structs, enums and collections, whole and as deltas.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::marker::PhantomData;
use std::net::Ipv4Addr;
use std::time::Duration;
use std::{borrow::Cow, rc::Rc, sync::Arc};

use crate::declare::{cases, declare, wrappers};
use crate::notation::Address;
use crate::suite::{Suite, pin};

declare! {
    struct Unit {
        #[pack(bits = 10)] id: u16,
        alive: bool,
        #[quant(bits = 8, min = -100, max = 100)] x: f32,
        #[delta(scale = 0.5)] y: f32,
    }
    struct Sparse {
        nothing: (),
        #[pack(skip)] cache: u32,
        marker: PhantomData<u8>,
        #[pack(rename = "level", range = 1..=6)] rank: u8,
    }
    struct Tree {
        #[pack(bits = 3)] label: u8,
        #[pack(recursive)] children: Vec<Tree>,
    }
    struct Folder {
        #[pack(recursive, max_len = 3)] entries: Vec<Entry>,
    }
}

declare! {
    enum Entry {
        File { size: u8 },
        Folder { #[pack(recursive)] inner: Option<Box<Folder>> },
    }
    enum Only {
        One { flag: bool },
    }
    enum Event {
        Idle,
        Move { #[delta(scale = 0.25)] to: [f32; 2], run: bool },
        Say { #[pack(max_len = 15)] text: String },
    }
    enum Tagged {
        #[pack(tag = 9)] Nine,
        #[pack(tag = 0)] Zero { flag: bool },
        #[pack(tag = 4)] Four,
    }
    #[pack(tag_bits = 6)]
    enum Roomy {
        First,
        Second,
    }
    enum Weighted {
        #[pack(weight = 2)] Rare,
        #[pack(weight = 100)] Usual { flag: bool },
        Rarest,
        #[pack(weight = 20)] Common,
        #[pack(weight = 5)] Odd,
    }
    enum Tied {
        #[pack(weight = 2)] A,
        B,
        #[pack(weight = 2)] C,
        D,
        #[pack(weight = 4)] E,
        F,
        G,
    }
}

wrappers! {
    #[quant(bits = 9, min = -1, max = 1)] Level(f32);
}

impl Ord for Level {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.total_cmp(&other.0)
    }
}

impl PartialOrd for Level {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Level {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Level {}

fn structs_and_enums(suite: &mut Suite) {
    let unit = Unit { id: 5, alive: true, x: 25.0, y: 1.0 };
    let other = Unit { id: 1023, alive: false, x: -100.0, y: -300.0 };
    suite.both(&[unit.clone(), Unit { y: 0.5, ..unit }, Unit { x: 25.1, y: 0.6, ..unit }, other]);
    suite.both(&[1, 6].map(|rank| Sparse { nothing: (), cache: 9, marker: PhantomData, rank }));

    let leaf = |label| Tree { label, children: vec![] };
    let tree = |label| Tree { label: 1, children: vec![leaf(2), leaf(label)] };
    suite.both(&[leaf(7), tree(3), tree(4), Tree { label: 0, children: vec![tree(5)] }]);
    let folder = |entry| Folder { entries: vec![entry, Entry::Folder { inner: None }] };
    let nested = |size| Entry::Folder { inner: Some(Box::new(folder(Entry::File { size }))) };
    suite.both(&[folder(nested(1)), folder(nested(2))]);

    suite.both(&[false, true].map(|flag| Only::One { flag }));
    let step = |x, run| Event::Move { to: [x, -3.0], run };
    let say = |text: &str| Event::Say { text: text.into() };
    suite.both(&[Event::Idle, step(1.0, true), step(1.5, true), say("hi"), say("ho"), Event::Idle]);
    suite.both(&[Tagged::Nine, Tagged::Zero { flag: true }, Tagged::Four]);
    suite.both(&[Roomy::First, Roomy::Second]);
    let usual = |flag| Weighted::Usual { flag };
    suite.both(&[Weighted::Rare, usual(true), usual(false), Weighted::Rarest]);
    suite.messages(&[Weighted::Common, Weighted::Odd]);
    suite.messages(&[Tied::A, Tied::B, Tied::C, Tied::D, Tied::E, Tied::F, Tied::G]);
}

fn standard_types(suite: &mut Suite) {
    cases! { suite.both:
        Nothing(()) = [(), ()];
        #[pack(bits = 4)] Pair((u8, i8)) = [(15, -8), (15, 7), (0, 0)];
        #[quant(bits = 6, min = 0, max = 1)]
        Maybe(Option<f32>) = [None, Some(0.5), Some(0.7), None];
        Nested(Option<Option<bool>>) = [None, Some(None), Some(Some(false)), Some(Some(true))];
        Outcome(Result<u8, String>) = [Ok(1), Ok(2), Err("no".into()), Err("nay".into())];
        #[pack(bits = 3)] Pointers((Box<u8>, (Rc<u8>, Arc<u8>))) =
            [1, 2].map(|v| (Box::new(v), (Rc::new(3), Arc::new(v + 4))));
        Time(Duration) = [Duration::ZERO, Duration::from_millis(250), Duration::MAX];
        #[pack(with = Address, bits = 8)] Converted(Ipv4Addr) = [1, 255].map(Ipv4Addr::from_bits);

        Text(String) =
            ["", "a", "ünï€😀", "a text of more than thirty-two bytes"].map(String::from);
        #[pack(max_len = 5)] Name(Cow<'static, str>) = ["", "five!"].map(Cow::from);
        Characters([char; 2]) = [['a', 'b'], ['a', '😀']];
        Empty([u8; 0]) = [[], []];
        Single([u8; 1]) = [[1], [2]];
        Bytes([u8; 5]) = [[1, 2, 3, 4, 5], [9, 2, 3, 4, 9], [9, 2, 0, 0, 9]];
        Boxes([Box<u8>; 2]) = [[1, 2], [1, 3]].map(|v| v.map(Box::new));
        Slots([Option<bool>; 3]) = [[None, Some(true), None], [None, Some(false), Some(true)]];
        #[quant(bits = [4, 7], min = 0, max = 1)] Matrix([[f32; 2]; 3]) =
            [0.3, 0.9].map(|v| [[0.0, 0.1], [0.2, v], [0.4, 1.0]]);
    }
}

fn collections(suite: &mut Suite) {
    let names = |names: &[&str]| names.iter().map(|&name| name.to_owned()).collect::<Vec<_>>();
    cases! { suite.both:
        List(Vec<u8>) = [
            vec![], vec![1, 2, 3], vec![1, 9, 3], vec![1, 9, 3, 4], vec![0, 1, 9, 3, 4],
            vec![0, 1, 7, 7, 9, 3, 4], vec![0, 1, 7, 9, 3, 4], vec![5, 1, 4],
            vec![4], vec![4, 4], vec![],
        ];
        #[pack(max_len = 6, bits = 3)] Queue(VecDeque<u8>) =
            [vec![1, 2, 3, 4, 5, 6], vec![2, 3, 4, 5, 6], vec![2, 3, 7, 5, 6]].map(VecDeque::from);
        #[pack(max_len = 3)] Lines(Vec<String>) = [names(&["ab", "c"]), names(&["ab", "cde", ""])];
        #[pack(max_len = 7)] Units(Vec<()>) = [vec![(); 7], vec![(); 2]];
        #[delta(scale = 0.1)] Paths(Vec<Vec<[f32; 2]>>) =
            [0.5, 0.6].map(|v| vec![vec![], vec![[1.0, 2.0], [3.0, v]]]);

        Ordered(BTreeSet<i16>) =
            [&[][..], &[-1, 1, 256], &[-1, 2, 256], &[256], &[3, 256]]
                .map(|keys| keys.iter().copied().collect());
        Hashed(HashSet<i16>) =
            [&[-1, 1, 2, 255, 256, 257, 512][..], &[1, 2, 3, 255, 257, 258, 768]]
                .map(|keys| keys.iter().copied().collect());
        #[pack(varint)]
        HashedVarints(HashSet<u32>) = [HashSet::from([0, 1, 2, 3, 40, 300, 70_000])];
        #[pack(max_len = 7)] HashedNames(HashMap<String, bool>) =
            [names(&["b", "ab", "", "aa"]), names(&["b", "ab", "c", "ba"])]
                .map(|keys| keys.into_iter().map(|key| (key, true)).collect());
        #[delta(scale = 0.1)] Scores(BTreeMap<u8, f32>) = [
            &[(1, 1.0), (2, 2.0), (4, 4.0), (5, 5.0)][..],
            &[(0, 0.0), (1, 1.01), (2, 2.5), (3, 3.0), (4, 4.0)],
            &[(3, 3.5), (4, 4.0), (9, 9.0)],
        ].map(|entries| entries.iter().copied().collect());
        #[pack(bits = 4)] HashedCounts(HashMap<u16, u8>) =
            [[(1, 1), (256, 2), (513, 3), (2, 4)], [(1, 9), (256, 8), (512, 3), (2, 4)]]
                .map(HashMap::from);
        QuantizedKeys(BTreeMap<Level, u8>) = [(0.5, 1), (0.5001, 1), (0.5, 2), (-0.25, 2)]
            .map(|(key, value)| [(Level(-1.0), 0), (Level(key), value), (Level(0.1), 0)].into());
        #[pack(with = Vec<Address>)] Addresses(Vec<Ipv4Addr>) =
            [vec![Ipv4Addr::LOCALHOST], vec![Ipv4Addr::BROADCAST, Ipv4Addr::LOCALHOST]];
    }
}

#[test]
fn composite_types() {
    let mut suite = Suite::default();
    structs_and_enums(&mut suite);
    standard_types(&mut suite);
    collections(&mut suite);
    pin!(suite, "composites.jsonl");
}
