"""The geometric codecs. Their arithmetic is the specification's own code, run from the page."""

import math
from abc import abstractmethod
from collections.abc import Iterable

from bits import Json, Reader, Tokens, Writer, require
from floats import F32, F64, FLOATS
from leaves import Codes, Leaf
from pages import run_page

page = run_page("wire-geometry.md")


class Geometric(Leaf):
    has_face = True
    # The widths among which `max_error` chooses.
    widths: Iterable[int]

    def __init__(self, node: Json) -> None:
        super().__init__(node)
        self.field, self.codec = FLOATS[self.kind], node["codecs"][0]
        self.name, self.strict = self.codec["codec"], "strict" in node
        self.bits: int = self.codec["bits"]
        self.epsilon = math.degrees(2.0**-24 if self.field is F32 else 2.0**-48)
        self.prepare()

    @abstractmethod
    def prepare(self) -> None:
        """Works out the parameters and `ranges` for `bits`."""

    @abstractmethod
    def bound(self) -> float: ...

    @abstractmethod
    def split_index(self, index: int) -> Json: ...

    @abstractmethod
    def index(self, codes: Codes) -> Json: ...

    @abstractmethod
    def encode(self, vector: list[float]) -> Json: ...

    @abstractmethod
    def decode(self, codes: Codes) -> Json:
        """Refuses codes that name no point."""

    def accepts(self, vector: list[float]) -> bool:
        return any(vector) and all(map(math.isfinite, vector))

    def read_codes(self, reader: Reader) -> Codes:
        return list(self.split_index(reader.unsigned(self.bits)))

    def write_codes(self, codes: Codes, writer: Writer) -> None:
        writer.unsigned(self.index(codes), self.bits)

    def codes(self, value: Json) -> Codes | None:
        vector = [self.field.parse(x) for x in value]
        return list(self.encode(vector)) if self.accepts(vector) else None

    def value(self, codes: Codes) -> Json:
        return [self.field.show(x) for x in self.decode(codes)]

    def describe_codec(self) -> Tokens:
        return [self.name, self.bits]


class Direction(Geometric):
    widths = range(6, 49)

    def prepare(self) -> None:
        self.use(math.isqrt((2**self.bits - 2) // 4))

    def use(self, n: int) -> None:
        self.n, self.points, self.ranges = n, 4 * n * n + 2, [(0, 1), (-n, n), (-n, n)]
        self.radius = (66.85 + 16 / n) / n

    def bound(self) -> float:
        return self.radius + self.epsilon

    def split_index(self, index: int) -> Json:
        require(index < self.points)
        return page.direction_codes(self.n, index)

    def index(self, codes: Codes) -> Json:
        return page.direction_index(self.n, codes)

    def encode(self, vector: list[float]) -> Json:
        return page.direction_encode(self.n, vector)

    def decode(self, codes: Codes) -> Json:
        require(abs(codes[1]) + abs(codes[2]) <= self.n - codes[0])
        return page.direction_decode(self.n, codes)

    def reface(self, codes: Codes, face: int) -> Codes:
        return [*page.direction_reface(self.n, codes[:3], face), *codes[3:]]


class AxisAngle(Direction):
    widths = range(12, 63)

    def prepare(self) -> None:
        n, self.steps = page.split(self.bits)
        self.use(n)
        self.ranges.append((0, self.steps))

    def bound(self) -> float:
        axis, angle = 16 * self.radius**2, math.degrees(2 / (self.steps + 0.5)) ** 2
        squared = axis * axis / (4 * (axis - angle)) if axis > 2 * angle else angle
        return float(math.sqrt(squared) * (1 + 0.5 / self.steps) + 2 * self.epsilon)

    def split_index(self, index: int) -> Json:
        step, axis = divmod(index - 1, self.points)
        return [*super().split_index(axis), step + 1] if index else [0, 0, 0, 0]

    def index(self, codes: Codes) -> Json:
        return codes[3] and 1 + (codes[3] - 1) * self.points + super().index(codes[:3])

    def encode(self, vector: list[float]) -> Json:
        return page.axis_angle_encode(self.n, self.steps, vector)

    def decode(self, codes: Codes) -> Json:
        require(abs(codes[1]) + abs(codes[2]) <= self.n - codes[0])
        require(codes[3] > 0 or not any(codes))
        return page.axis_angle_decode(self.n, self.steps, codes)


class Rotation(Geometric):
    widths = range(12, 63)

    def prepare(self) -> None:
        n = page.icbrt(2**self.bits // 8) // 2 * 2
        self.n: int = n if 8 * n**3 + 4 * n <= 2**self.bits else n - 2
        half = (-self.n // 2, self.n // 2)
        self.ranges = [(0, 3), half, half, (-self.n, self.n)]

    def bound(self) -> float:
        return (100.1 + 12 / self.n) / self.n + 2 * self.epsilon

    def split_index(self, index: int) -> Json:
        require(index < 8 * self.n**3 + 4 * self.n)
        return page.rotation_codes(self.n, index)

    def index(self, codes: Codes) -> Json:
        return page.rotation_index(self.n, codes)

    def encode(self, vector: list[float]) -> Json:
        return page.rotation_encode(self.n, vector)

    def decode(self, codes: Codes) -> Json:
        for i, k in enumerate(page.triple(codes)):
            require(abs(k) <= page.reach(self.n, codes[0], k & 1, i))
        return page.rotation_decode(self.n, codes)

    def reface(self, codes: Codes, face: int) -> Codes:
        return list(page.rotation_reface(self.n, codes, face))


class SmallestThree(Geometric):
    widths = range(11, 63, 3)

    def prepare(self) -> None:
        self.k: int = (self.bits - 2) // 3
        self.top = (1 << (self.k - 1)) - 1
        self.ranges = [(0, 3)] + [(-self.top, self.top)] * 3

    def bound(self) -> float:
        return (140.35 + 20 / self.top) / self.top + 2 * self.epsilon

    def split_index(self, index: int) -> Json:
        return [index % 4] + [(index >> (2 + i * self.k)) % 2**self.k - self.top for i in range(3)]

    def index(self, codes: Codes) -> Json:
        return codes[0] + sum(c + self.top << 2 + i * self.k for i, c in enumerate(codes[1:]))

    def encode(self, vector: list[float]) -> Json:
        return page.three_encode(self.top, vector, self.field.round)

    def decode(self, codes: Codes) -> Json:
        require(page.three_valid(self.top, codes))
        return page.three_decode(self.top, codes)

    def reface(self, codes: Codes, face: int) -> Codes:
        return list(page.three_reface(self.top, codes, face))


class Lattice(Geometric):
    has_face = False
    widths = range(4, 65)

    def corner(self, key: str) -> list[float]:
        return [self.field.round(number) + 0.0 for number in self.codec[key]]

    def prepare(self) -> None:
        self.low, self.high = self.corner("min"), self.corner("max")
        self.lattice = page.Lattice(self.name, self.bits, self.low, self.high)
        self.ranges = [(0, count - 1) for count in self.lattice.counts[: self.length]]

    def bound(self) -> float:
        sizes = [max(-low, high) for low, high in zip(self.low, self.high, strict=True)]
        stored = [F32.spacing(size) / 2 if self.field is F32 else 0 for size in sizes]
        roundings = [8 * F64.spacing(size) + x for size, x in zip(sizes, stored, strict=True)]
        radius = math.sqrt(self.lattice.squared_radius(self.lattice.counts))
        rounding = min(sum(roundings), 1.74 * max(roundings))
        return float(radius * max(self.lattice.extents) + rounding)

    def split_index(self, index: int) -> Json:
        codes = []
        for _, last in self.ranges:
            index, code = divmod(index, last + 1)
            codes.append(code)
        require(index == 0)
        return codes

    def accepts(self, vector: list[float]) -> bool:
        if self.strict:
            return all(a <= x <= b for a, x, b in zip(self.low, vector, self.high, strict=True))
        return not any(map(math.isnan, vector))

    def index(self, codes: Codes) -> Json:
        counts = [last + 1 for _, last in self.ranges]
        return sum(code * math.prod(counts[:i]) for i, code in enumerate(codes))

    def encode(self, vector: list[float]) -> Json:
        return self.lattice.encode(vector)

    def decode(self, codes: Codes) -> Json:
        return self.lattice.decode(codes)

    def describe_codec(self) -> Tokens:
        return [self.name, self.bits, *[*self.low, 0.0][:3], *[*self.high, 0.0][:3]]


CODECS: dict[str, type[Geometric]] = {
    "direction": Direction,
    "rotation": Rotation,
    "smallest_three": SmallestThree,
    "axis_angle": AxisAngle,
    "hex": Lattice,
    "fcc": Lattice,
    "bcc": Lattice,
}
