//! What ties a packet to its connection and its number, and shows that it is undamaged.

pub(crate) mod v1;
pub(crate) mod v2;

use std::sync::LazyLock;

/// CRC-32 of the connection number and some bytes.
pub(crate) fn checksum(connection: u64, bytes: &[u8]) -> u32 {
    // Making a hasher looks up the processor's features.
    static HASHER: LazyLock<crc32fast::Hasher> = LazyLock::new(crc32fast::Hasher::new);
    let mut hasher = HASHER.clone();
    hasher.update(&connection.to_le_bytes());
    hasher.update(bytes);
    hasher.finalize()
}
