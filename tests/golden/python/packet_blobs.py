"""The two codings of a changed blob. A blob is a string of binary digits."""

from bits import require, width
from packet_bits import PacketReader, unzigzag

CHUNK = 16


def splice(reader: PacketReader, base: str) -> str:
    length = len(base) + unzigzag(reader.number(5))
    shared = CHUNK * reader.number(1)
    require(shared <= min(length, len(base)))
    head, end = "", length - shared
    while len(head) < end:
        kept = min(CHUNK * reader.number(1), end - len(head))
        head += base[len(head) : len(head) + kept].ljust(kept, "0")
        if len(head) < end:
            head += reader.string(min(CHUNK * (reader.number(1) + 1), end - len(head)))
    return head + base[len(base) - shared :]


def edits(reader: PacketReader, base: str) -> str:
    blob = ""
    for left in range(reader.number(0) + 1, 0, -1):
        kept = reader.number(max(width(len(base) // left) - 1, 0))
        removed = reader.number(3)
        require(kept + removed <= len(base))
        blob += base[:kept] + reader.string(removed if reader.flag() else reader.number(3))
        base = base[kept + removed :]
    return blob + base
