"""Seeded programs in which a few small tensors meet again and again, through views, loops, branches and calls."""

import random

BIG, SMALL = "tensor<4xi32>", "tensor<2xi32>"
SAME, REVERSED = "affine_map<(i) -> (i)>", "affine_map<(i) -> ({} - i)>"
SCALARS = "%n: index, %p: i1, %q: i1"


def typed(values):
    return f"{', '.join(name for name, _ in values)} : {', '.join(type for _, type in values)}"


def declared(values):
    return ", ".join(f"{name}: {type}" for name, type in values)


def size_of(type):
    return 4 if type == BIG else 2


class Program:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.functions = []
        self.count = 0

    def fresh(self, sigil="%v"):
        self.count += 1
        return f"{sigil}{self.count}"

    def function(self, header, arguments, types, depth, steps, attributes=""):
        body = Body(self, arguments, depth, ["%c0", "%c1"])
        body.lines += [f"%c{n} = arith.constant {n} : index" for n in range(4)]
        body.grow(steps)
        end = f"return {typed([body.pick(type) for type in types])}"
        listed = "".join(f", {name}: {type} {attributes}" for name, type in arguments)
        self.functions.append(f"func.func {header}({SCALARS}{listed}) -> ({', '.join(types)}) {body.closed(end)}")


class Body:
    """The ops of one block. `counters` are indices that are 0 or 1."""

    def __init__(self, program, pool, depth, counters):
        self.program, self.random, self.pool, self.depth = program, program.random, list(pool), depth
        self.counters = counters
        self.lines = []

    def closed(self, end):
        return "{\n" + "\n".join([*self.lines, end]) + "\n}"

    def emit(self, text):
        self.lines.append(f"{(name := self.program.fresh())} = {text}")
        return name

    def define(self, text, *types):
        values = self.named(types)
        self.lines.append(f"{', '.join(name for name, _ in values)} = {text}")
        self.pool += values
        return values[0]

    def named(self, types):
        return [(self.program.fresh(), type) for type in types]

    def some_types(self):
        return self.random.choices([BIG, BIG, BIG, SMALL], k=self.random.choice([1, 1, 2, 3]))

    def number(self):
        return self.emit(f"arith.constant {self.random.randrange(1, 999)} : i32")

    def counter(self):
        return self.random.choice(self.counters[-2:])

    def condition(self):
        if self.random.random() < 0.5:
            return self.random.choice(["%p", "%q"])
        return self.emit(f"arith.cmpi eq, {self.counter()}, %c0 : index")

    def pick(self, type):
        known = [value for value in self.pool if value[1] == type]
        if known and self.random.random() < 0.88:
            return self.random.choice(known[-self.random.choice([1, 2, 5]) :])
        match self.random.randrange(5):
            case 0 | 1:
                return self.define(
                    f"arith.constant dense<{self.random.sample(range(99), size_of(type))}> : {type}", type
                )
            case 2:
                return self.define(f"tensor.empty() : {type}", type)
            case 3:
                return self.define(f"tensor.splat {self.number()} : {type}", type)
        return self.define(f"tensor.from_elements {', '.join([self.number()] * size_of(type))} : {type}", type)

    def any(self):
        return self.pick(self.random.choice([BIG, BIG, SMALL]))

    def grow(self, steps):
        kinds = [self.show, self.show, self.show, self.change, self.change, self.change, self.update_slice]
        kinds += [self.update_slice, self.take_slice, self.put_slice, self.select, self.reshape, self.join]
        if self.depth:
            kinds += [self.for_loop, self.for_loop, self.while_loop, self.forall, self.branch, self.switch]
            kinds += [self.call, self.call, self.blocks, self.recursion]
        for _ in range(steps):
            self.random.choice(kinds)()

    def inner(self, arguments=(), counter=None):
        body = Body(self.program, [*self.pool, *arguments], self.depth - 1, self.counters + [counter] * bool(counter))
        body.grow(self.random.randrange(4))
        return body

    def yielding(self, types, arguments=(), counter=None):
        body = self.inner(arguments, counter)
        return body.closed(f"scf.yield {typed([body.pick(type) for type in types])}")

    def show(self):
        name, type = self.any()
        for at in range(size_of(type)):
            self.lines.append(f"vector.print {self.emit(f'tensor.extract {name}[%c{at}] : {type}')} : i32")

    def change(self, dest=None):
        name, type = dest or self.any()
        outs = f"outs({name} : {type})"
        match self.random.randrange(7):
            case 0:
                return self.define(f"linalg.fill ins({self.number()} : i32) {outs} -> {type}", type)
            case 1 | 2:
                return self.define(f"tensor.insert {self.number()} into {name}[{self.counter()}] : {type}", type)
            case 3:
                return self.define(f"linalg.copy ins({typed([self.pick(type)])}) {outs} -> {type}", type)
            case 4:
                source, lanes = self.any(), "vector<2xi32>"
                read = self.emit(f"vector.transfer_read {source[0]}[%c0], {self.number()} : {source[1]}, {lanes}")
                return self.define(f"vector.transfer_write {read}, {name}[%c0] : {lanes}, {type}", type)
        first = self.random.choice([SAME, SAME, REVERSED.format(size_of(type) - 1)])
        a, b, c, d = (self.program.fresh() for _ in range(4))
        return self.define(
            f'linalg.generic {{indexing_maps = [{first}, {SAME}, {SAME}], iterator_types = ["parallel"]}}'
            f" ins({typed([self.pick(type), self.pick(type)])}) {outs} {{\n^bb0({a}: i32, {b}: i32, {c}: i32):\n"
            f"{d} = arith.addi {a}, {self.random.choice([b, c])} : i32\nlinalg.yield {d} : i32\n}} -> {type}",
            type,
        )

    def place(self):
        return self.random.choice([f"[{self.counter()}] [2] [{step}]" for step in (1, 2)] + ["[2] [2] [1]"])

    def take_slice(self, whole=None, place=None):
        source = (whole or self.pick(BIG))[0]
        return self.define(f"tensor.extract_slice {source}{place or self.place()} : {BIG} to {SMALL}", SMALL)

    def put_slice(self, part=None, whole=None, place=None):
        source, dest = (part or self.pick(SMALL))[0], (whole or self.pick(BIG))[0]
        self.define(f"tensor.insert_slice {source} into {dest}{place or self.place()} : {SMALL} into {BIG}", BIG)

    def update_slice(self):
        whole, place = self.pick(BIG), self.place()
        part = self.change(self.take_slice(whole, place))
        self.grow(self.random.choice([0, 0, 1]))
        self.put_slice(part, whole, self.random.choice([place, place, place, None]))

    def select(self):
        first = self.any()
        self.define(f"arith.select {self.condition()}, {first[0]}, {self.pick(first[1])[0]} : {first[1]}", first[1])

    def reshape(self):
        square = "tensor<2x2xi32>"
        wide = self.emit(f"tensor.expand_shape {self.pick(BIG)[0]} [[0, 1]] output_shape [2, 2] : {BIG} into {square}")
        self.define(f"tensor.collapse_shape {wide} [[0, 1]] : {square} into {BIG}", BIG)

    def join(self):
        first, second = self.pick(SMALL)[0], self.pick(SMALL)[0]
        if self.random.random() < 0.5:
            self.define(f"tensor.concat dim(0) {first}, {second} : ({SMALL}, {SMALL}) -> {BIG}", BIG)
        else:
            border = f"^bb0({self.program.fresh()}: index):\ntensor.yield {self.number()} : i32"
            self.define(f"tensor.pad {first} low[1] high[1] {{\n{border}\n}} : {SMALL} to {BIG}", BIG)

    def assigned(self, arguments):
        return ", ".join(f"{name} = {self.pick(type)[0]}" for name, type in arguments)

    def for_loop(self):
        types, counter = self.some_types(), self.program.fresh()
        carried = self.named(types)
        head = f"{counter} = %c0 to {self.random.choice(['%n', '%c2'])} step %c1 iter_args({self.assigned(carried)})"
        self.define(f"scf.for {head} -> ({', '.join(types)}) {self.yielding(types, carried, counter)}", *types)

    def while_loop(self):
        types, (count, counter) = self.some_types(), self.named(["index", "index"])
        first, second = self.named(types), self.named(types)
        head, signature = f"({self.assigned(first)}, {count[0]} = %c0)", f"({', '.join(types)}, index)"
        before, after = self.inner(first), self.inner(second, counter[0])
        goes_on = before.emit(f"arith.cmpi ult, {count[0]}, %n : index")
        passed = typed([*map(before.pick, types), count])
        following = after.emit(f"arith.addi {counter[0]}, %c1 : index"), "index"
        again = f"scf.yield {typed([*map(after.pick, types), following])}"
        after.lines.insert(0, f"^bb0({declared([*second, counter])}):")
        regions = f"{before.closed(f'scf.condition({goes_on}) {passed}')} do {after.closed(again)}"
        self.define(f"scf.while {head} : {signature} -> {signature} {regions}", *types, "index")

    def forall(self):
        """A thread sees only its own part of the shared tensor."""
        thread, shared, part = (self.program.fresh() for _ in range(3))
        head, place = f"({thread}) in (2) shared_outs({shared} = {self.pick(BIG)[0]})", f"[{thread}] [2] [2]"
        body = self.inner([(part, SMALL)], thread)
        body.lines.insert(0, f"{part} = tensor.extract_slice {shared}{place} : {BIG} to {SMALL}")
        insert = f"tensor.parallel_insert_slice {body.pick(SMALL)[0]} into {shared}{place} : {SMALL} into {BIG}"
        self.define(f"scf.forall {head} -> {BIG} {body.closed(f'scf.forall.in_parallel {{ {insert} }}')}", BIG)

    def branch(self):
        types = self.some_types()
        head = f"scf.if {self.condition()} -> ({', '.join(types)})"
        self.define(f"{head} {self.yielding(types)} else {self.yielding(types)}", *types)

    def switch(self):
        types = self.some_types()
        head = f"scf.index_switch {self.counter()} -> {', '.join(types)}"
        self.define(f"{head}\ncase 0 {self.yielding(types)}\ndefault {self.yielding(types)}", *types)

    def blocks(self):
        """A loop of branches, whose body may be skipped."""
        types, count = self.some_types(), (self.program.fresh(), "index")
        head, skip, latch, end = (self.program.fresh("^b") for _ in range(4))
        carried, merged = self.named(types), self.named(types)
        entry = self.inner()
        entry.lines.append(f"cf.br {head}({typed([*map(entry.pick, types), ('%c0', 'index')])})")
        entry.depth += 1
        first = entry.inner(carried, count[0])
        first.depth += 1
        second, third = first.inner(), first.inner(merged)
        passed = typed([*map(first.pick, types)])
        first.lines.append(f"cf.cond_br {first.condition()}, {skip}, {latch}({passed})")
        second.lines.append(f"cf.br {latch}({typed([*map(second.pick, types)])})")
        following = third.emit(f"arith.addi {count[0]}, %c1 : index")
        passed = typed([*map(third.pick, types), (following, "index")])
        goes_on = third.emit(f"arith.cmpi ult, {following}, %n : index")
        third.lines.append(f"cf.cond_br {goes_on}, {head}({passed}), {end}")
        third.depth += 1
        last = third.inner()
        result = f"scf.yield {typed([*map(last.pick, types)])}"
        entry.lines += [f"{head}({declared([*carried, count])}):", *first.lines, f"{skip}:", *second.lines]
        entry.lines += [f"{latch}({declared(merged)}):", *third.lines, f"{end}:", *last.lines]
        self.define(f"scf.execute_region -> ({', '.join(types)}) {entry.closed(result)}", *types)

    def call_of(self, name, count, inputs, outputs):
        arguments = typed([(count, "index"), ("%q", "i1"), ("%p", "i1"), *map(self.pick, inputs)]).split(" : ")
        self.define(f"func.call {name}({arguments[0]}) : ({arguments[1]}) -> ({', '.join(outputs)})", *outputs)

    def call(self):
        name, inputs, outputs = self.program.fresh("@f"), self.some_types(), self.some_types()
        self.program.function(f"private {name}", self.named(inputs), outputs, self.depth - 1, self.random.randrange(5))
        self.call_of(name, "%n", inputs, outputs)

    def recursion(self):
        name, inputs, outputs = self.program.fresh("@f"), self.some_types(), self.some_types()
        arguments = self.named(inputs)
        body = Body(self.program, arguments, 1, ["%c0", "%c1"])
        body.lines += [f"%c{n} = arith.constant {n} : index" for n in range(4)]
        deeper = body.inner()
        deeper.call_of(name, deeper.emit("arith.subi %n, %c1 : index"), inputs, outputs)
        deeper.grow(2)
        regions = body.yielding(outputs), deeper.closed(f"scf.yield {typed([*map(deeper.pick, outputs)])}")
        is_last = body.emit("arith.cmpi eq, %n, %c0 : index")
        body.define(f"scf.if {is_last} -> ({', '.join(outputs)}) {regions[0]} else {regions[1]}", *outputs)
        end = f"return {typed(body.pool[-len(outputs) :])}"
        signature = f"({SCALARS}, {declared(arguments)}) -> ({', '.join(outputs)})"
        self.program.functions.append(f"func.func private {name}{signature} {body.closed(end)}")
        self.call_of(name, "%n", inputs, outputs)


def generate(seed):
    """`@main` takes a count of at most 2, two flags and two tensors that it may not write to."""
    program = Program(seed)
    arguments, steps = [("%a", BIG), ("%b", BIG)], program.random.choice([3, 5, 8])
    program.function("@main", arguments, [BIG, BIG, SMALL], 2, steps, "{bufferization.writable = false}")
    return "\n".join(program.functions)
