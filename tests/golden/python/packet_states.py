"""An entity's states, and what a baseline knows of a slot."""

from dataclasses import dataclass, field

Subfields = tuple[int, ...]


@dataclass
class State:
    """The keys are fields. Those of the variants that are not chosen are absent."""

    tick: int
    subfields: dict[object, Subfields] = field(default_factory=dict)
    blobs: dict[object, str] = field(default_factory=dict)
    notes: dict[object, int] = field(default_factory=dict)

    def has_value_of(self, other: "State") -> bool:
        return (self.subfields, self.blobs) == (other.subfields, other.blobs)


@dataclass(frozen=True)
class Slot:
    id: int
    base: State
    older: State

    @property
    def is_active(self) -> bool:
        return self.older is not self.base

    def then(self, state: State) -> "Slot":
        if state.tick == self.base.tick:
            return self
        return Slot(self.id, state, state if state.subfields == self.base.subfields else self.base)

    def pace(self, tick: int) -> int:
        span, age = self.base.tick - self.older.tick, tick - self.base.tick
        if span == 0 or age > 64 * span or age >= 2**47:
            return 0
        return (age * 65536 + span // 2) // span
