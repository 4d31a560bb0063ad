"""Rewrites .td files of MLIR 12 and later for MLIR 22.

Each file is a `document` that is edited in place, so all else stays as it is. The files of a `project` go through the
steps together: `members`, `spellings`, `snippets`, `bodies` and `includes`, with the facts in `changes`. The prelude
reads old and new spellings alike, so `meaning` can evaluate both versions and compare them. `upgrade` drives it all.
"""
