"""The layout that holds at an op: the specs of the ops around it, checked and combined."""

from __future__ import annotations

from brogue.dialects.dlti.attributes import EntryAttr, Key, LayoutSpecAttr, MapAttr, SystemSpecAttr
from brogue.ir.attributes import IntegerAttr, StringAttr
from brogue.ir.context import BUILT_IN
from brogue.ir.core import Operation, position_of
from brogue.ir.elements import DenseElementsAttr
from brogue.ir.term import Attribute, Type
from brogue.ir.types import I64, INDEX, FloatType, IntegerType, OpaqueType
from brogue.support.diagnostics import Error
from brogue.support.hints import Final

LAYOUT: Final = "dlti.dl_spec"

_ON_OPS: Final = {LAYOUT: LayoutSpecAttr, "dlti.map": MapAttr, "dlti.target_system_spec": SystemSpecAttr}
_NAMES: Final = frozenset(
    """default_memory_space alloca_memory_space program_memory_space global_memory_space stack_alignment
    function_pointer_alignment legal_int_widths mangling_mode endianness""".split()
)


class HasLayout(Type):
    """A type that may be a key of a `#dlti.dl_spec`."""

    def verify_layout(self, value: Attribute) -> None:
        """Raise `Error` if `value` cannot describe this type."""

    def can_refine_layout(self, value: Attribute, outer: dict[Key, Attribute]) -> bool:
        """Whether `value` may hold inside an op whose layout, `outer`, describes types of this class too."""
        return True


def numbers_in(value: Attribute | None) -> list[int] | None:
    """The sizes and alignments of an entry for a type; None unless they are dense integers."""
    if isinstance(value, DenseElementsAttr) and isinstance(value.element_type, IntegerType):
        return list(value.bit_patterns()) if value.num_elements <= 8 else []
    return None


def _has_layout(op: Operation) -> bool:
    return op.name == "builtin.module" or op.has_trait("HasDefaultDLTIDataLayout")


def _scopes(start: Operation | None) -> list[Operation]:
    """The ops that may have a layout, from `start` outward."""
    scopes = []
    while start is not None:
        if _has_layout(start):
            scopes.append(start)
        start = start.parent_op
    return scopes


def specs_around(op: Operation | None) -> tuple[LayoutSpecAttr, ...]:
    """Those of `op` and the ops that hold it, outermost first."""
    specs = [scope.get_attribute(LAYOUT) for scope in reversed(_scopes(op))]
    return tuple([spec for spec in specs if isinstance(spec, LayoutSpecAttr)])


def combined(specs: tuple[LayoutSpecAttr, ...]) -> dict[Key, Attribute]:
    return {key: value for spec in specs for key, value in spec.items()}


def layout_at(op: Operation | None) -> dict[Key, Attribute]:
    """The entries that hold in `op`. Those of an inner module take the place of those around it."""
    return combined(specs_around(op))


def index_width(op: Operation) -> int:
    """The number of bits of an `index` in `op`."""
    width = layout_at(op).get(INDEX)
    return width.value if isinstance(width, IntegerAttr) else 64


def verify_attribute(op: Operation, name: str, value: Attribute) -> None:
    if name not in _ON_OPS:
        raise op.error(f"attribute '{name}' not supported by dialect", named=False)
    if not isinstance(value, _ON_OPS[name]):
        raise op.error(f"'{name}' is expected to be a #{name} attribute", named=False)
    if not isinstance(value, LayoutSpecAttr) or not _has_layout(op):
        return
    try:
        for entry in sorted(value.entries, key=lambda entry: isinstance(entry.key, StringAttr)):
            key = entry.plain_key
            if isinstance(key, str):
                _verify_named(key, entry.value)
            else:
                _verify_type(key, entry)
    except Error as error:
        raise op.error(error.message, named=False) from None
    outer = layout_at(op.parent_op)
    if not all(_combines(key, each, outer) for key, each in value.items()):
        conflict = op.error("data layout does not combine with layouts of enclosing ops", named=False)
        for scope in _scopes(op.parent_op):
            if scope.parent_op is not None or scope.get_attribute(LAYOUT) is not None:
                conflict = conflict.note("enclosing op with data layout", position_of(scope))
        raise conflict


def _verify_named(key: str, value: Attribute) -> None:
    dialect, _, name = key.partition(".")
    if not name or dialect not in ("dlti", "builtin"):
        return
    if dialect != "dlti":
        raise Error(f"the '{dialect}' dialect does not support identifier data layout entries")
    if name not in _NAMES:
        raise Error(f"unknown data layout entry name: {key}")
    if name == "endianness" and not (isinstance(value, StringAttr) and value.value in ("big", "little")):
        raise Error(f"'{key}' data layout entry is expected to be either 'big' or 'little'")


def _verify_type(type: Type, entry: EntryAttr) -> None:
    dialect = getattr(type, "dialect_name", None)
    if type is INDEX:
        if not isinstance(entry.value, IntegerAttr):
            raise Error("expected integer attribute in the data layout entry for 'index'")
    elif isinstance(type, IntegerType | FloatType):
        _verify_alignments(entry)
    elif isinstance(type, HasLayout):
        type.verify_layout(entry.value)
    elif dialect in BUILT_IN:
        raise Error("data layout specified for a type that does not support it")
    elif dialect is None and not isinstance(type, OpaqueType):  # what other dialects allow is not known
        raise Error("unexpected data layout for a built-in type")


def _verify_alignments(entry: EntryAttr) -> None:
    numbers = numbers_in(entry.value)
    if numbers is None or getattr(entry.value, "element_type", None) is not I64:
        raise Error(f"expected a dense i64 elements attribute in the data layout entry {entry}")
    if len(numbers) not in (1, 2):
        raise Error(f"expected 1 or 2 elements in the data layout entry {entry}")
    if numbers[-1] < numbers[0]:
        message = "preferred alignment is expected to be greater than or equal to the abi alignment"
        raise Error(f"{message} in data layout entry {entry}")


def _combines(key: Key, value: Attribute, outer: dict[Key, Attribute]) -> bool:
    if isinstance(key, str):
        return outer.get(key, value) is value
    if isinstance(key, HasLayout) and any(type(each) is type(key) for each in outer):
        return key.can_refine_layout(value, outer)
    return True
