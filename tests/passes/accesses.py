"""The part of a seeded program that works on memory: views that alias, and every kind of access through them."""

import math
from dataclasses import dataclass, replace


def spelled(number):
    return "?" if number is None else str(number)


def times(first, second):
    return None if first is None or second is None else first * second


@dataclass(frozen=True)
class View:
    """A memref of rank 2. Its type may not know the `shape`, and has None for a stride or offset that it does not."""

    name: str
    element: str
    shape: tuple
    sizes: tuple
    strides: tuple | None = None
    offset: int | None = 0

    @property
    def steps(self):
        return self.strides or (self.sizes[1], 1)

    @property
    def type(self):
        layout = f", strided<[{', '.join(map(spelled, self.steps))}], offset: {spelled(self.offset)}>"
        return f"memref<{'x'.join(map(spelled, self.sizes))}x{self.element}{layout if self.strides else ''}>"

    def named(self, name):
        return replace(self, name=name)

    def vague(self):
        return replace(self, sizes=(None, None), strides=(None, None), offset=None)


def vector_type(shape, element):
    return f"vector<{''.join(f'{size}x' for size in shape)}{element}>"


class Accesses:
    """Needs `random`, `lines`, `define`, `pick`, the `element` type, and the `views` and `vectors` in scope."""

    def view(self, name, shape):
        return View(name, self.element, shape, shape)

    def number(self):
        return self.random.getrandbits(int(self.element[1:]))

    def index(self, number):
        return self.define(f"arith.constant {number} : index")

    def index_between(self, scope, least, most):
        if self.random.random() < 0.6:
            return self.index(self.random.randint(least, most))
        wide = self.define(f"arith.index_castui {self.pick(scope)} : i8 to index")
        rest = self.define(f"arith.remui {wide}, {self.index(most - least + 1)} : index")
        return self.define(f"arith.addi {rest}, {self.index(least)} : index")

    def condition(self, scope):
        return self.define(f"arith.cmpi ne, {self.pick(scope)}, {self.pick(scope)} : i8")

    def widening(self, value, shape):
        old, new = (vector_type(shape, each) if shape else each for each in (self.element, "i64"))
        return f"arith.extui {value} : {old} to {new}"

    def byte(self, wide):
        rest = self.define(f"arith.remui {wide}, {self.define('arith.constant 251 : i64')} : i64")
        return self.define(f"arith.trunci {rest} : i64 to i8")

    def scalar(self, scope):
        wide = self.define(f"arith.extsi {self.pick(scope)} : i8 to i64")
        return self.define(f"arith.trunci {wide} : i64 to {self.element}")

    def constant(self, shape, element, number):
        def listed(sizes):
            return [listed(sizes[1:]) for _ in range(sizes[0])] if sizes else number()

        return self.define(f"arith.constant dense<{listed(shape)}> : {vector_type(shape, element)}")

    def vector(self, scope, shape):
        known = [name for name, each in self.vectors if each == shape]
        if known and self.random.random() < 0.7:
            return self.random.choice(known)
        if self.random.random() < 0.7:
            return self.constant(shape, self.element, self.number)
        return self.define(
            f"vector.broadcast {self.scalar(scope)} : {self.element} to {vector_type(shape, self.element)}"
        )

    def mask(self, scope, shape):
        if self.random.random() < 0.5:
            return self.constant(shape, "i1", lambda: int(self.random.random() < 0.7))
        bounds = ", ".join(self.index_between(scope, -1, size + 1) for size in shape)
        return self.define(f"vector.create_mask {bounds} : {vector_type(shape, 'i1')}")

    def cast(self, view, target):
        return target.named(self.define(f"memref.cast {view.name} : {view.type} to {target.type}"))

    def part(self, scope, view, shape):
        starts, steps, offset = [], [], view.offset
        for size, whole, stride in zip(shape, view.shape, view.steps, strict=True):
            steps.append(self.random.choice([1, 1, 2]) if 2 * size - 1 <= whole else 1)
            last = whole - (size - 1) * steps[-1] - 1
            start = self.random.randint(0, last) if self.random.random() < 0.6 else None
            starts.append(self.index_between(scope, 0, last) if start is None else str(start))
            moved = 0 if start == 0 else times(start, stride)
            offset = None if offset is None or moved is None else offset + moved
        made = View("", self.element, shape, shape, tuple(map(times, view.steps, steps)), offset)
        slices = f"[{', '.join(starts)}] {list(shape)} {steps}"
        return made.named(self.define(f"memref.subview {view.name}{slices} : {view.type} to {made.type}"))

    def vague_part(self, scope, shape):
        large = [view for view in self.views if view.shape[0] >= shape[0] and view.shape[1] >= shape[1]]
        part = self.part(scope, self.random.choice(large or self.views[:1]), shape)
        return self.cast(part, part.vague())

    def new_view(self, scope):
        view = self.pick(self.views)
        match self.random.choice(["part", "part", "transpose", "unranked", "select", "reshape"]):
            case "transpose":
                made = View("", self.element, view.shape[::-1], view.sizes[::-1], view.steps[::-1], view.offset)
                made = made.named(
                    self.define(f"memref.transpose {view.name} (i, j) -> (j, i) : {view.type} to {made.type}")
                )
            case "unranked":
                type, made = f"memref<*x{self.element}>", view.vague()
                unranked = self.define(f"memref.cast {view.name} : {view.type} to {type}")
                made = made.named(self.define(f"memref.cast {unranked} : {type} to {made.type}"))
            case "select":
                first, second = (self.vague_part(scope, (2, 2)) for _ in range(2))
                made = first.named(
                    self.define(f"arith.select {self.condition(scope)}, {first.name}, {second.name} : {first.type}")
                )
            case "reshape" if view.strides is None and None not in view.sizes:
                made, flat = self.view("", view.shape[::-1]), f"memref<{math.prod(view.shape)}x{self.element}>"
                row = self.define(f"memref.collapse_shape {view.name} [[0, 1]] : {view.type} into {flat}")
                text = f"memref.expand_shape {row} [[0, 1]] output_shape {list(made.shape)} : {flat} into {made.type}"
                made = made.named(self.define(text))
            case _:
                made = self.part(scope, view, tuple(self.random.randint((size + 1) // 2, size) for size in view.shape))
        self.views.append(made)

    def allocate(self, scope):
        source, is_static = self.pick(self.views), self.random.random() < 0.6
        made = replace(self.view("", source.shape), sizes=source.shape if is_static else (None, source.shape[1]))
        made = made.named(self.define(f"memref.alloca({'' if is_static else self.index(made.shape[0])}) : {made.type}"))
        self.lines.append(f"memref.copy {source.name}, {made.name} : {source.type} to {made.type}")
        self.views.append(made)

    def access(self, scope):
        view, writes = self.pick(self.views), self.random.random() < 0.5
        kind = self.random.choice(
            [self.access_element, self.transfer, self.transfer, self.access_rows, self.access_lanes]
        )
        shape, text = kind(scope, view, writes)
        if writes:
            self.lines.append(text)
            return None
        if shape is None:
            return self.byte(self.define(self.widening(self.define(text), ())))
        self.vectors.append((self.define(text), shape))
        return self.summarize(scope)

    def place(self, scope, view, extents):
        starts = [self.index_between(scope, 0, size - extent) for size, extent in zip(view.shape, extents, strict=True)]
        return f"{view.name}[{', '.join(starts)}]"

    def access_element(self, scope, view, writes):
        place = f"{self.place(scope, view, (1, 1))} : {view.type}"
        return None, f"memref.store {self.scalar(scope)}, {place}" if writes else f"memref.load {place}"

    def transfer(self, scope, view, writes):
        axes = self.random.choice([(1,), (0,), (0, 1), (1, 0)] + [(None, 1), (0, None)] * (not writes))
        shape = tuple(self.random.randint(1, 4) for _ in axes)
        starts, inside = [], {None: "true"}
        for axis, whole in enumerate(view.shape):
            size = shape[axes.index(axis)] if axis in axes else 1
            fits = axis not in axes or (size <= whole and self.random.random() < 0.4)
            starts.append(self.index_between(scope, *((0, whole - size) if fits else (-3, whole))))
            inside[axis] = "true" if fits and self.random.random() < 0.5 else "false"
        results = ", ".join("0" if axis is None else f"d{axis}" for axis in axes)
        flags = ", ".join(inside[axis] for axis in axes)
        rest = f"{{in_bounds = [{flags}], permutation_map = affine_map<(d0, d1) -> ({results})>}}"
        lanes = [shape[axes.index(axis)] for axis in range(2) if axis in axes]
        masking, type = self.random.choice([None, None, "operand", "region"]), vector_type(shape, self.element)
        mask, place = masking and self.mask(scope, lanes), f"{view.name}[{', '.join(starts)}]"
        rest = f", {mask} {rest}" if masking == "operand" else f" {rest}"
        if writes:
            text = f"vector.transfer_write {self.vector(scope, shape)}, {place}{rest} : {type}, {view.type}"
        else:
            text = f"vector.transfer_read {place}, {self.scalar(scope)}{rest} : {view.type}, {type}"
        if masking == "region":
            text = f"vector.mask {mask} {{ {text} }} : {vector_type(lanes, 'i1')}{'' if writes else f' -> {type}'}"
        return shape, text

    def access_rows(self, scope, view, writes):
        extents = tuple(self.random.randint(1, size) for size in view.shape)
        kind = self.random.choice(["masked", "compressed"] + ["plain"] * 2 * (view.steps[1] == 1))
        shape = extents[1:] if kind == "compressed" or self.random.random() < 0.5 else extents
        place, type = self.place(scope, view, extents), vector_type(shape, self.element)
        if kind == "plain":
            start = f"vector.store {self.vector(scope, shape)}," if writes else "vector.load"
            return shape, f"{start} {place} : {view.type}, {type}"
        name = {"masked": ["maskedload", "maskedstore"], "compressed": ["expandload", "compressstore"]}[kind][writes]
        operands = f"{place}, {self.mask(scope, shape)}, {self.vector(scope, shape)}"
        return (
            shape,
            f"vector.{name} {operands} : {view.type}, {vector_type(shape, 'i1')}, {type}"
            + f" into {type}" * (not writes),
        )

    def access_lanes(self, scope, view, writes):
        width = self.random.randint(1, view.shape[1])
        numbers = self.random.choice([list(range(width)), self.random.sample(range(width), width)])
        shape, type = (width,), vector_type([width], self.element)
        indices = self.define(f"arith.constant dense<{numbers}> : vector<{width}xi32>")
        operands = (
            f"{self.place(scope, view, (1, width))} [{indices}], {self.mask(scope, shape)}, {self.vector(scope, shape)}"
        )
        types = f"{view.type}, vector<{width}xi32>, vector<{width}xi1>, {type}"
        return (
            shape,
            f"vector.scatter {operands} : {types}" if writes else f"vector.gather {operands} : {types} into {type}",
        )

    def summarize(self, scope):
        """A byte that depends on each lane of a vector, through reductions along some of its dimensions, or none."""
        if not self.vectors:
            return None
        name, shape = self.pick(self.vectors)
        weights = self.constant(shape, "i64", lambda: self.random.randrange(1, 99))
        value = self.define(
            f"arith.muli {self.define(self.widening(name, shape))}, {weights} : {vector_type(shape, 'i64')}"
        )
        while shape:
            axes = [axis for axis in range(len(shape)) if self.random.random() < 0.7]
            kept = tuple(size for axis, size in enumerate(shape) if axis not in axes)
            type = vector_type(kept, "i64") if kept else "i64"
            acc = self.constant(kept, "i64", lambda: 5) if kept else self.define("arith.constant 5 : i64")
            text = f"vector.multi_reduction <add>, {value}, {acc} {axes} : {vector_type(shape, 'i64')} to {type}"
            if self.random.random() < 0.1:
                text = f"vector.mask {self.mask(scope, shape)} {{ {text} }} : {vector_type(shape, 'i1')} -> {type}"
            value, shape = self.define(text), kept
        byte = self.byte(value)
        self.lines.append(f"func.call @emit({byte}) : (i8) -> ()")
        return byte
