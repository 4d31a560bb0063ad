"""The IR: values, ops, blocks and regions; builtin types, attributes and locations; specs and traits.

`core` has the graph. Each op in it points to its `spec`, which says what its fields, constraints and traits are, and
holds the interned types and attributes of `term`. A `dialect` is a named set of those, and a `context` finds them by
name. The parser makes ops directly; a constructor goes through `building`, and `builder` puts the new op in its place.
"""
