"""Structs, enums and collections."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from bits import Json, Reader, Refused, Tokens, require
from shape import Shape


@dataclass
class Struct(Shape):
    fields: dict[str, Shape]

    def read(self, reader: Reader) -> Json:
        return [field.read(reader) for field in self.fields.values()]

    def snap(self, value: Json) -> Json:
        return [field.snap(x) for field, x in zip(self.fields.values(), value, strict=True)]

    def change(self, reader: Reader, baseline: Json) -> Json:
        pairs = zip(self.fields.values(), baseline, strict=True)
        return [field.delta(reader, old) for field, old in pairs]

    def describe(self, enclosing: list[int]) -> Tokens:
        tokens: Tokens = ["struct", len(self.fields)]
        for name, field in self.fields.items():
            tokens += [name, *field.describe(enclosing)]
        return tokens


# A tag as written, first bit lowest, and its length.
Tag = tuple[int, int]


@dataclass
class Enum(Shape):
    variants: dict[str, Shape]
    tags: list[Tag]

    def read_variant(self, reader: Reader) -> str:
        names, start = dict(zip(self.tags, self.variants, strict=True)), reader.position
        for length in sorted({length for _, length in self.tags}):
            reader.unsigned(start + length - reader.position)
            if (reader.since(start), length) in names:
                return names[reader.since(start), length]
        raise Refused("invalid")

    def read(self, reader: Reader) -> Json:
        return self.change(reader, {})

    def snap(self, value: Json) -> Json:
        return {name: self.variants[name].snap(fields) for name, fields in value.items()}

    def change(self, reader: Reader, baseline: Json) -> Json:
        name = self.read_variant(reader)
        if name in baseline:
            return {name: self.variants[name].change(reader, baseline[name])}
        return {name: self.variants[name].read(reader)}

    def describe(self, enclosing: list[int]) -> Tokens:
        tokens: Tokens = ["enum", len(self.variants)]
        for (name, fields), tag in zip(self.variants.items(), self.tags, strict=True):
            tokens += [name, *tag, *fields.describe(enclosing)]
        return tokens


@dataclass
class Derived(Shape):
    """A derived type. It is built when first used, as it may hold itself."""

    index: int
    build: Callable[[], Shape]

    @cached_property
    def body(self) -> Shape:
        return self.build()

    def read(self, reader: Reader) -> Json:
        return self.body.read(reader)

    def snap(self, value: Json) -> Json:
        return self.body.snap(value)

    def change(self, reader: Reader, baseline: Json) -> Json:
        return self.body.change(reader, baseline)

    def describe(self, enclosing: list[int]) -> Tokens:
        if self.index in enclosing:
            return ["again", enclosing[::-1].index(self.index)]
        return self.body.describe([*enclosing, self.index])


def describe_bound(max_len: int | None) -> Tokens:
    return [max_len is not None, max_len or 0]


@dataclass
class String(Shape):
    max_len: int | None

    def read(self, reader: Reader) -> Json:
        text = bytes(reader.unsigned(8) for _ in range(reader.count(self.max_len)))
        try:
            return text.decode("utf-8")
        except UnicodeDecodeError:
            raise Refused("invalid") from None

    def snap(self, value: Json) -> Json:
        return value

    def describe(self, enclosing: list[int]) -> Tokens:
        return ["string", *describe_bound(self.max_len)]


def changed_elements(reader: Reader, element: Shape, baseline: list[Json]) -> list[Json]:
    elements, index = list(baseline), -1
    while gap := reader.varint():
        index += gap
        require(index < len(elements))
        elements[index] = element.change(reader, elements[index])
    return elements


@dataclass
class Array(Shape):
    element: Shape
    length: int

    def read(self, reader: Reader) -> Json:
        return [self.element.read(reader) for _ in range(self.length)]

    def snap(self, value: Json) -> Json:
        return [self.element.snap(x) for x in value]

    def change(self, reader: Reader, baseline: Json) -> Json:
        return changed_elements(reader, self.element, baseline)

    def describe(self, enclosing: list[int]) -> Tokens:
        return ["array", self.length, *self.element.describe(enclosing)]


@dataclass
class Sequence(Shape):
    element: Shape
    max_len: int | None

    def read(self, reader: Reader) -> Json:
        return [self.element.read(reader) for _ in range(reader.count(self.max_len))]

    def snap(self, value: Json) -> Json:
        return [self.element.snap(x) for x in value]

    def change(self, reader: Reader, baseline: Json) -> Json:
        if not reader.flag():
            return changed_elements(reader, self.element, baseline)
        length = reader.count(self.max_len)
        require(length != len(baseline))
        shared, tail = min(length, len(baseline)), reader.varint()
        require(tail <= shared)
        head = changed_elements(reader, self.element, baseline[: shared - tail])
        inserted = [self.element.read(reader) for _ in range(length - shared)]
        return head + inserted + baseline[len(baseline) - tail :]

    def describe(self, enclosing: list[int]) -> Tokens:
        return ["sequence", *describe_bound(self.max_len), *self.element.describe(enclosing)]


def text(value: Json) -> str:
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)


@dataclass
class Keyed(Shape):
    """A map, or without `value` a set. An entry is `[key, value]` or `[key]`."""

    key: Shape
    value: Shape | None
    max_len: int | None
    in_encoded_order: bool

    def insert(self, reader: Reader, entries: dict[str, Json], key: Json) -> None:
        require(text(key) not in entries)
        entries[text(key)] = [key, self.value.read(reader)] if self.value else [key]

    def read(self, reader: Reader) -> Json:
        entries: dict[str, Json] = {}
        messages = []
        for _ in range(reader.count(self.max_len)):
            start = reader.position
            key = self.key.read(reader)
            size = (reader.position - start + 7) // 8
            messages.append(reader.since(start).to_bytes(size, "little"))
            self.insert(reader, entries, key)
        if self.in_encoded_order and messages != sorted(messages):
            reader.keys_sorted = False
        return sorted(entries.values(), key=text)

    def parts(self) -> list[Shape]:
        return [self.key, self.value] if self.value else [self.key]

    def snap(self, value: Json) -> Json:
        pairs = (zip(self.parts(), entry, strict=True) for entry in value)
        return sorted(([part.snap(x) for part, x in entry] for entry in pairs), key=text)

    def change(self, reader: Reader, baseline: Json) -> Json:
        if reader.flag():
            return self.read(reader)
        entries = {text(entry[0]): entry for entry in baseline}
        while operation := reader.unsigned(2):
            key = self.key.read(reader)
            if operation == 2:
                self.insert(reader, entries, key)
                continue
            require(text(key) in entries)
            old = entries.pop(text(key))
            if operation == 3:
                if self.value is None:
                    raise Refused("invalid")
                entries[text(key)] = [key, self.value.change(reader, old[1])]
        require(self.max_len is None or len(entries) <= self.max_len)
        return sorted(entries.values(), key=text)

    def describe(self, enclosing: list[int]) -> Tokens:
        parts = [token for part in self.parts() for token in part.describe(enclosing)]
        return ["map" if self.value else "set", *describe_bound(self.max_len), *parts]
