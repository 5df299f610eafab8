"""Turns a schema in JSON into fields."""

from bits import Json
from decoder import shape_of
from leaves import Components
from nodes import Node
from packet_bits import Unsupported
from packet_fields import Blob, Choice, Field, Fields, Group, Value


def fields_of(schema: Json) -> Fields:
    nodes = [Node(index, node) for index, node in enumerate(schema["nodes"])]
    for node in nodes:
        node.link(nodes)
    return list_of(schema, nodes[:1])


def list_of(schema: Json, nodes: list[Node]) -> Fields:
    fields = [field for node in nodes for field in flattened(schema, node)]
    while len(fields) > 16 and len(shorter := grouped(fields)) < len(fields):
        fields = shorter
    return Fields(fields)


def flattened(schema: Json, node: Node) -> list[Field]:
    match node.kind:
        case "leaf":
            if not isinstance(node.leaf, Components) or node.is_wide:
                raise Unsupported(f"node {node.index} is geometric or 128 bits wide")
            varies = any(scalar.written in ("varint", "zigzag") for scalar in node.leaf.scalars)
            if not all(axis.w for axis in node.axes):
                raise Unsupported(f"node {node.index} has a code of no bits")
            return [Value(node, varies)]
        case "struct":
            return [field for member in node.fields for field in flattened(schema, member)]
        case "enum":
            if len(node.variants) < 2:
                raise Unsupported(f"node {node.index} has fewer than two variants")
            return [Choice(node, [list_of(schema, variant) for variant in node.variants])]
        case "array" if codes_in(node) <= 1024:
            return [field for _ in range(node.len) for field in flattened(schema, node.element)]
    return [Blob(shape_of(schema, node.index))]


def codes_in(node: Node) -> int:
    match node.kind:
        case "leaf":
            return len(node.axes)
        case "struct":
            return sum(map(codes_in, node.fields))
        case "array":
            return int(node.len) * codes_in(node.element)
    raise Unsupported(f"node {node.index} is an enum or a blob within an array")


def grouped(fields: list[Field]) -> list[Field]:
    runs: list[list[Field]] = []
    for field in fields:
        if runs and len(runs[-1]) < 8 and not (field.has_blob() or runs[-1][0].has_blob()):
            runs[-1].append(field)
        else:
            runs.append([field])
    return [Group(run) if len(run) > 1 else run[0] for run in runs]
