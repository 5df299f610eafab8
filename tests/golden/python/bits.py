"""Bits, varints and lengths."""

from typing import Any

# A value in the notation of the vectors, or a part of a schema.
Json = Any
# What a fingerprint hashes.
Tokens = list[int | float | str]


class Refused(Exception):
    """The input is no message. Its argument is the cause, as the vectors name it."""


def require(condition: bool) -> None:
    if not condition:
        raise Refused("invalid")


def width(number: int) -> int:
    return number.bit_length()


class Reader:
    def __init__(self, message: bytes) -> None:
        self.bits = int.from_bytes(message, "little")
        self.length = 8 * len(message)
        self.position = 0
        # A decoder accepts any order, but an encoder's output must keep this true.
        self.keys_sorted = True

    def unsigned(self, count: int) -> int:
        start = self.position
        self.position += count
        if self.position > self.length:
            raise Refused("truncated")
        return self.since(start)

    def since(self, start: int) -> int:
        """The bits read since that position, as a number."""
        return (self.bits >> start) % (1 << (self.position - start))

    def signed(self, count: int) -> int:
        number = self.unsigned(count)
        return number - (1 << count) if 2 * number >> count else number

    def flag(self) -> bool:
        return self.unsigned(1) == 1

    def varint(self, widest: int = 64) -> int:
        k = 1
        while not self.flag():
            k += 1
            require(k < width(widest + 2))
        n = (1 << k) + self.unsigned(k) - 2
        require(n <= widest)
        return n if n <= 1 else (1 << (n - 1)) + self.unsigned(n - 1)

    def signed_varint(self, widest: int = 64) -> int:
        half, negative = divmod(self.varint(widest), 2)
        return -1 - half if negative else half

    def count(self, max_len: int | None) -> int:
        if max_len is None:
            return self.varint()
        length = self.unsigned(width(max_len))
        require(length <= max_len)
        return length

    def finish(self) -> None:
        if self.unsigned(-self.position % 8):
            raise Refused("padding")
        if self.position < self.length:
            raise Refused("trailing")


class Writer:
    def __init__(self) -> None:
        self.bits: list[int] = []

    def unsigned(self, number: int, count: int) -> None:
        """A negative number goes in two's complement."""
        self.bits += [number >> i & 1 for i in range(count)]

    def varint(self, number: int) -> None:
        n = width(number)
        k = width(n + 2) - 1
        self.unsigned(1 << (k - 1), k)
        self.unsigned(n + 2, k)
        self.unsigned(number, n - 1)

    def signed_varint(self, number: int) -> None:
        self.varint(2 * number if number >= 0 else -2 * number - 1)

    def count(self, length: int, max_len: int | None) -> None:
        if max_len is None:
            self.varint(length)
        else:
            self.unsigned(length, width(max_len))

    def at(self, start: int, count: int) -> int:
        return sum(bit << i for i, bit in enumerate(self.bits[start : start + count]))

    def finish(self) -> bytes:
        return bytes(self.at(start, 8) for start in range(0, len(self.bits), 8))
