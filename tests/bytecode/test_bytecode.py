import random
import shutil
import subprocess
import tracemalloc
from pathlib import Path

import numpy as np
import pytest

import brogue
from brogue.bytecode import encoding
from brogue.bytecode.decoder import Decoder
from brogue.bytecode.encoder import Encoder
from brogue.declare import DialectAttr, Op, parameter, prop
from brogue.declare.attribute_constraints import I64_ATTR
from brogue.ir.arrays import dense_from_numpy, resource_from_numpy, to_numpy
from brogue.ir.attributes import ArrayAttr, IntegerAttr, StringAttr
from brogue.ir.dialect import Dialect
from brogue.ir.term import Attribute
from brogue.support.limits import MAX_NESTING

HERE = Path(__file__).parent
OPEN = brogue.Context(allow_unregistered=True)
needs_mlir = pytest.mark.skipif(shutil.which("mlir-opt-22") is None, reason="needs mlir-opt-22")


def mlir_opt(data, *flags):
    command = ["mlir-opt-22", "--allow-unregistered-dialect", *flags]
    return subprocess.run(command, input=data, capture_output=True, check=True).stdout


def through_bytecode(op, context=OPEN, **options):
    return brogue.parse(brogue.to_bytecode(op, **options), context)


def holding(attribute):
    module = brogue.parse("")
    module.set_attribute("x.value", attribute)
    return module


def numbers(*values):
    out = Encoder()
    for value in values:
        out.varint(value)
    return out.to_bytes()


def with_section(data, kind, content):
    """The file with another content for one section."""
    r, out = Decoder(data), Encoder()
    r.skip(5)
    r.text()
    out.raw(data[: r.at])
    while r.at < r.end:
        found, start, end = r.section()
        out.byte(found)
        out.blob(content if found == kind else data[start:end])
    return out.to_bytes()


@pytest.mark.parametrize("path", sorted(HERE.glob("stored/*.mlirbc")), ids=lambda path: path.name)
def test_files_that_a_release_wrote_still_open(path):
    """Add files here; never write them again."""
    expected = path.with_name(path.name.partition(".")[0] + ".expected").read_text()
    assert brogue.to_text(brogue.read(path, OPEN), generic=True, debug_info=True) == expected


@pytest.mark.parametrize("version", range(7))
def test_a_file_cut_anywhere_is_an_error(version):
    data = brogue.to_bytecode(brogue.read(HERE / "flags.mlir"), version=version)
    for size in range(1, len(data)):
        with pytest.raises(brogue.Error, match="^cut.mlirbc"):
            brogue.parse(data[:size], name="cut.mlirbc")


HUGE = 1 << 40
MODULE = numbers(2, 0) + bytes([encoding.HAS_REGIONS]) + numbers(0)
CLAIMS = {
    "strings": (encoding.STRING_SECTION, numbers(HUGE)),
    "string bytes": (encoding.STRING_SECTION, numbers(1, HUGE)),
    "dialects": (encoding.DIALECT_SECTION, numbers(HUGE)),
    "attributes": (encoding.TERM_OFFSET_SECTION, numbers(HUGE, 0)),
    "types": (encoding.TERM_OFFSET_SECTION, numbers(0, (1 << 64) - 1)),
    "properties": (encoding.PROPERTY_SECTION, numbers(HUGE)),
    "resources": (encoding.RESOURCE_OFFSET_SECTION, numbers(HUGE)),
    "ops": (encoding.IR_SECTION, numbers(HUGE)),
    "results": (encoding.IR_SECTION, numbers(2, 0) + bytes([encoding.HAS_RESULTS]) + numbers(0, HUGE)),
    "regions": (encoding.IR_SECTION, MODULE + numbers(HUGE)),
    "blocks": (encoding.IR_SECTION, MODULE + numbers(2, HUGE)),
    "values": (encoding.IR_SECTION, MODULE + numbers(2, 1, HUGE)),
    "values at each level": (encoding.IR_SECTION, (MODULE + numbers(2, 1, 20_000)) * 1000 + bytes(20_000)),
}


@pytest.mark.parametrize("claim", CLAIMS)
def test_a_huge_count_is_refused_before_memory_is_taken(claim):
    data = with_section(brogue.to_bytecode(brogue.parse("")), *CLAIMS[claim])
    tracemalloc.start()
    try:
        with pytest.raises(brogue.Error, match="claims|too large|bytes are needed"):
            brogue.parse(data)
        assert tracemalloc.get_traced_memory()[1] < 1 << 20
    finally:
        tracemalloc.stop()


def test_a_newer_version_is_named():
    with pytest.raises(brogue.Error, match="version 7 is newer than the current version 6"):
        brogue.parse(encoding.MAGIC + numbers(7) + b"\0")


def test_regions_nest_to_the_limit_and_no_further():
    module = brogue.parse('"x.r"() ({' * MAX_NESTING + "}) : () -> ()" * MAX_NESTING, OPEN, check=False)
    assert len(list(brogue.parse(brogue.to_bytecode(module), OPEN, check=False).walk())) == MAX_NESTING + 1
    deep = with_section(brogue.to_bytecode(brogue.parse("")), encoding.IR_SECTION, (MODULE + numbers(2, 1, 0)) * 50_000)
    with pytest.raises(brogue.Error, match="nesting is deeper"):
        brogue.parse(deep)


def test_attributes_nest_to_the_limit_and_no_further():
    nested = [ArrayAttr([])]
    for _ in range(20_000):
        nested.append(ArrayAttr([nested[-1]]))
    assert through_bytecode(holding(nested[1000])).attributes["x.value"] is nested[1000]
    with pytest.raises(brogue.Error, match="nesting is deeper"):
        through_bytecode(holding(nested[-1]))


def test_a_resource_is_a_view_of_the_file_at_its_alignment():
    weights = np.arange(100_000, dtype=np.float64).reshape(100, 1000)
    attribute = resource_from_numpy("weights", weights)
    assert np.shares_memory(to_numpy(attribute), weights)
    data = brogue.to_bytecode(holding(attribute))
    array = to_numpy(brogue.parse(data, OPEN).attributes["x.value"])
    assert np.array_equal(array, weights)
    assert np.shares_memory(array, np.frombuffer(data, np.uint8))
    assert array.flags.aligned


@pytest.mark.parametrize("alignment", [1, 2, 64, 4096])
def test_a_blob_is_aligned_in_the_file(alignment):
    attribute = resource_from_numpy("r", np.frombuffer(b"landmark", np.int8))
    attribute.resource.fill(b"landmark", alignment)
    data = brogue.to_bytecode(holding(attribute))
    assert data.index(b"landmark") % alignment == 0
    assert brogue.parse(data, OPEN).attributes["x.value"].resource.alignment == alignment


def test_dense_elements_are_stored_as_they_lie():
    values = np.arange(100_000, dtype=np.int32) ** 2
    data = brogue.to_bytecode(holding(dense_from_numpy(values)))
    assert values.tobytes() in data
    attribute = brogue.parse(data, OPEN).attributes["x.value"]
    assert np.array_equal(to_numpy(attribute), values)
    assert np.shares_memory(to_numpy(attribute), np.frombuffer(attribute.data, np.uint8))


def test_two_resources_of_one_name_stay_apart():
    pair = [resource_from_numpy("w", np.array([value], np.int8)) for value in (1, 2)]
    assert [each.values() for each in through_bytecode(holding(ArrayAttr(pair))).attributes["x.value"]] == [[1], [2]]


def shuffled_uses(seed):
    """A value whose uses are in no order, or nearly in order, for which MLIR has a shorter encoding."""
    module = brogue.parse(
        '%v:2 = "x.def"() : () -> (i1, i1)' + "".join(f'"x.u{n}"(%v#1) : (i1) -> ()' for n in range(20)), OPEN
    )
    uses = module.regions[0].entry.first_op.results[1].uses
    for use in random.Random(seed).sample(uses if seed % 2 else uses[:4], 4):
        use.set(use.value)
    return module


def users(module):
    return [op.name for op in module.regions[0].entry.first_op.results[1].users]


@pytest.mark.parametrize("seed", range(4))
def test_the_order_of_uses_is_kept(seed):
    module = shuffled_uses(seed)
    assert users(through_bytecode(module)) == users(module) != users(through_bytecode(module, version=2))


@needs_mlir
@pytest.mark.parametrize("seed", range(4))
def test_the_order_of_uses_survives_mlir(seed):
    module = shuffled_uses(seed)
    assert users(brogue.parse(mlir_opt(brogue.to_bytecode(module), "--emit-bytecode"), OPEN)) == users(module)


class Varint:
    @staticmethod
    def read(r):
        return IntegerAttr(r.varint())

    @staticmethod
    def write(w, attribute):
        w.out.varint(attribute.value)


class Box(DialectAttr, name="toy.box"):
    content: Attribute = parameter(Attribute)


class Tagged(Op, name="toy.tagged"):
    level: int = prop(I64_ATTR.replace(native=True, codec=Varint))
    size: int = prop(I64_ATTR)


def toy_context():
    context = brogue.Context(allow_unregistered=True)
    context.add(Dialect("toy", [Box, Tagged]))
    return context


TAGGED = '"toy.tagged"() <{level = 81985529216486895, size = 2}> : () -> ()'


@pytest.mark.parametrize("version", [4, 6])
def test_a_native_property_goes_through_its_codec(version):
    data = brogue.to_bytecode(brogue.parse(TAGGED, toy_context()), version=version)
    assert (numbers(81985529216486895) in data) == (version == 6)
    op = brogue.parse(data, toy_context()).regions[0].entry.first_op
    assert (op.level, op.size) == (81985529216486895, 2)


def test_properties_need_the_definition_that_wrote_them():
    with pytest.raises(brogue.Error, match="properties of 'toy.tagged' cannot be decoded without its definition"):
        through_bytecode(brogue.parse(TAGGED, toy_context()))
    assert through_bytecode(brogue.parse(TAGGED, OPEN), toy_context()).regions[0].entry.first_op.size == 2


def test_an_old_version_does_not_drop_unregistered_properties():
    with pytest.raises(brogue.Error, match="need bytecode version 5"):
        brogue.to_bytecode(brogue.parse(TAGGED, OPEN), version=4)


def test_an_unknown_dialect_must_be_allowed():
    with pytest.raises(brogue.Error, match="dialect 'toy' is unknown"):
        through_bytecode(brogue.parse(TAGGED, OPEN), brogue.Context())


def test_text_entries_share_distinct_attributes_and_resources_with_the_rest():
    text = """
        module attributes {x.value = [distinct[0]<>, #toy.box<distinct[0]<>>,
          #toy.box<[distinct[1]<>, dense_resource<r> : tensor<i8>]>]} {}
        {-# dialect_resources: {builtin: {r: "0x0100000009"}} #-}"""
    module = brogue.parse(text, toy_context())
    copy = through_bytecode(module, toy_context())
    bare, same, other = copy.attributes["x.value"]
    assert bare is same.content is not other.content[0]
    assert other.content[1].values() == [9]


@needs_mlir
def test_a_dialect_decodes_its_own_encodings():
    data = mlir_opt(b'module attributes {x.file = #llvm.di_file<"a.c" in "/src">} {}', "--emit-bytecode")
    context = brogue.Context(allow_unregistered=True)
    context.add(Dialect("llvm"))
    with pytest.raises(brogue.Error, match="dialect 'llvm' .* has no `decode_attribute`"):
        brogue.parse(data, context)
    context.add(Dialect("llvm", decode_attribute=lambda r: StringAttr(f"{r.varint()} {r.string()} {r.string()}")))
    assert brogue.parse(data, context).attributes["x.file"].value == "6 a.c /src"


@needs_mlir
def test_the_llvm_dialect_has_its_own_encodings_and_native_properties():
    text = (HERE / "llvm_attributes.mlir").read_bytes()
    expected = mlir_opt(text, "--mlir-print-op-generic").decode()
    module = brogue.parse(mlir_opt(text, "--emit-bytecode"), OPEN)
    assert brogue.to_text(module, generic=True) + "\n" == expected
    assert str(through_bytecode(module)) == str(module)
    assert mlir_opt(brogue.to_bytecode(module), "--mlir-print-op-generic").decode() == expected


def test_an_op_that_uses_values_outside_it_is_refused():
    body = brogue.parse("%0 = arith.constant 1 : i8\n%1 = arith.addi %0, %0 : i8").regions[0].entry
    with pytest.raises(brogue.Error, match="operand #0 is defined out of its reach"):
        brogue.to_bytecode(body.last_op)
    assert through_bytecode(body.first_op).regions[0].entry.first_op.name == "arith.constant"


def test_a_fault_in_the_ops_is_shown_at_their_stored_location():
    module = brogue.parse("func.func @f() -> i32 {\n  return\n}", name="origin.mlir", check=False)
    with pytest.raises(brogue.Error, match="^origin.mlir:2:3: error: 'func.return' op has 0 operands"):
        through_bytecode(module)
