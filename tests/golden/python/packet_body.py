"""Reads steps, rests, pieces and records against a baseline, and changes nothing."""

from collections import Counter
from dataclasses import dataclass, field

from bits import Writer, require, width
from packet_bits import PacketReader, unzigzag
from packet_blobs import edits, splice
from packet_fields import Fields, Update
from packet_states import Slot, State


@dataclass
class Rest:
    # None if it covers any held state.
    first: int | None
    until: int


@dataclass
class Sighting:
    slot: int
    id: int
    state: State
    plain: bytes
    rests: list[Rest] = field(default_factory=list)


@dataclass
class Departure:
    slot: int
    cause: str
    tick: int
    rests: list[Rest] = field(default_factory=list)


Mention = Sighting | Departure


@dataclass
class Piece:
    lane: int
    # The number at which the record took the lane, and its length.
    record: tuple[int, int]
    offset: int
    data: bytes


@dataclass
class Body:
    reader: PacketReader
    format: int
    fields: Fields
    slots: dict[int, Slot]
    tick: int
    # Counts the parts of the format that were met.
    met: Counter[str]
    mentions: list[Mention] = field(default_factory=list)
    next_id: int = 0
    # Whether the last despawn's entity was hidden, and the ticks since.
    departure: tuple[bool, int] = (False, 0)

    def steps(self) -> int:
        """Gives the row that ended them, the last being 8."""
        reader, start, g = self.reader, 0, 3

        def after_gap() -> int:
            nonlocal g
            gap = reader.number(g)
            g = (g + width(gap)) // 2
            return start + gap

        while True:
            active = sorted(at for at, slot in self.slots.items() if at >= start and slot.is_active)
            if active and reader.flag():
                self.update(active[0], reader.flag())
            elif reader.flag():
                at = after_gap()
                require(at not in active)
                if at in self.slots:
                    self.update(at, True)
                else:
                    self.spawn(at)
            elif active and reader.flag():
                index = reader.number(0) + 1
                require(index < len(active))
                self.update(active[index], reader.flag())
            elif reader.flag():
                self.despawn(after_gap())
            elif reader.flag():
                require(start > 0)
                start, g = 0, 3
                continue
            elif reader.flag() == (self.format == 1):
                return 6
            else:
                return 7 if reader.flag() else 8
            start = self.mentions[-1].slot + 1

    def spawn(self, at: int) -> None:
        difference = 0 if self.reader.flag() else unzigzag(self.reader.long())
        entity = (self.next_id + difference) % 2**64
        self.next_id = entity + 1
        self.whole(at, entity)

    def whole(self, at: int, entity: int) -> None:
        state = State(self.tick)
        self.fields.whole(self.reader, state)
        self.sight(at, entity, state)

    def update(self, at: int, flags_all: bool) -> None:
        slot, new = self.slots[at], State(self.tick)
        require(self.tick >= slot.base.tick)
        pace = slot.pace(self.tick)
        update = Update(self.reader, self.blob, slot.older, slot.base, new, pace, flags_all)
        self.fields.update(update)
        self.sight(at, slot.id, new)

    def blob(self, reader: PacketReader, base: str) -> str:
        coding = splice if self.format == 1 else edits
        self.met[coding.__name__] += 1
        return coding(reader, base)

    def sight(self, at: int, entity: int, state: State) -> None:
        # Writing it also refuses codes and blobs that are invalid.
        writer = Writer()
        self.fields.write(state, writer)
        self.mentions.append(Sighting(at, entity, state, writer.finish()))

    def despawn(self, at: int) -> None:
        if self.format == 2 and self.reader.flag():
            self.departure = self.reader.flag(), self.reader.number(1)
        is_hidden, ago = self.departure
        require(ago <= self.tick)
        self.mentions.append(Departure(at, "Hidden" if is_hidden else "Died", self.tick - ago))

    def rests(self) -> None:
        reader, index = self.reader, 0
        while reader.flag():
            index += reader.number(3)
            until = self.tick - reader.number(2) - 1
            first = until - reader.number(1) - 1 if reader.flag() else None
            require(index < len(self.mentions) and min(until, first or 0) >= 0)
            self.mentions[index].rests.append(Rest(first, until))
            self.met["rest" if first is None else "rest with a from"] += 1

    def pieces(self, number: int) -> list[Piece]:
        reader, pieces = self.reader, []
        while reader.flag():
            lane, taken, n = reader.unsigned(5), number - reader.number(3), reader.long()
            offset, length = reader.unsigned(width(n)), reader.unsigned(width(n))
            require(taken > 0 and length > 0 and offset + length <= n)
            require(lane < 2 or n <= 65536)
            data = bytes(reader.unsigned(8) for _ in range(length))
            pieces.append(Piece(lane, (taken, n), offset, data))
        return pieces

    def record(self, data: bytes) -> Mention:
        reader = PacketReader(data)
        at, tick = reader.long(), reader.long()
        require(tick <= self.tick)
        record = Body(reader, self.format, self.fields, self.slots, tick, self.met)
        if reader.flag():
            record.whole(at, reader.long())
            self.met["whole record"] += 1
        else:
            require(at in self.slots)
            record.update(at, True)
            self.met["update record"] += 1
        record.rests()
        reader.finish()
        return record.mentions[0]
