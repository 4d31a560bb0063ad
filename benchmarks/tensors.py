"""Times brogue beside mlir-opt, with the same flags, as they bufferize a large program on tensors and lower it to llvm.

The program is seeded. Each function is a stack of layers on matrices, some of which have a dynamic number of rows. A
layer may read older values, so that some ops can work in place and others cannot.
"""

import argparse
import random
import tempfile
from pathlib import Path

from measure import best_of, heading, row

BUFFERIZE = ["--one-shot-bufferize=bufferize-function-boundaries"]
FREE = ["--buffer-deallocation-pipeline", "--convert-bufferization-to-memref"]
LOWER = """--convert-linalg-to-loops --expand-strided-metadata --lower-affine --convert-scf-to-cf --convert-to-llvm
--reconcile-unrealized-casts""".split()
LAYERS = 24
SAME = "affine_map<(i, j) -> (i, j)>"


class Function:
    def __init__(self, rng: random.Random, name: str) -> None:
        self.rng, self.name = rng, name
        self.rows, self.width = rng.choice(["?", 16, 64]), rng.choice([32, 48, 128])
        self.type, self.square = f"tensor<{self.rows}x{self.width}xf32>", f"tensor<{self.width}x{self.width}xf32>"
        self.lines, self.values = [], ["%x"]
        self.zero, self.one = self.op("arith.constant 0 : index"), self.op("arith.constant 1 : index")
        self.size = self.op(f"tensor.dim %x, {self.zero} : {self.type}") if self.rows == "?" else ""

    def op(self, text: str) -> str:
        self.lines.append(f"%v{len(self.lines)} = {text}")
        return f"%v{len(self.lines) - 1}"

    def older(self) -> str:
        return self.rng.choice(self.values[-4:])

    def number(self) -> str:
        return self.op(f"arith.constant {self.rng.randrange(8)}.5 : f32")

    def filled(self, type: str) -> str:
        empty = self.op(f"tensor.empty({self.size}) : {type}")
        return self.op(f"linalg.fill ins({self.number()} : f32) outs({empty} : {type}) -> {type}")

    def combine(self, other: str, type: str, map: str, out: str) -> str:
        first, second = self.rng.choices(["addf", "subf", "mulf", "divf", "maximumf"], k=2)
        return self.op(
            f'linalg.generic {{indexing_maps = [{map}, {SAME}], iterator_types = ["parallel", "parallel"]}}'
            f" ins({other} : {type}) outs({out} : {self.type}) {{\n^bb0(%a: f32, %b: f32):\n"
            f"%c = arith.{first} %b, %a : f32\n%d = arith.{second} %c, %a : f32\nlinalg.yield %d : f32\n"
            f"}} -> {self.type}"
        )

    def elementwise(self, x: str) -> str:
        return self.combine(self.older(), self.type, SAME, x)

    def dense(self, x: str) -> str:
        out = self.filled(self.type)
        return self.op(
            f"linalg.matmul ins({x}, %w : {self.type}, {self.square}) outs({out} : {self.type}) -> {self.type}"
        )

    def normalize(self, x: str) -> str:
        flat = f"tensor<{self.rows}xf32>"
        out = self.filled(flat)
        sums = self.op(f"linalg.reduce {{ arith.addf }} ins({x} : {self.type}) outs({out} : {flat}) dimensions = [1]")
        return self.combine(sums, flat, "affine_map<(i, j) -> (i)>", x)

    def patch(self, x: str) -> str:
        element = self.op(f"tensor.extract {self.older()}[{self.zero}, {self.one}] : {self.type}")
        return self.op(f"tensor.insert {element} into {x}[{self.one}, {self.zero}] : {self.type}")

    def shift(self, x: str) -> str:
        part, rows = f"tensor<{self.rows}x8xf32>", self.size or self.rows
        source, target = (f"[0, {self.rng.randrange(self.width - 8)}] [{rows}, 8] [1, 1]" for _ in range(2))
        taken = self.op(f"tensor.extract_slice {self.older()}{source} : {self.type} to {part}")
        return self.op(f"tensor.insert_slice {taken} into {x}{target} : {part} into {self.type}")

    def tiled(self, x: str) -> str:
        part, place = f"tensor<1x{self.width}xf32>", f"[%i, 0] [1, {self.width}] [1, 1]"
        stop = self.size or self.op(f"arith.constant {self.rows} : index")
        return self.op(
            f"scf.for %i = {self.zero} to {stop} step {self.one} iter_args(%t = {x}) -> {self.type} {{\n"
            f"%a = tensor.extract_slice {self.older()}{place} : {self.type} to {part}\n"
            f"%b = tensor.extract_slice %t{place} : {self.type} to {part}\n"
            f"%c = linalg.add ins(%a, %b : {part}, {part}) outs(%b : {part}) -> {part}\n"
            f"%d = tensor.insert_slice %c into %t{place} : {part} into {self.type}\nscf.yield %d : {self.type}\n}}"
        )

    def text(self) -> str:
        kinds = [self.elementwise, self.elementwise, self.dense, self.normalize, self.patch, self.shift, self.tiled]
        for _ in range(LAYERS):
            self.values.append(self.rng.choice(kinds)(self.values[-1]))
        head = f"func.func @{self.name}(%x: {self.type}, %w: {self.square}) -> {self.type} {{"
        return "\n".join([head, *self.lines, f"return {self.values[-1]} : {self.type}", "}\n"])


def program(functions: int, seed: int = 0) -> str:
    rng = random.Random(seed)
    return "".join(Function(rng, f"f{number}").text() for number in range(functions))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--functions", type=int, default=300)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "tensors.mlir")
        path.write_text(program(options.functions))
        count = sum(not line.startswith(("}", "^")) for line in path.read_text().splitlines())
        print(f"{count:,} ops, without those that the text implies\n")
        heading("Task", "brogue", "mlir-opt", "Ratio")
        for title, flags in [("Bufferize and lower", BUFFERIZE), ("Bufferize, free and lower", BUFFERIZE + FREE)]:
            arguments = [*flags, *LOWER, str(path)]
            ours, theirs = best_of(options.runs, ["brogue", "opt", *arguments], ["mlir-opt-22", *arguments])
            costs = [f"{cost.seconds:.2f} s, {cost.mebibytes:.0f} MiB" for cost in (ours, theirs)]
            row(title, *costs, f"{ours.seconds / theirs.seconds:.2f}")


if __name__ == "__main__":
    main()
