"""What a receiver keeps of one epoch's packets: baselines, lanes, and what its acks tell."""

from dataclasses import dataclass, field

from bits import Writer, require
from packet_bits import crc, words
from packet_body import Departure, Mention, Piece
from packet_seals import then
from packet_states import Slot

# The pieces of each lane's record so far.
Lanes = dict[int, list[Piece]]


def assemble(lanes: Lanes, pieces: list[Piece]) -> tuple[Lanes, list[bytes]]:
    """Gives the lanes after these pieces, and the records that they complete."""
    lanes, records = dict(lanes), []
    for piece in pieces:
        earlier = [other for other in lanes.get(piece.lane, []) if other.record == piece.record]
        lanes[piece.lane] = sorted([*earlier, piece], key=lambda piece: piece.offset)
    for lane in sorted(lanes):
        record = b"".join(piece.data for piece in lanes[lane])
        if len(record) >= lanes[lane][0].record[1]:
            require(len(record) == lanes.pop(lane)[0].record[1])
            records.append(record)
    return lanes, records


@dataclass
class Baseline:
    """The result of the applied packets up to one."""

    tick: int
    digest: int
    slots: dict[int, Slot]

    def then(self, tick: int, checksum: int, mentions: list[Mention]) -> "Baseline":
        slots = dict(self.slots)
        for mention in mentions:
            slot = slots.pop(mention.slot, None)
            if isinstance(mention, Departure):
                continue
            if slot and slot.id == mention.id:
                slots[mention.slot] = slot.then(mention.state)
            else:
                slots[mention.slot] = Slot(mention.id, mention.state, mention.state)
        return Baseline(tick, then(self.digest, checksum), slots)


@dataclass
class Link:
    epoch: int
    # By the number of each applied packet, and 0. None is dropped, as transcripts are short.
    baselines: dict[int, Baseline]
    # The number of the baseline, for each number that was seen.
    bases: dict[int, int] = field(default_factory=dict)
    # The number and the repeat of the newest applied packet.
    newest: tuple[int, int] = (0, 0)
    salt: int | None = None
    format: int | None = None
    lanes: Lanes = field(default_factory=dict)

    def baseline(self, number: int) -> Baseline:
        return self.baselines[max(applied for applied in self.baselines if applied <= number)]

    def losses(self, number: int, base: int) -> int:
        return sum(1 << i for i in range(number - base) if number - i not in self.baselines)

    def ack(self, connection: int) -> bytes:
        number = self.newest[0]
        if number == 0:
            return plain_ack(0, self.epoch, self.epoch and crc(connection, words(0, self.epoch, 0)))
        if self.format is None:
            number = min(number, 31)
        detail = self.losses(number, self.bases.get(number, 0))
        digest = self.baseline(number).digest
        if self.format is None:
            detail |= 1 << 31 | digest >> 16 << 32
            detail |= crc(connection, words(number, detail, self.epoch)) % 2**16 << 48
        key = digest if self.format == 2 else self.salt or 0
        return plain_ack(
            number, detail, crc(connection, words(number, detail, self.epoch + (key << 32)))
        )


def plain_ack(number: int, detail: int, check: int) -> bytes:
    writer = Writer()
    writer.varint(number)
    writer.varint(detail)
    writer.unsigned(check, 24)
    return writer.finish()
