"""What comes before a packet's body: the seal, and a hello or a greeting."""

from dataclasses import dataclass

from bits import require
from packet_bits import PacketReader, Unsupported, crc

M = 0x9E3779B1


def rotated(word: int, bits: int) -> int:
    word %= 2**32
    return (word << bits | word >> (32 - bits)) % 2**32


def then(digest: int, checksum: int) -> int:
    return (rotated(digest, 15) ^ checksum) * M % 2**32


@dataclass
class Opened:
    format: int
    epoch: int
    number: int
    checksum: int
    body: bytes
    # The top 14 bits of the digest up to the baseline.
    digest: int | None = None
    greets: bool = False


@dataclass
class Seals:
    """What a receiver knows as it opens a packet."""

    connection: int
    type_check: int
    epoch: int
    newest: int
    salt: int | None

    def open_1(self, packet: bytes) -> Opened:
        require(len(packet) > 4)
        checksum = crc(self.connection, packet[3:])
        high = (int.from_bytes(packet[:3], "little") ^ checksum) % 2**24
        if packet[3] & 1:
            return self.hello(high << 7 | packet[3] >> 1, checksum, packet[4:])
        require(self.salt is not None)
        low = (high ^ (self.salt or 0) % 2**24) << 7 | packet[3] >> 1
        behind = (self.newest + 64 - low) % 2**31
        require(behind <= 2**20 + 64 and behind < self.newest + 64)
        return Opened(1, self.epoch, self.newest + 64 - behind, checksum, packet[4:])

    def hello(self, low: int, checksum: int, rest: bytes) -> Opened:
        reader = PacketReader(rest)
        type_check = reader.unsigned(32)
        model = reader.unsigned(32) if reader.flag() else None
        epoch, number = reader.varint(), reader.varint()
        require(reader.unsigned(-reader.position % 8) == 0)
        require(type_check == self.type_check and number > 0 and number % 2**31 == low)
        if model is not None:
            raise Unsupported("the sender has a model")
        return Opened(1, epoch, number, checksum, rest[reader.position // 8 :])

    def open_2(self, packet: bytes) -> Opened:
        require(len(packet) > 4 and int.from_bytes(packet, "little").bit_count() % 2 == 0)
        checksum = crc(self.connection, packet[4:])
        mask = (int.from_bytes(packet[:4], "little") ^ checksum) % 2**31
        if packet[4] & 1:
            require(mask == 0)
            return self.greeting(packet[4] >> 1, checksum, packet[5:])
        require(self.salt is not None)
        mask ^= (self.salt or 0) ^ rotated(self.epoch * M, 16)
        digest, high = divmod(mask * pow(M, -1, 2**31) % 2**31, 2**17)
        behind = (self.newest + 64 - (high << 7 | packet[4] >> 1)) % 2**24
        require(behind < min(4096, self.newest + 64))
        return Opened(2, self.epoch, self.newest + 64 - behind, checksum, packet[5:], digest)

    def greeting(self, low: int, checksum: int, rest: bytes) -> Opened:
        reader = PacketReader(rest)
        epoch, number, digest = reader.number(0), reader.number(0) << 7 | low, reader.unsigned(14)
        require(reader.unsigned(-reader.position % 8) == 0 and number > 0)
        return Opened(2, epoch, number, checksum, rest[reader.position // 8 :], digest, greets=True)
