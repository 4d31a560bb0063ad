"""The `brogue` command: one module for each subcommand.

`main` picks the subcommand, and turns an `Error` into a message and an exit status. The subcommand reads its arguments
with `flags`. Those that take MLIR have `inputs` make a context, read and verify each part of the file, and write the
results. `opt` runs the passes that `pipeline` chooses in between. Diagnostics go to `terminal`, unless a test
expects them.
"""
