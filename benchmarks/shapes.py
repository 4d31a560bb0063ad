"""Programs that grow in one direction. Each function takes a size and gives the text of a module."""

from collections.abc import Callable, Iterable

SHAPES: dict[str, tuple[Callable[[int], str], int]] = {}

STORE = "memref.store %x, %m[] : memref<i32>"
RETURN = "return %x : i32"
BOUNDS = "%z = arith.constant 0 : index\n%o = arith.constant 1 : index"


def shape(size: int):
    """Lists a shape, with the smaller of the two sizes at which it is timed."""

    def add(make: Callable[[int], str]) -> Callable[[int], str]:
        SHAPES[make.__name__] = make, size
        return make

    return add


def function(*parts: str | Iterable[str]) -> str:
    lines = [line for part in parts for line in ([part] if isinstance(part, str) else part)]
    return "func.func @f(%x: i32, %c: i1, %m: memref<i32>, %n: index) -> i32 {\n" + "\n".join(lines) + "\n}\n"


@shape(400)
def switch(n):
    cases = ", ".join(f"{i}: ^b{i}(%x : i32)" for i in range(n))
    blocks = (f"^b{i}(%a{i}: i32): %r{i} = arith.muli %a{i}, %x : i32\ncf.br ^e(%r{i} : i32)" for i in range(n))
    return function(f"cf.switch %x : i32, [default: ^e(%x : i32), {cases}]", blocks, "^e(%r: i32): return %r : i32")


@shape(400)
def switch_that_falls_through(n):
    cases = ", ".join(f"{i}: ^b{i}" for i in range(n))
    blocks = (f"^b{i}: {STORE if i % 2 and i > n // 2 else ''}\ncf.br ^b{i + 1}" for i in range(n))
    return function(f"cf.switch %x : i32, [default: ^b{n}, {cases}]", blocks, f"^b{n}: {RETURN}")


@shape(400)
def llvm_switch(n):
    cases = ", ".join(f"{i}: ^b{i}" for i in range(n))
    blocks = "\n".join(
        f"^b{i}: %r{i} = llvm.mul %x, %x : i32\nllvm.store %r{i}, %p : i32, !llvm.ptr\nllvm.br ^e" for i in range(n)
    )
    start = "%p = llvm.alloca %x x i32 : (i32) -> !llvm.ptr\nllvm.store %x, %p : i32, !llvm.ptr"
    end = "^e: %r = llvm.load %p : !llvm.ptr -> i32\nllvm.return %r : i32"
    return f"llvm.func @f(%x: i32) -> i32 {{\n{start}\nllvm.switch %x : i32, ^e [{cases}]\n{blocks}\n{end}\n}}"


@shape(400)
def index_switch(n):
    return function(
        "scf.index_switch %n", (f"case {i} {{ {STORE}\nscf.yield }}" for i in range(n)), "default {}", RETURN
    )


@shape(1000)
def chained_blocks(n):
    return function("cf.br ^b0", (f"^b{i}: {STORE}\ncf.br ^b{i + 1}" for i in range(n)), f"^b{n}: {RETURN}")


@shape(1000)
def empty_blocks(n):
    return function(
        "cf.cond_br %c, ^b0, ^e",
        (f"^b{i}: cf.br ^b{i + 1}" for i in range(n)),
        f"^b{n}: {STORE}\ncf.br ^e\n^e: {RETURN}",
    )


@shape(1000)
def blocks_in_reverse(n):
    blocks = (f"^b{i}: {STORE}\ncf.br ^b{i + 1}" for i in reversed(range(n)))
    return function("cf.br ^b0", f"^b{n}: {RETURN}", blocks)


@shape(400)
def diamonds(n):
    blocks = (f"^b{i}: cf.cond_br %c, ^t{i}, ^b{i + 1}\n^t{i}: {STORE}\ncf.br ^b{i + 1}" for i in range(n))
    return function("cf.br ^b0", blocks, f"^b{n}: {RETURN}")


@shape(400)
def early_exits(n):
    def block(i):
        test = f"%v{i} = memref.load %m[] : memref<i32>\n%c{i} = arith.cmpi eq, %v{i}, %x : i32"
        return f"^b{i}: {test}\ncf.cond_br %c{i}, ^e(%v{i} : i32), ^b{i + 1}"

    return function("cf.br ^b0", map(block, range(n)), f"^b{n}: {RETURN}", "^e(%r: i32): return %r : i32")


@shape(400)
def slots(n):
    def slot(i):
        store = f"memref.store %x, %s{i}[] : memref<i32>"
        load = f"%v{i} = memref.load %s{i}[] : memref<i32>\nmemref.store %v{i}, %m[] : memref<i32>"
        return f"cf.cond_br %c, ^t{i}, ^j{i}\n^t{i}: {store}\ncf.br ^j{i}\n^j{i}: {load}"

    allocas = (f"%s{i} = memref.alloca() : memref<i32>" for i in range(n))
    return function(allocas, map(slot, range(n)), RETURN)


@shape(400)
def block_arguments(n):
    passed = f"^e({', '.join(['%x'] * n)} : {', '.join(['i32'] * n)})"
    arguments = ", ".join(f"%a{i}: i32" for i in range(n))
    return function(
        f"cf.cond_br %c, ^t, {passed}", f"^t: {STORE}\ncf.br {passed}", f"^e({arguments}): return %a0 : i32"
    )


@shape(400)
def chained_ifs(n):
    return function([f"scf.if %c {{ {STORE} }}"] * n, RETURN)


@shape(400)
def ifs_apart(n):
    return function([f"scf.if %c {{ {STORE} }}\n{STORE}"] * n, RETURN)


@shape(400)
def ifs_with_results(n):
    def choice(i):
        then = f"%t = arith.muli %v{i}, %x : i32\nscf.yield %t : i32"
        return f"%v{i + 1} = scf.if %c -> i32 {{ {then} }} else {{ {STORE}\nscf.yield %v{i} : i32 }}"

    return function("%v0 = arith.muli %x, %x : i32", map(choice, range(n)), f"return %v{n} : i32")


@shape(100)
def nested_ifs(n):
    def level(i):
        return f"%v{i} = memref.load %m[] : memref<i32>\n%c{i} = arith.cmpi eq, %v{i}, %x : i32\nscf.if %c{i} {{"

    return function(map(level, range(n)), STORE, "}" * n, RETURN)


@shape(100)
def nested_loops(n):
    def level(i):
        body = f"%k{i} = arith.muli %x, %x : i32\nmemref.store %k{i}, %m[] : memref<i32>"
        return f"scf.for %i{i} = %z to %n step %o {{ {body}"

    return function(BOUNDS, map(level, range(n)), "}" * n, RETURN)


@shape(400)
def chained_loops(n):
    body = "%k = arith.muli %x, %x : i32\nmemref.store %k, %m[] : memref<i32>"
    return function(BOUNDS, [f"scf.for %i = %z to %n step %o {{ {body} }}"] * n, RETURN)


@shape(1000)
def long_loop_body(n):
    def step(i):
        invariant = f"%k{i} = arith.constant {i % 2} : i32\n%v{i + 1} = arith.addi %v{i}, %k{i} : i32"
        return f"{invariant}\n%w{i} = arith.muli %v{i}, %a : i32"

    start = "%r = scf.for %i = %z to %n step %o iter_args(%a = %x) -> i32 {\n%v0 = arith.muli %x, %x : i32"
    return function(BOUNDS, start, map(step, range(n)), f"scf.yield %w{n - 1} : i32 }}\nreturn %r : i32")


@shape(200)
def carried_values(n):
    inits, types = ", ".join(f"%a{i} = %x" for i in range(n)), ", ".join(["i32"] * n)
    body = (f"%b{i} = arith.muli %a{i}, %x : i32" for i in range(n))
    yielded = ", ".join(f"%b{i}" if i % 2 else f"%a{i}" for i in range(n))
    end = f"scf.yield {yielded} : {types} }}"
    return function(
        BOUNDS,
        f"%r:{n} = scf.for %i = %z to %n step %o iter_args({inits}) -> ({types}) {{",
        body,
        end,
        "return %r#1 : i32",
    )


@shape(400)
def idle_carried_values(n):
    inits, types = ", ".join(f"%a{i} = %x" for i in range(n)), ", ".join(["i32"] * n)
    end = f"scf.yield {', '.join(f'%a{i}' for i in range(n))} : {types} }}"
    loop = f"%r:{n} = scf.for %i = %z to %n step %o iter_args({inits}) -> ({types}) {{"
    return function(BOUNDS, loop, STORE, end, RETURN)


@shape(400)
def regions_with_branches(n):
    return function(
        [f"scf.execute_region {{ cf.cond_br %c, ^a, ^b\n^a: {STORE}\ncf.br ^b\n^b: scf.yield }}"] * n, RETURN
    )


CALLEE = """func.func private @g(%x: i32, %c: i1) -> i32 {
cf.cond_br %c, ^a, ^b
^a: return %x : i32
^b: %a = arith.muli %x, %x : i32
return %a : i32
}
"""


@shape(400)
def calls(n):
    steps = (f"%v{i + 1} = call @g(%v{i}, %c) : (i32, i1) -> i32" for i in range(n))
    return CALLEE + function("%v0 = arith.muli %x, %x : i32", steps, f"return %v{n} : i32")


@shape(400)
def call_chain(n):
    def link(i):
        body = f"%r = call @g{i}(%x) : (i32) -> i32\n%y = arith.muli %r, %x : i32\nreturn %y : i32"
        return f"func.func {'private' if i + 1 < n else ''} @g{i + 1}(%x: i32) -> i32 {{ {body} }}"

    return "\n".join(["func.func private @g0(%x: i32) -> i32 { return %x : i32 }", *map(link, range(n))])


@shape(200)
def llvm_calls(n):
    callee = """llvm.func @g(%p: !llvm.ptr {llvm.noalias}, %b: !llvm.ptr {llvm.byval = i32}, %c: i1) {
      %v = llvm.load %b : !llvm.ptr -> i32
      llvm.cond_br %c, ^a, ^b
      ^a: llvm.store %v, %p : i32, !llvm.ptr
      llvm.return
      ^b: llvm.return }"""
    steps = "llvm.call @g(%p, %q, %c) : (!llvm.ptr, !llvm.ptr, i1) -> ()\n" * n
    return f"{callee}\nllvm.func @f(%p: !llvm.ptr, %q: !llvm.ptr, %c: i1) {{\n{steps}llvm.return }}"


@shape(400)
def debug_information(n):
    """Each variable has a type that leads to all the others."""
    types = ['#t0 = #llvm.di_basic_type<tag = DW_TAG_base_type, name = "int">']
    for i in range(1, n):
        bases = f"#t{(i - 1) // 2}, #t{i // 3}"
        types.append(f'#t{i} = #llvm.di_composite_type<tag = DW_TAG_structure_type, name = "s{i}", elements = {bases}>')
    whole = ", ".join(f"#t{i}" for i in range(n))
    types.append(f"#all = #llvm.di_composite_type<tag = DW_TAG_structure_type, elements = {whole}>")
    scope = '#scope = #llvm.di_subprogram<name = "f">'
    notes = (
        f"llvm.intr.dbg.value #llvm.di_local_variable<scope = #scope, line = {i}, type = #all> = %x : i32"
        for i in range(n)
    )
    return "\n".join([*types, scope, function(notes, RETURN)])


@shape(400)
def functions(n):
    def pair(i):
        callee = f"func.func private @g{i}(%x: i32) -> i32 {{ %y = arith.muli %x, %x : i32\nreturn %y : i32 }}"
        return f"{callee}\nfunc.func @f{i}(%x: i32) -> i32 {{ %y = call @g{i}(%x) : (i32) -> i32\nreturn %y : i32 }}"

    return "\n".join(map(pair, range(n)))
