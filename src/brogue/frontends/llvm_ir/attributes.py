"""LLVM's attributes of functions, calls and parameters, as fields of ops."""

from __future__ import annotations

from typing import Any, Final

from brogue.dialects.llvm import enums, kept
from brogue.dialects.llvm.attributes import ConstantRangeAttr, MemoryEffectsAttr, TargetFeaturesAttr, VScaleRangeAttr
from brogue.dialects.llvm.parameter_attributes import PARAMETER_ATTRIBUTES
from brogue.frontends.llvm_ir.lexer import is_number
from brogue.frontends.llvm_ir.report import Report
from brogue.frontends.llvm_ir.syntax import Attributes, Signature
from brogue.ir.attributes import (
    EMPTY_DICTIONARY,
    ArrayAttr,
    DictionaryAttr,
    IntegerAttr,
    StringAttr,
    TypeAttr,
    UnitAttr,
)
from brogue.ir.term import Attribute, Type
from brogue.ir.types import I32
from brogue.support.diagnostics import Error
from brogue.support.integers import to_signed
from brogue.support.interning import memoized

_CALL_FLAGS: Final = {
    "convergent": "convergent",
    "nounwind": "no_unwind",
    "willreturn": "will_return",
    "noinline": "no_inline",
    "alwaysinline": "always_inline",
    "inlinehint": "inline_hint",
}
_FUNCTION_FLAGS: Final = _CALL_FLAGS | {
    "optnone": "optimize_none",
    '"aarch64_pstate_sm_enabled': "arm_streaming",
    '"aarch64_pstate_sm_body': "arm_locally_streaming",
    '"aarch64_pstate_sm_compatible': "arm_streaming_compatible",
    **{f'"aarch64_{use}_za': f"arm_{use}_za" for use in ("new", "in", "out", "inout", "preserves")},
}
_TEXTS: Final = frozenset(
    """target-cpu tune-cpu reciprocal-estimates prefer-vector-width denormal-fp-math denormal-fp-math-f32 fp-contract
    instrument-function-entry instrument-function-exit frame-pointer""".split()
)
_ALSO_PASSED_THROUGH: Final = ("target-cpu", "reciprocal-estimates", "prefer-vector-width")  # as MLIR does
_BOOLEANS: Final = frozenset(["no-infs-fp-math", "no-nans-fp-math", "no-signed-zeros-fp-math"])
_MEMORIES: Final = {
    "argmem:": "arg_mem",
    "inaccessiblemem:": "inaccessible_mem",
    "errnomem:": "errno_mem",
    "target_mem0:": "target_mem0",
    "target_mem1:": "target_mem1",
}
# How LLVM 15 and before said what `memory(...)` says.
_OLD_ACCESSES: Final = {"readnone": "none", "readonly": "read", "writeonly": "write"}
_OLD_PLACES: Final = {
    "argmemonly": ["argmem:"],
    "inaccessiblememonly": ["inaccessiblemem:"],
    "inaccessiblemem_or_argmemonly": ["argmem:", "inaccessiblemem:"],
}
_ALLOCATION_KINDS: Final = ("alloc", "realloc", "free", "uninitialized", "zeroed", "aligned")


def _numbers(name: str, tokens: list[str]) -> list[int]:
    if not 1 <= len(tokens) <= 2 or not all(is_number(token) and int(token) < 1 << 32 for token in tokens):
        raise Error(f"'{name}' takes one or two integers")
    return [int(token) for token in tokens]


def _take_memory_effects(attributes: Attributes) -> MemoryEffectsAttr | None:
    tokens = attributes.pop("memory", None)
    old = {name for name in [*_OLD_ACCESSES, *_OLD_PLACES] if attributes.pop(name, None) is not None}
    if tokens is None:
        access = next((new for name, new in _OLD_ACCESSES.items() if name in old), "readwrite")
        places = [place for name in sorted(old) for place in _OLD_PLACES.get(name, ())]
        tokens = [token for place in places for token in (place, access)] or [access]
    return _memory_effects(tuple(tokens))


@memoized
def _memory_effects(tokens: tuple[str, ...]) -> MemoryEffectsAttr | None:
    effects = dict.fromkeys(["other", *_MEMORIES.values()], "none")
    fields = list(effects)
    for token in tokens:
        if token in _MEMORIES:
            fields = [_MEMORIES[token]]
        elif token in enums.MOD_REF.cases:
            effects |= dict.fromkeys(fields, token)
        else:
            raise Error(f"expected a kind of memory or of access, but got '{token}'")
    return None if set(effects.values()) == {"readwrite"} else MemoryEffectsAttr(**effects)


def _passed_through(key: str, value: Any) -> Attribute:
    """A name, or a name and a text; the text of a keyword attribute is the integer that LLVM stores."""
    if key == "allocsize":
        size, count, *_ = *_numbers(key, value), 0xFFFFFFFF
        value = size << 32 | count
    elif key == "allockind":
        kinds = "".join(value).strip('"').split(",")
        value = sum(1 << bit for bit, kind in enumerate(_ALLOCATION_KINDS) if kind in kinds)
    name = StringAttr(key.removeprefix('"'))
    return ArrayAttr([name, StringAttr(str(value))]) if value else name


def _packed(effects: MemoryEffectsAttr) -> int:
    kinds = ("arg_mem", "inaccessible_mem", "errno_mem", "other", "target_mem0", "target_mem1")
    return sum([enums.MOD_REF.cases[getattr(effects, kind)] << 2 * at for at, kind in enumerate(kinds)])


def _on_parameter(key: str, value: Any) -> Attribute:
    """Like `_passed_through`, but the text of a keyword attribute is what stands in its parentheses."""
    if isinstance(value, list):
        text = (" " if key == "nofpclass" else ", ").join(value)
        value = text.replace(":,", ":").replace("(, ", "(").replace(", )", ")")
    return _passed_through(key, value)


def _only_groups(attributes: Attributes) -> str | None:
    return "".join(attributes) if all(key.startswith("#") for key in attributes) else None


class AttributeBuilder:
    def __init__(self, groups: dict[str, Attributes], report: Report) -> None:
        self._groups = groups
        self._report = report
        # By the names of the groups, for what has nothing but groups.
        self._of_functions: dict[object, dict[str, Any]] = {}
        self._of_calls: dict[object, dict[str, Any]] = {}

    def _expand(self, attributes: Attributes) -> Attributes:
        expanded: Attributes = {}
        for key, value in attributes.items():
            # Like LLVM, take a group that has no definition as empty.
            expanded |= self._groups.get(key, {}) if key[0] == "#" else {key: value}
        return expanded

    def of_function(self, given: Attributes) -> dict[str, Any]:
        """The result may be shared."""
        groups = _only_groups(given)
        if groups is None:
            return self._of_function(given)
        if groups not in self._of_functions:
            self._of_functions[groups] = self._of_function(given)
        return self._of_functions[groups]

    def _of_function(self, given: Attributes) -> dict[str, Any]:
        attributes = self._expand(given)
        fields: dict[str, Any] = {"memory_effects": _take_memory_effects(attributes)}
        passthrough = []
        for key, value in attributes.items():
            name = key[1:] if key[0] == '"' else ""
            if key in _FUNCTION_FLAGS:
                fields[_FUNCTION_FLAGS[key]] = True
            elif name in _TEXTS or name in _BOOLEANS:
                fields[name.replace("-", "_")] = value if name in _TEXTS else value == "true"
                if name in _ALSO_PASSED_THROUGH:
                    passthrough.append(_passed_through(key, value))
            elif name == "target-features":
                fields["target_features"] = TargetFeaturesAttr([feature for feature in value.split(",") if feature])
            elif key == "uwtable":
                fields["uwtable_kind"] = value[0] if value else "async"
            elif key == "align":
                fields["alignment"] = value
            elif key == "vscale_range":
                bounds = _numbers(key, value)
                fields[key] = VScaleRangeAttr(IntegerAttr(bounds[0], I32), IntegerAttr(bounds[-1], I32))
            else:
                passthrough.append(_passed_through(key, value))
        return fields | {"passthrough": ArrayAttr(passthrough) if passthrough else None}

    def of_global(self, given: Attributes) -> list[Attribute] | None:
        return [_passed_through(key, value) for key, value in self._expand(given).items()] or None

    def of_call(self, given: Attributes, is_plain_call: bool) -> dict[str, Any]:
        """The result may be shared."""
        groups = _only_groups(given)
        if groups is None:
            return self._of_call(given, is_plain_call)
        if (groups, is_plain_call) not in self._of_calls:
            self._of_calls[groups, is_plain_call] = self._of_call(given, is_plain_call)
        return self._of_calls[groups, is_plain_call]

    def _of_call(self, given: Attributes, is_plain_call: bool) -> dict[str, Any]:
        """Only `llvm.call` has fields for some of them."""
        attributes = self._expand(given)
        effects = _take_memory_effects(attributes)
        fields: dict[str, Any] = {"memory_effects": effects} if is_plain_call else {}
        passthrough = [] if is_plain_call or effects is None else [_passed_through("memory", str(_packed(effects)))]
        for key, value in attributes.items():
            if is_plain_call and key in _CALL_FLAGS:
                fields[_CALL_FLAGS[key]] = True
            elif key == "uwtable":
                passthrough.append(_passed_through(key, 1 if value == ["sync"] else 2))
            elif key == "vscale_range":
                bounds = _numbers(key, value)
                passthrough.append(_passed_through(key, bounds[0] << 32 | bounds[-1]))
            else:
                passthrough.append(_passed_through(key, value))
        return fields | {"attributes": {kept.PASSTHROUGH: ArrayAttr(passthrough)}} if passthrough else fields

    def of_signature(self, signature: Signature, at: int) -> dict[str, Any]:
        arguments = [self._of_parameter(each, at) for each in signature.parameters]
        result = self._of_parameter(signature.result, at)
        return {
            "arg_attrs": ArrayAttr(arguments) if any(each.entries for each in arguments) else None,
            "res_attrs": ArrayAttr([result]) if result.entries else None,
        }

    def _of_parameter(self, attributes: Attributes, at: int) -> DictionaryAttr:
        if not attributes:
            return EMPTY_DICTIONARY
        entries: dict[str, Attribute] = {}
        rest: list[Attribute] = []
        for key, value in attributes.items():
            name = "llvm.nocapture" if key == "captures" and value == ["none"] else f"llvm.{key}"
            if key == "swifterror":
                raise self._report.error("the llvm dialect cannot express 'swifterror'", at)
            if name not in PARAMETER_ATTRIBUTES:
                if key != "immarg":  # LLVM knows which arguments of its intrinsics are constant
                    rest.append(_on_parameter(key, value))
            elif key == "range":
                width, lower, upper = value
                entries[name] = ConstantRangeAttr(width, to_signed(lower, width), to_signed(upper, width))
            elif isinstance(value, Type):
                entries[name] = TypeAttr(value)
            else:
                entries[name] = IntegerAttr(value) if isinstance(value, int) else UnitAttr()
        if rest:
            entries[kept.PASSTHROUGH] = ArrayAttr(rest)
        return DictionaryAttr(entries)
