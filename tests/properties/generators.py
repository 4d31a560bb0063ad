"""Seeded makers of types, attributes, IR and damage."""

import re

from brogue.ir import attributes as attrs
from brogue.ir import elements, locations, types
from brogue.ir.affine import AffineMap
from brogue.ir.floats import FORMATS

WORDS = ["a", "b_1", "two words", "é", "\0", '"', "\\n", "\udcff", "x.y", "0", "%", ">", "//", "😀"]
WIDTHS = [1, 2, 7, 8, 9, 16, 32, 33, 63, 64, 65, 128, 200]


def some(rng, make, most=3, least=0):
    return [make() for _ in range(rng.randint(least, most))]


def word(rng):
    return "".join(some(rng, lambda: rng.choice(WORDS), least=1))


def bits(rng, width):
    edge = rng.choice([0, 1, -1, 1 << width - 1, (1 << width - 1) - 1, rng.getrandbits(width), rng.getrandbits(width)])
    return edge & ((1 << width) - 1)


def integer_type(rng):
    return types.IntegerType(rng.choice(WIDTHS), rng.choice(["signless", "signless", "signed", "unsigned"]))


def float_type(rng):
    # As in MLIR, a decimal literal is read as an f64, so the text of a wider float is not exact.
    return types.FloatType(rng.choice([name for name, format in FORMATS.items() if format.width <= 64]))


def number_type(rng):
    return rng.choice([integer_type(rng), float_type(rng), types.INDEX])


def shape(rng, sizes):
    return some(rng, lambda: rng.choice(sizes))


def memref_type(rng):
    sizes = shape(rng, [0, 1, 300, types.DYNAMIC])
    strided = attrs.StridedLayoutAttr([rng.choice([1, -4, types.DYNAMIC]) for _ in sizes], rng.choice([0, 9]))
    space = rng.choice([None, attrs.IntegerAttr(3), attrs.StringAttr(word(rng))])
    if rng.random() < 0.2:
        return types.UnrankedMemRefType(number_type(rng), space)
    return types.MemRefType(sizes, number_type(rng), rng.choice([None, strided]), space)


def any_type(rng, depth=3):
    def members():
        return some(rng, lambda: any_type(rng, depth - 1))

    sizes = shape(rng, [1, 2, 1 << 40])
    makers = [
        lambda: number_type(rng),
        lambda: types.NONE,
        lambda: types.ComplexType(float_type(rng)),
        lambda: types.OpaqueType("x", rng.choice(["t", "t<[1, (2)]>", '"a>b"'])),
        lambda: types.VectorType(sizes, number_type(rng), [rng.random() < 0.3 for _ in sizes]),
        lambda: types.UnrankedTensorType(number_type(rng)),
        lambda: memref_type(rng),
    ]
    if depth > 0:
        makers += [
            lambda: types.TupleType(members()),
            lambda: types.FunctionType(members(), members()),
            lambda: types.RankedTensorType(shape(rng, [0, 5, types.DYNAMIC]), number_type(rng)),
            lambda: types.RankedTensorType([2], number_type(rng), attrs.ArrayAttr([any_attribute(rng, depth - 1)])),
        ]
    return rng.choice(makers)()


def number(rng):
    kind = number_type(rng)
    pattern = bits(rng, types.bit_width(kind))
    return (
        attrs.float_from_bits(pattern, kind) if isinstance(kind, types.FloatType) else attrs.IntegerAttr(pattern, kind)
    )


def dense(rng):
    kind = types.RankedTensorType(shape(rng, [0, 1, 2, 3, 11]), number_type(rng))
    count = rng.choice([kind.num_elements, min(kind.num_elements, 1)])
    return elements.dense_from_bits(kind, [bits(rng, types.bit_width(kind.element_type)) for _ in range(count)])


def dense_array(rng):
    kind = rng.choice([types.I1, types.I8, types.I16, types.I32, types.I64, types.F32, types.F64])
    return elements.DenseArrayAttr(kind, some(rng, lambda: bits(rng, kind.width)), True)


def any_location(rng, depth=2):
    line, column = rng.choice([0, 1, 70_000, (1 << 32) - 1]), rng.choice([0, 3, 1 << 24])
    makers = [
        lambda: locations.UNKNOWN_LOCATION,
        lambda: locations.FileLoc(word(rng), line, column),
        lambda: locations.FileLoc(word(rng), 1, column + 1, rng.choice([-1, 2]), column + 2),
    ]
    if depth > 0:
        makers += [
            lambda: locations.NameLoc(word(rng), any_location(rng, depth - 1)),
            lambda: locations.CallSiteLoc(any_location(rng, depth - 1), any_location(rng, depth - 1)),
            lambda: locations.fuse(some(rng, lambda: any_location(rng, 0)), rng.choice([None, number(rng)])),
        ]
    return rng.choice(makers)()


def any_attribute(rng, depth=3):
    strings = types.RankedTensorType([2], types.OpaqueType("x", "s"))
    makers = [
        lambda: attrs.UNIT,
        lambda: number(rng),
        lambda: dense(rng),
        lambda: dense_array(rng),
        lambda: elements.DenseStringElementsAttr(strings, [word(rng), word(rng)]),
        lambda: attrs.StringAttr(word(rng), rng.choice([types.NONE, types.I32])),
        lambda: attrs.SymbolRefAttr(word(rng), some(rng, lambda: word(rng))),
        lambda: attrs.AffineMapAttr(AffineMap.identity(rng.randrange(3))),
        lambda: attrs.OpaqueAttr("x", "a<1>", rng.choice([types.NONE, types.F32])),
        lambda: any_location(rng),
    ]
    if depth > 0:
        makers += [
            lambda: attrs.TypeAttr(any_type(rng, depth - 1)),
            lambda: attrs.ArrayAttr(some(rng, lambda: any_attribute(rng, depth - 1))),
            lambda: attrs.DictionaryAttr(dict(some(rng, lambda: (word(rng), any_attribute(rng, depth - 1))))),
        ]
    return rng.choice(makers)()


class Program:
    """The text of a valid function: ops of the core dialects, among unregistered ones with blocks and cycles."""

    def __init__(self, rng):
        self.rng = rng
        self.count = 0
        self.text = f"func.func @f(%n: index, %c: i1, %x: i32) {{\n{self.ops([('%x', 'i32')], 3)}return\n}}\n"

    def fresh(self, type):
        self.count += 1
        return f"%v{self.count}", str(type)

    def ops(self, outer, depth):
        values = list(outer)
        makers = [self.registered, self.unregistered]
        return "".join(
            f"{self.rng.choice(makers)(values, depth)} {any_location(self.rng, 1)}\n"
            for _ in range(self.rng.randint(1, 4))
        )

    def registered(self, values, depth):
        a, b = self.rng.choices([name for name, type in values if type == "i32"], k=2)
        result, other = self.fresh("i32"), self.fresh("")[0]
        lines = [
            f"{result[0]} = arith.addi {a}, {b} {self.rng.choice(['', 'overflow<nsw, nuw>'])} : i32",
            f"{result[0]} = arith.constant {self.rng.randint(-(1 << 31), 1 << 31)} : i32",
            f"{other} = memref.alloc(%n) : memref<?xi32>\n{result[0]} = memref.load {other}[%n] : memref<?xi32>",
            f"{other} = arith.cmpi ult, {a}, {b} : i32\n{result[0]} = arith.select {other}, {a}, {b} : i32",
        ]
        if depth > 0:
            body = f"{self.ops([*values, (other, 'i32')], depth - 1)}scf.yield {b} : i32"
            head = f"scf.for {self.fresh('')[0]} = %n to %n step %n iter_args({other} = {a}) -> i32"
            lines += [f"{result[0]} = {head} {{\n{body}\n}}"] * 2
        values.append(result)
        return self.rng.choice(lines)

    def unregistered(self, values, depth):
        rng = self.rng
        results = some(rng, lambda: self.fresh(any_type(rng, 1)))
        regions = some(rng, lambda: rng.choice([self.blocks, self.cycle])(values, depth - 1), 2 if depth else 0)
        parts = f"<{{p = {any_attribute(rng, 1)}}}> " if rng.random() < 0.3 else ""
        parts += f"({', '.join(regions)}) " if regions else ""
        line = self.generic(results, some(rng, lambda: rng.choice(values)), f"{parts}{{a = {any_attribute(rng, 1)}}}")
        values += results
        return line

    def generic(self, results, operands, middle=""):
        def column(values, index):
            return ", ".join(value[index] for value in values)

        names = f"{column(results, 0)} = " if results else ""
        return f'{names}"x.op"({column(operands, 0)}) {middle} : ({column(operands, 1)}) -> ({column(results, 1)})'

    def blocks(self, values, depth):
        count = self.rng.randrange(3)
        text = ""
        for index in range(count):
            arguments = some(self.rng, lambda: self.fresh(any_type(self.rng, 0)), 2)
            text += f"^b{index}({', '.join(map(': '.join, arguments))}):\n{self.ops(values + arguments, depth)}"
            text += self.generic([], [], f"[^b{count - 1}, ^b1]" if count > 1 else "") + "\n"
        return f"{{\n{text}}}"

    def cycle(self, values, depth):
        nodes = some(self.rng, lambda: self.fresh("f32"), 4, 1)
        return "{\n" + "".join(self.generic([node], self.rng.choices(nodes, k=2)) + "\n" for node in nodes) + "}"


TOKEN = re.compile(rb'"(?:[^"\\\n]|\\.)*"|[%^#!@$]?[\w.]+|\s+|.', re.DOTALL)
INTRUDERS = [b"\0", b"\xff", b"-", b"0", b"-1", b"9" * 30, b"0x", b"?", b'"', b"<", b">", b"[]", b"()", b"{}", b"1.0"]


def damage_tokens(rng, data):
    tokens = TOKEN.findall(data)
    for _ in range(rng.randint(1, 2)):
        at = rng.choice([index for index, token in enumerate(tokens) if not token.isspace()] or [0])
        choices = [[], tokens[at : at + 1] * 2, [rng.choice(INTRUDERS)], rng.sample(tokens, min(len(tokens), 1))]
        tokens[at : at + 1] = rng.choice(choices)
    return b"".join(tokens[: rng.randint(0, len(tokens))] if rng.random() < 0.1 else tokens)


def damage_bytes(rng, data):
    damaged = bytearray(data)
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(4, len(data))
        damaged[at] = rng.choice([0, 1, 0x80, 0xFF, rng.randrange(256), data[at] ^ 2, (data[at] + 2) % 256])
    return bytes(damaged)
