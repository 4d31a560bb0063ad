"""Ops declared in Python: the assembly-format language, constraints, traits, and mistakes in definitions."""

import sys

import pytest

import brogue
from brogue import Block, Error, Value
from brogue import declare as d
from brogue.declare import Op, operand, prop, region, result, successor
from brogue.types import F32, I1, I32, INDEX, IntegerType

COLOUR = d.Enum("Colour", ["red", "green", "2d"])
ACCESS = d.BitEnum("Access", {"none": 0, "read": 1, "write": 2})
T = d.Same(IntegerType)


def _verify_even(op):
    if len(op.operands) % 2:
        raise op.error("needs an even number of operands")


PAIRED = d.Trait("Paired", verify=_verify_even, signature_only=True)


class Box(d.DialectType, name="t.box"):
    size = d.parameter(int)


class Add(Op, name="t.add", syntax="$lhs `,` $rhs attr-dict `:` type($result)"):
    lhs = operand(T)
    rhs = operand(T)
    result = result(T)


class Groups(
    Op,
    name="t.groups",
    syntax="(`fast` $fast^)? (`(` $a^ `:` type($a) `)`) : (`nothing`)? `[` $rest `]` $colour $access attr-dict",
):
    a = operand(optional=True)
    rest = operand(INDEX, variadic=True)
    colour = prop(d.enum_attr(COLOUR, 32))
    access = prop(d.enum_attr(ACCESS, 32))
    fast = prop(d.UNIT_ATTR, default=False)
    count = prop(d.I64_ATTR, default=4)


class Clauses(Op, name="t.clauses", syntax="oilist(`if` `(` $when `)` | `size` $size | `quiet` $quiet) attr-dict"):
    when = operand(I1, default=None)
    size = prop(d.I32_ATTR, default=None)
    quiet = prop(d.UNIT_ATTR, default=False)


class Boxes(Op, name="t.boxes", syntax="prop-dict attr-dict `:` type($short) `,` qualified(type($long))"):
    label = prop(d.STRING_ATTR, default=None)
    short = result(Box)
    long = result(Box)


class Repeat(Op, name="t.repeat", syntax="$times custom<Types>(ref($times), type($outputs)) attr-dict"):
    times = prop(d.I64_ATTR)
    outputs = result(variadic=True)

    @staticmethod
    def parse_types(p, times):
        p.expect("of")
        return [p.parse_type()] * times

    @staticmethod
    def print_types(p, op, times, types):
        p.write("of ")
        p.type(types[0])


class Call(
    Op, name="t.call", traits=[PAIRED], syntax="`(` operands `)` attr-dict `:` functional-type(operands, results)"
):
    inputs = operand(d.scalar_or_vector_of(F32, I32), variadic=True)
    outputs = result(variadic=True)


class Rows(Op, name="t.rows", syntax="$rows attr-dict `:` type($rows)"):
    rows = operand(segments="row_sizes")


class End(Op, name="t.end", traits=[d.TERMINATOR], syntax="attr-dict"):
    pass


class Jump(Op, name="t.jump", traits=[d.TERMINATOR], syntax="`[` $targets `]` attr-dict"):
    targets = successor(variadic=True)


class Scope(Op, name="t.scope", traits=[d.implicit_terminator("t.end")], syntax="$body (`else` $other^)? attr-dict"):
    body = region(d.sized_region(1))
    other = region()


class Wrap(Op, name="t.wrap", syntax="$input attr-dict `:` type($input)"):
    input = operand(d.with_part(IntegerType, lambda type: IntegerType(type.width), I32, "32 bits wide"))
    box = result(Box)

    def infer_types(self):
        return [Box(self.input.type.width)]


CONTEXT = brogue.Context()
CONTEXT.add(d.Dialect("t", [sys.modules[__name__]]))
HEADER = "func.func @f(%arg0: i32, %arg1: index, %arg2: i1, %arg3: f32) {\n"


def parse(line):
    return brogue.parse(f"{HEADER}{line}\nreturn\n}}", CONTEXT)


def first_op(module):
    return module.body.entry.first_op.body.entry.first_op


@pytest.mark.parametrize(
    "line",
    [
        "%0 = t.add %arg0, %arg0 {note} : i32",
        't.groups nothing[] red "none"',
        't.groups fast(%arg3 : f32)[%arg1, %arg1] "2d" "read|write" {count = 5 : i64}',
        "t.clauses",
        "t.clauses if(%arg2) size 3 quiet",
        '%0:2 = t.boxes <{label = "x"}> {other} : <1>, !t.box<2>',
        "%0:3 = t.repeat 3 of f32",
        "%0:2 = t.call(%arg0, %arg3) : (i32, f32) -> (i1, i1)",
        "t.rows (%arg0, %arg3), (), (%arg1) : (i32, f32), (), (index)",
        "t.scope {\n} else {\n  t.clauses\n}",
        "%0 = t.wrap %arg0 : i32",
    ],
)
def test_custom_form_round_trips_through_the_generic_form(line):
    generic = brogue.to_text(parse(line), generic=True)
    assert str(first_op(brogue.parse(generic, CONTEXT))) == line


def test_clauses_come_in_any_order_but_once():
    assert str(first_op(parse("t.clauses quiet if(%arg2)"))) == "t.clauses if(%arg2) quiet"
    with pytest.raises(Error, match="`quiet` clause can appear at most once"):
        parse("t.clauses quiet quiet")


def test_successors():
    module = brogue.parse("func.func @f() {\nt.jump [^a, ^a]\n^a:\nreturn\n}", CONTEXT)
    assert "t.jump[^bb1, ^bb1]\n  ^bb1:  // 2 preds: ^bb0, ^bb0" in str(module)


def test_accessors_give_python_values():
    op = first_op(parse('t.groups fast nothing [%arg1] green "read|write"'))
    assert (op.a, len(op.rest), op.colour, op.access, op.fast, op.count) == (
        None,
        1,
        "green",
        {"read", "write"},
        True,
        4,
    )
    assert str(op.properties["operandSegmentSizes"]) == "array<i32: 0, 1>"
    assert str(first_op(parse("%0 = t.wrap %arg0 : i32")).box.type) == "!t.box<32>"


def test_constructors_infer_types_and_match_takes_ops_apart():
    x, y = Block([I32, I32]).arguments
    match Add(Add(x, y).result, y):
        case Add(Value(Add(first, second)), third) as total:
            assert (first, second, third, total.result.type) == (x, y, y, I32)
        case _:
            pytest.fail("no match")


def test_a_trait_of_ones_own_can_be_queried():
    assert first_op(parse("t.call() : () -> ()")).has_trait(PAIRED)
    assert not first_op(parse("t.clauses")).has_trait("Paired")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('"t.add"(%arg0, %arg2) : (i32, i1) -> i32', "failed to verify that all of {lhs, rhs, result} have same type"),
        ("t.add %arg3, %arg3 : f32", "invalid kind of type specified: expected builtin.integer, but found 'f32'"),
        ('"t.add"(%arg0) : (i32) -> i32', "'t.add' op expected 2 operands, but found 1"),
        ("t.call(%arg0) : (i32) -> ()", "'t.call' op needs an even number of operands"),
        (
            "t.call(%arg2) : (i1) -> ()",
            "operand #0 must be variadic of 32-bit float or 32-bit signless integer or vector",
        ),
        ("t.groups nothing [] blue none", "following enum values for attribute 'colour' [red, green, 2d]"),
        ('"t.groups"() : () -> ()', "'t.groups' op requires attribute 'access'"),
        ("t.clauses {size = 1.0}", "attribute 'size' failed to satisfy constraint: 32-bit signless integer attribute"),
        ('"t.clauses"(%arg2, %arg2) : (i1, i1) -> ()', "operand group starting at #0 requires 0 or 1 element"),
        ('"t.scope"() ({}, {}) : () -> ()', "region #0 ('body') failed to verify constraint: region with 1 blocks"),
        ("t.wrap %arg2 : i1", "operand #0 must be 32 bits wide, but got 'i1'"),
        ('"t.wrap"(%arg0) : (i32) -> !t.box<1>', "inferred type(s) '!t.box<32>' are incompatible with return type(s)"),
    ],
)
def test_invalid_ops(line, message):
    with pytest.raises(Error) as caught:
        parse(line)
    assert message in caught.value.message
    assert caught.value.diagnostics[0].position.line == 2


@pytest.mark.parametrize(
    ("keywords", "field", "line", "message"),
    [
        ("syntax='$vale attr-dict'", "value = operand(I32)", 4, "did you mean '$value'?"),
        ("syntax='$value'", "value = operand(I32)", 4, "'attr-dict' directive not found"),
        ("syntax='attr-dict'", "value = operand(I32)", 4, "operand #0, named 'value', not found"),
        ("syntax='$value attr-dict'", "value = operand()", 4, "type of operand #0, named 'value', is not buildable"),
        ("syntax='$value $value attr-dict'", "value = operand(I32)", 4, "operand 'value' is already bound"),
        ("syntax='(`a` $value)? attr-dict'", "value = operand(I32)", 4, "optional group has no anchor element"),
        ("syntax='(`a` $value^)? attr-dict'", "value = operand(I32)", 4, "only variable length operands can be used"),
        ("syntax='(type($value)^)? $value attr-dict'", "value = operand(variadic=True)", 4, "first parsable element"),
        ("traits=['pure']", "value = operand()", 4, "expected a Trait in `traits`"),
        ("traits=[all_types_match('value', 'ohter')]", "value = operand()", 4, "'ohter', which is not a field"),
        ("traits=[]", "value: int", 4, "field 'value' needs '= operand(...)'"),
        ("traits=[]", "value = operand('i32')", 5, "expected a constraint, a type, or a class"),
        ("traits=[]", "name = prop()", 5, "a field cannot be named 'name'; call it 'name_'"),
        ("traits=[]", "value = prop(I64_ATTR.where(lambda a: a.value > 0, 'above 0'), default=0)", 5, "the default of"),
    ],
)
def test_a_mistake_is_reported_at_its_own_line(tmp_path, keywords, field, line, message):
    path = tmp_path / "mine.py"
    imports = "from brogue.declare import *\nfrom brogue.types import I32\n\n"
    path.write_text(f"{imports}class A(Op, name='m.a', {keywords}):\n    {field}\nDIALECT = Dialect('m', [A])\n")
    with pytest.raises(Error) as caught:
        brogue.load(path, brogue.Context())
    assert message in caught.value.message
    assert (caught.value.diagnostics[0].position.file, caught.value.diagnostics[0].position.line) == (str(path), line)


def test_every_built_in_format_compiles():
    from brogue.text.formats.op_syntax import syntax_of

    context = brogue.Context()
    specs = [context.op_spec(op) for name in context.dialect_names for op in context.dialect(name).op_names]
    assert [spec.name for spec in specs if spec.syntax is not None and not syntax_of(spec).can_print] == []
    core = "builtin func arith math cf scf memref tensor index ub vector".split()
    assert sum(spec.dialect_name in core for spec in specs) == 240


def test_an_op_stands_for_its_only_result_whatever_field_is_called_result():
    class Passing(Op, name="shadow.passing"):
        out: Value = result(I32)
        result: Value = operand(I32)

    class Listing(Op, name="shadow.listing"):
        inputs: tuple[Value, ...] = operand(I32, variadic=True)
        result: tuple[Value, ...] = d.result(I32, variadic=True)

    argument = Block([I32]).arguments[0]
    first = Passing(argument)
    second = Listing([first], result_types=[I32])
    third = Passing(second)
    assert second.operands == first.results and third.operands == second.results
    third.result = first
    assert third.operands == first.results
