"""A stored schema as linked nodes, in the terms of the pages on saves and replays."""

from dataclasses import dataclass

from bits import Json, Writer, width
from decoder import leaf_of
from leaves import Codes
from stored_schema import read_nodes


@dataclass
class Axis:
    first: int
    last: int

    @property
    def w(self) -> int:
        return width(self.last - self.first)


class Node:
    def __init__(self, index: int, stored: Json) -> None:
        self.index, self.stored, self.kind = index, stored, stored["kind"]
        self.len, self.max_len = stored.get("len"), stored.get("max_len")
        if self.kind == "leaf":
            self.leaf = leaf_of(stored)
            self.has_face, self.is_wide = self.leaf.has_face, self.leaf.kind.endswith("128")
            halves = [(-(2**63), 2**63 - 1)] * 2
            self.axes = [Axis(*ends) for ends in (halves if self.is_wide else self.leaf.ranges)]

    def link(self, nodes: list["Node"]) -> None:
        def fields(struct: Json) -> list[Node]:
            return [nodes[field["node"]] for field in struct.get("fields", [])]

        self.fields = fields(self.stored)
        self.variants = [fields(nodes[v["node"]].stored) for v in self.stored.get("variants", [])]
        keys = ("element", "key", "value", "target")
        self.children = [nodes[self.stored[key]] for key in keys if key in self.stored]
        self.element = self.target = self.children[0] if self.children else self

    def reface(self, codes: Codes, face: int) -> Codes:
        return self.leaf.reface(codes, face)

    def write_codes(self, codes: Codes, writer: Writer) -> None:
        if self.is_wide:
            bits = codes[0] % 2**64 | codes[1] % 2**64 << 64
            codes = [bits - 2**128 if self.leaf.kind == "i128" and bits >> 127 else bits]
        self.leaf.checked_value(codes)
        self.leaf.write_codes(codes, writer)

    def write_tag(self, position: int, writer: Writer) -> None:
        variant = self.stored["variants"][position]
        writer.unsigned(variant["tag"], variant["tag_bits"])


def root_of(stored: bytes) -> Node:
    nodes = [Node(index, node) for index, node in enumerate(read_nodes(stored))]
    for node in nodes:
        node.link(nodes)
    return nodes[0]
