//! `Uuid`, as its 16 bytes.

use uuid::Uuid;

crate::types::viewed_as!([] Uuid as [u8; 16], |it| *it.as_bytes(), Uuid::from_bytes(it));
