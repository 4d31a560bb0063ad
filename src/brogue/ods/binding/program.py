"""The C++ program that a dialect sees: its projects' files, MLIR's names, and what its descriptions would generate."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Any

from brogue.cpp.errors import Unknown
from brogue.cpp.functions import Call, Instance
from brogue.cpp.library.numbers import APInt
from brogue.cpp.lookup import joined, prefix_of
from brogue.cpp.reading import CONSTRUCTOR
from brogue.cpp.reading.index import ATTACHES
from brogue.cpp.reading.spelling import read_type
from brogue.cpp.scopes import Class, Template
from brogue.cpp.types import BOOL, DOUBLE, DYNAMIC, LONG, NULL, Closure, Expr, Native, Type, apply
from brogue.ir.affine import AffineMap
from brogue.ir.attributes import OpaqueAttr
from brogue.ir.context import BUILT_IN
from brogue.ir.core import Block, Operation, Region, Value
from brogue.ir.spec import OpSpec
from brogue.ir.term import Attribute, Term
from brogue.ir.term import Type as IRType
from brogue.ir.types import FloatType, OpaqueType, TensorType, VectorType
from brogue.ods.binding import values
from brogue.ods.binding.external_models import external_model
from brogue.ods.binding.names import GeneratedNames
from brogue.ods.binding.python_classes import find_in_dialect
from brogue.ods.binding.term_classes import BuiltInTerm, WrittenTerm
from brogue.ods.coverage import kept_as_text
from brogue.ods.environment import Environment
from brogue.ods.headers.diagnostics import current
from brogue.ods.headers.types import FLOAT_NAMES
from brogue.ods.running.reading_back import checked_parser

_MOST_REMEMBERED = 256  # builtin terms, for each interface
# The classes of the library that a value from Python may be of, the most derived first.
_DYNAMIC_CLASSES = """BoolAttr IntegerAttr FloatAttr StringAttr TypeAttr ArrayAttr DictionaryAttr
    FlatSymbolRefAttr SymbolRefAttr
    AffineMapAttr DenseI64ArrayAttr DenseI32ArrayAttr DenseBoolArrayAttr DenseIntElementsAttr DenseElementsAttr Location
    TypedAttr Attribute IntegerType FloatType ComplexType TupleType FunctionType RankedTensorType VectorType MemRefType
    IndexType NoneType UnrankedTensorType UnrankedMemRefType ShapedType Type Value""".split()


class DialectProgram(GeneratedNames):
    def __init__(self, environment: Environment) -> None:
        super().__init__(environment)
        self._by_value: dict[object, Class] = {}
        self._written: dict[Class, WrittenTerm | BuiltInTerm] = {}
        self._models: dict[tuple[Class, Class], Class | None] = {}
        self._dialect_interfaces: dict[tuple[str, Class], Any] = {}

    # The classes of values

    def class_of(self, value: Any) -> Class:
        """The most derived class of an op, a type or an attribute."""
        key = type(value)
        if key not in self._by_value:
            kind = "op" if isinstance(value, Operation) else "type" if isinstance(value, IRType) else "attribute"
            if hasattr(value, "CPP_CLASS"):
                self._by_value[key] = value.CPP_CLASS
            elif hasattr(value, "SPEC") and getattr(value, "dialect_name", "") != "quant":
                name = (
                    value.name
                    if kind == "op"
                    else getattr(value, "ENTRY", {}).get("name") or f"{value.dialect_name}.{value.mnemonic}"
                )
                self._by_value[key] = self.class_named(kind, name)
            elif kind == "op":
                return self.library("mlir::OpState")  # type: ignore[no-any-return]
            else:
                quantized = [f"quant::{key.__name__}"] * (getattr(value, "dialect_name", "") == "quant")
                classes = (self.library(f"mlir::{name}") for name in quantized + _DYNAMIC_CLASSES)
                return next(each for each in classes if each.options["test"](value))  # type: ignore[no-any-return]
        return self._by_value[key]

    def type_of(self, value: Any) -> Type:
        if isinstance(value, Term | Operation):
            return self.class_of(value)
        if isinstance(value, tuple | list) and not isinstance(value, APInt):
            first = value[0] if value else None
            roots = [name for cls, name in ((IRType, "Type"), (Attribute, "Attribute")) if isinstance(first, cls)]
            if isinstance(first, Value) or first is None:
                return self.library("mlir::ValueRange")  # type: ignore[no-any-return]
            return self.library("llvm::ArrayRef", self.library(f"mlir::{roots[0]}") if roots else self.type_of(first))  # type: ignore[no-any-return]
        names = {
            str: "llvm::StringRef",
            APInt: "llvm::APInt",
            Value: "mlir::Value",
            Region: "mlir::Region",
            Block: "mlir::Block",
            AffineMap: "mlir::AffineMap",
        }
        if type(value) in names:
            return self.library(names[type(value)])  # type: ignore[no-any-return]
        if type(value) not in (bool, int, float, type(None)):
            raise Unknown(f"a Python {type(value).__name__}")
        return {bool: BOOL, int: LONG, float: DOUBLE}.get(type(value), NULL)

    def to_python(self, operand: Expr) -> Expr:
        return operand if operand.type is DYNAMIC else apply(DYNAMIC, values.to_python(operand.type), operand)

    def runner(self, instance: Instance) -> Closure:
        owner = instance.scope.owner
        options = {} if owner is None or instance.function.name != "parse" else owner.options
        if options.get("kind") not in ("type", "attribute") or "ir_name" not in options:
            return instance.run
        if not instance.parameters or not instance.parameters[0].plain.name.endswith("AsmParser"):
            return instance.run
        return checked_parser(instance.run, options["ir_name"])

    def storage_of(self, cls: Class) -> Any:
        """The Python class of all instances, if there is one."""
        if "ir_name" not in cls.options or cls.options["kind"] == "op":
            return cls.options.get("storage")
        kind, key = cls.options["kind"], cls.options["ir_name"]
        dialect: Any = self.environment.dialect(key.partition(".")[0])
        if ".(" in key:
            return None if dialect is None else dialect.make(kind, key)
        return None if dialect is None else getattr(dialect, kind)(key.partition(".")[2])

    def written_term(self, cls: Class) -> WrittenTerm | BuiltInTerm:
        if cls not in self._written:
            dialect: Any = self.environment.dialect(
                self.dialect_around(cls.namespace) or next(iter(self.environment.dialects_at(cls.namespace)), "")
            )
            if hasattr(dialect, "define_written"):
                self._written[cls] = WrittenTerm(cls, dialect.define_written(cls))
            elif dialect is not None and (key := find_in_dialect(dialect, cls.name.rpartition("::")[2])):
                self._written[cls] = BuiltInTerm(cls, getattr(dialect, key[0])(key[1].partition(".")[2]))
            else:
                raise Unknown(f"the dialect of '{cls.name}'")
        return self._written[cls]

    def make_term(self, call: Call) -> Expr:
        owner = call.owner
        if owner is None or owner.option("is_term_base") is None:
            raise Unknown("Base::get")
        return self.written_term(owner.option("is_term_base")[1].arguments[0]).get(call)  # type: ignore[index]

    def term_parser(self, cls: Class) -> Native:
        from brogue.ods.headers.asm_parser import into  # slow to import, and only for projects

        def parse(p: Any, type: Any = None) -> Any:
            into(lambda p: p.parse_stripped(self.storage_of(cls), type))(p, (found := [None], 0))
            return found[0]

        return parse

    def field_reader(self, type: Type) -> Native:
        from brogue.ods.headers.field_parser import field_reader  # slow to import, and only for projects

        return field_reader(self.scope_of("mlir"), type)

    # Traits and interfaces

    def trait_test(self, trait: Any) -> Native:
        path = trait.name.partition("<")[0].removesuffix("::Trait").removesuffix("::Impl")
        name, count = path.rpartition("::")[2], [*map(int, re.findall(r"<(\d+)>", trait.name))]
        count += [getattr(each, "value", 0) for each in getattr(trait, "options", {}).get("arguments", ())]
        counts = {"Zero": 0, "One": 1, "N": next(iter(count), 0)}
        counted = re.fullmatch(r"(Zero|One|N)(Operand|Result|Region|Successor)s?", name)

        def test(subject: Any) -> bool:
            spec = subject if isinstance(subject, OpSpec) else getattr(subject, "spec", None)
            if spec is not None and counted:
                fields = getattr(spec, counted[2].lower() + "s")
                return len(fields) == counts[counted[1]] and not any(each.arity for each in fields)
            if name == "ValueSemantics":
                return isinstance(subject, TensorType | VectorType) or getattr(subject, "has_value_semantics", False)
            if spec is not None and path == f"mlir::OpTrait::{name}" and name in spec.trait_by_name:
                return True
            if hasattr(subject, "CPP_CLASS"):
                return isinstance(trait, Template) and subject.CPP_CLASS.instance_of(trait) is not None
            listed = getattr(subject if spec is None else spec.cls, "ENTRY", {}).get("traits", ())
            return any(
                each.get("name") == name and prefix_of(path, joined(each.get("namespace", ""), name)) is not None
                for each in listed
            )

        return test

    def trait_of(self, interface: Class, cls: Class) -> Class:
        trait: Class = interface.find("Trait")[0].instance(cls)
        return trait

    def interface_test(self, interface: Class) -> Native:
        name, known = interface.name.rpartition("::")[2], {}
        root = {"op": Operation, "type": IRType, "attribute": Attribute}[interface.option("family")[0]]  # type: ignore[index]

        def decide(value: Any) -> bool:
            if not isinstance(value, root) or (isinstance(value, Operation) and not value.spec.registered):
                return False
            if isinstance(value, OpaqueType | OpaqueAttr):
                # A verifier must not reject IR for want of a dialect, but syntax can only go on as MLIR's would.
                is_syntax = current.session.parser is not None or current.session.printer is not None
                if is_syntax and self.environment.dialect(value.dialect) is None:
                    return False
                if self.environment.dialect(value.dialect) is not None:
                    raise kept_as_text(value, self.environment.context, f"isa<{name}>")
                raise Unknown(f"isa<{name}>")
            entry = (
                getattr(value, "ENTRY", None)
                or (self.class_of(value).options.get("entry") if hasattr(value, "SPEC") else None)
                or {}
            )
            if any(
                each.get("name") == name
                and prefix_of(interface.name, joined(each.get("namespace", ""), name)) is not None
                for each in entry.get("traits", ())
            ):
                return True
            if name == "MemoryEffectOpInterface" and isinstance(value, Operation) and value.has_trait("MemoryEffects"):
                return True
            if hasattr(value, "CPP_CLASS") and value.CPP_CLASS.instance_of(interface.find("Trait")[0]):
                return True
            if self.model_of(value, interface) is not None:
                return True
            # Without the C++, an interface is taken not to be attached to its own dialect's classes,
            # nor to builtin ones if any class lists it.
            is_own = entry.get("dialect") in self.environment.dialects_at(interface.namespace)
            is_listed = any(key for _, _, key in self.environment.names(interface.name, ""))
            is_described = "entry" in interface.options
            # An installed include folder has MLIR's interfaces, but not the .cpp files that attach them.
            has_cpp = self.sources and (interface.scope.files or "/include/mlir/" not in interface.scope.path)
            if (
                not is_described
                or (has_cpp and "is_python" not in entry)
                or is_own
                or (not entry and not hasattr(value, "dialect_name") and is_listed)
            ):
                return False
            if (
                has_cpp
                and (not interface.namespace.startswith("mlir") or self._is_of_loaded_dialect(interface))
                or (has_cpp and not str(interface.scope.path).count("/mlir/"))
            ):
                return False
            raise Unknown(f"isa<{name}>")

        decide_for_term = lru_cache(_MOST_REMEMBERED)(decide)

        def test(value: Any) -> bool:
            if (
                isinstance(value, Term)
                and not hasattr(value, "SPEC")
                and not isinstance(value, OpaqueType | OpaqueAttr)
            ):
                return decide_for_term(value)
            if type(value) not in known or not hasattr(value, "SPEC"):
                known[type(value)] = decide(value)
            return known[type(value)]

        return test

    def _is_of_loaded_dialect(self, interface: Class) -> bool:
        """No built-in definition lists the interface of a dialect that is not built in."""
        dialects = self.environment.dialects_at(interface.namespace)
        return bool(dialects) and not any(each in BUILT_IN for each in dialects)

    def model_of(self, value: Any, interface: Class) -> Class | None:
        """The external model that some file attaches to the class of a value."""
        name = interface.name.rpartition("::")[2]
        if not (self.sources.find(f"{name}::ExternalModel") or self.sources.find(f"{ATTACHES}{name}?")):
            return None
        cls = self.class_of(value)
        if isinstance(value, FloatType):
            cls = self.library(next(f"mlir::{key}Type" for key, name in FLOAT_NAMES.items() if name == value.name))
        if (cls, interface) not in self._models:
            with self.lock:
                lists_it = any(each.name.startswith(f"{interface.name}::Trait<") for each in cls.ancestors)
                self._models[cls, interface] = None if lists_it else external_model(self, cls, interface)
        return self._models[cls, interface]

    def dialect_interface(self, name: str, wanted: Class) -> Any:
        """An object of the class that a dialect's `initialize` adds, and that derives from `wanted`; or None."""
        if (name, wanted) not in self._dialect_interfaces:
            cls, found = self.dialect_class(name), None
            functions = (
                []
                if cls is None
                else [
                    each for word in ("initialize", CONSTRUCTOR) for each in cls.own(word) if "body" in each.declaration
                ]
            )
            for function in functions:
                for listed in re.findall(r"\baddInterfaces?<([^;]*)>\s*\(", function.declaration["body"]):
                    for node in read_type(f"T<{listed}>")[1][1]:
                        try:
                            added = function.scope.type(node)
                            found = added.layout.zero() | {"dialect": name} if wanted in added.ancestors else found
                        except Unknown:
                            continue  # it derives from an interface that brogue lacks, and so not from this one
            word = wanted.name.rpartition("::")[2]
            promise = re.compile(rf"Promised\w+<[\w:]*\b{word}\b")
            is_promised = any(promise.search(each.declaration["body"]) for each in functions)
            if found is None and (is_promised or (name in BUILT_IN and word != "OpAsmDialectInterface")):
                raise Unknown(word, f"an extension may add '{word}' to the dialect '{name}'")
            self._dialect_interfaces[name, wanted] = found
        return self._dialect_interfaces[name, wanted]


def program_of(environment: Environment) -> DialectProgram:
    """The dialects of a context's projects share one program. Any other has its own."""
    holder = environment.shared or environment
    with holder.lock:
        holder.program = holder.program or DialectProgram(holder)
    program: DialectProgram = holder.program
    return program
