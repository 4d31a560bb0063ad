"""MLIR's binary format.

`writer` has `term_writer` number the strings, types and attributes, and `op_writer` write the ops with those numbers.
`encoder` joins the sections into bytes. Reading goes the other way: `reader` has `decoder` find the sections,
`op_reader` builds the ops, and `term_reader` decodes each term when an op first needs it. A dialect may encode its own
terms; any other term is stored as text.
"""
