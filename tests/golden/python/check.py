"""Checks the golden vectors, or the files of vectors that the arguments name."""

import json
import sys
from pathlib import Path

import declarations
from bits import Json, Reader, Refused
from bulk import decode_bulk
from composites import text
from decoder import decode, decode_delta, fingerprint, shape_of
from shape import Shape


def disagreement(schema: Json, shape: Shape, line: Json) -> str | None:
    if "fingerprint" in line:
        found = f"0x{fingerprint(shape):016x}"
        if not found == line["fingerprint"] == schema["fingerprint"]:
            return f"the fingerprint is {found}"
        return declarations.disagreement(line, schema)

    reader = Reader(bytes.fromhex(line["bytes"]))
    try:
        if "bulk" in line:
            value = decode_bulk(schema, bytes.fromhex(line["bytes"]))
        elif "baseline" in line:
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
    if "input" in line and not reader.keys_sorted:
        return "the keys are not in their encoded order"
    return None


def lines_of(path: Path) -> list[Json]:
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def check(path: Path) -> bool:
    lines, exported = lines_of(path), lines_of(path.resolve().parents[1] / "schemas" / path.name)
    types = {line["type"]: (line["schema"], shape_of(line["schema"])) for line in exported}
    failures = 0
    for number, line in enumerate(lines, 1):
        if problem := disagreement(*types[line["type"]], line):
            print(f"{path}:{number}: {line['type']}: {problem}")
            failures += 1
    vectors = len(lines) - len(types)
    print(f"{path.name}: {len(types)} types, {vectors} vectors, {failures} failed")
    return vectors > 0 and failures == 0


def main() -> int:
    golden = (Path(__file__).resolve().parents[1] / "vectors").glob("*.jsonl")
    results = [check(path) for path in list(map(Path, sys.argv[1:])) or sorted(golden)]
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
