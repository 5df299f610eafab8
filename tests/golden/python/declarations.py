"""Checks what a schema has settled already: tags from weights, and widths from `max_error`."""

from bits import Json
from composites import Tag
from decoder import leaf_of
from floats import FLOATS
from geometry import Geometric
from scalars import Grid


def huffman_tags(weights: list[int]) -> list[Tag]:
    lengths = [0] * len(weights)
    trees = [(weight, [variant]) for variant, weight in enumerate(weights)]
    while len(trees) > 1:
        (weight, variants), (other_weight, others), *trees = sorted(trees)
        for variant in variants + others:
            lengths[variant] += 1
        trees.append((weight + other_weight, sorted(variants + others)))
    tags, code = [(0, 0)] * len(weights), 0
    for length in range(max(lengths) + 1):
        for variant in (v for v, own in enumerate(lengths) if own == length):
            tags[variant] = (int(f"{code:0{length}b}"[::-1], 2), length)
            code += 1
        code *= 2
    return tags


def fewest_bits(node: Json, axis: int, max_error: float) -> int:
    codec, leaf = node["codecs"][axis], leaf_of(node)

    def bound(bits: int) -> float:
        if isinstance(leaf, Geometric):
            return type(leaf)(node | {"codecs": [codec | {"bits": bits}]}).bound()
        return Grid(FLOATS[leaf.kind], codec | {"bits": bits}, False).bound()

    least = 2 if codec["codec"] == "exact_zero" else 1
    widths = leaf.widths if isinstance(leaf, Geometric) else range(least, 65)
    return next(bits for bits in widths if bound(bits) <= max_error)


def disagreement(declaration: Json, schema: Json) -> str | None:
    root = schema["nodes"][0]
    keys = [variant.get("pack", {}) for variant in declaration.get("variants", [])]
    if any("weight" in variant for variant in keys):
        tags = huffman_tags([variant.get("weight", 1) for variant in keys])
        if tags != [(variant["tag"], variant["tag_bits"]) for variant in root["variants"]]:
            return f"the weights give the tags {tags}"
    nodes = {field["name"]: schema["nodes"][field["node"]] for field in root.get("fields", [])}
    for field in declaration.get("fields", []):
        quant = field.get("quant", {})
        if "max_error" not in quant or "bits" in quant:
            continue
        node, errors = nodes[field["name"]], quant["max_error"]
        for axis, codec in enumerate(node["codecs"]):
            bits = fewest_bits(node, axis, errors[axis] if isinstance(errors, list) else errors)
            if bits != codec["bits"]:
                return f"`max_error` gives {bits} bits"
    return None
