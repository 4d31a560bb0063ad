"""The IR: values, ops, blocks and regions; builtin types, attributes and locations; specs and traits.

`core` has the graph. Each op in it points to its `spec`, which says what its fields, constraints and traits are, and
holds the interned types and attributes of `term`. A `dialect` is a named set of those, and a `context` finds them by
name. The parser makes ops directly; a constructor goes through `construction`, and `builder` inserts the new op.
"""

from brogue.support.hints import TYPE_CHECKING, Any, TypeVar

# The type of a `Value`. Its default lets an annotation say just `Value`, but Python has defaults only from 3.13. It
# stands here because mypyc cannot compile the `else` of `TYPE_CHECKING`.
if TYPE_CHECKING:
    import typing_extensions

    from brogue.ir.term import Type

    T_co = typing_extensions.TypeVar("T_co", bound=Type, covariant=True, default=Any)
else:
    T_co = TypeVar("T_co", covariant=True)
