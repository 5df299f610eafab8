"""The decoder of docs/formats/range-coder.md."""

from dataclasses import dataclass

from bits import require


@dataclass
class Adaptive:
    p: int = 32768
    seen: int = 0

    def update(self, bit: int) -> None:
        rate = 65536 // (self.seen + 2)
        self.p += (65536 - self.p) * rate // 65536 if bit else -(self.p * rate // 65536)
        self.seen = min(self.seen + 1, 255)


class RangeDecoder:
    def __init__(self, message: bytes) -> None:
        self.message, self.settled = message, 0
        self.range, self.offset = 2**64 - 1, self.number(0, 8)

    def number(self, start: int, count: int) -> int:
        return int.from_bytes(self.message[start : start + count].ljust(count, b"\0"), "big")

    def narrow(self, skipped: int, size: int) -> None:
        self.offset, self.range = self.offset - skipped, size
        if self.range < 2**32:
            self.offset = self.offset << 32 | self.number(self.settled + 8, 4)
            self.range, self.settled = self.range << 32, self.settled + 4

    def bit(self, p: int) -> int:
        split = self.range // 2**16 * p
        bit = int(self.offset < split)
        self.narrow(*((0, split) if bit else (split, self.range - split)))
        return bit

    def adaptive(self, probability: Adaptive) -> int:
        bit = self.bit(probability.p)
        probability.update(bit)
        return bit

    def direct(self, count: int) -> int:
        value = 0
        for done in range(0, count, 16):
            size = self.range >> min(count - done, 16)
            piece = self.offset // size
            self.narrow(piece * size, size)
            value |= piece << done
        return value

    def finish(self) -> None:
        low = self.number(0, self.settled + 8) - self.offset
        for k in range(1, 9):
            unit = 2 ** (64 - 8 * k)
            point = -(-low // unit)
            if (point + 1) * unit <= low + self.range:
                require(self.message == point.to_bytes(self.settled + k, "big"))
                return
        require(False)
