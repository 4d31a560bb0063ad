"""The hooks of an op, from its C++."""

from __future__ import annotations

import re
from contextlib import nullcontext
from functools import cached_property
from typing import Any

from brogue.analysis.verifier import is_verifying
from brogue.cpp.errors import Unknown
from brogue.ir.attributes import DictionaryAttr
from brogue.ir.core import Block, Operation, Region
from brogue.ir.effects import ALLOCATE, FREE, READ, WRITE, Effect
from brogue.ir.locations import FileLoc
from brogue.ir.spec import Trait
from brogue.ir.types import RankedTensorType, UnrankedTensorType
from brogue.ods.binding.op_classes import trait_class
from brogue.ods.coverage import SYNTAX, VERIFIER, Coverage
from brogue.ods.description import TraitEntry
from brogue.ods.headers.builders import attributes_in
from brogue.ods.headers.diagnostics import CONTEXT, Session
from brogue.ods.headers.effects import EffectInstance
from brogue.ods.running.calls import Task, read_with, refusal
from brogue.ods.running.directives import OpDirective, printing
from brogue.ods.running.reading_back import ReadBack
from brogue.ods.running.visibility import PUBLIC, VISIBILITY, implies_public
from brogue.ods.scope import DefinitionScope, compiling
from brogue.support.diagnostics import Error
from brogue.text.formats.directives import OP_DIRECTIVES
from brogue.text.formats.slots import snake_case

_RESULT = "::llvm::LogicalResult"
_INFERENCE = (
    "::mlir::MLIRContext *context, ::mlir::Location location, "
    "::mlir::DictionaryAttr attributes, ::mlir::RegionRange regions"
)
_INFERENCE_CALLS = (
    "context, location, op->getOperands(), attributes, op->getPropertiesStorage(), regions, found",
    "context, location, typename Self::Adaptor(op), found",
    "context, location, op->getOperands(), attributes, regions, found",  # up to MLIR 16
)


class OpHooks:
    """Gathers `members`. Without a project's C++ there are only those whose bodies the .td file has."""

    def __init__(self, scope: DefinitionScope, coverage: Coverage, is_hooked: Any) -> None:
        self.scope = scope
        self.entry = scope.entry
        self.coverage = coverage
        self.is_hooked = is_hooked
        self.members: dict[str, Any] = {}
        self.parsers: list[Task] = []
        self.listed = {each.get("name"): each for each in self.entry.get("traits", ())}

    def task(self, signature: str, *bodies: str) -> Task:
        return Task(lambda: self.scope.inner, signature, *bodies)

    def watched(self, what: str, hook: str, signature: str, *bodies: str, kind: str = VERIFIER) -> Task:
        task = self.task(signature, *bodies)
        self.coverage.watch_task(kind, what, hook, task)
        return task

    def gather(self) -> dict[str, Any]:
        if self.scope.has_sources:
            self._verifiers()
            self._syntax()
            self._behaviour()
        self._inference()
        self._names()
        return {name: member for name, member in self.members.items() if not self.is_hooked(name)}

    def _verifiers(self) -> None:
        for hook, method, what in (
            ("verify", "verify", "verifier"),
            ("verify_regions", "verifyRegions", "region verifier"),
        ):
            if hook in self.entry.get("in_cpp", ()) and not self.is_hooked(
                hook, *["verify_signature"] * (hook == "verify")
            ):
                task = self.watched(f"its {what}", hook, f"{_RESULT} f(Self op)", f"return op.{method}();")
                self.members[hook] = lambda op, task=task: task.verify(op)
        if "SymbolUserOpInterface" in self.listed and not self.is_hooked("verify_symbol_uses"):
            uses = self.watched(
                "the check of its symbols",
                "verify_symbol_uses",
                f"{_RESULT} f(Self op, ::mlir::SymbolTableCollection &tables)",
                "return op.verifySymbolUses(tables);",
            )
            self.members["verify_symbol_uses"] = lambda op, tables: uses.verify(op, tables)
        if "CastOpInterface" in self.listed and not self.is_hooked("can_cast"):
            cast = self.watched(
                "the check of its cast",
                "can_cast",
                "bool f(Self op)",
                "return Self::areCastCompatible(op->getOperandTypes(), op->getResultTypes());",
            )
            self.members["can_cast"] = lambda op, inputs, outputs: _decided(cast, op, True)

    def _syntax(self) -> None:
        syntax = self.entry.get("syntax")
        read_back = ReadBack(
            self.scope.environment.context, lambda: any(each.reads_debug_locations() for each in self.parsers)
        )
        for name in dict.fromkeys(re.findall(r"custom\s*<\s*(\w+)\s*>", syntax or "")):
            if name not in OP_DIRECTIVES and not self.is_hooked(f"parse_{snake_case(name)}"):
                directive = OpDirective(self.scope, name, self.parsers, read_back)
                self.members |= {f"parse_{snake_case(name)}": directive, f"print_{snake_case(name)}": directive}
                self.coverage.watch_task(SYNTAX, f"custom<{name}>", f"parse_{snake_case(name)}", _Parsers(self.parsers))
        if syntax is None and "parse" in self.entry.get("in_cpp", ()) and not self.is_hooked("parse", "syntax"):
            parser = self.watched(
                "its parser",
                "parse",
                "::mlir::ParseResult f(::mlir::OpAsmParser &parser, ::mlir::OperationState &state)",
                "return Self::parse(parser, state);",
                kind=SYNTAX,
            )
            parser.printer = self.watched(
                "its printer", "parse", "void f(Self op, ::mlir::OpAsmPrinter &p)", "op.print(p);", kind=SYNTAX
            )
            printer = printing(parser.printer, read_back)
            is_implied = implies_public(self.task("void f(Self op, ::mlir::OpAsmPrinter &p)", "op.print(p);"))

            def parse(cls: Any, p: Any, state: Any) -> None:
                _parse(parser, cls, p, state)
                if state.attributes.get(VISIBILITY) is PUBLIC and is_implied(cls.SPEC):
                    del state.attributes[VISIBILITY]

            self.parsers.append(parser)
            self.members |= {
                "parse": classmethod(parse),
                "print": printer,
            }
        if any(name.startswith("parse") for name in self.members):
            self.members["needs_generic_form"] = lambda op: self._might_not_read_back(op)

    def _might_not_read_back(self, op: Operation) -> bool:
        """An op that was read in generic form keeps it, unless its parser is known to run."""
        for each in self.parsers:
            if each.has_run:
                return False
        return self._has_gap_in_parser

    @cached_property
    def _has_gap_in_parser(self) -> bool:
        return any(each.unknowns() for each in self.parsers)

    def _inference(self) -> None:
        scope = self.scope
        if (
            "InferTypeOpInterface" not in self.listed
            or self.is_hooked("infer_types")
            or self.entry.get("infers_same_type")
        ):
            return
        by_components = not scope.has_method("inferReturnTypes") and "InferTensorType" in self.listed
        method = "inferReturnTypeComponents" if by_components else "inferReturnTypes"
        if not scope.has_method(method):
            return
        element = "::mlir::ShapedTypeComponents" if by_components else "::mlir::Type"
        signature = f"{_RESULT} f(Self op, {_INFERENCE}, ::llvm::SmallVector<{element}> &found)"
        task = self.task(signature, *(f"return Self::{method}({each});" for each in _INFERENCE_CALLS))
        if not scope.has_sources and task.unknowns():
            return
        self.coverage.watch_task(VERIFIER, "the inference of its result types", "infer_types", task)
        compatible = self.task(
            "bool f(Self op, ::mlir::TypeRange inferred)",
            "return Self::isCompatibleReturnTypes(inferred, op->getResultTypes());",
        )

        def infer_types(op: Operation) -> list[Any]:
            found: list[Any] = []
            try:
                task.check(
                    Session(op),
                    op,
                    CONTEXT,
                    op.location,
                    DictionaryAttr({**op.attributes, **op.properties}),
                    op.regions,
                    found,
                    silence="failed to infer returned types",
                )
            except Unknown as unknown:
                if not op.results and not is_verifying():
                    error = op.error(
                        f"needs its result types inferred, but {unknown.sentence}; this is a gap in brogue"
                    )
                    vars(error).update(is_final=True, unknown=unknown)
                    raise error from None
                task.note(op, unknown)
                return list(op.result_types)
            return [_tensor(*each) for each in found] if by_components else found

        self.members["infer_types"] = infer_types
        if scope.has_sources or scope.mentions("isCompatibleReturnTypes"):
            self.coverage.watch_task(VERIFIER, "the comparison of its result types", "infer_types", compatible)
            self.members["accepts_inferred_types"] = lambda op, inferred: (
                inferred == list(op.result_types) or _decided(compatible, op, True, inferred)
            )
        elif "isCompatibleReturnTypes" in self.entry.get("code", ""):
            del self.members["infer_types"]

    def _names(self) -> None:
        scope = self.scope
        if "OpAsmOpInterface" not in self.listed:
            return
        if scope.has_method("getAsmResultNames"):
            results = self.task("void f(Self op, ::mlir::OpAsmSetValueNameFn name)", "op.getAsmResultNames(name);")

            def result_names(op: Operation) -> list[str | None]:
                names: dict[object, str] = {}
                results.ask(op, None, names.__setitem__)
                return [names.get(result) for result in op.results]

            self.members["result_names"] = result_names
        if scope.has_method("getAsmBlockArgumentNames"):
            arguments = self.task(
                "void f(Self op, ::mlir::Region &region, ::mlir::OpAsmSetValueNameFn name)",
                "op.getAsmBlockArgumentNames(region, name);",
            )

            def argument_names(op: Operation, region: Region) -> list[tuple[Any, str]]:
                names: dict[Any, str] = {}
                arguments.ask(op, None, region, names.__setitem__)
                return list(names.items())

            self.members["argument_names"] = argument_names
        if scope.has_method("getAsmBlockNames"):
            blocks = self.task("void f(Self op, ::mlir::OpAsmSetBlockNameFn name)", "op.getAsmBlockNames(name);")

            def block_names(op: Operation) -> list[tuple[Block, str]]:
                names: dict[Block, str] = {}
                blocks.ask(op, None, names.__setitem__)
                return list(names.items())

            self.members["block_names"] = block_names

    def _behaviour(self) -> None:
        if "ConstantLike" in self.listed:  # for the matchers that verifiers use
            fold = self.task("::mlir::OpFoldResult f(Self op)", "return op.fold(Self::FoldAdaptor(op));")
            self.members["folded_in_cpp"] = lambda op: fold.call(Session(op), op)
        interface = self.listed.get("MemoryEffectOpInterface")
        parts = [*self.entry["fields"], *self.entry.get("traits", ())]
        is_generated = any("effects" in each or each["kind"] == "effects" for each in parts)
        if (interface and ("methods" in interface or not is_generated)) or "getEffects" in self.entry.get("code", ""):
            effects = self.task(
                "bool f(Self op, ::llvm::SmallVector<::mlir::MemoryEffects::EffectInstance> &found)",
                "op.getEffects(found); return true;",
            )

            def effects_of(op: Operation) -> list[Effect]:
                found: list[EffectInstance] = []
                is_known = effects.ask(op, False, found)
                return [Effect(each.kind, each.value) for each in found] if is_known else _EVERY_EFFECT

            def effects_in_cpp(op: Operation) -> list[EffectInstance]:
                found: list[EffectInstance] = []
                effects.call(Session(op), op, found)
                return found

            self.members["effects"] = effects_of
            if not self.is_hooked("effects"):
                self.members["effects_in_cpp"] = effects_in_cpp
        interface = self.listed.get("ConditionallySpeculatable")
        if interface is not None and not any(
            "SpeculatableImplTrait" in name and each["namespace"] == "mlir::OpTrait"
            for name, each in self.listed.items()
            if name
        ):
            speculation = self.task(
                "bool f(Self op)", "return op.getSpeculatability() == ::mlir::Speculation::Speculatable;"
            )
            self.members["is_speculatable"] = lambda op: speculation.ask(op, False)


_EVERY_EFFECT = [Effect(kind) for kind in (READ, WRITE, ALLOCATE, FREE)]


class _Parsers:
    """The readers of an op's directives, which exist once its format has been compiled."""

    was_in_doubt = False

    def __init__(self, tasks: list[Task]) -> None:
        self.tasks = tasks

    def unknowns(self) -> list[Unknown]:
        return [unknown for task in self.tasks for unknown in task.unknowns()]


def _decided(task: Task, op: Operation, otherwise: bool, *arguments: Any) -> bool:
    try:
        return bool(task.call(Session(op), op, *arguments))
    except Unknown as unknown:
        task.note(op, unknown)
        return otherwise


def _tensor(shape: Any, element: Any, encoding: Any) -> Any:
    return UnrankedTensorType(element) if shape is None else RankedTensorType(shape, element, encoding)


def _parse(task: Task, cls: Any, p: Any, state: Any) -> None:
    start = p.name_start
    try:
        built, source = task.instance.parameters[1].plain.layout.zero(), p.source
        built["name"], built["location"] = cls.SPEC, FileLoc(source.name, *source.line_and_column(p.base + start))
        if not read_with(task, p, built):
            raise p.error("could not be read by its parser", start)
        attributes = attributes_in(built)
    except Unknown as unknown:
        raise refusal(p, unknown, start) from None
    if len(dict(built["attributes"])) < len(built["attributes"]):
        names = [name.value for name, _ in built["attributes"]]
        repeated = next(name for name in names if names.count(name) > 1)
        raise p.error(
            f"attribute '{repeated}' occurs more than once in the attribute list",
            start,
        )
    if None in built["types"] or None in built["operands"]:
        raise refusal(p, Unknown("(null)", "its parser gave a null type or operand"), start)
    state.operands, state.result_types, state.attributes = built["operands"], built["types"], attributes
    state.regions, state.successors = [each or Region() for each in built["regions"]], built["successors"]


class _TraitCheck(Task):
    """Its scope is None if the trait has no such verifier. Most have none, and then nothing is compiled or run."""

    @cached_property
    def _is_absent(self) -> bool:
        try:
            return compiling(nullcontext(), self._scope) is None
        except (Unknown, Error):
            return False  # compiling it meets the same, and reports it

    def verify(self, op: Operation, *arguments: Any) -> None:
        if not self._is_absent:
            super().verify(op, *arguments)

    def unknowns(self) -> list[Unknown]:
        return [] if self._is_absent else super().unknowns()


def cpp_trait(scope: DefinitionScope, coverage: Coverage, trait: TraitEntry, name: str) -> Trait:
    """A native trait or an interface, with the verifiers that its C++ has."""

    def checker(method: str) -> Any:
        def inside() -> Any:
            with scope.program.lock:
                cls = trait_class(scope.outer, trait, scope.cls)
            if cls is None:
                raise Unknown(trait["name"], f"the definition of the trait '{trait['name']}' was not found")
            found = cls.own(method) or (cls.find(method) if trait["kind"] == "native" else [])
            # MLIR looks for the method from outside the class, and so passes over one that is not public.
            is_checked = any("hidden" not in getattr(each, "declaration", ()) for each in found)
            return scope.inner.with_names({"TheTrait": cls}) if is_checked else None

        task = _TraitCheck(inside, f"{_RESULT} f(Self op)", f"return TheTrait::{method}(op.getOperation());")
        coverage.watch_task(VERIFIER, f"the check of '{trait['name']}'", "verify", task)
        return task.verify

    parameters = trait.get("parameters", [])
    if trait["kind"] == "native":
        return Trait(
            name, verify=checker("verifyTrait"), verify_regions=checker("verifyRegionTrait"), parameters=parameters
        )
    check = checker("verifyTrait")
    return (
        Trait(f"{name}::Trait", verify_regions=check)
        if trait.get("needs_regions")
        else Trait(f"{name}::Trait", verify=check)
    )
