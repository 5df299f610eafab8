"""A second decoder for pack's messages and deltas, which follows only docs/formats.

Types are schemas in JSON, and values are in the notation that ../README.md describes.
"""

from bits import Json, Reader
from composites import Array, Derived, Enum, Keyed, Sequence, String, Struct
from floats import F64
from geometry import CODECS
from leaves import Components, Leaf
from shape import Shape


def leaf_of(node: Json) -> Leaf:
    geometric = CODECS.get(node["codecs"][0]["codec"])
    return geometric(node) if geometric else Components(node)


def shape_of(schema: Json, index: int = 0) -> Shape:
    node = schema["nodes"][index]
    if "type" in node:
        return Derived(node["type"], lambda: body_of(schema, node))
    return body_of(schema, node)


def body_of(schema: Json, node: Json) -> Shape:
    def members(key: str) -> dict[str, Shape]:
        return {member["name"]: shape_of(schema, member["node"]) for member in node[key]}

    max_len = node.get("max_len")
    match node["kind"]:
        case "leaf":
            return leaf_of(node)
        case "struct":
            return Struct(members("fields"))
        case "enum":
            return Enum(members("variants"), [(v["tag"], v["tag_bits"]) for v in node["variants"]])
        case "array":
            return Array(shape_of(schema, node["element"]), node["len"])
        case "sequence":
            return Sequence(shape_of(schema, node["element"]), max_len)
        case "string":
            return String(max_len)
        case "set" | "map":
            value = shape_of(schema, node["value"]) if "value" in node else None
            return Keyed(shape_of(schema, node["key"]), value, max_len, node["order"] == "encoded")
        case "recursive":
            return shape_of(schema, node["target"])
    raise ValueError(f"unknown kind of node: {node}")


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
