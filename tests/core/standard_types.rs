//! Ranges, wrappers, cells and addresses.

use std::cell::{Cell, RefCell};
use std::cmp::Reverse;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, SocketAddrV4, SocketAddrV6};
use std::num::{Saturating, Wrapping};
use std::ops::{Bound, Range, RangeFrom, RangeInclusive, RangeTo, RangeToInclusive};
use std::rc::Rc;

use pack_core::{Pack, encode, fingerprint};

use crate::support::{assert_round_trip, check_arbitrary, refusal};

#[derive(Pack, Clone, Debug)]
struct Spans {
    #[quant(bits = 5, min = 0, max = 1)]
    #[delta]
    floats: (Range<f32>, RangeInclusive<f32>, Bound<f32>),
    #[quant(bits = 5, min = 0, max = 1)]
    cells: (Cell<f32>, RefCell<f32>),
    #[pack(bits = 3)]
    open: (RangeFrom<u8>, RangeTo<u8>, RangeToInclusive<u8>),
    #[pack(bits = 4)]
    wrapped: Vec<(Wrapping<u8>, Saturating<i8>, Reverse<u16>)>,
}

#[test]
fn the_laws_hold_and_attributes_reach_inside() {
    check_arbitrary::<Spans>();
    check_arbitrary::<(IpAddr, SocketAddr, Ipv6Addr, SocketAddrV4)>();
    assert_eq!(Spans::MIN_BITS, 32 + 9 + 2);
}

#[test]
fn each_takes_the_bits_of_its_parts() {
    assert_round_trip(3u8..9, 16);
    assert_round_trip(3u8..=9, 16);
    assert_round_trip([Bound::Included(1u8), Bound::Excluded(2), Bound::Unbounded], 22);
    assert_round_trip(IpAddr::from(Ipv4Addr::LOCALHOST), 33);
    assert_round_trip(SocketAddr::from((Ipv4Addr::LOCALHOST, 5000)), 49);
    assert_round_trip(SocketAddr::from((Ipv6Addr::LOCALHOST, 5000)), 149);
    assert_round_trip(SocketAddrV6::new(Ipv6Addr::LOCALHOST, 1, 2, 3), 154);
    assert_eq!(encode(&Ipv4Addr::new(10, 0, 0, 7)).unwrap(), [10, 0, 0, 7]);
    assert_eq!(fingerprint::<Cell<Wrapping<u8>>>(), fingerprint::<u8>());
    assert_ne!(fingerprint::<Range<u8>>(), fingerprint::<RangeInclusive<u8>>());
}

#[test]
fn what_would_come_back_changed_is_refused() {
    let mut spent = 1u8..=1;
    spent.next();
    assert!(refusal(&spent).contains("iterated to its end"));
    let cell = (RefCell::new(1u8),);
    let _writing = cell.0.borrow_mut();
    assert_eq!(refusal(&cell), "`0`: the `RefCell` is mutably borrowed");
}

#[test]
fn a_type_may_hold_itself_in_a_cell() {
    #[derive(Pack, Debug, PartialEq)]
    struct Link(Option<Rc<RefCell<Link>>>);

    assert_round_trip(Link(Some(Rc::new(RefCell::new(Link(None))))), 2);
}
