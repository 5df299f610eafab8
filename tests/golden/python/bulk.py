"""A decoder of the bulk format: where docs/formats/bulk.md puts each part of a value."""

from bits import Json, Reader, require
from bulk_tables import Cursor, Footprint, Row, Table
from composites import text
from decoder import decode, leaf_of, shape_of
from leaves import Components
from scalars import ExactFloat

SIGNED_BIAS = 2**63 + 2**31


def decode_bulk(schema: Json, data: bytes) -> Json:
    cursor = Cursor(data)
    kind = cursor.byte()
    require(kind <= 1)
    if kind == 0:
        return decode(shape_of(schema), Reader(cursor.rest))
    root = Table(cursor)
    decoder = Decoder(schema, Reader(cursor.rest))
    value = decoder.value(0, root.next_row(decoder.footprint(0)))
    decoder.spill.finish()
    root.finish()
    return value


def ranges_of(node: Json) -> list[tuple[int, int]]:
    if node["primitive"].endswith("128"):
        return [(-(2**63), 2**63 - 1)] * 2
    return leaf_of(node).ranges


def read_code(first: int, last: int, is_exact_float: bool, words: list[int]) -> int:
    def top_word() -> int:
        word = words.pop(0)
        return word >> 1 | (word & 1) << 31 if is_exact_float else word

    if last - first < 2**32:
        return first + top_word()
    number = words.pop(0) | top_word() << 32
    return (number - SIGNED_BIAS + 2**63) % 2**64 - 2**63 if first < 0 else number


def read_leaf(node: Json, words: list[int]) -> Json:
    leaf = leaf_of(node)
    is_exact_float = isinstance(leaf, Components) and isinstance(leaf.scalars[0], ExactFloat)
    codes = [read_code(first, last, is_exact_float, words) for first, last in ranges_of(node)]
    if leaf.kind.endswith("128"):
        number = codes[0] % 2**64 + codes[1] * 2**64
        codes = [number if leaf.kind == "i128" else number % 2**128]
    return leaf.checked_value(codes)


class Decoder:
    def __init__(self, schema: Json, spill: Reader) -> None:
        self.schema, self.nodes, self.spill = schema, schema["nodes"], spill

    def holds_bytes(self, node: Json) -> bool:
        if "element" not in node or self.nodes[node["element"]].get("primitive") != "u8":
            return False
        leaf = leaf_of(self.nodes[node["element"]])
        plain = ["u8", False, 0, "offset", 0, 255]
        return leaf.describe([])[: len(plain)] == plain

    def is_in_row(self, array: Json) -> bool:
        element, length = self.footprint(array["element"]), array["len"]
        is_flat = element.strings == element.tables == 0
        return bool(is_flat and length <= 16 and length * element.words <= 64)

    def has_fields(self, variant: Json) -> bool:
        return bool(self.nodes[variant["node"]]["fields"])

    def footprint(self, index: int) -> Footprint:
        node = self.nodes[index]
        if node["kind"] == "string" or self.holds_bytes(node):
            return Footprint(words=1, strings=1)
        match node["kind"]:
            case "leaf":
                return Footprint(sum(1 + (b - a >= 2**32) for a, b in ranges_of(node)))
            case "struct":
                return sum((self.footprint(field["node"]) for field in node["fields"]), Footprint())
            case "enum":
                variants = node["variants"]
                return Footprint(1, tables=len(variants) * any(map(self.has_fields, variants)))
            case "array" if self.is_in_row(node):
                return Footprint(node["len"] * self.footprint(node["element"]).words)
            case "array":
                return Footprint(tables=1)
            case "recursive":
                return Footprint()
        return Footprint(words=1, tables=1)

    def value(self, index: int, row: Row) -> Json:
        node = self.nodes[index]
        if node["kind"] == "string":
            string = row.strings.pop(0).text(row.words.pop(0))
            check_length(node, len(string.encode()))
            return string
        if self.holds_bytes(node):
            strings = row.strings.pop(0)
            data = strings.bytes[strings.locate(row.words.pop(0))]
            check_length(node, len(data))
            return list(data)
        match node["kind"]:
            case "leaf":
                return read_leaf(node, row.words)
            case "struct":
                return [self.value(field["node"], row) for field in node["fields"]]
            case "enum":
                return self.variant(index, row)
            case "array" if self.is_in_row(node):
                return [self.value(node["element"], row) for _ in range(node["len"])]
            case "recursive":
                return shape_of(self.schema, index).read(self.spill)
        return self.collection(node, row)

    def variant(self, index: int, row: Row) -> Json:
        variants, position = self.nodes[index]["variants"], row.words.pop(0)
        require(position < len(variants))
        tables = [row.tables.pop(0) for _ in range(self.footprint(index).tables)]
        name, fields = variants[position]["name"], variants[position]["node"]
        if not self.has_fields(variants[position]):
            return {name: []}
        return {name: self.value(fields, tables[position].next_row(self.footprint(fields)))}

    def collection(self, node: Json, row: Row) -> Json:
        length = node["len"] if node["kind"] == "array" else row.words.pop(0)
        check_length(node, length)
        parts = [node[key] for key in ("element", "key", "value") if key in node]
        table, footprint = row.tables.pop(0), sum(map(self.footprint, parts), Footprint())
        rows = (table.next_row(footprint) for _ in range(length))
        entries = [[self.value(part, inner) for part in parts] for inner in rows]
        if "element" in node:
            return [element for (element,) in entries]
        require(len({text(entry[0]) for entry in entries}) == length)
        return sorted(entries, key=text)


def check_length(node: Json, length: int) -> None:
    require(length == node.get("len", length))
    require(node.get("max_len") is None or length <= node["max_len"])
