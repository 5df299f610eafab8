"""IEEE arithmetic in f32 and f64.

Python has only f64. A sum, product or quotient of two f32s that is worked out in f64 and then
rounded is the correctly rounded f32 result, so `F32.round` after each operation is exact.
"""

import math
import struct
from dataclasses import dataclass


@dataclass(frozen=True)
class Float:
    layout: str
    largest: float

    def from_bits(self, bits: int) -> float:
        stored = bits.to_bytes(struct.calcsize(self.layout), "big")
        return float(struct.unpack(self.layout, stored)[0])

    def bits(self, number: float) -> int:
        return int(self.show(number), 16)

    def show(self, number: float) -> str:
        """Rounds to this type, and gives its bits in the notation of the vectors."""
        try:
            return "0x" + struct.pack(self.layout, number).hex()
        except OverflowError:
            return self.show(math.copysign(math.inf, number))

    def parse(self, text: str) -> float:
        return self.from_bits(int(text, 16))

    def round(self, number: float) -> float:
        return self.from_bits(self.bits(number))

    def above(self, positive: float) -> float:
        return self.from_bits(self.bits(positive) + 1)

    def spacing(self, positive: float) -> float:
        """The distance from the number, rounded to this type, to the next below it."""
        return self.round(positive) - self.from_bits(self.bits(positive) - 1)


F16 = Float(">e", 65504.0)
F32 = Float(">f", (2 - 2.0**-23) * 2.0**127)
F64 = Float(">d", (2 - 2.0**-52) * 2.0**1023)
FLOATS = {"f32": F32, "f64": F64}


def clamp(number: float, low: float, high: float) -> float:
    return min(max(number, low), high)
