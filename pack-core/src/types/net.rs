//! IP and socket addresses.

use core::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, SocketAddrV4, SocketAddrV6};

use super::viewed_as;
use crate::codec::{IntegerSpec, Spec};
use crate::coder::declare::{enumeration, record};
use crate::coder::{Attributes, Plain};

enumeration!([] IpAddr, tag_bits: 1, 0 V4(Ipv4Addr), 1 V6(Ipv6Addr));
enumeration!([] SocketAddr, tag_bits: 1, 0 V4(SocketAddrV4), 1 V6(SocketAddrV6));

viewed_as!([] Ipv4Addr as [u8; 4], |it| it.octets(), it.into());
viewed_as!([] Ipv6Addr as [u8; 16], |it| it.octets(), it.into());
viewed_as!(
    [] SocketAddrV4 as V4,
    |it| V4 { ip: *it.ip(), port: it.port() },
    SocketAddrV4::new(it.ip, it.port)
);
viewed_as!(
    [] SocketAddrV6 as V6,
    |it| V6 { ip: *it.ip(), port: it.port(), flowinfo: it.flowinfo(), scope_id: it.scope_id() },
    SocketAddrV6::new(it.ip, it.port, it.flowinfo, it.scope_id)
);

pub struct V4 {
    ip: Ipv4Addr,
    port: u16,
}

pub struct V6 {
    ip: Ipv6Addr,
    port: u16,
    flowinfo: u32,
    scope_id: u32,
}

record!([] V4 { ip: Ipv4Addr as Plain, port: u16 as Plain });
record!([] V6 { ip: Ipv6Addr as Plain, port: u16 as Plain, flowinfo: u32 as Varint, scope_id: u32 as Varint });

/// `#[pack(varint)]`, for numbers that are nearly always zero.
enum Varint {}

impl Attributes for Varint {
    type OfLeaves = Self;
    const SPEC: Spec = Spec { integer: IntegerSpec::Varint, ..Spec::PLAIN };
}
