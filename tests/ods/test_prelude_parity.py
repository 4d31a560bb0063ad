"""The prelude beside LLVM 22's own .td files: the same names, arguments, fields and predicates."""

import functools
import json
import operator
import re
import shutil
import subprocess
from pathlib import Path

import pytest

import brogue
from brogue.tablegen import evaluate
from brogue.tablegen.json_dump import dump_json

PRELUDE = Path(brogue.__file__).parent / "ods" / "prelude"
TBLGEN = shutil.which("llvm-tblgen-22")
LLVM = Path(TBLGEN or "").resolve().parent.parent / "include"

pytestmark = pytest.mark.skipif(
    not (TBLGEN and (LLVM / "mlir/IR/OpBase.td").exists()), reason="needs llvm-tblgen-22 and MLIR's include tree"
)

# Prose and C++ bodies, which the prelude leaves out or words in its own way.
UNCOMPARED = re.compile(
    "description|methods|builders|allocator|comparator|extra(Class|Shared|Trait|Concrete).*|odsDeprecated"
    "|ElementsAttrInterfaceAccessors|convertFromStorage|assignToStorage|hashProperty"
)
# C++ bodies of which it matters only that they exist.
ONLY_PRESENCE = re.compile(
    "verify|parser|optionalParser|printer|parameterParser|convert(To|From)Attribute|(writeTo|readFrom)MlirBytecode"
)
CPP_CALLS = {"builderCall", "constBuilderCall", "storageType", "returnType", "result"}
# The prelude does not say how C++ stores and builds the builtin types, attributes and ops.
CPP_STORAGE = {"genStorageClass", "genAccessors", "skipDefaultBuilders", "storageClass"}


def tblgen(path, *flags):
    done = subprocess.run([TBLGEN, path, *flags], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def under_llvm(path):
    return json.loads(tblgen(path, "--dump-json", f"-I{LLVM}", f"-I{Path(path).parent}"))


def under_prelude(path, defines=()):
    return json.loads(dump_json(evaluate(str(path), [str(PRELUDE), str(LLVM)], defines)))


def plain(cpp):
    """C++ without what does not change its meaning: spaces, comments and MLIR's namespaces."""
    return re.sub(r"/\*.*?\*/|\s|(?<!\w)(::)?(mlir::|llvm::)+", "", cpp)


def expand(records, reference, substitutions=()):
    """The C++ expression for a predicate."""
    record = records[reference["def"]]

    def substitute(text):
        for pattern, replacement in substitutions:
            text = text.replace(pattern, replacement)
        return text

    if "predExpr" in record:
        return substitute(record["predExpr"])
    kind = record["kind"]["def"].removeprefix("PredCombiner")
    if kind == "SubstLeaves":
        return expand(records, record["children"][0], [(record["pattern"], record["replacement"]), *substitutions])
    if kind == "Concat" and record["prefix"].startswith("[](::mlir::Type elementType)"):
        element = substitute(record["suffix"].removeprefix("; }(").removesuffix(")"))
        return expand(records, records[record["children"][0]["def"]]["children"][0], [("$_self", element)])
    parts = [expand(records, child, substitutions) for child in record["children"]]
    if kind == "Concat":
        return f"({substitute(record['prefix'])}{parts[0]}{substitute(record['suffix'])})"
    if kind == "Not":
        return f"(!{parts[0]})"
    return f"({'&&'.join(parts) or 'true'})" if kind == "And" else f"({'||'.join(parts) or 'false'})"


def split(text, separator):
    parts, depth, start = [], 0, 0
    for token in re.finditer(r"[({\[\]})]|&&|\|\||==", text):
        depth += (token[0] in "({[") - (token[0] in ")}]")
        if depth == 0 and token[0] == separator:
            parts.append(text[start : token.start()])
            start = token.end()
    return [*parts, text[start:]]


@functools.cache
def meaning(text):
    """A normal form in which grouping, order, and the way a chain of equalities is written do not count."""
    for separator in ("||", "&&", "=="):
        if len(parts := split(text, separator)) == 1:
            continue
        terms = set()
        for term in map(meaning, parts):
            terms |= term[1] if term[0] == separator != "==" else {term}
        if separator == "&&":
            terms.discard("true")
            for first in [term for term in terms if term[0] == "=="]:
                linked = {term for term in terms if term[0] == "==" and term[1] & first[1]}
                terms = terms - linked | {("==", frozenset().union(*(term[1] for term in linked)))}
        return (separator, frozenset(terms)) if len(terms) > 1 else next(iter(terms), "true")
    if text[0] == "(" and closes_at_end(text):
        return meaning(text[1:-1])
    if among := re.fullmatch(r"is_contained\((?:ArrayRef<int64_t>\()?\{([-\d,]+)\}\)?,(.*)\)", text):
        return meaning("||".join(f"{among[2]}=={number}" for number in among[1].split(",")))
    if each := re.fullmatch(r"all_of\((.*?),\[&?\]\((\w+)\)\{return(.*);\}\)", text):
        return ("all_of", each[1], each[2], meaning(each[3]))
    return text


def closes_at_end(text):
    depth = 0
    for at, character in enumerate(text):
        depth += (character == "(") - (character == ")")
        if depth == 0:
            return at == len(text) - 1
    return False


def predicate_meaning(records, reference):
    text = plain(expand(records, reference))
    text = re.sub(r"cast<Dense(Int|FP)ElementsAttr>", "cast<DenseElementsAttr>", text)
    text = re.sub(r"isa<(Type|Attribute)>\(cast<TypeAttr>\(\$_self\)\.getValue\(\)\)", "true", text)
    text = re.sub(
        r"\(~\(([-\du|]+)\)\)", lambda m: f"~{functools.reduce(operator.or_, map(int, m[1][:-1].split('u|')))}ull", text
    )
    return meaning(text)


def differences(theirs, ours):
    """Where our named records differ from LLVM's, as {path: (LLVM's, ours)}."""
    found, seen = {}, set()

    def compare_records(path, left, right):
        if (left["!name"], right["!name"]) in seen:
            return
        seen.add((left["!name"], right["!name"]))
        if "Pred" in left["!superclasses"]:
            if predicate_meaning(theirs, {"def": left["!name"]}) != predicate_meaning(ours, {"def": right["!name"]}):
                found[path] = tuple(
                    plain(expand(side, {"def": r["!name"]})) for side, r in ((theirs, left), (ours, right))
                )
            return
        lost = {name for name in left["!superclasses"] if name != "Deprecated"} - set(right["!superclasses"])
        if lost:
            found[path] = (lost, "not derived from these")
        builtin = any(name.startswith("Builtin_") for name in left["!superclasses"])
        for field, value in left.items():
            if field[0] == "!" or UNCOMPARED.fullmatch(field) or (builtin and field in CPP_STORAGE):
                continue
            other = right.get(field, "no such field")
            if ONLY_PRESENCE.fullmatch(field) and field in right:
                value, other = bool(value), bool(other)
            elif field in CPP_CALLS and isinstance(value, str) and isinstance(other, str):
                value, other = plain(value), plain(other)
                if field.endswith("Call") and re.search("ComplexType|VectorType|RankedTensorType", value):
                    value, other = True, bool(other)
            elif field == "assemblyFormat" and value and other:
                value, other = value.split(), other.split()
            compare(f"{path}.{field}", value, other)

    def compare(path, left, right):
        kind = left.get("kind") if isinstance(left, dict) and isinstance(right, dict) else None
        if kind == right_kind(right) == "def" and theirs[left["def"]]["!anonymous"]:
            compare_records(path, theirs[left["def"]], ours[right["def"]])
        elif kind == right_kind(right) == "dag":
            compare(path, [left["operator"], *left["args"]], [right["operator"], *right["args"]])
        elif isinstance(left, list) and isinstance(right, list) and len(left) == len(right):
            for at, pair in enumerate(zip(left, right, strict=True)):
                compare(f"{path}[{at}]", *pair)
        elif left != right and not (isinstance(left, str) and "anonymous_" in left):
            found[path] = (left, right)

    def right_kind(value):
        return value.get("kind") if isinstance(value, dict) else None

    for name, record in theirs.items():
        if name[0] != "!" and not record["!anonymous"]:
            if name in ours:
                compare_records(name, record, ours[name])
            else:
                found[name] = ("defined", "missing")
    return found


def signatures(printed):
    """{class: [(type, name, default)]} from llvm-tblgen's printed records."""
    headers = re.findall(r"^class (\w+)(?:<(.*?)>)? \{(?:\t//.*)?$", printed, re.M)
    return {
        name: re.findall(
            rf"([\w<>]+) {name}:(\w+) = (.*?)(?=, [\w<>]+ {name}:\w+ = |$)", arguments.replace("code ", "string ")
        )
        for name, arguments in headers
        if name[0] != "_"
    }


def include_all(folder, files):
    path = folder / "all.td"
    path.write_text("".join(f'include "{file}"\n' for file in files))
    return path


@pytest.fixture(scope="module")
def everything(tmp_path_factory):
    """A file that includes all of LLVM's files in scope, less the two about bytecode, which stand apart."""
    files = [
        path for folder in ("IR", "Interfaces", "Pass", "Rewrite") for path in (LLVM / "mlir" / folder).glob("*.td")
    ]
    names = [str(path.relative_to(LLVM)) for path in sorted(files) if "Bytecode" not in path.name]
    names += ["mlir/Dialect/Shape/IR/ShapeBase.td", "mlir/Bytecode/BytecodeOpInterface.td"]
    assert [name for name in names if not (PRELUDE / name).exists()] == []
    return include_all(tmp_path_factory.mktemp("prelude"), names)


def test_each_file_stands_alone_under_llvm_tblgen():
    files = [path for path in PRELUDE.rglob("*.td") if path.parent.name != "Core"]
    assert len(files) > 50
    for path in files:
        assert "\nclass " in tblgen(path, f"-I{PRELUDE}"), path


def test_classes_take_llvms_arguments(everything):
    theirs = signatures(tblgen(everything, f"-I{LLVM}"))
    ours = signatures(tblgen(everything, f"-I{PRELUDE}", "-DMLIR_TYPED_BIT_ENUMS"))
    # Wider, to take what older releases passed.
    widened = {("EnumAttrInfo", "baseClass"): "Attr"}
    assert len(theirs) > 400
    assert theirs.keys() - ours.keys() == set()
    for name, arguments in theirs.items():
        assert len(ours[name]) == len(arguments), name
        for (kind, argument, default), mine in zip(arguments, ours[name], strict=True):
            assert mine[:2] == (widened.get((name, argument), kind), argument), name
            if default != "?" and "anonymous" not in default:
                assert mine[2] == default.replace("[{}]", '""'), name


def test_records_are_llvms(everything):
    assert differences(under_llvm(everything), under_prelude(everything)) == {}


SAMPLES = """
def SampleDialect : Dialect { let name = "sample"; let cppNamespace = "::sample"; }
def SampleCase : I32EnumAttrCase<"One", 1, "one">;
def SampleCase64 : I64EnumAttrCase<"One", 1, "one">;
def SampleBit : I32BitEnumAttrCaseBit<"Low", 0, "low">;
def SampleHighBit : I32BitEnumAttrCaseBit<"High", 3, "high">;
def SampleEnum : I32BitEnumAttr<"Flags", "flags", [SampleBit, SampleHighBit]> { let cppNamespace = "::sample"; }
def SampleProp : ConfinedProp<I32Prop, CPred<"$_self > 0">>;
"""
VALUES = {
    "int": ["3", "1"],
    "bit": ["0"],
    "string": ['"first_one"', '"f($_self)"', '"third"'],
    "dag": ["(ins)"],
    "Type": ["F32", "AnyTensor"],
    "I": ["I32"],
    "SI": ["SI8"],
    "UI": ["UI8"],
    "AnyI": ["AnyI8"],
    "F": ["F32"],
    "Pred": ["HasRankPred", "HasStaticShapePred"],
    "PredCombinerKind": ["PredCombinerOr"],
    "Constraint": ["I8"],
    "Attr": ["SampleEnum", "StrAttr"],
    "AttrConstraint": ["IntPositive", "IntMaxValue<8>"],
    "SignlessIntegerAttrBase": ["I32Attr"],
    "DenseArrayAttrBase": ["DenseI64ArrayAttr"],
    "Dialect": ["SampleDialect"],
    "Trait": ["Commutative", "Pure"],
    "Region": ["SizedRegion<2>"],
    "Successor": ["AnySuccessor"],
    "Property": ["SampleProp"],
    "Interface": ["Symbol"],
    "OpInterface": ["FunctionOpInterface"],
    "TypeInterface": ["FloatTypeInterface"],
    "AttrInterface": ["ElementsAttrInterface"],
    "EffectOpInterfaceBase": ["MemoryEffectsOpInterface"],
    "Resource": ["DefaultResource"],
    "EffectRange": ["FullEffect"],
    **dict.fromkeys(["SideEffect", "MemoryEffect", "OpVariableDecorator"], ["MemRead", "MemFree"]),
    **dict.fromkeys(["EnumInfo", "EnumAttrInfo"], ["SampleEnum"]),
    **dict.fromkeys(["EnumCase", "IntEnumAttrCaseBase", "I32EnumAttrCase"], ["SampleCase"]),
    **dict.fromkeys(["BitEnumCaseBase", "BitEnumAttrCaseBase"], ["SampleBit", "SampleHighBit"]),
    "I64EnumAttrCase": ["SampleCase64"],
}
GIVEN = {
    "ConstantEnumCase": 'SampleEnum, "low|high"',
    "ConstantEnumCaseBase": 'SampleEnum, SampleEnum, "high"',
    "BitEnumCaseBit": '"A", 2, "a", 8',
    "EffectRange": "1",
    "IsNthDimSizeIsOneOfPred": "-2, [4, 8]",
    "InputMatchesTypes": '["a", "b"], [F32, AnyTensor]',
    "InputAddressIsCombinationOf": '["a", "b"], [[F32, I8], [I8, AnyTensor]]',
}
# The same meaning in other C++, which `meaning` cannot see.
REWORDED = re.compile(
    r"Sample_(TCopVTEtAreSameAt|DenseArrayStrictlySorted|RankedF\w+ElementsAttr|(Int)?ArrayProp)(\.predicate)?"
)


def sample(kind, position):
    if inner := re.fullmatch(r"list<(.*)>", kind):
        return f"[{', '.join(VALUES[inner[1]])}]"
    return VALUES[kind][position % len(VALUES[kind])]


def test_every_class_builds_llvms_record(everything, tmp_path):
    lines = [everything.read_text(), SAMPLES]
    for name, arguments in signatures(tblgen(everything, f"-I{LLVM}")).items():
        if name in ("Pred", "Dialect"):  # These cannot stand alone.
            continue
        values = GIVEN.get(name) or ", ".join(
            sample(kind, at) for at, (kind, _, default) in enumerate(arguments) if default == "?"
        )
        field = {"TypeDef": "mnemonic", "AttrDef": "mnemonic", "LocationAttrDef": "mnemonic"}.get(name)
        field = "attrName" if name == "Builtin_LocationAttr" else field
        lines.append(f"def Sample_{name} : {name}<{values}>" + (f' {{ let {field} = "m"; }}' if field else ";"))
    path = tmp_path / "samples.td"
    path.write_text("\n".join(lines))
    found = differences(under_llvm(path), under_prelude(path, ["MLIR_TYPED_BIT_ENUMS"]))
    assert {path: pair for path, pair in found.items() if not REWORDED.fullmatch(path)} == {}


def test_bytecode_descriptions_are_llvms(tmp_path):
    path = include_all(tmp_path, ["mlir/IR/BuiltinDialectBytecode.td"])
    assert differences(under_llvm(path), under_prelude(path)) == {}


@pytest.mark.parametrize("file", ["Arith/IR/ArithOps.td", "Func/IR/FuncOps.td", "Ptr/IR/PtrOps.td", "SCF/IR/SCFOps.td"])
def test_llvms_dialects_are_the_same_under_the_prelude(file):
    path = LLVM / "mlir/Dialect" / file
    assert differences(under_llvm(path), under_prelude(path)) == {}


def test_the_comparison_sees_a_changed_predicate(tmp_path):
    def evaluated(bound):
        path = tmp_path / "limit.td"
        path.write_text(f'include "mlir/IR/OpBase.td"\ndef X : TensorOf<[Type<CPred<"$_self.width() {bound}">>]>;')
        return under_llvm(path)

    assert list(differences(evaluated("< 8"), evaluated("<= 8"))) == ["X.predicate"]
