"""Reads a save by docs/formats/save.md. The model of its numbers is that page's own code."""

import zlib
from collections import defaultdict
from dataclasses import dataclass, field
from types import ModuleType

from bits import Reader, Writer, require, width
from geometry import Geometric
from leaves import Components
from nodes import Node, root_of
from pages import run_page
from range_coder import Adaptive, RangeDecoder

ANY = (0, 2**64 - 1)


def plain_bits(file: bytes) -> bytes:
    require(file[:5] == b"\x89PKS\x01")
    require(zlib.crc32(file[:-4]) == int.from_bytes(file[-4:], "little"))
    lengths = Reader(file[5:40])
    schema_len, body_len = lengths.varint(), lengths.varint()
    plain_len = lengths.varint() if lengths.flag() else None
    rest = file[5 + (lengths.position + 7) // 8 : -4]
    require(len(rest) == schema_len + body_len)
    root, body = root_of(rest[:schema_len]), rest[schema_len:]
    if plain_len is None:
        return body
    decoder = Decoder(body, plain_len)
    decoder.value(root)
    decoder.coder.finish()
    plain = decoder.out.finish()
    require(len(plain) == plain_len)
    return plain


def fixed_size(nodes: list[Node]) -> int | None:
    """Of one value of each node, if all such values have the same."""
    sizes = [size_of(node) for node in nodes]
    return None if None in sizes else sum(size or 0 for size in sizes)


def size_of(node: Node) -> int | None:
    match node.kind:
        case "leaf" if isinstance(node.leaf, Geometric):
            return node.leaf.bits
        case "leaf" if isinstance(node.leaf, Components):
            if any(codec.written in ("varint", "zigzag") for codec in node.leaf.scalars):
                return None
            return sum(width(last - first) for first, last in node.leaf.ranges)
        case "struct":
            return fixed_size(node.fields)
        case "array":
            each = size_of(node.element)
            return None if each is None else each * node.len
        case "enum":
            pairs = zip(map(fixed_size, node.variants), node.stored["variants"], strict=True)
            sizes = {None if size is None else size + v["tag_bits"] for size, v in pairs}
            return sizes.pop() if len(sizes) == 1 else None
    return None


@dataclass
class Tokens:
    is_bulk: list[Adaptive] = field(default_factory=lambda: [Adaptive(), Adaptive()])
    is_verbatim: Adaptive = field(default_factory=Adaptive)
    was_bulk: int = 0
    far: int = 0


class Decoder:
    def __init__(self, body: bytes, plain_len: int) -> None:
        self.coder, self.out = RangeDecoder(body), Writer()
        self.tokens: dict[Node, Tokens] = defaultdict(Tokens)
        self.page: ModuleType = run_page(
            "save.md",
            decode_bit=self.coder.bit,
            Adaptive=Adaptive,
            width=width,
            plain_len=plain_len,
            channels=defaultdict(lambda: defaultdict(self.page.Channel)),
        )

    def number(self, node: Node, channel: int, first: int, last: int) -> int:
        return int(self.page.number(node.index, channel, first, last))

    def value(self, node: Node) -> None:
        match node.kind:
            case "leaf":
                codes = [self.number(node, i, a.first, a.last) for i, a in enumerate(node.axes)]
                node.write_codes(codes, self.out)
            case "struct" | "recursive":
                self.values(node.fields + node.children)
            case "enum":
                position = self.number(node, 0, 0, len(node.variants) - 1)
                node.write_tag(position, self.out)
                self.values(node.variants[position])
            case "array":
                self.elements(node, node.len)
            case _:
                length = self.number(node, 0, *(ANY if node.max_len is None else (0, node.max_len)))
                self.out.count(length, node.max_len)
                self.elements(node, length)

    def values(self, nodes: list[Node]) -> None:
        for node in nodes:
            self.value(node)

    def elements(self, node: Node, length: int) -> None:
        size, left = 8 if node.kind == "string" else fixed_size(node.children), length
        while left and size != 0:
            has_token = left < length if size is None else left * size >= 128
            if has_token and (count := self.bulk(node, size)):
                require(count <= left)
                left -= count
                continue
            if node.kind == "string":
                self.out.unsigned(self.number(node, 1, 0, 255), 8)
            self.values(node.children)
            left -= 1

    def bulk(self, node: Node, size: int | None) -> int:
        """Reads a token, and returns the number of elements that it stands for by itself."""
        tokens, bits = self.tokens[node], self.out.bits
        tokens.was_bulk = self.coder.adaptive(tokens.is_bulk[tokens.was_bulk])
        if not tokens.was_bulk:
            if size is not None and size <= 16:
                distances = (size, max(tokens.far, 2 * size))
                near, far = (self.out.at(len(bits) - d, size) * (d <= len(bits)) for d in distances)
                vars(self.page)["latest"] = (near << 16 | far, None)
            return 0
        if self.coder.adaptive(tokens.is_verbatim):
            count = self.number(node, 2, *ANY)
            require(count > 0 and size is not None)
            for left in range(count * (size or 0), 0, -64):
                self.out.unsigned(self.coder.direct(min(left, 64)), min(left, 64))
            return count
        distance, count = self.number(node, 3, *ANY), self.number(node, 2, *ANY)
        require(count > 0 and 0 < distance <= len(bits))
        if size is not None and distance > size:
            tokens.far = distance
        for _ in range(count * (size or distance)):
            bits.append(bits[-distance])
        return count
