"""The codecs of one component: how a number and its code become each other."""

import math
from abc import ABC, abstractmethod

from bits import Json, Reader, Tokens, Writer, require, width
from floats import F16, F32, F64, FLOATS, Float, clamp


class Scalar(ABC):
    def __init__(self, written: str, first: int, last: int) -> None:
        self.written, self.first, self.last = written, first, last

    @abstractmethod
    def code(self, value: Json) -> int | None:
        """Gives None for a value that can't be encoded."""

    @abstractmethod
    def value(self, code: int) -> Json: ...

    def constants(self) -> Tokens:
        return ["exact"]

    def describe(self) -> Tokens:
        return [self.written, self.first, self.last - self.first, *self.constants()]

    def read(self, reader: Reader, widest: int) -> int:
        bits = width(self.last - self.first)
        match self.written:
            case "offset":
                return self.first + reader.unsigned(bits)
            case "signed":
                return reader.signed(bits)
            case "varint":
                return reader.varint(widest)
            case "zigzag":
                return reader.signed_varint(widest)
            case _:
                return Half.code_of_bits(reader.unsigned(16))

    def write(self, code: int, writer: Writer) -> None:
        bits = width(self.last - self.first)
        match self.written:
            case "offset":
                writer.unsigned(code - self.first, bits)
            case "signed":
                writer.unsigned(code, bits)
            case "varint":
                writer.varint(code)
            case "zigzag":
                writer.signed_varint(code)
            case _:
                writer.unsigned(Half.bits_of_code(code), 16)


class Integer(Scalar):
    """Serves `bool` and `char` too."""

    def __init__(self, kind: str, nonzero: bool, codec: Json) -> None:
        self.holes = range(0xD800, 0xE000) if kind == "char" else range(nonzero)
        signed = kind.startswith("i")
        if kind in ("bool", "char"):
            first, last = 0, 1 if kind == "bool" else 0x10FFFF
        else:
            bits = codec.get("bits", int(kind[1:]))
            first = -(2 ** (bits - 1)) if signed else 0
            last = first + 2**bits - 1
        if codec["codec"] == "range":
            super().__init__("offset", codec["min"], codec["max"])
        elif codec["codec"] == "varint":
            super().__init__("zigzag" if signed else "varint", first, last)
        else:
            super().__init__("signed" if signed else "offset", first, last)

    def code(self, value: Json) -> int | None:
        return int(value) if self.first <= value <= self.last else None

    def value(self, code: int) -> Json:
        require(code not in self.holes)
        return code


class WideInteger(Integer):
    def describe(self) -> Tokens:
        span = self.last - self.first
        return [self.written, self.first, self.first >> 64, span, span >> 64]


class ExactFloat(Scalar):
    """Never makes a float of the bits, which could change a NaN."""

    def __init__(self, field: Float) -> None:
        self.digits = 8 if field is F32 else 16
        super().__init__("offset", 0, 16**self.digits - 1)

    def code(self, value: Json) -> int | None:
        return int(value, 16)

    def value(self, code: int) -> Json:
        return f"0x{code:0{self.digits}x}"


class Quantizer(Scalar):
    def __init__(self, field: Float, written: str, first: int, last: int) -> None:
        super().__init__(written, first, last)
        self.field = field
        self.accepted = (-math.inf, math.inf)

    @abstractmethod
    def quantize(self, number: float) -> int | None: ...

    @abstractmethod
    def restore(self, code: int) -> float: ...

    def code(self, value: Json) -> int | None:
        number = self.field.parse(value)
        return self.quantize(number) if self.accepted[0] <= number <= self.accepted[1] else None

    def value(self, code: int) -> Json:
        return self.field.show(self.restore(code))


class Axis(Quantizer):
    def __init__(self, field: Float, strict: bool) -> None:
        super().__init__(field, "signed", -127, 127)
        if strict:
            self.accepted = (-1, 1)

    def quantize(self, number: float) -> int | None:
        return round(F32.round(clamp(F32.round(number), -1, 1) * 127))

    def restore(self, code: int) -> float:
        return code / 127

    def constants(self) -> Tokens:
        return ["axis"]


class Half(Quantizer):
    def __init__(self, field: Float, strict: bool) -> None:
        super().__init__(field, "sign", -0x7C00, 0x7BFF)
        if strict:
            self.accepted = (-F16.largest, F16.largest)

    @staticmethod
    def code_of_bits(bits: int) -> int:
        return -1 - (bits & 0x7FFF) if bits >> 15 else bits

    @staticmethod
    def bits_of_code(code: int) -> int:
        return code if code >= 0 else 0x8000 | (-1 - code)

    def quantize(self, number: float) -> int | None:
        return self.code_of_bits(F16.bits(clamp(number, -F16.largest, F16.largest)))

    def restore(self, code: int) -> float:
        return F16.from_bits(self.bits_of_code(code))

    def constants(self) -> Tokens:
        return ["half"]


class Scale(Quantizer):
    def __init__(self, field: Float, scale: float) -> None:
        limit = int(min(2**31 - 1 if field is F32 else 2**50, field.largest / 2 / scale))
        value = field.round(limit * scale)
        if round(value / scale) > limit:
            limit = round((value - field.spacing(value)) / scale)
        super().__init__(field, "zigzag", -limit, limit)
        self.scale = scale

    def quantize(self, number: float) -> int | None:
        steps = number / self.scale
        return round(steps) if math.isfinite(steps) and abs(round(steps)) <= self.last else None

    def restore(self, code: int) -> float:
        return code * self.scale

    def constants(self) -> Tokens:
        return ["scale", self.scale]


class Grid(Quantizer):
    def __init__(self, field: Float, codec: Json, strict: bool) -> None:
        self.min, self.max = (field.round(codec[end]) + 0.0 for end in ("min", "max"))
        self.size = max(abs(self.min), abs(self.max))
        if codec["codec"] == "step":
            self.kind, self.exact_step, exact_scale = "centred", codec["step"], 1 / codec["step"]
            first, last = round(self.min / codec["step"]), round(self.max / codec["step"])
        else:
            codes = 2 ** codec["bits"]
            if codec["codec"] == "exact_zero":
                self.kind, steps, first, last = "centred", codes - 2, 1 - codes // 2, codes // 2 - 1
            elif codec["codec"] == "wrap":
                self.kind, steps, first, last = "wrap", codes, 0, codes - 1
            else:
                self.kind, steps, first, last = "uniform", codes - 1, 0, codes - 1
            self.exact_step = (self.max - self.min) / steps
            exact_scale = steps / (self.max - self.min)
        super().__init__(field, "offset", first, last)

        narrow = field is F32 and self.size <= 2.0**100
        narrow = narrow and self.exact_step >= max(2.0**-100, 128 * F32.spacing(self.size))
        self.working = F32 if narrow else F64
        self.scale, self.step = self.working.round(exact_scale), self.working.round(self.exact_step)
        while self.kind == "uniform" and self.restore(last) < self.max:
            self.step = self.working.above(self.step)
        if strict:
            self.accepted = (self.min, self.max)

    def quantize(self, number: float) -> int | None:
        w = self.working.round
        if self.kind == "wrap":
            if math.isinf(number):
                return None
            if abs(number) > 2 * self.size:
                number = w(math.fmod(number, self.max - self.min))
            return round(w(w(number - self.min) * self.scale)) % (self.last + 1)
        number = clamp(number, self.min, self.max)
        return round(w((w(number - self.min) if self.kind == "uniform" else number) * self.scale))

    def restore(self, code: int) -> float:
        w = self.working.round
        multiple = w(code * self.step)
        if self.kind == "centred":
            return {self.first: self.min, self.last: self.max}.get(code, multiple)
        value = w(multiple + self.min)
        return min(value, self.max) if self.kind == "uniform" else value

    def constants(self) -> Tokens:
        return [self.kind, self.min, self.max, self.scale, self.step]

    def bound(self) -> float:
        gap, step = self.working.spacing, float(self.exact_step)
        if self.kind == "centred":
            reach = self.size
            slack = max(abs(self.first * step - self.min), abs(self.last * step - self.max))
        else:
            reach = self.max - self.min
            slack = (gap(reach) + gap(self.size)) / 2
        count = reach / step
        constants = reach * abs(self.scale * step - 1) + count * abs(self.step - step)
        products = (gap(count + 1) * step + gap(reach)) / 2
        rest = 0 if self.working is F32 else self.field.spacing(self.size) / 2 + 2.0**-51 * reach
        return step / 2 + slack + constants + products + rest


def scalar(node: Json, codec: Json) -> Scalar:
    """One of the codecs of a leaf in a schema."""
    kind, strict = node["primitive"], "strict" in node
    if kind not in FLOATS:
        return (WideInteger if kind.endswith("128") else Integer)(kind, "nonzero" in node, codec)
    match codec["codec"]:
        case "natural":
            return ExactFloat(FLOATS[kind])
        case "scale":
            return Scale(FLOATS[kind], codec["scale"])
        case "axis":
            return Axis(FLOATS[kind], strict)
        case "half":
            return Half(FLOATS[kind], strict)
        case _:
            return Grid(FLOATS[kind], codec, strict)
