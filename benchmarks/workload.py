"""Prints a seeded module of arithmetic, loads and loops over many types: `python workload.py OPS`."""

import random
import sys

OPS_PER_FUNCTION = 100
ARITHMETIC = {"i": ["addi", "subi", "muli", "xori", "maxsi"], "f": ["addf", "subf", "mulf", "divf"]}


def function(number: int, rng: random.Random) -> str:
    element = rng.choice(["i8", "i16", "i32", "i64", "f32", "f64"])
    buffer = f"memref<{rng.randrange(1, 4096)}x{rng.randrange(1, 512)}x{element}>"
    compare = "arith.cmpi slt" if element[0] == "i" else "arith.cmpf olt"
    lines = [f"func.func @f{number}(%m: {buffer}, %i: index, %x: {element}) -> {element} {{"]
    values = ["%x"]
    while len(lines) < OPS_PER_FUNCTION - 1:
        a, b, new = rng.choice(values[-8:]), rng.choice(values), f"%v{len(lines)}"
        binary = f"arith.{rng.choice(ARITHMETIC[element[0]])}"
        constant = rng.randrange(100) if element[0] == "i" else round(rng.uniform(0, 100), 3)
        choices = [
            [f"{new} = {binary} {a}, {b} : {element}"],
            [f"{new} = arith.constant {constant} : {element}"],
            [f"{new} = memref.load %m[%i, %i] : {buffer}"],
            [f"{new}c = {compare}, {a}, {b} : {element}", f"{new} = arith.select {new}c, {a}, {b} : {element}"],
            [
                f"{new} = scf.for %j = %i to %i step %i iter_args(%t = {a}) -> ({element}) {{",
                f"  %u = {binary} %t, {b} : {element} memref.store %u, %m[%j, %i] : {buffer}",
                f"  scf.yield %u : {element}",
                "}",
            ],
        ]
        lines += rng.choices(choices, weights=[10, 3, 3, 2, 1])[0]
        values.append(new)
    return "\n  ".join(lines) + f"\n  return {values[-1]} : {element}\n}}\n"


if __name__ == "__main__":
    generator = random.Random(0)
    sys.stdout.writelines(function(number, generator) for number in range(int(sys.argv[1]) // OPS_PER_FUNCTION))
