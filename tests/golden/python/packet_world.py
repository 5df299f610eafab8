"""The entities that a receiver holds, and what it knows of when they changed."""

from dataclasses import dataclass, field

from packet_bits import Unsupported
from packet_body import Departure, Mention, Sighting


@dataclass
class Entity:
    id: int
    plain: bytes
    updated_at: int
    changed_after: int | None = None


@dataclass
class World:
    # By slot.
    entities: dict[int, Entity] = field(default_factory=dict)
    tick: int | None = None
    complete_tick: int | None = None
    # The id, the cause and the tick of each despawn of the last applied packet.
    despawns: list[tuple[int, str, int]] = field(default_factory=list)

    def emptied(self) -> "World":
        held = sorted(self.entities.items())
        return World(despawns=[(entity.id, "Reset", self.tick or 0) for _, entity in held])

    def mention(self, mention: Mention) -> None:
        held = self.entities.get(mention.slot)
        if isinstance(mention, Departure):
            if held:
                self.despawns.append((held.id, mention.cause, mention.tick))
                del self.entities[mention.slot]
        elif held is None:
            self.entities[mention.slot] = Entity(mention.id, mention.plain, mention.state.tick)
        elif held.id == mention.id:
            self.update(held, mention)
        else:
            raise Unsupported(f"slot {mention.slot} changes its id with no despawn")

    def update(self, held: Entity, sighting: Sighting) -> None:
        if sighting.plain != held.plain:
            rests = [rest.until for rest in sighting.rests if (rest.first or 0) <= held.updated_at]
            held.changed_after = max(held.updated_at, self.complete_tick or 0, *rests)
        held.plain, held.updated_at = sighting.plain, sighting.state.tick
