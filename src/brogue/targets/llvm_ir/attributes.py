"""The keywords on functions, calls, arguments and results."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Final

from brogue.dialects import llvm
from brogue.dialects.llvm import enums, kept
from brogue.dialects.llvm.parameter_attributes import PARAMETER_ATTRIBUTES
from brogue.ir.access import stored_properties
from brogue.ir.attributes import ArrayAttr, DictionaryAttr, IntegerAttr, StringAttr, TypeAttr, UnitAttr
from brogue.ir.core import Operation, position_of
from brogue.ir.spec import OpSpec
from brogue.ir.term import Attribute, Type
from brogue.ir.types import VectorType
from brogue.support.diagnostics import Error, emit
from brogue.support.interning import memoized, remember
from brogue.targets.llvm_ir.kept import elements, keywords
from brogue.targets.llvm_ir.spelling import quote, words
from brogue.targets.llvm_ir.type_names import TypeNames

_CONVENTIONS: Final = {
    "ccc": "",
    "fastcc": "fastcc",
    "coldcc": "coldcc",
    "spir_funccc": "spir_func",
    "spir_kernelcc": "spir_kernel",
}
_FLAGS: Final = {
    "no_inline": "noinline",
    "always_inline": "alwaysinline",
    "inline_hint": "inlinehint",
    "optimize_none": "optnone",
    "convergent": "convergent",
    "no_unwind": "nounwind",
    "will_return": "willreturn",
    "arm_streaming": '"aarch64_pstate_sm_enabled"',
    "arm_locally_streaming": '"aarch64_pstate_sm_body"',
    "arm_streaming_compatible": '"aarch64_pstate_sm_compatible"',
    **{f"arm_{use}_za": f'"aarch64_{use}_za"' for use in ("new", "in", "out", "inout", "preserves")},
}
_STRINGS: Final = frozenset(
    """target_cpu tune_cpu reciprocal_estimates prefer_vector_width denormal_fp_math denormal_fp_math_f32 fp_contract
    instrument_function_entry instrument_function_exit no_infs_fp_math no_nans_fp_math no_signed_zeros_fp_math
    frame_pointer""".split()
)
_KEYWORDS: Final = frozenset(
    """alwaysinline builtin cold convergent coro_elide_safe coro_only_destroy_when_complete
    disable_sanitizer_instrumentation fn_ret_thunk_extern hot hybrid_patchable inlinehint jumptable minsize mustprogress
    naked nobuiltin nocallback nocf_check nocreateundeforpoison nodivergencesource noduplicate nofree noimplicitfloat
    noinline nomerge nonlazybind noprofile norecurse noredzone noreturn nosanitize_bounds nosanitize_coverage nosync
    nounwind null_pointer_is_valid optdebug optforfuzzing optnone optsize presplitcoroutine readnone readonly
    returns_twice safestack sanitize_address sanitize_alloc_token sanitize_hwaddress sanitize_memory sanitize_memtag
    sanitize_numerical_stability sanitize_realtime sanitize_realtime_blocking sanitize_thread sanitize_type
    shadowcallstack skipprofile speculatable speculative_load_hardening ssp sspreq sspstrong strictfp
    willreturn writeonly""".split()
)
_OF_PARAMETERS: Final = frozenset("captures dead_on_return dead_on_unwind initializes noext nofpclass writable".split())
_WITH_NUMBER: Final = ("alignstack", "allockind", "allocsize", "memory", "uwtable", "vscale_range")
_ALLOCATION_KINDS: Final = ("alloc", "realloc", "free", "uninitialized", "zeroed", "aligned")
_LOW_HALF: Final = (1 << 32) - 1
_OF_FUNCTIONS: Final = frozenset(
    [*_FLAGS, *_STRINGS, "passthrough", "memory_effects", "target_features", "uwtable_kind", "vscale_range"]
)
_FUNCTION_TEXTS: Final[dict[object, str]] = {}
_FAST_MATH: Final[dict[frozenset[str], str]] = {}


def convention(name: str) -> str:
    return _CONVENTIONS[name] if name in _CONVENTIONS else f"cc {enums.CALLING_CONVENTION.cases[name]}"


def _holds_floats(type: Type) -> bool:
    while isinstance(type, llvm.ArrayType | VectorType):
        type = type.element_type
    if isinstance(type, llvm.StructType):
        return (
            type.name is None and len(set(type.body)) == 1 and llvm.types.is_float(llvm.types.scalar_of(type.body[0]))
        )
    return llvm.types.is_float(type)


def fast_math(op: Operation, type: Type) -> str:
    """The flags of an op that computes with `type`, with a space before each."""
    flags = getattr(op, "fastmath", None)
    if not flags or not _holds_floats(type):
        return ""
    if flags not in _FAST_MATH:
        _FAST_MATH[flags] = " " + enums.FAST_MATH_FLAGS.to_text(enums.FAST_MATH_FLAGS.from_python(flags)).replace(
            ",", ""
        )
    return _FAST_MATH[flags]


def _memory(effects: llvm.MemoryEffectsAttr) -> str:
    kinds = {
        "argmem": effects.arg_mem,
        "inaccessiblemem": effects.inaccessible_mem,
        "errnomem": effects.errno_mem,
        "target_mem0": effects.target_mem0,
        "target_mem1": effects.target_mem1,
    }
    return f"memory({', '.join([effects.other, *[f'{k}: {use}' for k, use in kinds.items() if use != effects.other]])})"


def _numbered(key: str, number: int) -> str:
    """A keyword, from the number in which LLVM packs its arguments."""
    high, low = number >> 32, number & _LOW_HALF
    if key == "allockind":
        return f'allockind("{",".join(kind for bit, kind in enumerate(_ALLOCATION_KINDS) if number >> bit & 1)}")'
    if key == "allocsize":
        return f"allocsize({high})" if low == _LOW_HALF else f"allocsize({high}, {low})"
    if key == "memory":
        argument, hidden, errno, other, *target = [enums.MOD_REF.to_text(number >> at & 3) for at in range(0, 12, 2)]
        return _memory(
            llvm.MemoryEffectsAttr(
                other=other,
                arg_mem=argument,
                inaccessible_mem=hidden,
                errno_mem=errno,
                target_mem0=target[0],
                target_mem1=target[1],
            )
        )
    if key == "uwtable":
        if number == 1:
            return "uwtable(sync)"
        return "uwtable" if number > 0 else ""
    return f"vscale_range({high}, {low})" if key == "vscale_range" else f"{key}({number})"


def passed_through(entries: Sequence[Attribute] | None, holder: str) -> list[str]:
    """A list of `"key"` and `["key", "value"]`."""
    spelled = []
    for entry in entries or ():
        if not isinstance(entry, StringAttr | ArrayAttr):
            raise Error(f"expected '{holder}' to contain string or array attributes")
        parts = [
            each.value for each in (entry if isinstance(entry, ArrayAttr) else [entry]) if isinstance(each, StringAttr)
        ]
        if isinstance(entry, ArrayAttr) and not len(parts) == len(entry) == 2:
            raise Error(f"expected arrays within '{holder}' to contain two strings")
        key, value = [*parts, ""][:2]
        if key in _WITH_NUMBER:
            if not (value.isascii() and value.isdigit()):
                raise Error(f"LLVM attribute '{key}' expects a value")
            spelled.append(_numbered(key, int(value)))
        elif key not in _KEYWORDS:
            spelled.append(f"{quote(key)}={quote(value)}" if value else quote(key))
        elif value:
            raise Error(f"LLVM attribute '{key}' does not expect a value, found '{value}'")
        else:
            spelled.append(key)
    return spelled


@memoized
def _places_of_attributes(spec: OpSpec) -> list[int]:
    return [index for name, index in spec.property_index.items() if name in _OF_FUNCTIONS]


def function_attributes(op: Operation) -> str:
    """Of a function or a call."""
    key: list[object] = [op.get_attribute(kept.PASSTHROUGH)]
    properties = stored_properties(op)
    key.append(op.spec)
    for index in _places_of_attributes(op.spec):
        key.append(properties[index])
    text = _FUNCTION_TEXTS.get(tuple(key))
    return remember(_FUNCTION_TEXTS, tuple(key), _function_attributes(op)) if text is None else text


def _function_attributes(op: Any) -> str:
    spelled = passed_through(getattr(op, "passthrough", None), "passthrough")
    on_call = op.get_attribute(kept.PASSTHROUGH)
    if isinstance(on_call, ArrayAttr):
        spelled += passed_through(on_call.elements, kept.PASSTHROUGH)
    for name, value in op.properties.items():
        if name in _FLAGS:
            spelled.append(_FLAGS[name])
        elif name in _STRINGS:
            text = getattr(op, name)
            spelled.append(f'"{name.replace("_", "-")}"={quote(text if isinstance(text, str) else str(text).lower())}')
        elif name == "memory_effects":
            spelled.append(_memory(value))
        elif name == "target_features":
            spelled.append(f'"target-features"={quote(",".join(value.features))}')
        elif name == "uwtable_kind":
            spelled.append(_numbered("uwtable", value.number))
        elif name == "vscale_range":
            spelled.append(f"vscale_range({value.min_range.value}, {value.max_range.value})")
    return words(*spelled)


def _on_parameter(entry: Attribute) -> str:
    key, *value = entry.elements if isinstance(entry, ArrayAttr) and len(entry) == 2 else (entry,)
    if not isinstance(key, StringAttr) or key.value not in _OF_PARAMETERS:
        return passed_through([entry], kept.PASSTHROUGH)[0]
    return f"{key.value}({keywords(value[0])})" if value else key.value


def parameter_attributes(
    op: Operation, dictionaries: Sequence[DictionaryAttr] | None, index: int, types: TypeNames
) -> str:
    """Of one argument or result."""
    if not dictionaries or index >= len(dictionaries):
        return ""
    dictionary = dictionaries[index]
    known = types.parameter_texts.get(dictionary)
    if known is not None:
        return known
    spelled = []
    has_warned = False
    for name, value in dictionary.entries.items():
        key = name.removeprefix("llvm.")
        if name.startswith("kernel."):  # an invocation's id, which here is an ordinary argument
            continue
        if name == kept.PASSTHROUGH:
            spelled += [_on_parameter(entry) for entry in elements(value)]
        elif name not in PARAMETER_ATTRIBUTES:
            emit("warning", f"Unhandled parameter attribute '{name}'", position_of(op))
            has_warned = True
        elif isinstance(value, UnitAttr):
            spelled.append("captures(none)" if key == "nocapture" else key)
        elif isinstance(value, TypeAttr):
            spelled.append(f"{key}({types[value.value]})")
        elif isinstance(value, IntegerAttr):
            text = f"align {value.value}" if key == "align" else f"{key}({value.value})"
            spelled.append(text if value.value else "")
        elif isinstance(value, llvm.ConstantRangeAttr):
            spelled.append(f"range(i{value.width} {value.lower}, {value.upper})")
        else:
            raise Error("unsupported parameter attribute type")
    text = words(*spelled)
    if not has_warned:
        types.parameter_texts[dictionary] = text
    return text
