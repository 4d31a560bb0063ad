"""Lift single ops out of generic IR, and damage them in small, seeded ways."""

from __future__ import annotations

import random
import re
from typing import NamedTuple

from .corpus import STRING

OP_LINE = re.compile(r'\s*(?:%\S+ = )?"([\w.]+)"\([^()]*\)( <\{.*\}>)?( \{.*\})? : \((.*)')
TOKEN = re.compile(rf"{STRING}|->|>=|.")
TYPES = (
    "i1 i8 i32 i64 si32 ui32 index f16 f32 f64 vector<4xi32> vector<4xf32> vector<4xi1>"
    " vector<2x4xf32> tensor<4xf32> tensor<?x4xi32> tensor<*xf32> memref<4xf32> memref<?x?xf32>"
).split()


class Op(NamedTuple):
    name: str
    properties: tuple[str, ...]
    operands: tuple[str, ...]
    results: tuple[str, ...]

    def __str__(self) -> str:
        values = [f"%a{i}" for i in range(len(self.operands))]
        arguments = ", ".join(f"{value}: {type_}" for value, type_ in zip(values, self.operands, strict=False))
        binding = f"%r:{len(self.results)} = " if self.results else ""
        properties = f" <{{{', '.join(self.properties)}}}>" if self.properties else ""
        return (
            f"func.func @f({arguments}) {{\n"
            f'  {binding}"{self.name}"({", ".join(values)}){properties}'
            f" : ({', '.join(self.operands)}) -> ({', '.join(self.results)})\n"
            "  return\n}\n"
        )


def lift(generic: str) -> list[Op]:
    """The ops without regions or successors, in IR printed without aliases."""
    ops = []
    for found in filter(None, map(OP_LINE.fullmatch, generic.splitlines())):
        halves = _split("(" + found[4], "->")
        if len(halves) == 2:
            operands, results = (_split(re.sub(r"^\((.*)\)$", r"\1", half), ",") for half in halves)
            ops.append(Op(found[1], _split((found[2] or "")[3:-2], ","), operands, results))
    return ops


def mutate(op: Op, rng: random.Random) -> Op:
    def swap_one(types: tuple[str, ...]) -> tuple[str, ...]:
        at = rng.randrange(len(types))
        return (*types[:at], _near(types[at], rng), *types[at + 1 :])

    def drop_one(items: tuple[str, ...]) -> tuple[str, ...]:
        at = rng.randrange(len(items))
        return items[:at] + items[at + 1 :]

    choices = [op._replace(results=(*op.results, "i32"))]
    if op.operands:
        choices += [op._replace(operands=swap_one(op.operands)) for _ in range(3)]
        choices.append(op._replace(operands=drop_one(op.operands)))
    if op.results:
        choices += [op._replace(results=swap_one(op.results)) for _ in range(3)]
    if op.properties:
        choices.append(op._replace(properties=drop_one(op.properties)))
    if op.operands + op.results:
        old = rng.choice(op.operands + op.results)
        new = {old: _near(old, rng)}
        everywhere = (tuple(new.get(t, t) for t in types) for types in (op.operands, op.results))
        choices += [Op(op.name, op.properties, *everywhere)] * 3
    return rng.choice(choices)


def _near(type_: str, rng: random.Random) -> str:
    """Another type: often the same one with another element type or size."""
    pattern, pool = rng.choice([(r"(?<=[x<])[if](?:8|16|32|64)\b", ["i16", "f64"]), (r"(?<=<)\d+(?=x)", ["3", "7"])])
    changed = re.sub(pattern, rng.choice(pool), type_, count=1)
    return changed if changed != type_ and rng.random() < 0.6 else rng.choice(TYPES)


def _split(text: str, separator: str) -> tuple[str, ...]:
    parts, depth = [""], 0
    for token in TOKEN.findall(text):
        if token == separator and depth == 0:
            parts.append("")
            continue
        depth += (token in "<([{") - (token in ">)]}")
        parts[-1] += token
    return tuple(part.strip() for part in parts if part.strip())
