"""Seeded chains of vector ops, shaped so that each op often meets a producer that it has a rule for."""

import math
import random

TENSOR = "tensor<4x5xi32>"


def type_of(shape, element="i32"):
    """None is the shape of a scalar."""
    return element if shape is None else f"vector<{''.join(f'{size}x' for size in shape)}{element}>"


class Program:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.arguments = {"%i": "index", "%s": "i32", "%t": TENSOR}
        self.lines = []
        self.tensor = "%t"

    def emit(self, text):
        self.lines.append(f"%{len(self.lines)} = {text}")
        return f"%{len(self.lines) - 1}"

    def shape(self, rank=None):
        return [self.random.choice((1, 1, 2, 2, 3, 4)) for _ in range(rank or self.random.randint(1, 3))]

    def index(self, number):
        return self.emit(f"arith.constant {number} : index")

    def mask(self, shape):
        bounds = [self.random.choice((size, size, self.random.randint(-1, size + 1), None)) for size in shape]
        sizes = ["%i" if bound is None else self.index(bound) for bound in bounds]
        return self.emit(f"vector.create_mask {', '.join(sizes)} : {type_of(shape, 'i1')}")

    def leaf(self, shape, element):
        type, roll = type_of(shape, element), self.random.random()
        if element == "i1" and shape and roll < 0.8:
            return self.mask(shape)
        if element == "i32" and roll < 0.15:
            return "%s" if shape is None else self.emit(f"vector.broadcast %s : i32 to {type}")
        if element == "i32" and roll < 0.4:
            return self.emit(f"arith.constant {self.numbers(shape, roll < 0.2)} : {type}")
        if shape and math.prod(shape) <= 8 and roll < 0.55:
            elements = ", ".join(self.leaf(None, element) for _ in range(math.prod(shape)))
            return self.emit(f"vector.from_elements {elements} : {type}")
        self.arguments[name := f"%a{len(self.arguments)}"] = type
        return name

    def numbers(self, shape, splat):
        def nested(sizes):
            return [nested(sizes[1:]) for _ in range(sizes[0])] if sizes else self.random.randint(0, 99)

        return nested(()) if shape is None else f"dense<{nested(() if splat else shape)}>"

    def position(self, shape):
        def index(size):
            roll, number = self.random.random(), self.random.randrange(size)
            return "%i" if roll < 0.1 and size > 1 else self.index(number) if roll < 0.2 else str(number)

        return f"[{', '.join(map(index, shape))}]"

    def extract(self, value, shape, element):
        depth = self.random.randint(min(1, len(shape)), len(shape))
        inner, position = shape[depth:] or None, self.position(shape[:depth])
        types = f"{type_of(inner, element)} from {type_of(shape, element)}"
        return self.emit(f"vector.extract {value}{position} : {types}"), inner

    def insert(self, value, shape, element):
        depth = self.random.randint(min(1, len(shape)), len(shape))
        inner = shape[depth:] or None
        types = f"{type_of(inner, element)} into {type_of(shape, element)}"
        for _ in range(self.random.randint(1, 3)):
            stored, position = self.leaf(inner, element), self.position(shape[:depth])
            value = self.emit(f"vector.insert {stored}, {value}{position} : {types}")
        return value, shape

    def convert(self, name, value, shape, new, element, extra=""):
        return self.emit(f"vector.{name} {value}{extra} : {type_of(shape, element)} to {type_of(new, element)}"), new

    def broadcast(self, value, shape, element):
        new = self.shape()[: self.random.randint(0, 3 - min(3, len(shape or ())))]
        new += [self.random.randint(1, 3) if size == 1 else size for size in shape or ()]
        return self.convert("broadcast", value, shape, new, element)

    def shape_cast(self, value, shape, element):
        new = [size for size in shape if size > 1 or self.random.random() < 0.3]
        match self.random.randrange(5):
            case 0:
                self.random.shuffle(new)
            case 1:
                new = [math.prod(new[:2]), *new[2:]]
            case 2:
                new.insert(self.random.choice((0, len(new))), 1)
        return self.convert("shape_cast", value, shape, new, element)

    def transpose(self, value, shape, element):
        order = self.random.sample(range(len(shape)), len(shape))
        return self.convert("transpose", value, shape, [shape[axis] for axis in order], element, f", {order}")

    def box(self, shape):
        sizes = [self.random.choice((1, size, self.random.randint(1, size))) for size in shape]
        return [self.random.randint(0, whole - size) for whole, size in zip(shape, sizes, strict=True)], sizes

    def extract_slice(self, value, shape, element):
        offsets, sizes = self.box(shape[: self.random.choice((len(shape), self.random.randint(1, len(shape))))])
        extra = f" {{offsets = {offsets}, sizes = {sizes}, strides = {[1] * len(sizes)}}}"
        return self.convert("extract_strided_slice", value, shape, sizes + shape[len(sizes) :], element, extra)

    def insert_slice(self, value, shape, element):
        for _ in range(self.random.randint(1, 2)):
            offsets, sizes = self.box(shape)
            sizes = sizes[self.random.choice((0, 0, len(sizes) - 1)) :]
            operands = f"{self.leaf(sizes, element)}, {value} {{offsets = {offsets}, strides = {[1] * len(sizes)}}}"
            types = f"{type_of(sizes, element)} into {type_of(shape, element)}"
            value = self.emit(f"vector.insert_strided_slice {operands} : {types}")
        return value, shape

    def shuffle(self, value, shape, element):
        rows, type = shape[0], type_of(shape, element)
        in_turn = [row for index in range(rows) for row in (index, rows + index)]
        any_rows = self.random.choices(range(2 * rows), k=self.random.randint(1, 4))
        mask = self.random.choice((in_turn, list(range(rows, 2 * rows)), any_rows, any_rows))
        other = self.leaf(shape, element)
        return self.emit(f"vector.shuffle {value}, {other} {mask} : {type}, {type}"), [len(mask), *shape[1:]]

    def relist(self, value, shape, element):
        count, type = math.prod(shape), type_of(shape, element)
        if count > 12:
            return value, shape
        if self.random.random() < 0.5:
            name = f"%e{len(self.lines)}"
            self.lines.append(f"{name}:{count} = vector.to_elements {value} : {type}")
            elements = [f"{name}#{number}" for number in range(count)]
        else:
            places = [[]]
            for size in shape:
                places = [[*place, index] for place in places for index in range(size)]
            elements = [self.emit(f"vector.extract {value}{place} : {element} from {type}") for place in places]
        new = shape[self.random.randrange(len(shape)) :]
        start = self.random.choice((0, count - math.prod(new), self.random.randint(0, count - math.prod(new))))
        listed = ", ".join(elements[start : start + math.prod(new)])
        return self.emit(f"vector.from_elements {listed} : {type_of(new, element)}"), new

    def reduce(self, value, shape, element):
        axes = sorted(self.random.sample(range(len(shape)), self.random.randint(0, len(shape))))
        kept = [size for axis, size in enumerate(shape) if axis not in axes] or None
        acc, type = self.leaf(kept, element), type_of(kept, element)
        text = f"vector.multi_reduction <xor>, {value}, {acc} {axes} : {type_of(shape, element)} to {type}"
        return self.emit(self.maybe_masked(text, shape, type)), kept

    def maybe_masked(self, text, shape, type):
        if self.random.random() < 0.8:
            return text
        return f"vector.mask {self.mask(shape)} {{ {text} }} : {type_of(shape, 'i1')} -> {type}"

    def transfer(self, shape, starts, axes, ending, type):
        """`ending` has a place for the indices, and one for the mask and attributes."""
        fits = [0 <= starts[axis] <= (4, 5)[axis] - size for axis, size in zip(axes, shape, strict=True)]
        flags = ", ".join("true" if fit and self.random.random() < 0.5 else "false" for fit in fits)
        results = ", ".join(f"d{axis}" for axis in axes)
        rest = f" {{in_bounds = [{flags}], permutation_map = affine_map<(d0, d1) -> ({results})>}}"
        indices = ", ".join(map(self.index, starts))
        lanes = [size for _, size in sorted(zip(axes, shape, strict=True))]
        if self.random.random() < 0.15:
            return self.emit(ending.format(indices, f", {self.mask(lanes)}{rest}"))
        return self.emit(self.maybe_masked(ending.format(indices, rest), lanes, type))

    def through_tensor(self, value, shape, element):
        if len(shape) > 2 or element != "i32":
            return value, shape
        type = type_of(shape)
        places = [(self.random.choices((0, 0, 1, 2), k=2), self.random.sample((0, 1), len(shape))) for _ in range(2)]
        for starts, axes in places:
            for axis in axes:
                starts[axis] -= 2 * (self.random.random() < 0.2)  # before the tensor's start
        for number in range(self.random.randint(1, 3)):
            stored = self.leaf(shape, element) if number else value
            write = f"vector.transfer_write {stored}, {self.tensor}[{{}}]{{}} : {type}, {TENSOR}"
            self.tensor = self.transfer(shape, *self.random.choice(places), write, TENSOR)
        starts, axes = self.random.choice(places)
        if self.random.random() < 0.3:
            shape, axes = shape[::-1], axes[::-1]
        read = f"vector.transfer_read {self.tensor}[{{}}], %s{{}} : {TENSOR}, {type_of(shape)}"
        return self.transfer(shape, starts, axes, read, type_of(shape)), shape

    def text(self, name="f"):
        any_rank = [self.extract, self.extract, self.insert, self.broadcast, self.shape_cast, self.transpose]
        ranked = [self.extract_slice, self.extract_slice, self.insert_slice, self.shuffle, self.relist, self.reduce]
        element, shape = self.random.choice(("i32", "i32", "i32", "i32", "i1")), self.shape()
        value = self.leaf(shape, element)
        for _ in range(self.random.randint(2, 4)):
            steps = [self.broadcast] if shape is None else any_rank + [*ranked, self.through_tensor] * bool(shape)
            value, shape = self.random.choice(steps)(value, shape, element)
        arguments = ", ".join(f"{name}: {type}" for name, type in self.arguments.items())
        types = f"{type_of(shape, element)}, {TENSOR}"
        body = "\n  ".join([*self.lines, f"return {value}, {self.tensor} : {types}"])
        return f"func.func @{name}({arguments}) -> ({types}) {{\n  {body}\n}}\n"
