"""Reproduces the transcript that tests/replication/golden_v2.rs describes, from its packets."""

import json
import sys
import zlib

from bits import Refused
from pages import ROOT
from receiver import Receiver

FIXTURES = ROOT / "tests" / "replication" / "golden"
CONNECTION = 9
# What the transcript must hold, for the check to mean what it claims.
PARTS = ["format 1", "format 2", "edits", "rest", "whole record", "update record"]
PARTS += ["repeat", "greeting", "reset"]


def status_of(receiver: Receiver, packet: bytes) -> str:
    try:
        return "applied" if receiver.read(packet) else "stale"
    except Refused:
        return "refused"


def line_of(receiver: Receiver, packet: bytes) -> str:
    def shown(tick: int | None) -> str:
        return "-" if tick is None else str(tick)

    status = status_of(receiver, packet)
    world = receiver.world
    words = [packet.hex(), status, receiver.ack().hex()]
    words += [shown(world.tick), shown(world.complete_tick)]
    if status == "applied":
        for held in sorted(world.entities.values(), key=lambda entity: entity.id):
            ticks = f"{held.updated_at}:{shown(held.changed_after)}"
            words.append(f"{held.id}:{ticks}:{zlib.crc32(held.plain):08x}")
        words += [f"-{entity}:{cause}:{tick}" for entity, cause, tick in world.despawns]
    return " ".join(words)


def flips_of(packet: bytes) -> list[bytes]:
    bits = int.from_bytes(packet, "little")
    return [(bits ^ 1 << at).to_bytes(len(packet), "little") for at in range(8 * len(packet))]


def main() -> None:
    path = FIXTURES / "v2_packets.txt"
    receiver = Receiver(json.loads((FIXTURES / "v2_schema.json").read_bytes()), CONNECTION)
    lines, flips = path.read_text("utf-8").splitlines(), 0
    for number, line in enumerate(lines, 1):
        packet, status = bytes.fromhex(line.split()[0]), line.split()[1]
        # The flips go first, so that none is turned away just for being stale.
        if status == "applied" and receiver.open(packet).format == 2:
            for flipped in flips_of(packet):
                flips += 1
                if status_of(receiver, flipped) != "refused":
                    sys.exit(f"{path}:{number}: {flipped.hex()} is not refused")
        if (found := line_of(receiver, packet)) != line:
            sys.exit(f"{path}:{number}: differs\npinned: {line}\nfound:  {found}")
    if missing := [part for part in PARTS if not receiver.met[part]]:
        sys.exit(f"{path}: lacks {', '.join(missing)}")
    print(f"{path.name}: {len(lines)} lines reproduced, {flips} flipped bits refused")


if __name__ == "__main__":
    main()
