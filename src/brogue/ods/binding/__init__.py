"""The C++ that mlir-tblgen would generate, made from descriptions when a name is looked up.

`program` finds the definition that a name means. `op_classes`, `term_classes` and `other_classes` give each kind of
definition its class, as a table like those of `headers`, to which the definition's own C++ members are added.
`values` converts between what C++ and what brogue's Python API hold.
"""
