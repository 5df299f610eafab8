"""The lists, strings and tables of docs/formats/bulk.md."""

from dataclasses import dataclass

from bits import Refused, require

BLOCK_ROWS = 2048
PATCHED, DIFFERENCES, DICTIONARY = 33, 34, 35


class Cursor:
    def __init__(self, data: bytes) -> None:
        self.rest = data

    def take(self, count: int) -> bytes:
        if count > len(self.rest):
            raise Refused("truncated")
        taken, self.rest = self.rest[:count], self.rest[count:]
        return taken

    def byte(self) -> int:
        return self.take(1)[0]

    def number(self, least: int = 0, most: int = 2**63) -> int:
        number = 0
        for shift in range(0, 63, 7):
            byte = self.byte()
            number |= (byte & 0x7F) << shift
            if byte < 0x80:
                require(least <= number <= most)
                return number
        raise Refused("invalid")

    def section(self) -> "Cursor":
        return Cursor(self.take(self.number()))

    def bits(self, count: int, width: int) -> list[int]:
        packed = int.from_bytes(self.take((count * width + 7) // 8), "little")
        return [packed >> (i * width) & (2**width - 1) for i in range(count)]

    def finish(self) -> None:
        if self.rest:
            raise Refused("trailing")


def read_list(cursor: Cursor, count: int, last_form: int = DICTIONARY) -> list[int]:
    if count == 0:
        return []
    form = cursor.byte()
    require(form <= last_form)
    if form == PATCHED:
        words, place = read_packed(cursor, count), -1
        outliers = cursor.number(1, count)
        for gap, word in zip(*(read_packed(cursor, outliers) for _ in range(2)), strict=True):
            place += gap + 1
            require(place < count)
            words[place] = word
        return words
    if form == DIFFERENCES:
        lag = cursor.byte()
        require(0 < lag < count)
        words = read_packed(cursor, lag)
        for biased in read_list(cursor, count - lag, PATCHED):
            words.append((words[-lag] + biased - 2**31) % 2**32)
        return words
    if form == DICTIONARY:
        entries = read_packed(cursor, cursor.number(1, 256))
        indices = read_list(cursor, count, PATCHED)
        require(max(indices) < len(entries))
        return [entries[index] for index in indices]

    base = cursor.number(0, 2**32 - 1)
    shift = cursor.byte() if form else 0
    require(form + shift <= 32)
    whole = form // 8 * 8
    parts = zip(cursor.bits(count, whole), cursor.bits(count, form % 8), strict=True)
    numbers = (low | high << whole for low, high in parts)
    return [(base + (number << shift)) % 2**32 for number in numbers]


def read_packed(cursor: Cursor, count: int) -> list[int]:
    return read_list(cursor, count, 32)


class Strings:
    def __init__(self, cursor: Cursor) -> None:
        count, width = cursor.number(), cursor.byte()
        require(1 <= width <= 8)
        self.bytes, self.used = bytes(cursor.bits(count, width)), 0
        self.entries: list[slice] = []
        self.mode = 0

    def take(self, length: int) -> slice:
        self.used += length
        if self.used > len(self.bytes):
            raise Refused("truncated")
        return slice(self.used - length, self.used)

    def begin_block(self, cursor: Cursor, rows: int) -> None:
        self.mode = cursor.byte()
        require(self.mode <= 2)
        if self.mode == 2:
            self.entries = []
        if self.mode:
            added = cursor.number(0, min(rows, 65535 - len(self.entries)))
            self.entries += map(self.take, read_list(cursor, added))

    def locate(self, word: int) -> slice:
        require(self.mode == 0 or word < len(self.entries))
        return self.entries[word] if self.mode else self.take(word)

    def text(self, word: int) -> str:
        place = self.locate(word)
        pieces = self.bytes[: place.start], self.bytes[place], self.bytes[place.stop :]
        try:
            return [piece.decode() for piece in pieces][1]
        except UnicodeDecodeError:
            raise Refused("invalid") from None


@dataclass
class Footprint:
    words: int = 0
    strings: int = 0
    tables: int = 0

    def __add__(self, other: "Footprint") -> "Footprint":
        return Footprint(
            self.words + other.words, self.strings + other.strings, self.tables + other.tables
        )


@dataclass
class Row:
    """Each part of a value takes its own from the front of these."""

    words: list[int]
    strings: list[Strings]
    tables: list["Table"]


class Table:
    def __init__(self, cursor: Cursor) -> None:
        self.cursor = cursor.section()
        self.is_open = False
        self.rows: list[list[int]] = []
        self.strings: list[Strings] = []
        self.tables: list[Table] = []

    def next_row(self, footprint: Footprint) -> Row:
        if not self.is_open:
            blocks = self.cursor.section()
            self.strings = [Strings(self.cursor) for _ in range(footprint.strings)]
            self.tables = [Table(self.cursor) for _ in range(footprint.tables)]
            self.cursor.finish()
            self.cursor, self.is_open = blocks, True
        if not self.rows:
            count = self.cursor.number(1, BLOCK_ROWS)
            columns = [read_list(self.cursor, count) for _ in range(footprint.words)]
            self.rows = [[column[row] for column in columns] for row in range(count)]
            for strings in self.strings:
                strings.begin_block(self.cursor, count)
        return Row(self.rows.pop(0), list(self.strings), list(self.tables))

    def finish(self) -> None:
        self.cursor.finish()
        require(not self.rows)
        for strings in self.strings:
            Cursor(strings.bytes[strings.used :]).finish()
        for table in self.tables:
            table.finish()
