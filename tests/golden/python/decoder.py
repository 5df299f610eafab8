"""A second decoder for pack's messages and deltas, which follows only docs/wire*.md.

Types and values are in the notation that ../README.md describes.
"""

import re

from bits import Json, Reader
from composites import Array, Derived, Enum, Keyed, Sequence, String, Struct, assign_tags
from floats import F64
from geometry import CODECS
from leaves import Components
from shape import Shape

COMPONENT = re.compile(r"(nonzero )?(bool|char|[uif](?:8|16|32|64|128|size))")


def leaf(description: Json, length: int, attributes: Json) -> Shape | None:
    found = COMPONENT.fullmatch(description) if isinstance(description, str) else None
    if found is None or (length > 0 and found[2].endswith("128")):
        return None
    for name, codec in CODECS.items():
        if name in attributes.get("quant", {}):
            return codec(name, found[2], length, attributes)
    return Components(found[2], bool(found[1]), length, attributes)


def wire_name(member: Json) -> str:
    return str(member.get("pack", {}).get("rename", member["name"]))


class Types:
    """The derived types of one file of vectors, by name."""

    def __init__(self, definitions: list[Json]) -> None:
        self.derived = {definition["type"]: self.derive(definition) for definition in definitions}

    def derive(self, definition: Json) -> Shape:
        def build() -> Shape:
            if "fields" in definition:
                return self.struct(definition["fields"])
            variants = definition["variants"]
            keys = [variant.get("pack", {}) for variant in variants]
            tags = assign_tags(keys, definition.get("pack", {}).get("tag_bits"))
            return Enum({wire_name(v): self.struct(v["fields"]) for v in variants}, tags)

        return Derived(definition["type"], build)

    def struct(self, fields: list[Json]) -> Struct:
        sent = [field for field in fields if "skip" not in field.get("pack", {})]
        return Struct({wire_name(field): self.shape(field["type"], field) for field in sent})

    def shape(self, description: Json, attributes: Json) -> Shape:
        """The shape of a type, or of a part of one, in a field with these attributes."""
        max_len = attributes.get("pack", {}).get("max_len")

        def numbered(parts: list[Json]) -> Struct:
            return Struct({str(i): self.shape(part, attributes) for i, part in enumerate(parts)})

        match description:
            case "string":
                return String(max_len)
            case "duration":
                nanos = {"name": "nanos", "type": "u32", "pack": {"range": [0, 999_999_999]}}
                return self.struct([{"name": "secs", "type": "u64"}, nanos])
            case str(name):
                return leaf(name, 0, attributes) or self.derived[name]
            case {"pointer": target}:
                return self.shape(target, attributes)
            case {"tuple": parts}:
                return numbered(parts)
            case {"option": some}:
                return Enum({"None": numbered([]), "Some": numbered([some])}, assign_tags([{}, {}]))
            case {"result": [ok, error]}:
                return Enum({"Ok": numbered([ok]), "Err": numbered([error])}, assign_tags([{}, {}]))
            case {"array": element, "length": length}:
                vector = leaf(element, length, attributes) if 1 <= length <= 4 else None
                return vector or Array(self.shape(element, attributes), length)
            case {"sequence": element}:
                return Sequence(self.shape(element, attributes), max_len)
            case {"set": key, "hashed": hashed}:
                return Keyed(self.shape(key, attributes), None, max_len, hashed)
            case {"map": [key, value], "hashed": hashed}:
                keys = self.shape(key, {"pack": {"max_len": max_len}})
                return Keyed(keys, self.shape(value, attributes), max_len, hashed)
        raise ValueError(f"unknown type {description}")


def decode(shape: Shape, reader: Reader) -> Json:
    value = shape.read(reader)
    reader.finish()
    return value


def decode_delta(shape: Shape, baseline: Json, reader: Reader) -> Json:
    value = shape.delta(reader, shape.snap(baseline))
    reader.finish()
    return value


def fingerprint(shape: Shape) -> int:
    def serialize(token: float | str) -> bytes:
        if isinstance(token, str):
            return serialize(len(token.encode())) + token.encode()
        number = token if isinstance(token, int) else F64.bits(token)
        return (number % 2**64).to_bytes(8, "little")

    hashed = 0xCBF29CE484222325
    for byte in b"".join(map(serialize, shape.describe([]))):
        hashed = (hashed ^ byte) * 0x100000001B3 % 2**64
    mixed = (hashed ^ hashed >> 32) * 0x9E3779B97F4A7C15 % 2**64
    return mixed ^ mixed >> 32
