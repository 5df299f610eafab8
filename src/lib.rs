//! Runs the code in the README and the guides as doctests.

#![cfg(doctest)]

#[doc = include_str!("../README.md")]
struct Readme;

#[doc = include_str!("../docs/reference/attributes.md")]
struct Attributes;

#[doc = include_str!("../docs/formats/wire.md")]
struct Wire;

#[cfg(all(doctest, feature = "ecosystem"))]
#[doc = include_str!("../docs/guides/ecosystem.md")]
struct Ecosystem;

#[doc = include_str!("../docs/guides/columns.md")]
struct Columns;

#[doc = include_str!("../docs/guides/choosing-bit-widths.md")]
struct ChoosingBitWidths;

#[doc = include_str!("../docs/guides/saves.md")]
struct Saves;

#[doc = include_str!("../docs/formats/save.md")]
struct SaveFormat;

#[doc = include_str!("../docs/guides/models.md")]
struct Models;

#[doc = include_str!("../docs/guides/geometry.md")]
struct Geometry;

#[doc = include_str!("../docs/guides/replays.md")]
struct Replays;

#[doc = include_str!("../docs/formats/replay.md")]
struct ReplayFormat;

#[doc = include_str!("../docs/guides/schemas.md")]
struct Schemas;

#[doc = include_str!("../docs/guides/netcode.md")]
struct Netcode;

#[doc = include_str!("../docs/guides/clients.md")]
struct Clients;
