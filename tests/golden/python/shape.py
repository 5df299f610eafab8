"""What every type can do."""

from abc import ABC, abstractmethod

from bits import Json, Reader, Tokens


class Shape(ABC):
    @abstractmethod
    def read(self, reader: Reader) -> Json: ...

    @abstractmethod
    def snap(self, value: Json) -> Json:
        """Turns each leaf that can be encoded into the value of its code."""

    @abstractmethod
    def describe(self, enclosing: list[int]) -> Tokens:
        """The fingerprint's description, inside these derived types, outermost first."""

    def change(self, reader: Reader, baseline: Json) -> Json:
        return self.read(reader)

    def delta(self, reader: Reader, baseline: Json) -> Json:
        """The baseline has been snapped."""
        return self.change(reader, baseline) if reader.flag() else baseline
