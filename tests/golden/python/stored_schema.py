"""Reads the nodes of docs/formats/schema.md, into the form that they have in JSON."""

from bits import Json, Reader
from floats import F64

PRIMITIVES = ["bool", "char", "f32", "f64"]
GEOMETRIES = ["direction", "rotation", "smallest_three", "axis_angle", "hex", "fcc", "bcc"]
GRID = ["bits", "min", "max"]
CODECS = [
    ("natural", []),
    ("bits", ["bits"]),
    ("range", ["min", "max"]),
    ("varint", []),
    ("uniform", GRID),
    ("exact_zero", GRID),
    ("wrap", GRID),
    ("step", ["step", "min", "max"]),
    ("axis", []),
    ("half", []),
    ("scale", ["scale"]),
]


def read_nodes(stored: bytes) -> list[Json]:
    parser = Parser(stored)
    nodes = [parser.node(index) for index in range(parser.varint())]
    parser.finish()
    return nodes


class Parser(Reader):
    def __init__(self, stored: bytes) -> None:
        super().__init__(stored)
        self.spelled: list[str] = []
        self.previous = 0

    def child(self) -> int:
        self.previous += 1 + self.signed_varint()
        return self.previous

    def node(self, index: int) -> Json:
        self.previous = index
        match self.unsigned(4):
            case 0:
                return self.leaf()
            case 1:
                fields = [{"name": name, "node": self.child()} for name in self.names()]
                return {"kind": "struct", "fields": fields}
            case 2:
                names = self.names()
                return self.enum(names, self.tags(len(names)))
            case 3:
                return self.enum(["None", "Some"], [(0, 1), (1, 1)]) | {"option": True}
            case 4:
                return {"kind": "array", "len": self.varint(), "element": self.child()}
            case 5:
                return {"kind": "sequence", **self.bound(), "element": self.child()}
            case 6:
                return {"kind": "string", **self.bound()}
            case 7:
                return {"kind": "set", **self.bound(), "key": self.child()}
            case 8:
                return {"kind": "map", **self.bound(), "key": self.child(), "value": self.child()}
            case _:
                return {"kind": "recursive", "target": self.child()}

    def bound(self) -> Json:
        return {"max_len": self.varint()} if self.flag() else {}

    def names(self) -> list[str]:
        return [self.name(position) for position in range(self.varint())]

    def name(self, position: int) -> str:
        half, is_spelled = divmod(self.varint(), 2)
        if is_spelled:
            self.spelled.append(bytes(self.unsigned(8) for _ in range(half)).decode())
            return self.spelled[-1]
        return self.spelled[half - 1] if half else str(position)

    def tags(self, count: int) -> list[tuple[int, int]]:
        if self.flag():
            bits = self.unsigned(6)
            return [(position, bits) for position in range(count)]
        return [(self.unsigned(bits), bits) for bits in (self.unsigned(6) for _ in range(count))]

    def enum(self, names: list[str], tags: list[tuple[int, int]]) -> Json:
        variants = [
            {"name": name, "tag": tag, "tag_bits": bits, "node": self.child()}
            for name, (tag, bits) in zip(names, tags, strict=True)
        ]
        return {"kind": "enum", "variants": variants}

    def leaf(self) -> Json:
        number, form = self.unsigned(5), self.unsigned(3)
        integer = f"{'ui'[number & 1]}{4 << number // 4}"
        node: Json = {"kind": "leaf", "primitive": PRIMITIVES[number] if number < 4 else integer}
        if number >= 4 and number & 2:
            node["nonzero"] = True
        if form == 5:
            node |= self.geometry()
        else:
            codecs = [self.codec()]
            while len(codecs) < form:
                codecs.append(codecs[-1] if self.flag() else self.codec())
            node |= {"codecs": codecs, "len": form} if form else {"codecs": codecs}
        if self.flag():
            node["delta"] = {"bits": bits} if (bits := self.varint()) else {}
            node["delta"] |= {"predict": "linear"} if self.flag() else {}
        return node

    def geometry(self) -> Json:
        kind = self.unsigned(4)
        length = [3, 4, 4, 4, 2, 3, 3][kind]
        codec: Json = {"codec": GEOMETRIES[kind], "bits": self.varint()}
        if kind >= GEOMETRIES.index("hex"):
            ends = [self.real() for _ in range(2 * length)]
            codec |= {"min": ends[0::2], "max": ends[1::2]}
        return {"len": length, "codecs": [codec]}

    def codec(self) -> Json:
        name, parameters = CODECS[self.unsigned(4)]
        codec: Json = {"codec": name}
        for key in parameters:
            if key == "bits":
                codec[key] = self.varint()
            else:
                codec[key] = self.signed_varint(128) if name == "range" else self.real()
        return codec

    def real(self) -> float:
        if self.flag():
            places = self.unsigned(3)
            return float(self.signed_varint() / 10**places)
        zeros = self.unsigned(6)
        return F64.from_bits(self.unsigned(64 - zeros) << zeros)
