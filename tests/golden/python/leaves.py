"""Leaves: values of one to four codes, and the differences of those codes."""

from abc import abstractmethod

from bits import Json, Reader, Tokens, Writer, require, width
from scalars import scalar
from shape import Shape

Codes = list[int]


class Leaf(Shape):
    # Each code's `first` and `last`.
    ranges: list[tuple[int, int]]
    has_face = False

    def __init__(self, node: Json) -> None:
        self.kind, self.nonzero = node["primitive"], "nonzero" in node
        # It is 0 for a leaf that is no array.
        self.length = node.get("len", 0)
        self.differences = node.get("delta")
        self.widest_varint = 128 if self.kind.endswith("128") else 64

    @abstractmethod
    def write_codes(self, codes: Codes, writer: Writer) -> None: ...

    @abstractmethod
    def read_codes(self, reader: Reader) -> Codes: ...

    @abstractmethod
    def codes(self, value: Json) -> Codes | None:
        """Gives None for a value that can't be encoded."""

    @abstractmethod
    def value(self, codes: Codes) -> Json:
        """Each code is in its range."""

    @abstractmethod
    def describe_codec(self) -> Tokens: ...

    def reface(self, codes: Codes, face: int) -> Codes:
        return [face, *codes[1:]]

    def checked_value(self, codes: Codes) -> Json:
        require(all(a <= code <= b for code, (a, b) in zip(codes, self.ranges, strict=True)))
        return self.value(codes)

    def read(self, reader: Reader) -> Json:
        return self.checked_value(self.read_codes(reader))

    def snap(self, value: Json) -> Json:
        codes = self.codes(value)
        return value if codes is None else self.checked_value(codes)

    def change(self, reader: Reader, baseline: Json) -> Json:
        codes = self.codes(baseline)
        if self.differences is None or codes is None:
            return self.read(reader)
        bits = self.differences.get("bits")
        if self.has_face and bits is None and reader.flag():
            face = reader.unsigned(width(self.ranges[0][1]))
            codes = codes if face == codes[0] else self.reface(codes, face)
        start = int(self.has_face)
        for i, (first, last) in enumerate(self.ranges[start:], start):
            if bits is None:
                difference = reader.signed_varint(self.widest_varint)
            else:
                difference = reader.signed(bits)
                if i == start and difference == -(2 ** (bits - 1)):
                    return self.read(reader)
            modulus = 2 ** width(last - first)
            require(-modulus <= 2 * difference < modulus)
            codes[i] = first + (codes[i] - first + difference) % modulus
        return self.checked_value(codes)

    def describe(self, enclosing: list[int]) -> Tokens:
        keys = self.differences or {}
        delta = [self.differences is not None, keys.get("bits", 0), "predict" in keys]
        return [self.kind, self.nonzero, self.length, *self.describe_codec(), *delta]


class Components(Leaf):
    """A leaf with a scalar codec for each component."""

    def __init__(self, node: Json) -> None:
        super().__init__(node)
        self.scalars = [scalar(node, codec) for codec in node["codecs"]]
        self.ranges = [(codec.first, codec.last) for codec in self.scalars]

    def read_codes(self, reader: Reader) -> Codes:
        return [codec.read(reader, self.widest_varint) for codec in self.scalars]

    def write_codes(self, codes: Codes, writer: Writer) -> None:
        for codec, code in zip(self.scalars, codes, strict=True):
            codec.write(code, writer)

    def codes(self, value: Json) -> Codes | None:
        components = value if self.length else [value]
        codes = [codec.code(x) for codec, x in zip(self.scalars, components, strict=True)]
        return None if None in codes else [code for code in codes if code is not None]

    def value(self, codes: Codes) -> Json:
        values = [codec.value(code) for codec, code in zip(self.scalars, codes, strict=True)]
        return values if self.length else values[0]

    def describe_codec(self) -> Tokens:
        return [token for codec in self.scalars for token in codec.describe()]
