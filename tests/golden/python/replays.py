"""Plays a replay by docs/formats/replay.md. The decoder of its chunks is that page's own code."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from types import SimpleNamespace

from bits import Json, Reader, Writer, require
from nodes import Node, root_of
from pages import run_page
from range_coder import Adaptive, RangeDecoder

MARKER = b"\xf7rec"


@dataclass
class Record:
    frames: int
    first_tick: int
    span: int
    # Without its padding.
    body: bytes


def records(file: bytes) -> Iterator[Record]:
    """The head, the chunks and the index of a finished replay."""
    require(file[:4] == b"\x89PKR" and file[4] in (1, 2))
    prefix, at = file[:5], 5
    checksums: list[int] = []
    while at < len(file) - 8:
        require(file.startswith(MARKER, at))
        start, reader = at + 4, Reader(file[at + 4 : at + 80])
        before, frames, first_tick, span, body_len, padding = (reader.varint() for _ in range(6))
        if file[4] == 2 and before:
            require(reader.unsigned(32) == checksums[1])
            require(reader.unsigned(16) == checksums[-1] % 2**16)
        end = start + (reader.position + 7) // 8
        covered, body = prefix + file[start:end], file[end + 4 : end + 4 + body_len]
        at = end + 4 + body_len + 4
        checksums.append(int.from_bytes(file[at - 4 : at], "little"))
        require(zlib.crc32(covered) == int.from_bytes(file[end : end + 4], "little"))
        require(zlib.crc32(covered + body) == checksums[-1])
        prefix = prefix if len(checksums) > 1 else body
        yield Record(frames, first_tick, span, body[: body_len - padding])


def frames(file: bytes) -> Iterator[bytes]:
    """Each frame as its tick, then each id with its message, then the events' messages."""
    head, *chunks, _ = records(file)
    reader = Reader(head.body)

    def schema() -> Node:
        return root_of(bytes(reader.unsigned(8) for _ in range(reader.varint())))

    entities, events = schema(), schema() if reader.flag() else None
    for chunk in chunks:
        yield from play(chunk, entities, events)


def play(chunk: Record, entities: Node, events: Node | None) -> Iterator[bytes]:
    coder = RangeDecoder(chunk.body)
    probabilities: dict[object, Adaptive] = {}
    memories: dict[object, object] = {}

    def adaptive(start: Adaptive, context: object) -> int:
        return coder.adaptive(probabilities.setdefault(context, start))

    page = run_page(
        "replay.md",
        bit=lambda *context: adaptive(Adaptive(), context),
        primed_bit=lambda p, *context: adaptive(Adaptive(max(p, 1), 30), context),
        direct=coder.direct,
        memory=lambda start, *context: memories.setdefault(context, start),
        need=require,
        Record=SimpleNamespace,
    )
    scene = SimpleNamespace(tick=chunk.first_tick, gap=1, last_id=0, entities={})
    for index in range(chunk.frames):
        page.frame(scene, index == 0, entities, events)
        parts = [scene.tick.to_bytes(8, "little")]
        for number, entity in sorted(scene.entities.items()):
            parts += [number.to_bytes(8, "little"), message(entities, entity.value)]
        yield b"".join(parts + [message(events, event) for event in scene.events if events])
    require(scene.tick == chunk.first_tick + chunk.span)
    coder.finish()


def message(node: Node, value: Json) -> bytes:
    writer = Writer()
    write([node], [value], writer)
    return writer.finish()


def write(nodes: list[Node], values: list[Json], writer: Writer) -> None:
    for node, value in zip(nodes, values, strict=True):
        match node.kind:
            case "leaf":
                node.write_codes(value.codes, writer)
            case "struct" | "recursive":
                write(node.fields + node.children, value.parts, writer)
            case "enum":
                node.write_tag(value.symbol, writer)
                write(node.variants[value.symbol], value.parts, writer)
            case "array":
                write(node.children * node.len, value.parts, writer)
            case "string":
                writer.count(len(value.text), node.max_len)
                writer.unsigned(int.from_bytes(value.text, "little"), 8 * len(value.text))
            case _:
                writer.count(len(value.elements), node.max_len)
                for element in value.elements:
                    write(node.children, element, writer)
