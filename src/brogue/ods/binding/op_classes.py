"""The class that mlir-tblgen would generate for an op: its accessors, builders, adaptor and properties.

An adaptor is an op too: the one that it was made from, or one that is built for the purpose.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from brogue.cpp.classes import DeclaredClass
from brogue.cpp.errors import Unknown
from brogue.cpp.functions import Call, Instance, Made, Special, function_of, given, method_call
from brogue.cpp.lookup import instantiated, named
from brogue.cpp.overloads import construct, converted, implicit
from brogue.cpp.reading.spelling import read_type
from brogue.cpp.scopes import Class, Scope, Template
from brogue.cpp.tables import HANDLE, Table, class_declaration
from brogue.cpp.types import VOID, Expr, Native, apply, same
from brogue.ir.attributes import DictionaryAttr, StringAttr
from brogue.ir.construction import create_op
from brogue.ir.core import Block, Operation, Region
from brogue.ir.elements import i32_array
from brogue.ir.fields import operand_groups, operand_indices, operand_span, operands_in, results_in
from brogue.ir.spec import OPTIONAL, VARIADIC
from brogue.ods.binding.other_classes import generated_class, method_declaration
from brogue.ods.binding.values import from_python, to_python
from brogue.ods.catalog import camel_case
from brogue.ods.description import FieldEntry, OpEntry
from brogue.ods.headers.attributes import named as named_attributes
from brogue.ods.headers.builders import attributes_in
from brogue.ods.headers.diagnostics import current
from brogue.ods.headers.operations import OperandSlice, properties_as, spec_of

_SIZES = {"operands": "operandSegmentSizes", "results": "resultSegmentSizes"}


def _reader(field: FieldEntry, index: int) -> Native:
    kind, arity = field["kind"], field.get("arity")
    if kind in ("regions", "successors"):
        return lambda op: getattr(op, kind)[index:] if arity == VARIADIC else getattr(op, kind)[index]
    if "segments" in field:
        return lambda op: operand_groups(op, op.spec.operands[index])
    read: Native = (
        (lambda op: operands_in(op, op.spec.operands[index]))
        if kind == "operands"
        else lambda op: results_in(op, op.spec.results[index])
    )
    if arity == VARIADIC and kind == "operands":
        return lambda op: OperandSlice.of(read(op), operand_span(op, op.spec.operands[index])[0])
    if arity == VARIADIC:
        return read
    return (lambda op: next(iter(read(op)), None)) if arity == OPTIONAL else lambda op: read(op)[0]


def _value_type(field: FieldEntry) -> str:
    kind, is_many = field["kind"], field.get("arity") == VARIADIC
    if kind == "regions":
        return "::llvm::ArrayRef<::mlir::Region>" if is_many else "::mlir::Region &"
    if kind == "successors":
        return "::mlir::SuccessorRange" if is_many else "::mlir::Block *"
    if is_many:
        listed = "::mlir::OperandRange" if kind == "operands" else "::mlir::ResultRange"
        return f"::llvm::ArrayRef<{listed}>" if "segments" in field else listed
    return f"::mlir::TypedValue<{field['constraint'].get('cpp', '::mlir::Type')}>"


def stored(op: Operation, name: str) -> Any:
    """A property, or its default."""
    found = op.get_attribute(name)
    return op.spec.properties[op.spec.property_index[name]].default if found is None else found


def _plain_value(field: FieldEntry) -> Made:
    """`getFoo()`, which gives the default where `getFooAttr()` gives null."""
    name, constraint = field["name"], field["constraint"]

    def make(instance: Instance) -> Native:
        if constraint.get("native") or "python" in constraint:
            change = from_python(instance.result)
            return lambda op: change(
                op.spec.properties[op.spec.property_index[name]].constraint.unwrap(found)
                if (found := stored(op, name)) is not None
                else None
            )

        def build(inner: Scope, given: list[Expr]) -> Expr:
            inner.names["$_self"] = inner.names[""]
            return converted(inner, inner.expression(["text", convert]), instance.result)

        convert = constraint.get("convert", "$_self")
        function = (
            same
            if convert == "$_self" and instance.result.layout.is_handle
            else function_of(
                instance.scope, [instance.scope.type(read_type(constraint.get("cpp", "::mlir::Attribute")))], build
            )[0]
        )

        def read(op: Operation) -> Any:
            found = op.get_attribute(name)
            return function(stored(op, name) if found is None else found)

        return read

    return Made(make)


def _accessors(entry: OpEntry, has_old_names: bool, is_adaptor: bool = False) -> Table:
    table: Table = {}
    counts: dict[str, int] = {}
    for field in entry["fields"]:
        name, constraint = field["name"], field["constraint"]
        index = counts[field["kind"]] = counts.get(field["kind"], -1) + 1
        if field.get("is_unnamed") or (is_adaptor and field["kind"] == "results"):
            continue
        names = [f"get{camel_case(name)}", *[name] * has_old_names]

        def spelled(suffix: str, names: list[str] = names) -> str:
            return "|".join(each + suffix for each in names)

        if field["kind"] != "properties":
            type = _value_type(field)
            table[f"{'::mlir::Value' if is_adaptor and 'TypedValue' in type else type} {spelled('')}()"] = _reader(
                field, index
            )
            if field["kind"] == "operands":
                table[f"static int odsIndex_{name}"] = index
                many = field.get("arity") is not None
                uses = lambda op, index=index, name=name: [(op, at) for at in operand_indices(op, name)]  # noqa: E731
                table[f"{'::mlir::MutableOperandRange' if many else '::mlir::OpOperand &'} {spelled('Mutable')}()"] = (
                    uses if many else lambda op, uses=uses: uses(op)[0]
                )
            continue
        cpp = constraint.get("cpp", "::mlir::Attribute")
        table[f"{constraint.get('returns', cpp)} {spelled('')}()"] = _plain_value(field)
        table[f"static ::mlir::StringAttr {spelled('AttrName')}(::mlir::OperationName = {{}})"] = lambda _, name=name: (
            StringAttr(name)
        )
        if not constraint.get("native"):
            table[f"{cpp} {spelled('Attr')}()"] = lambda op, name=name: op.get_attribute(name)
            table[f"void set{camel_case(name)}Attr({cpp})"] = lambda op, value, name=name: op.set_attribute(name, value)
    return table | {
        "::mlir::OperandRange getODSOperands(unsigned)": lambda op, at: operands_in(op, op.spec.operands[at]),
        "std::pair<unsigned, unsigned> getODSOperandIndexAndLength(unsigned)": _index_and_length,
    }


def _index_and_length(op: Operation, at: int) -> list[int]:
    start, end = operand_span(op, op.spec.operands[at])
    return [start, end - start]


def _by_count(entry: OpEntry) -> Table:
    """What traits such as `OneResult` give."""
    only = {
        kind: [each for each in entry["fields"] if each["kind"] == kind] for kind in ("operands", "results", "regions")
    }
    single = {kind: fields[0] for kind, fields in only.items() if len(fields) == 1 and "arity" not in fields[0]}
    table: Table = {}
    if "results" in single:
        table[f"{single['results']['constraint'].get('cpp', '::mlir::Type')} getType()"] = lambda op: op.result_types[0]
        table |= dict.fromkeys(
            [f"{_value_type(single['results'])} getResult()", "operator ::mlir::Value()"], lambda op: op.results[0]
        )
    for trait in entry.get("traits", ()):
        if trait.get("name") == "HasParent":
            first, *others = trait.get("parameters", [""])
            table[f"<T{f' = {first}' * (not others)}> T getParentOp()"] = lambda op: op.parent_op
    if "operands" in single:
        table["::mlir::Value getOperand()"] = lambda op: op.operands[0]
    if "regions" in single:
        table["::mlir::Region &getRegion()"] = lambda op: op.regions[0]
        table["::llvm::Range<::mlir::Operation> getOps()"] = lambda op: [
            each for block in op.regions[0] for each in block.ops
        ]
        table["<T> ::llvm::Range<T> getOps(@test<T>)"] = lambda op, test: [
            each for block in op.regions[0] for each in block.ops if test(each)
        ]
    return table


def _ensure_terminator(name: str) -> Native:
    def ensure(region: Region, builder: object, location: Any) -> None:
        block = region.append(Block()) if region.is_empty else region.blocks[-1]
        if block.last_op is None or not block.last_op.spec.is_terminator:
            block.append(
                create_op(
                    spec_of(spec_of(name).trait_by_name["SingleBlockImplicitTerminator"].parameters[0]),
                    location=location,
                )
            )

    return ensure


def _default_builder(entry: OpEntry) -> Callable[[Call], Expr | None]:
    """Takes each result type or none and then each argument, or else all types, all operands and all attributes."""

    def by_fields(call: Call, fields: list[FieldEntry], operands: list[Expr]) -> Expr | None:
        scope, world = call.scope, call.scope.world
        if len(operands) > len(fields) or any(each["kind"] != "properties" for each in fields[len(operands) :]):
            return None
        values = []
        for field, operand in zip(fields, operands, strict=False):
            wanted = {"results": "TypeRange", "operands": "ValueRange"}.get(field["kind"])
            type = world.library(f"mlir::{wanted or 'Attribute'}")
            found = implicit(scope, operand, type)
            if found is None and wanted is None and "builder" in field["constraint"]:
                names = {"$_builder": call.arguments[0], "$0": operand}
                found = (
                    0,
                    scope.host.class_named("op", entry["name"])
                    .scope.nested(unit=scope.unit)
                    .with_names(names)
                    .expression(["text", field["constraint"]["builder"]]),
                )
            if found is None:
                return None
            values.append(found[1])

        def fill(state: dict[str, Any], *given: Any) -> None:
            state["infersTypes"] = all(each["kind"] != "results" for each in fields)
            groups = [
                [each for each in value if each is not None]
                for field, value in zip(fields, given, strict=False)
                if field["kind"] == "operands"
            ]
            state["operands"] += [each for group in groups for each in group]
            state["types"] += [
                each
                for field, value in zip(fields, given, strict=False)
                if field["kind"] == "results"
                for each in value
            ]
            state["attributes"] += [
                (StringAttr(field["name"]), value)
                for field, value in zip(fields, given, strict=False)
                if field["kind"] == "properties"
            ]
            if state["name"].operand_segments >= 0:
                state["attributes"] += named_attributes({_SIZES["operands"]: i32_array([*map(len, groups)])})
            state["regions"] += [
                Region() for each in entry["fields"] if each["kind"] == "regions" and "arity" not in each
            ]

        return apply(VOID, fill, call.arguments[1], *values)

    def build(call: Call) -> Expr | None:
        results = [each for each in entry["fields"] if each["kind"] == "results"]
        arguments = [each for each in entry["fields"] if each["kind"] in ("operands", "properties")]
        return by_fields(call, results + arguments, call.arguments[2:]) or by_fields(
            call, arguments, call.arguments[2:]
        )

    return build


def _create(call: Call) -> Expr:
    """`Op::create(builder, location, ...)`."""
    scope, world, cls = call.scope, call.scope.world, call.explicit[0]
    builder, location, *rest = call.arguments
    state = scope.declare("", world.library("mlir::OperationState"))
    held, name = state.seen_from(scope.unit), scope.expression(["str", cls.options["ir_name"]])
    make = construct(scope, state.type, [location, name]).run
    build = scope.expression(
        ["call", ["name", ["(resolved)", cls], "build"], [*map(given, [builder, held, *rest])]]
    ).run
    create = method_call(scope, builder, "create", held).run
    return Expr(cls, lambda f: (f.__setitem__(state.slot, make(f)), build(f), create(f))[2])  # type: ignore[func-returns-value]


def _adapt(name: str) -> Native:
    def make(operands: Any, attributes: Any, properties: Any, regions: Any) -> Operation:
        if isinstance(properties, Operation) and properties.operands == tuple(operands):
            return properties
        given = (
            properties.properties
            if isinstance(properties, Operation)
            else attributes_in(properties)
            if properties
            else {}
        )
        current.session.scratch.append(
            create_op(spec_of(name), operands, (), given | (attributes.entries if attributes else {}))
        )
        return current.session.scratch[-1]

    return make


def _properties(scope: Scope, entry: OpEntry) -> DeclaredClass:
    fields = {each["name"]: each["constraint"] for each in entry["fields"] if each["kind"] == "properties"}
    members: Table = {f"{each.get('cpp', '::mlir::Attribute')} {name}": None for name, each in fields.items()}
    for name, each in fields.items():
        setter = f"void set{camel_case(name)}({each.get('cpp', '::mlir::Attribute')})"
        members[setter] = lambda held, value, name=name: held.update({name: value})
        members[f"{each.get('cpp', '::mlir::Attribute')} get{camel_case(name)}()"] = lambda held, name=name: held[name]
    members |= {
        f"std::array<int32_t, {sum(each['kind'] == kind for each in entry['fields'])}> {name}": None
        for kind, name in _SIZES.items()
    }

    def to_attribute(name: str, value: Any) -> Any:
        if not fields[name].get("native"):
            return value
        world: Any = scope.world
        spec = world.environment.context.op_spec(entry["name"])
        return spec.properties[spec.property_index[name]].constraint.wrap(to_python(cls.find(name)[0].type)(value))

    options = {"to_attribute": to_attribute, "is_complete": True}
    cls = DeclaredClass(scope, class_declaration("Properties", "", members, options))
    return cls


def _snapshot(instance: Instance) -> Native:
    return lambda op: properties_as(op, instance.result.plain)


def trait_class(scope: Scope, trait: Any, concrete: Class) -> Class | None:
    """The base that a trait or an interface gives a class; None for one that adds no members that brogue knows."""
    if trait["kind"] not in ("native", "interface"):
        return None
    path, parameters = (
        f"{trait.get('namespace', '')}::{trait['name']}".strip(":"),
        ", ".join(trait.get("parameters", ())),
    )
    is_mlirs = trait.get("namespace", "") in ("mlir::OpTrait", "mlir")
    if is_mlirs and trait["kind"] == "native" and not scope.world.nested(trait["namespace"], trait["name"]):
        is_foreign = any(
            "/include/mlir/" not in each.path
            for each in scope.world.sources.find(trait["name"])
            if each.is_header and "OpTrait" in each.namespaces
        )
        if not is_foreign:
            return None
    try:
        found = named(
            scope,
            read_type(
                path + ("::Trait" if trait["kind"] == "interface" else f"<{parameters}>::Impl" * bool(parameters))
            )[1:],
        )
        return instantiated(scope, found, ["", [["given", concrete]]]) if isinstance(found, Template) else None
    except Unknown:
        return None


def trait_bases(scope: Scope, entry: Any) -> Callable[[Class], list[Class]]:
    traits = sorted(entry.get("traits", ()), key=lambda each: each["kind"] != "native")
    return lambda cls: [each for each in (trait_class(scope, trait, cls) for trait in traits) if each is not None]


def op_class(scope: Scope, entry: OpEntry, has_old_names: bool) -> DeclaredClass:
    name, ir_name = entry["cpp"].rpartition("::")[2], entry["name"]
    members = _accessors(entry, has_old_names)
    members |= {
        "static ::llvm::StringLiteral getOperationName()": lambda: ir_name,
        "static ::llvm::ArrayRef<::llvm::StringRef> getAttributeNames()": lambda: list(spec_of(ir_name).property_index),
        "static ::llvm::StringRef getOperandSegmentSizeAttr()": lambda: _SIZES["operands"],
        "static ::llvm::StringRef getResultSegmentSizeAttr()": lambda: _SIZES["results"],
        **{
            f"static ::mlir::StringAttr get{camel_case(each)}AttrName"
            "(::mlir::OperationName = {})": lambda _, each=each: StringAttr(each)
            for each in _SIZES.values()
        },
        # The op's verifier makes the same checks.
        "static ::llvm::LogicalResult verifyInherentAttrs(::mlir::OperationName, ::mlir::NamedAttrList &, "
        "::mlir::EmitErrorFunction)": lambda *_: True,
        "static void build()": Special(_default_builder(entry)),
        "static void create()": Special(lambda call: _create(call._replace(explicit=[cls]))),
        "::mlir::OperandRange getODSResults(unsigned)": lambda op, at: results_in(op, op.spec.results[at]),
        "const Properties &getProperties()": Made(_snapshot),
    }
    # In any other op, this member would hide a function of the same name.
    if "is_python" in entry or any("ImplicitTerminator" in each.get("name", "") for each in entry.get("traits", ())):
        signature = "static void ensureTerminator(::mlir::Region &, ::mlir::Builder &, ::mlir::Location)"
        members[signature] = _ensure_terminator(ir_name)

    def builders(word: str) -> list[Any]:
        first = [["::mlir::OpBuilder &", "odsBuilder", ""], ["::mlir::OperationState &", "odsState", ""]]
        listed = entry.get("builders", ()) if word == "build" else ()
        bodies = [
            each.get("body", "").replace("$_builder", "odsBuilder").replace("$_state", "odsState") for each in listed
        ]
        return [
            method_declaration(
                {"name": word, "is_static": True, "parameters": first + each.get("parameters", [])}, body
            )
            for each, body in zip(listed, bodies, strict=True)
        ]

    def bases(cls: Class) -> list[Class]:
        counted = DeclaredClass(
            scope, class_declaration(f"{name} by its counts", "::mlir::OpState", _by_count(entry), {})
        )
        traits = trait_bases(scope, entry)(cls)
        function = [
            each
            for each in traits
            if each.name.startswith(
                ("mlir::FunctionOpInterface", "mlir::SymbolOpInterface", "mlir::CallableOpInterface")
            )
        ]
        return (
            [*function, counted, *traits] if any("Function" in each.name for each in function) else [counted, *traits]
        )

    options = {
        "test": lambda op: isinstance(op, Operation) and op.name == ir_name,
        "ir_name": ir_name,
        "kind": "op",
        "entry": entry,
    }
    cls = DeclaredClass(
        scope,
        generated_class(
            scope,
            name,
            "",
            members,
            entry.get("code", ""),
            methods=builders,
            more_bases=bases,
            layout=HANDLE,
            family="op",
            **options,
        ),
    )
    cls.add_lazily("Properties", lambda: _properties(cls.scope, entry))
    for each in ("Adaptor", "FoldAdaptor"):
        cls.add_lazily(
            each,
            lambda: (
                cls.options.get("adaptor") or cls.options.setdefault("adaptor", _adaptor(cls, entry, has_old_names))
            ),
        )
    return cls


def _adaptor(cls: Class, entry: OpEntry, has_old_names: bool) -> DeclaredClass:
    members = _accessors(entry, has_old_names, True) | {
        "new(::mlir::ValueRange, ::mlir::DictionaryAttr = {}, "
        "::mlir::OpaqueProperties = {}, ::mlir::RegionRange = {})": _adapt(entry["name"]),
        f"new(::{cls.name})": same,
        "::mlir::ValueRange getOperands()": lambda op: op.operands,
        "::mlir::RegionRange getRegions()": lambda op: op.regions,
        "::mlir::DictionaryAttr getAttributes()": lambda op: DictionaryAttr({**op.attributes, **op.properties}),
        "::llvm::LogicalResult verify(::mlir::Location)": lambda op, _: True,
    }
    return DeclaredClass(
        cls.scope.nested(owner=None),
        class_declaration(cls.name.rpartition("::")[2] + "Adaptor", "", members, {"layout": HANDLE}),
    )
