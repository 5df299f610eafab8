"""The terms of the page on packets."""

import zlib

from bits import Reader, require


class Unsupported(Exception):
    """The type or the packet may be sound, but needs something that this receiver lacks."""


def unzigzag(number: int) -> int:
    return -1 - number // 2 if number % 2 else number // 2


def wrapped(number: int, bits: int) -> int:
    """The signed number of that many bits."""
    half = (1 << bits) // 2
    return (number + half) % (1 << bits) - half


def words(*numbers: int) -> bytes:
    return b"".join(number.to_bytes(8, "little") for number in numbers)


def crc(connection: int, data: bytes) -> int:
    return zlib.crc32(words(connection) + data)


class PacketReader(Reader):
    def number(self, k: int) -> int:
        e = 0
        while not self.flag():
            e += 1
            require(k + e <= 64)
        return self.unsigned(k) if e == 0 else self.below_highest(k + e)

    def long(self) -> int:
        length = self.number(2)
        require(length <= 64)
        return self.below_highest(length) if length else 0

    def below_highest(self, length: int) -> int:
        return 1 << (length - 1) | self.unsigned(length - 1)

    def string(self, count: int) -> str:
        """The next bits as digits, in their order."""
        return f"{self.unsigned(count) | 1 << count:b}"[:0:-1]

    def finish_trimmed(self) -> None:
        """The message was given one more byte of zero, which its writer may have left out."""
        require(self.bits >> self.position == 0 and self.length - self.position < 16)
