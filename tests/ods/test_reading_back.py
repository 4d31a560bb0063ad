"""What is printed reads back as the same IR, whatever the format."""

import random

import pytest

import brogue
from brogue.cli.main import main
from brogue.declare import (
    ANY_TYPE,
    I64_ATTR,
    NO_TERMINATOR,
    PROPERTIES_AS_ATTRIBUTES,
    Dialect,
    Op,
    operand,
    prop,
    region,
)

VALUES = '%a, %b = "x.in"() : () -> (i32, i32)\n'


def reads_back(bench, text, **options):
    """The printed lines."""
    module = bench.parse(text)
    printed = brogue.to_text(module, **options)
    assert brogue.to_text(bench.parse(printed), generic=True) == brogue.to_text(module, generic=True), printed
    return [line.strip() for line in printed.strip().splitlines()[1:-1]]


def define(bench, arguments, syntax, more="", traits=""):
    body = f'let arguments = (ins {arguments}); let assemblyFormat = "{syntax}"; {more}'
    return bench.td(f'def A : D_Op<"a", [{traits}]> {{ {body} }}')


OPTIONALS = "OptionalAttr<I64Attr>:$x, OptionalAttr<I64Attr>:$y"
# Arguments, a format, an op that it can show, and one that it cannot.
AMBIGUOUS = {
    "groups that start alike": (OPTIONALS, "(`,` $x^)? (`,` `y` $y^)? attr-dict", "() <{x = 1}>", "() <{y = 1}>"),
    "optionals side by side": (OPTIONALS, "$x $y attr-dict", "() <{x = 1, y = 2}>", "() <{y = 2}>"),
    "a part behind an anchor": (OPTIONALS, "(`x` $x^ `y` $y)? attr-dict", "() <{x = 1, y = 2}>", "() <{y = 2}>"),
    "a gap in a group": (OPTIONALS, "(`x` $x^ `y` $y)? attr-dict", "()", "() <{x = 2}>"),
    "a gap in an else": (OPTIONALS, "(`x` $x^):(`y` $y)? attr-dict", "() <{y = 1}>", "()"),
    "a clause's keyword": (OPTIONALS, "oilist(`k` $x) (`k` $y^)? attr-dict", "() <{x = 1}>", "() <{y = 1}>"),
    "a dictionary": ("OptionalAttr<I64Attr>:$x", "$x attr-dict", "() <{x = 1}> {k}", "() {k}"),
    "a typed string": ("StrAttr:$s", "$s attr-dict", '() <{s = "t"}>', '() <{s = "t" : i8}>'),
    "a colon": ("AnyAttr:$v", "$v `:` `k` attr-dict", "() <{v = [1]}>", '() <{v = "t"}>'),
    "a type and a bracket": ("TypeAttr:$t", "$t `<` `k` `>` attr-dict", "() <{t = i8}>", "() <{t = !x.t}>"),
    "a native property": ('DefaultValuedProp<I64Prop, "0">:$n', "attr-dict", "()", "() <{n = 2}>"),
    "a list and a comma": ("Variadic<I32>:$v, I64Attr:$n", "$v `,` $n attr-dict", "() <{n = 1}>", "(%a) <{n = 1}>"),
    "an empty list of types": ("Variadic<AnyType>:$v", "$v attr-dict `:` type($v)", "(%a)", "()"),
    "a value and an alias": (
        "I32:$v, AnyAttr:$m",
        "$v $m attr-dict",
        "(%a) <{m = 1}>",
        "(%a) <{m = affine_map<() -> ()>}>",
    ),
}


@pytest.mark.parametrize("case", AMBIGUOUS)
def test_only_the_ops_that_a_format_cannot_show_are_generic(bench, case, capsys):
    arguments, syntax, plain, awkward = AMBIGUOUS[case]
    define(bench, arguments, syntax)
    for use, start in ((plain, "d.a"), (awkward, '"d.a"')):
        assert capsys.readouterr().err == ""
        lines = reads_back(bench, f'{VALUES}"d.a"{use} : ({"i32" * use.count("%")}) -> ()')
        assert lines[-1].startswith(start)
    assert f"d.td:{bench.first_line}:5: warning: the format of 'd.a' is ambiguous" in capsys.readouterr().err


def test_a_format_does_not_take_the_start_of_the_next_op(bench):
    define(bench, "Variadic<I32>:$v, OptionalAttr<StrAttr>:$s", "attr-dict $s $v")
    empty = '"d.a"() : () -> ()\n'
    assert reads_back(bench, empty * 3) == ["d.a"] * 3
    assert reads_back(bench, empty * 3 + VALUES)[:3] == [empty.strip()] * 3
    assert not any('"d.a"' in line for line in reads_back(bench, empty * 3 + VALUES, debug_info=True))


def test_a_type_that_is_only_compatible_is_not_left_out(bench):
    source = '%a, %b = "x.in"() : () -> (tensor<?xi8>, tensor<2xi8>)\n'
    more = "let results = (outs AnyType:$r);"
    define(bench, "AnyType:$x, AnyType:$y", "$x `,` $y attr-dict `:` type($x)", more, "SameOperandsAndResultType")
    lines = reads_back(bench, source + '"d.a"(%a, %b) : (tensor<?xi8>, tensor<2xi8>) -> tensor<?xi8>')
    assert lines[1].startswith('%1 = "d.a"')


def test_an_empty_block_is_not_lost(bench):
    define(bench, "", "$body attr-dict", "let regions = (region AnyRegion:$body);", "NoTerminator")
    assert reads_back(bench, '"d.a"() ({\n^bb0:\n}) : () -> ()')[0].startswith('"d.a"')
    assert reads_back(bench, '"d.a"() ({}) : () -> ()')[0] == "d.a {"


def test_both_branches_of_a_group_are_whole(bench):
    define(bench, OPTIONALS, "`(` (`x` $x^):($y)? `)` attr-dict")
    assert bench.lines("d.a(x 1)\nd.a(2)") == ["d.a(x 1)", "d.a( 2)"]
    assert bench.error("d.a()") == bench.error("d.a(x)") == "expected attribute value"


def test_ops_keep_their_prefix_in_a_generic_parent(bench):
    bench.td("""
        def Leaf : D_Op<"leaf"> { let assemblyFormat = "attr-dict"; }
        class Parent<string name> : D_Op<name, [NoTerminator, OpAsmOpInterface]> {
          let regions = (region AnyRegion:$one, AnyRegion:$two);
          let extraClassDeclaration = [{ static StringRef getDefaultDialect() { return "d"; } }];
        }
        def Generic : Parent<"generic"> { let hasCustomAssemblyFormat = 1; }
        def Custom : Parent<"custom"> { let assemblyFormat = "$one $two attr-dict"; }
    """)
    lines = reads_back(bench, '"d.generic"() ({ d.custom { leaf } { leaf } }, { d.leaf }) : () -> ()')
    assert [line for line in lines if "leaf" in line] == ["leaf", "leaf", "d.leaf"]


@pytest.mark.parametrize("name", ["2d", "loc", "odd-name"])
def test_a_name_is_shortened_only_to_one_that_reads_back(bench, name):
    class Box(Op, name="p.box", traits=(NO_TERMINATOR,), syntax="$body attr-dict", default_dialect="p"):
        body = region()

    class Leaf(Op, name=f"p.{name}", syntax="attr-dict"):
        pass

    bench.context.add(Dialect("p", [Box, Leaf]))
    leaf = f'"p.{name}"() : () -> ()\n'
    assert f"p.{name}" in reads_back(bench, f"p.box {{ {leaf * 2} }}")[2]


def test_a_body_kept_as_text_keeps_its_name_unless_it_is_in_brackets(bench):
    bench.td("""
        def K : AttrDef<D, "K"> { let mnemonic = "k"; let hasCustomAssemblyFormat = 1; }
        def A : D_Op<"a"> { let arguments = (ins K:$k); let assemblyFormat = "$k attr-dict"; }
    """)
    assert reads_back(bench, "d.a #d.k<1>\nd.a #d<k one>") == ["d.a <1>", "d.a #d<k one>"]


def test_a_format_declared_in_python_is_checked_too(bench, capsys):
    class Pair(Op, name="p.pair", syntax="($first^)? ($second^)? attr-dict"):
        first = prop(I64_ATTR, optional=True)
        second = prop(I64_ATTR, optional=True)

    bench.context.add(Dialect("p", [Pair]))
    assert reads_back(bench, '"p.pair"() <{second = 2}> : () -> ()') == ['"p.pair"() <{second = 2 : i64}> : () -> ()']
    assert "test_reading_back.py" in capsys.readouterr().err


def test_the_report_tells_of_an_ambiguous_format(bench, capsys):
    define(bench, *AMBIGUOUS["groups that start alike"][:2])
    assert main(["tblgen", str(bench.folder / "d.td"), "--report"]) == 0
    assert "ambiguous format: an absent optional group would take the ',' that follows" in capsys.readouterr().out


def test_properties_can_stand_in_the_attribute_dictionary(bench):
    class Old(Op, name="p.old", traits=(PROPERTIES_AS_ATTRIBUTES,)):
        count = prop(I64_ATTR)
        left = operand(ANY_TYPE, variadic=True)
        right = operand(ANY_TYPE, variadic=True)

    bench.context.add(Dialect("p", [Old]))
    line = '"p.old"() {a, count = 1 : i64, operandSegmentSizes = array<i32: 0, 0>} : () -> ()'
    assert reads_back(bench, line) == [line]
    data = brogue.to_bytecode(bench.parse(line))
    assert bench.lines(data) == [line]
    assert line in str(brogue.parse(data, brogue.Context(allow_unregistered=True)))


@pytest.mark.parametrize("form", ['"d.a"(%a) {SIZES} : (i32) -> ()', "d.a (%a) () {SIZES}"])
def test_segment_sizes_in_the_attribute_dictionary(bench, form):
    define(
        bench, "Variadic<I32>:$x, Variadic<I32>:$y", "`(` $x `)` `(` $y `)` attr-dict", "", "AttrSizedOperandSegments"
    )
    assert bench.lines(VALUES + form.replace("SIZES", "operand_segment_sizes = array<i32: 1, 0>"))[1] == "d.a(%0#0) ()"
    for sizes in ("1", "1, 0, 0"):
        text = VALUES + form.replace("SIZES", f"operandSegmentSizes = array<i32: {sizes}>")
        if form.startswith('"'):
            assert "operand count (1) does not match with the total size (0)" in bench.error(text)
        else:
            assert bench.lines(text)[1] == "d.a(%0#0) ()"


def test_bodies_kept_as_text_differ_by_their_words(bench):
    bench.td('def T : TypeDef<D, "T"> { let mnemonic = "t"; let hasCustomAssemblyFormat = 1; }')
    op = bench.parse('"x.in"() : () -> (!d.t<1 2>, !d.t<12>, !d.t<4 x i8, a>, !d.t<4xi8,a>)').regions[0].entry.first_op
    first, second, third, fourth = op.result_types
    assert first is not second and third is fourth


@pytest.mark.parametrize(
    "syntax, shifted, plain",
    [("`<` params `>`", "<0, 5>", "<5>"), ("`<` `k` (`,` $a^)? (`,` $b^)? `>`", "<k, 0, 5>", "<k, 5>")],
)
def test_a_default_is_spelled_out_where_the_next_parameter_would_take_its_place(bench, syntax, shifted, plain):
    parameters = 'DefaultValuedParameter<"int", "0">:$a, DefaultValuedParameter<"int", "0">:$b'
    fields = f'let mnemonic = "t"; let parameters = (ins {parameters}); let assemblyFormat = "{syntax}";'
    bench.td(f'def T : TypeDef<D, "T"> {{ {fields} }}')
    for body in (shifted, plain):
        assert reads_back(bench, f'"x.in"() : () -> !d.t{body}')[0].endswith(body)


# A field's constraint, and the values that it may have; None leaves it out.
ATTRIBUTES = {
    "n": ("OptionalAttr<I64Attr>", [None, "1"]),
    "s": ("OptionalAttr<StrAttr>", [None, '"t"']),
    "f": ("UnitAttr", [None, "unit"]),
    "any": ("OptionalAttr<AnyAttr>", [None, '"t"', "{k}", "i32", "#x.y", "array<i8: 1>", "@f", "affine_map<() -> ()>"]),
    "d": ('DefaultValuedAttr<I64Attr, "3">', ["3", "4"]),
}
LITERALS = ["`,`", "`:`", "`k`", "`(`", "`<`", "`i32`", "`{`"]


def random_format(rng):
    parts = [f"${name}" for name in rng.sample(list(ATTRIBUTES), 3)] + ["$one", "$many"]
    rng.shuffle(parts)
    elements = []
    while parts:
        part, literal = parts.pop(), rng.choice(LITERALS)
        other = parts.pop() if parts and rng.random() < 0.3 else ""
        shapes = [
            f"{part} {other}",
            f"{literal} {part} {other}",
            f"({part}^ {other})?",
            f"({literal} {part}^ {other})?",
        ]
        shapes += [f"({literal} {part}^):({other or '`no`'})?", f"oilist(`k` {part} | `l` {other})"]
        elements.append(rng.choice(shapes))
    for extra in (rng.choice(["attr-dict", "attr-dict-with-keyword"]), "type($one)", "(`:` type($many)^)?"):
        elements.insert(rng.randint(0, len(elements)), extra)
    return " ".join(elements)


def random_op(rng, name):
    one, many = rng.randint(0, 1), rng.randint(0, 2)
    entries = [f"{key} = {value}" for key, (_, values) in ATTRIBUTES.items() if (value := rng.choice(values))]
    properties = ", ".join([*entries, f"operandSegmentSizes = array<i32: {one}, {many}>"])
    operands, types = zip(*rng.choices([("%a", "i32"), ("%t", "!x.t")], k=3), strict=True)
    signature = f"({', '.join(types[: one + many])}) -> ()"
    return f'"{name}"({", ".join(operands[: one + many])}) <{{{properties}}}> {rng.choice(["", "{z}"])} : {signature}'


@pytest.mark.parametrize("seed", range(2))
def test_random_formats_read_back(bench, seed):
    rng = random.Random(seed)
    fields = ", ".join(f"{constraint}:${name}" for name, (constraint, _) in ATTRIBUTES.items())
    body = f"let arguments = (ins Optional<AnyType>:$one, Variadic<AnyType>:$many, {fields});"
    ops = [f'def O{i} : Base<"o{i}"> {{ let assemblyFormat = "{random_format(rng)}"; }}' for i in range(30)]
    dialect = bench.td(
        f"class Base<string name> : D_Op<name, [AttrSizedOperandSegments]> {{ {body} }}\n" + "\n".join(ops)
    )
    uses = [random_op(rng, name) for name in dialect.op_names for _ in range(12)] + ['"x.in"() : () -> i8'] * 30
    rng.shuffle(uses)
    lines = reads_back(bench, "\n".join(['%a, %t = "x.in"() : () -> (i32, !x.t)', *uses]))
    assert sum(line.startswith("d.o") for line in lines) > 30


def test_judging_a_format_does_not_spell_out_shared_parts(bench):
    """Spelled out, the last of these types would have 2^60 parts."""
    lines = ['#t0 = #llvm.di_basic_type<tag = DW_TAG_base_type, name = "int">']
    lines += [f"#t{i + 1} = #llvm.di_subroutine_type<types = #t{i}, #t{i}>" for i in range(60)]
    define(bench, "AnyAttr:$v", "$v `<` `>` attr-dict")
    printed = str(bench.parse("\n".join([*lines, '"d.a"() <{v = #t60}> : () -> ()'])))
    assert '"d.a"() <{v = #di_subroutine_type59}>' in printed
