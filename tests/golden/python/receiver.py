"""A second receiver of replication packets, which follows only docs/formats/packets.md.

It has no models and detects no restarts. A packet that it refuses changes nothing.
"""

from collections import Counter
from contextlib import suppress

from bits import Json, Refused, require
from packet_bits import PacketReader, unzigzag
from packet_body import Body
from packet_layout import fields_of
from packet_link import Baseline, Link, assemble
from packet_seals import Opened, Seals, then
from packet_world import World


class Receiver:
    def __init__(self, schema: Json, connection: int) -> None:
        high, low = divmod(int(schema["fingerprint"], 16), 2**32)
        self.fields, self.connection, self.type_check = fields_of(schema), connection, high ^ low
        self.link, self.world = self.new_link(0), World()
        # Counts the parts of the format that were met.
        self.met: Counter[str] = Counter()

    def new_link(self, epoch: int) -> Link:
        return Link(epoch, {0: Baseline(0, then(0, self.type_check), {})})

    def ack(self) -> bytes:
        return self.link.ack(self.connection)

    def open(self, packet: bytes) -> Opened:
        link = self.link
        seals = Seals(self.connection, self.type_check, link.epoch, link.newest[0], link.salt)
        with suppress(Refused):
            opened = seals.open_2(packet)
            if link.format != 1 or opened.greets:
                return opened
        opened = seals.open_1(packet)
        require(link.format != 2 or packet[3] & 1 == 1)
        return opened

    def read(self, packet: bytes) -> bool:
        """Tells whether the packet was applied, or else stale."""
        opened = self.open(packet)
        link = self.new_link(opened.epoch) if opened.epoch > self.link.epoch else self.link
        reader = PacketReader(opened.body + bytes(opened.format == 2))
        repeat = reader.number(0) + 1 if reader.flag() else 0
        distance = 64 if repeat else reader.number(3) + 1
        require(opened.epoch == link.epoch and distance <= min(64, opened.number))
        base = opened.number - distance
        baseline = link.baseline(base)
        is_stale = (opened.number, repeat) <= link.newest
        require(opened.digest in (None, baseline.digest >> 18) or (is_stale and opened.greets))
        if is_stale:
            return False

        tick = (baseline.tick + distance + unzigzag(reader.number(0))) % 2**64

        body = Body(reader, opened.format, self.fields, baseline.slots, tick, Counter())
        end, lanes = body.steps(), link.lanes
        if opened.format == 1:
            reader.finish()
        else:
            body.rests()
            pieces = body.pieces(opened.number)
            require(not (repeat and pieces))
            reader.finish_trimmed()
            lanes, records = assemble(lanes, pieces)
            body.mentions += [body.record(record) for record in records]
        require(len({mention.slot for mention in body.mentions}) == len(body.mentions))

        # Nothing is refused from here on.
        self.world.despawns = []
        if link is not self.link:
            self.link, self.world = link, self.world.emptied()
            body.met["reset"] += 1
        link.newest, link.lanes = (opened.number, repeat), lanes
        link.bases[opened.number] = base
        if base > 0 and link.format is None:
            link.format = opened.format
        if not repeat:
            newest = link.baseline(opened.number)
            link.baselines[opened.number] = newest.then(tick, opened.checksum, body.mentions)
            link.salt = opened.checksum if link.salt is None else link.salt

        for mention in body.mentions:
            self.world.mention(mention)
        self.world.tick = tick
        if end == 6 or (end == 7 and link.losses(opened.number, base) == 0):
            self.world.complete_tick = tick

        body.met.update([f"format {opened.format}", f"end {end}"])
        body.met.update({"repeat": repeat > 0, "greeting": opened.greets})
        self.met += body.met
        return True
