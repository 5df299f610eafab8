"""The fields of a type: how each is read whole or as an update, and written as plain bits."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace

from bits import Reader, Writer, require, width
from nodes import Node
from packet_bits import PacketReader, unzigzag, wrapped
from packet_states import State
from shape import Shape


@dataclass(frozen=True)
class Update:
    reader: PacketReader
    read_blob: Callable[[PacketReader, str], str]
    older: State
    base: State
    new: State
    pace: int
    all: bool

    def is_changed(self, field: "Field") -> bool:
        return (self.all or field.is_busy(self)) and self.reader.flag()


class Field(ABC):
    @abstractmethod
    def whole(self, reader: PacketReader, new: State) -> None: ...

    @abstractmethod
    def update(self, update: Update) -> None: ...

    @abstractmethod
    def keep(self, base: State, new: State) -> None: ...

    @abstractmethod
    def write(self, state: State, writer: Writer) -> None: ...

    def is_busy(self, update: Update) -> bool:
        return update.older.subfields.get(self) != update.base.subfields.get(self)

    def has_blob(self) -> bool:
        return False


class Value(Field):
    def __init__(self, node: Node, varies: bool) -> None:
        self.node, self.varies, self.delta = node, varies, node.leaf.differences
        self.is_linear = "predict" in (self.delta or {})

    def whole(self, reader: PacketReader, new: State) -> None:
        def subfield(first: int, bits: int) -> int:
            if not self.varies:
                return reader.unsigned(bits)
            return (unzigzag(reader.long()) if first < 0 else reader.long()) - first

        new.subfields[self] = tuple(subfield(axis.first, axis.w) for axis in self.node.axes)

    def update(self, update: Update) -> None:
        if not ((self.is_linear and self.is_busy(update)) or update.is_changed(self)):
            self.keep(update.base, update.new)
        elif self.delta is None:
            self.whole(update.reader, update.new)
        else:
            self.residuals(update)

    def residuals(self, update: Update) -> None:
        note = update.base.notes.get(self, 0) if self.is_busy(update) else 6
        known_states = update.older.subfields[self], update.base.subfields[self]
        subfields: list[int] = []
        residuals: list[int] = []
        for axis, older, base in zip(self.node.axes, *known_states, strict=True):
            motion = (wrapped(base - older, axis.w) * update.pace + 32768) >> 16
            known = note + width(abs(motion))
            k = (known + 2 * width(residuals[-1])) // 4 if residuals else known // 2
            residuals.append(update.reader.number(min(k, max(axis.w - 1, 0))))
            require(residuals[-1] < 2**axis.w)
            guess = base + motion if self.is_linear else base
            subfields.append((guess + unzigzag(residuals[-1])) % 2**axis.w)
        update.new.subfields[self] = tuple(subfields)
        update.new.notes[self] = width(sum(residuals) >> min(len(residuals), 2))

    def keep(self, base: State, new: State) -> None:
        new.subfields[self] = base.subfields[self]

    def write(self, state: State, writer: Writer) -> None:
        pairs = zip(self.node.axes, state.subfields[self], strict=True)
        self.node.write_codes([axis.first + subfield for axis, subfield in pairs], writer)


class Blob(Field):
    def __init__(self, shape: Shape) -> None:
        self.shape = shape

    def whole(self, reader: PacketReader, new: State) -> None:
        new.blobs[self] = reader.string(reader.number(5))

    def update(self, update: Update) -> None:
        base = update.base.blobs[self]
        is_changed = update.is_changed(self)
        update.new.blobs[self] = update.read_blob(update.reader, base) if is_changed else base

    def keep(self, base: State, new: State) -> None:
        new.blobs[self] = base.blobs[self]

    def write(self, state: State, writer: Writer) -> None:
        blob = state.blobs[self]
        reader = Reader(int("0" + blob[::-1], 2).to_bytes((len(blob) + 7) // 8, "little"))
        self.shape.read(reader)
        require(reader.position == len(blob))
        writer.bits += map(int, blob)

    def has_blob(self) -> bool:
        return True


class Fields(Field):
    """A list of fields, which has no flag of its own."""

    def __init__(self, fields: list[Field]) -> None:
        self.fields = fields

    def whole(self, reader: PacketReader, new: State) -> None:
        for field in self.fields:
            field.whole(reader, new)

    def update(self, update: Update) -> None:
        for field in self.fields:
            field.update(update)

    def keep(self, base: State, new: State) -> None:
        for field in self.fields:
            field.keep(base, new)

    def write(self, state: State, writer: Writer) -> None:
        for field in self.fields:
            field.write(state, writer)

    def is_busy(self, update: Update) -> bool:
        return any(field.is_busy(update) for field in self.fields)

    def has_blob(self) -> bool:
        return any(field.has_blob() for field in self.fields)


class Group(Fields):
    def update(self, update: Update) -> None:
        if update.is_changed(self):
            super().update(update)
        else:
            self.keep(update.base, update.new)


class Choice(Field):
    def __init__(self, node: Node, variants: list[Fields]) -> None:
        self.node, self.variants = node, variants

    def variant(self, state: State) -> Fields:
        return self.variants[state.subfields[self][0]]

    def whole(self, reader: PacketReader, new: State) -> None:
        position = reader.unsigned(width(len(self.variants) - 1))
        require(position < len(self.variants))
        new.subfields[self] = (position,)
        self.variant(new).whole(reader, new)

    def update(self, update: Update) -> None:
        if update.is_changed(self):
            self.whole(update.reader, update.new)
            return
        update.new.subfields[self] = update.base.subfields[self]
        inner = replace(update, older=update.base) if self.is_busy(update) else update
        self.variant(update.base).update(inner)

    def keep(self, base: State, new: State) -> None:
        new.subfields[self] = base.subfields[self]
        self.variant(base).keep(base, new)

    def write(self, state: State, writer: Writer) -> None:
        self.node.write_tag(state.subfields[self][0], writer)
        self.variant(state).write(state, writer)

    def has_blob(self) -> bool:
        return any(variant.has_blob() for variant in self.variants)
