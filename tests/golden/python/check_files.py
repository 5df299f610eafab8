"""Decodes each fixture that ../files.txt lists, and compares the result's CRC-32 with pack's."""

import sys
import zlib

import replays
import saves
from pages import ROOT


def check(path: str, expected: str) -> bool:
    file = (ROOT / path).read_bytes()
    contents = saves.plain_bits(file) if path.endswith(".save") else b"".join(replays.frames(file))
    found = f"{zlib.crc32(contents):08x}"
    print(f"{path}: {len(contents)} bytes decoded, {'ok' if found == expected else found}")
    return found == expected


def main() -> int:
    lines = (ROOT / "tests" / "golden" / "files.txt").read_text("utf-8").splitlines()
    results = [check(*line.split()) for line in lines]
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
