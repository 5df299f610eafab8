//! Runs the code in the README and the guides as doctests.

#![cfg(doctest)]

#[doc = include_str!("../README.md")]
struct Readme;

#[doc = include_str!("../docs/attributes.md")]
struct Attributes;

#[doc = include_str!("../docs/wire.md")]
struct Wire;

#[cfg(all(doctest, feature = "ecosystem"))]
#[doc = include_str!("../docs/ecosystem.md")]
struct Ecosystem;

#[doc = include_str!("../docs/columns.md")]
struct Columns;

#[doc = include_str!("../docs/choosing-bit-widths.md")]
struct ChoosingBitWidths;

#[doc = include_str!("../docs/saves.md")]
struct Saves;

#[doc = include_str!("../docs/save-format.md")]
struct SaveFormat;

#[doc = include_str!("../docs/models.md")]
struct Models;

#[doc = include_str!("../docs/geometry.md")]
struct Geometry;

#[doc = include_str!("../docs/replays.md")]
struct Replays;

#[doc = include_str!("../docs/replay-format.md")]
struct ReplayFormat;

#[doc = include_str!("../docs/netcode.md")]
struct Netcode;
