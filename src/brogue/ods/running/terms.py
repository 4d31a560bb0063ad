"""The hooks of a type or an attribute, and of a dialect, from their C++. What cannot be read is kept as text."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable
from typing import Any

from brogue.cpp.errors import Unknown
from brogue.cpp.scopes import Class, Scope
from brogue.declare.parameters import ParameterKind, parameter
from brogue.declare.terms import DialectAttr, DialectType, define_term
from brogue.ir.attributes import StringAttr
from brogue.ir.types import NONE
from brogue.ods.binding.program import DialectProgram
from brogue.ods.binding.term_classes import HeldAsInCpp, accessor, replaces_default_builder
from brogue.ods.binding.values import snapshot
from brogue.ods.catalog import camel_case
from brogue.ods.coverage import SYNTAX, VERIFIER, Coverage
from brogue.ods.headers.diagnostics import CONTEXT, Session, begin
from brogue.ods.running.calls import Task, read_with, unprintable
from brogue.ods.running.directives import TermDirective, storage_type
from brogue.ods.running.reading_back import check_term, keep_text
from brogue.ods.scope import DefinitionScope, compiling
from brogue.ods.verbatim import BodyKind
from brogue.support.diagnostics import Error
from brogue.text.formats.directives import TERM_DIRECTIVES
from brogue.text.formats.slots import snake_case

_ROOTS = {"type": "::mlir::Type", "attribute": "::mlir::Attribute"}


class CppKind(HeldAsInCpp):
    """A parameter that is read by its own C++ or by a `FieldParser`, and written by its own C++ or by `<<`."""

    def __init__(self, scope: DefinitionScope, entry: Any) -> None:
        self.summary, held = entry["cpp"], storage_type(entry)

        def spelled(code: str) -> str:
            code = code.replace("$_parser", "parser").replace("$_printer", "p").replace("$_self", "value")
            return code.replace("$_ctxt", "parser.getContext()").replace("$_type", "::mlir::Type()")

        parser = spelled(entry.get("parser", f"::mlir::FieldParser<{held}>::parse(parser)"))
        self._reader = Task(
            lambda: scope.inner, f"::mlir::FailureOr<{held}> f(::mlir::AsmParser &parser)", f"return {parser};"
        )
        default = entry.get("default", "").replace("$_ctxt", "context").replace("$_builder", "::mlir::Builder(context)")
        signature = f"{held} f(::mlir::MLIRContext *context)"
        self._default = Task(lambda: scope.inner, signature, f"return {default};") if default else None
        printer = spelled(entry.get("printer", "p.printStrippedAttrOrType(value)"))
        self._writer = Task(
            lambda: scope.inner, f"void f({entry['cpp']} const &value, ::mlir::AsmPrinter &p)", f"{printer};"
        )

    def left_out(self) -> Any:
        return self._default and self._default.call(Session(), CONTEXT)

    def parse(self, p: Any) -> Any:
        found = read_with(self._reader, p)
        if found is None:
            raise p.error(f"expected a '{self.summary}'")
        return snapshot(found[0])

    def print(self, p: Any, value: Any) -> None:
        self._writer.call(Session(None, None, p), value, p)


def _as_text(cls: Any, p: Any, task: Task, unknown: Unknown) -> Any:
    """A term of the class that has no parameters but its text."""
    kind = BodyKind(cls.ENTRY["name"])
    body = kind.parse(p)
    term = cls._allocate()
    vars(term).update(dict.fromkeys(cls.SPEC.parameters), body=body, is_verbatim=True)
    if "type" in cls.SPEC.parameters and cls.SPEC.parameters["type"].is_self_type:
        term.type = p.attribute_type or NONE
    term = cls.SPEC.instances.setdefault(("text", kind.key(body), p.attribute_type), term)
    task.note(term, unknown)
    return term


def with_fallback(task: Task, parse: Callable[[Any, Any], Any], write: Callable[[Any, Any], None]) -> dict[str, Any]:
    """`parse` and `print`, for a syntax in which some C++ has a part."""

    def parse_or_keep(cls: Any, p: Any) -> Any:
        resume = p.previous_end
        term: Any = None
        try:
            term = parse(cls, p)
            # Inside a recursive type, it may hold one that is not filled in yet.
            if not getattr(term, "_is_printable", False) and hasattr(term, "mnemonic") and not p.cyclic:
                check_term(term, p.text[resume : p.previous_end], p.context)
                vars(term)["_is_printable"] = True
            return term
        except Unknown as unknown:
            doubt = unknown
        except Error as error:
            if not hasattr(error, "unknown"):
                raise
            doubt = error.unknown
        if not isinstance(term, cls) or term.is_verbatim:
            p.rewind(resume)
            return _as_text(cls, p, task, doubt)
        keep_text(term, p, resume)  # only its printer fails, so verifiers can still see its parameters
        return term

    def print_or_text(term: Any, p: Any) -> None:
        try:
            text = term.body if term.is_verbatim else vars(term).get("text_as_read")
            write(term, p) if text is None else p.write(text)
        except Unknown as unknown:
            raise unprintable(term, unknown) from None

    return {"parse": classmethod(parse_or_keep), "print": print_or_text}


def own_syntax(scope: DefinitionScope, coverage: Coverage) -> dict[str, Any]:
    """For `hasCustomAssemblyFormat`."""
    is_type = scope.kind == "type"
    parser = Task(
        lambda: scope.inner,
        f"{_ROOTS[scope.kind]} f(::mlir::DialectAsmParser &parser, ::mlir::Type type)",
        f"return Self::parse(parser{'' if is_type else ', type'});",
    )
    printer = Task(lambda: scope.inner, "void f(Self term, ::mlir::DialectAsmPrinter &p)", "term.print(p);")
    coverage.watch_task(SYNTAX, "its parser", "parse", parser)
    coverage.watch_task(SYNTAX, "its printer", "parse", printer)

    def parse(cls: Any, p: Any) -> Any:
        term = read_with(parser, p, p.attribute_type)
        if term is None:
            raise p.error(f"failed to parse '{scope.entry['name']}'")
        return term

    return with_fallback(parser, parse, lambda term, p: printer.call(Session(None, None, p), term, p))


def through_builder(scope: DefinitionScope) -> Callable[[Any, Any], Any] | None:
    """A format's parser calls the builder that stands in place of the default one."""
    entries = scope.entry.get("parameters", ())
    if not replaces_default_builder(scope.entry):
        return None
    listed = "".join(f", static_cast<{each['cpp']}>(draft.get{camel_case(each['name'])}())" for each in entries)
    getter = "parser.getChecked<Self>" if "verify" in scope.entry.get("in_cpp", ()) else "Self::get"
    signature = "Self f(::mlir::AsmParser &parser, Self draft)"
    build = Task(lambda: scope.inner, signature, f"return {getter}(draft.getContext(){listed});")

    def parse(cls: Any, p: Any) -> Any:
        draft = cls._allocate()
        vars(draft).update(cls.SPEC.values((), cls.SPEC.read(p)))
        term = read_with(build, p, draft)
        if term is None:
            raise p.error(f"failed to parse '{scope.entry['name']}'")
        return term

    return parse


class DerivedType(ParameterKind):
    """The type of an attribute whose `getType` works it out from the parameters, so it tells no two apart."""

    def key(self, value: Any) -> Hashable:
        return None


def with_derived_type(scope: DefinitionScope, coverage: Coverage, verify: Any) -> Callable[[Any], None]:
    """A `verify` that also gives a new attribute its type."""
    task = Task(lambda: scope.inner, "::mlir::Type f(Self term)", "return term.getType();")
    coverage.watch_task(VERIFIER, "its type", "verify", task)

    def complete(term: Any) -> None:
        (verify or super(type(term), type(term)).verify)(term)
        try:
            term.type = task.call(Session(), term) or NONE
        except Unknown as unknown:
            task.note(term, unknown)

    return complete


def directives_of(scope: DefinitionScope, is_hooked: Callable[[str], bool]) -> dict[str, Any]:
    names = [
        name
        for name in re.findall(r"custom\s*<\s*(\w+)\s*>", scope.entry.get("syntax", ""))
        if name not in TERM_DIRECTIVES
    ]
    return {
        f"{verb}_{snake_case(name)}": TermDirective(scope, name)
        for name in names
        if not is_hooked(f"parse_{snake_case(name)}")
        for verb in ("parse", "print")
    }


def verifier(scope: DefinitionScope, coverage: Coverage) -> Callable[[Any], None]:
    entries = scope.entry.get("parameters", ())
    declared = "".join(f", {each['cpp']} const &a{at}" for at, each in enumerate(entries))
    listed = "".join(f", a{at}" for at in range(len(entries)))
    task = Task(
        lambda: scope.inner,
        f"::llvm::LogicalResult f(::mlir::EmitErrorFunction emit{declared})",
        f"return Self::verify(emit{listed});",
    )
    coverage.watch_task(VERIFIER, "its verifier", "verify", task)
    readers: list[Any] = []

    def verify(term: Any) -> None:
        try:
            types = task.instance.parameters[1:]
            readers[:] = readers or [
                accessor(each["name"], type.plain, None) for each, type in zip(entries, types, strict=True)
            ]
            task.check(Session(), lambda: begin("error", "", None), *[read(term) for read in readers])
        except Unknown as unknown:
            task.note(term, unknown)

    return verify


def may_verify_encoding(scope: DefinitionScope) -> bool:
    """Whether an attribute lists the interface, or some file has a model of it to attach."""
    name = "VerifiableTensorEncoding"
    is_listed = any(each.get("name") == name for each in scope.entry.get("traits", ()))
    return is_listed or (scope.kind == "attribute" and bool(scope.program.sources.find(f"{name}::ExternalModel")))


def encoding_verifier(scope: DefinitionScope, coverage: Coverage) -> Callable[[Any, Any, Any], None]:
    task = Task(
        lambda: scope.inner,
        "::llvm::LogicalResult f(::mlir::Attribute term, ::llvm::ArrayRef<int64_t> shape, ::mlir::Type element, "
        "::mlir::EmitErrorFunction emit)",
        "auto encoding = ::llvm::dyn_cast<::mlir::VerifiableTensorEncoding>(term);"
        "return encoding ? encoding.verifyEncoding(shape, element, emit) : ::llvm::success();",
    )
    coverage.watch_task(VERIFIER, "the check of its tensor", "verify_encoding", task)

    def verify_encoding(term: Any, shape: Any, element: Any) -> None:
        try:
            task.check(Session(), term, shape, element, lambda: begin("error", "", None))
        except Unknown as unknown:
            task.note(term, unknown)

    return verify_encoding


def alias_hook(scope: DefinitionScope, dialect: Any) -> Callable[[Any], str | None]:
    own = Task(
        lambda: scope.inner,
        "bool f(Self term, ::llvm::raw_ostream &out)",
        "return term.getAlias(out) != ::mlir::OpAsmAliasResult::NoAlias;",
    )
    has_own = any(
        each.get("name", "").startswith("OpAsm") for each in scope.entry.get("traits", ())
    ) or "getAlias" in scope.entry.get("code", "")
    return lambda term: (
        (_alias(own, term) if has_own else None) or (dialect.alias(term) if dialect is not None else None)
    )


class _Text(list[str]):
    write = list.append


def _alias(task: Task, term: Any, *more: Any) -> str | None:
    out = _Text()
    return "".join(out) if task.ask(term, False, out, *more) else None


class DialectHooks:
    """What a dialect's class does in C++: the syntax of terms without a mnemonic, aliases, and its own attributes."""

    def __init__(self, program: DialectProgram, name: str) -> None:
        self.program = program
        self.name = name
        self.coverage = Coverage()
        self.tasks: dict[str, Task] = {}
        for kind, root in _ROOTS.items():
            noun, extra = kind.title(), "" if kind == "type" else ", type"
            self._add(
                f"parse_{kind}",
                f"{root} f(::mlir::DialectAsmParser &parser, ::mlir::Type type, Self &dialect)",
                f"return dialect.parse{noun}(parser{extra});",
            )
            self._add(
                f"print_{kind}",
                f"void f({root} term, ::mlir::DialectAsmPrinter &p, Self &dialect)",
                f"dialect.print{noun}(term, p);",
            )
        check = (
            "::llvm::LogicalResult f(::mlir::Operation *op, ::mlir::NamedAttribute named, "
            "unsigned index, Self &dialect)"
        )
        self._add("op", check, "return dialect.verifyOperationAttribute(op, named);")
        self._add("argument", check, "return dialect.verifyRegionArgAttribute(op, 0, index, named);")
        self._add("result", check, "return dialect.verifyRegionResultAttribute(op, 0, index, named);")
        for which in ("op", "argument", "result"):
            self.coverage.watch_task(
                VERIFIER, f"the check of an attribute of '{name}'", "verify_attribute", self.tasks[which]
            )

    def _scope(self) -> Scope:
        with self.program.lock:
            cls = self.program.dialect_class(self.name)
        if cls is None:
            raise Unknown(f"the class of the dialect '{self.name}'")
        return cls.scope

    def _add(self, key: str, signature: str, body: str) -> None:
        self.tasks[key] = Task(self._scope, signature, body)

    def has_parser(self, kind: str) -> bool:
        """Whether C++ defines one, which a .td file need not say."""
        try:
            return bool(compiling(self.program.lock, lambda: self._scope().owner.own(f"parse{kind.title()}")))  # type: ignore[union-attr]
        except Unknown:
            return False

    def read(self, kind: str, p: Any, keep_as_text: Callable[[], Any]) -> Any:
        start = p.start
        try:
            term = read_with(self.tasks[f"parse_{kind}"], p, p.attribute_type, self.name)
            if term is None:
                raise p.error(
                    f"failed to parse {'a type' if kind == 'type' else 'an attribute'} of the dialect '{self.name}'",
                    start,
                )
            if not p.cyclic and not getattr(term, "_is_printable", False):
                check_term(term, p.text[start : p.previous_end], p.context)
                getattr(term, "__dict__", {})["_is_printable"] = True
            return term
        except Unknown as unknown:
            self.last_doubt = unknown.again()
        except Error as error:
            if not hasattr(error, "unknown"):
                raise
            self.last_doubt = error.unknown.again()
        p.rewind(start)
        term = keep_as_text()
        self.coverage.kept_as_text[term] = self.last_doubt
        return term

    def write(self, kind: str, term: Any, p: Any) -> None:
        try:
            self.tasks[f"print_{kind}"].call(Session(None, None, p), term, p, self.name)
        except Unknown as unknown:
            raise unprintable(term, unknown) from None

    def write_if_special(self, kind: str, term: Any, p: Any) -> None:
        """Writes a term that has a mnemonic, if the dialect's printer mentions its class. Otherwise writes nothing."""
        try:
            owner: Any = self._scope().owner
            with self.program.lock:
                found = self.program.definitions(f"{owner.declaration['name']}::print{kind.title()}", owner.namespace)
            bodies = "".join(each.get("body", "") for each, _ in found)
            if re.search(rf"\b{type(term).__name__}\b", bodies):
                self.tasks[f"print_{kind}"].call(Session(None, None, p), term, p, self.name)
        except Unknown:
            p.out.clear()

    def alias(self, term: Any) -> str | None:
        with self.program.lock:
            own = self.program.dialect_interface(self.name, self.program.library("mlir::OpAsmDialectInterface"))
        if own is None:
            return None
        kind = "type" if isinstance(term, DialectType) else "attribute"
        key = f"alias_{kind}_{own[''].name}"
        if key not in self.tasks:
            signature = f"bool f({_ROOTS[kind]} term, ::llvm::raw_ostream &out, Own &own)"
            self.tasks[key] = Task(
                lambda: self._scope().with_names({"Own": own[""]}),
                signature,
                "return own.getAlias(term, out) != ::mlir::OpAsmAliasResult::NoAlias;",
            )
        return _alias(self.tasks[key], term, own)

    def verify(self, which: str, op: Any, name: str, value: Any, index: int = 0) -> None:
        self.tasks[which].verify(op, (StringAttr(name), value), index, self.name)

    def define_written(self, cls: Class) -> Any:
        """The class in Python of a type or an attribute that only C++ defines."""
        kind = cls.option("family")[0]  # type: ignore[index]
        members = {
            "key": parameter(HeldAsInCpp()),
            "CPP_CLASS": cls,
            "is_verbatim": False,
            "alias": lambda term: self.alias(term),
            "print": lambda term, p: self.write(kind, term, p),
        }
        made = define_term(
            DialectType if kind == "type" else DialectAttr,
            cls.name.rpartition("::")[2],
            members,
            name=f"{self.name}.unnamed",
        )
        made.mnemonic = ""
        bases = [each.name.partition("::Trait<")[0] for each in cls.ancestors]
        made.is_memref_element = "mlir::MemRefElementTypeInterface" in bases
        made.is_vector_element = "mlir::VectorElementTypeInterface" in bases
        return made
