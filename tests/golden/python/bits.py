"""Bits, varints and lengths."""

from typing import Any

# A value in the notation of the vectors, or a type's description.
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
        self.hash_keys_sorted = True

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
