"""Checks the golden vectors, or the files of vectors that the arguments name."""

import json
import sys
from pathlib import Path

from bits import Json, Reader, Refused
from composites import text
from decoder import Types, decode, decode_delta, fingerprint
from shape import Shape


def disagreement(shape: Shape, line: Json) -> str | None:
    if "fingerprint" in line:
        found = f"0x{fingerprint(shape):016x}"
        return None if found == line["fingerprint"] else f"the fingerprint is {found}"

    reader = Reader(bytes.fromhex(line["bytes"]))
    try:
        if "baseline" in line:
            value = decode_delta(shape, line["baseline"], reader)
        else:
            value = decode(shape, reader)
    except Refused as refusal:
        expected = "refused" in line and line.get("cause", str(refusal)) == str(refusal)
        return None if expected else f"the bytes are refused as {refusal}"

    if "refused" in line or value != line["value"]:
        return f"the bytes decode to {text(value)}"
    if "input" in line and shape.snap(line["input"]) != value:
        return f"the input snaps to {text(shape.snap(line['input']))}"
    if "input" in line and not reader.hash_keys_sorted:
        return "the keys of a hash collection are out of order"
    return None


def check(path: Path) -> bool:
    lines = [json.loads(line) for line in path.read_bytes().splitlines()]
    types = Types([line for line in lines if "fingerprint" in line])
    failures = 0
    for number, line in enumerate(lines, 1):
        if problem := disagreement(types.derived[line["type"]], line):
            print(f"{path}:{number}: {line['type']}: {problem}")
            failures += 1
    vectors = len(lines) - len(types.derived)
    print(f"{path.name}: {len(types.derived)} types, {vectors} vectors, {failures} failed")
    return vectors > 0 and failures == 0


def main() -> int:
    golden = (Path(__file__).resolve().parents[1] / "vectors").glob("*.jsonl")
    results = [check(path) for path in list(map(Path, sys.argv[1:])) or sorted(golden)]
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
