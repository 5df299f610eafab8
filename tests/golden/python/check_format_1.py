"""Follows the session of tests/replication/golden.rs, which stays in format 1.

The transcript of format 2 leaves format 1 before any update, and so has no splice.
"""

import sys

from bits import Json, Reader
from decoder import decode, fingerprint, shape_of
from pages import ROOT
from receiver import Receiver

CONNECTION, LOST, SHORT, OFFERS = 9, 5, 9, (1, 2)


def struct(**fields: int) -> Json:
    return {"kind": "struct", "fields": [{"name": n, "node": at} for n, at in fields.items()]}


def leaf(primitive: str, *codecs: Json, **members: Json) -> Json:
    return {"kind": "leaf", "primitive": primitive, "codecs": list(codecs), **members}


NATURAL = {"codec": "natural"}
VARIANTS = [
    {"name": name, "tag": tag, "tag_bits": 1, "node": 4 + tag}
    for tag, name in enumerate(["None", "Some"])
]
NODES = [
    struct(position=1, ammo=2, target=3, name=7),
    leaf("i32", NATURAL, NATURAL, len=2, delta={"predict": "linear"}),
    leaf("u16", {"codec": "bits", "bits": 10}, delta={}),
    {"kind": "enum", "variants": VARIANTS},
    struct(),
    struct(**{"0": 6}),
    leaf("u8", NATURAL),
    {"kind": "string"},
]


def world(tick: int) -> dict[int, Json]:
    def unit(n: int) -> Json:
        time = min(tick, 4) if n == 3 else tick
        target = {"Some": [tick // 3]} if n == 2 and tick > 4 else {"None": []}
        name = "a renamed unit" if n == 5 and tick > 6 else "a unit"
        return [[time * time * n, 5000 - 37 * time], 1000 - (tick + n) // 4, target, name]

    return {n * n: unit(n) for n in range(12) if n != 7 or tick not in range(5, 8)}


def main() -> None:
    path = ROOT / "tests" / "replication" / "golden" / "packets.hex"
    messages = [bytes.fromhex(line) for line in path.read_text("utf-8").split()]
    shape = shape_of({"nodes": NODES})
    receiver = Receiver({"nodes": NODES, "fingerprint": hex(fingerprint(shape))}, CONNECTION)
    for tick, (packet, ack) in enumerate(zip(messages[::2], messages[1::2], strict=True)):
        # The pinned acks are those of a receiver that makes no offer.
        if (receiver.ack() == ack) == (tick in OFFERS):
            sys.exit(f"{path}: tick {tick}: the ack is {receiver.ack().hex()}")
        if tick == LOST:
            continue
        receiver.read(packet)
        entities = receiver.world.entities.values()
        held = {entity.id: decode(shape, Reader(entity.plain)) for entity in entities}
        is_complete = receiver.world.complete_tick == receiver.world.tick
        if (held == world(tick), is_complete) != (tick != SHORT, tick != SHORT):
            sys.exit(f"{path}: tick {tick}: complete is {is_complete}, and the world is {held}")
    if not receiver.met["splice"]:
        sys.exit(f"{path}: lacks a splice")
    print(f"{path.name}: {len(messages) // 2} packets and acks followed")


if __name__ == "__main__":
    main()
