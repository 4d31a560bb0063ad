"""What a plugin for `brogue cc` imports: where to run, and what to ask GCC.

`driver` starts GCC with the C++ in `bridge` loaded, and beside it a process for the plugins. At each place that `hooks`
names, the bridge describes a function to `session`, and `reading` builds ops from that. The plugin changes the ops.
`changes` finds what differs, and `edits` writes it as a script, which the bridge carries out on GCC's own IR.
`additions` has the variables and functions that a plugin adds, and `arguments` what the command line gives it.
"""

from brogue.frontends.gcc.arguments import argument
from brogue.frontends.gcc.hooks import Unit, after, at_end, before, current_unit, may_alias, may_clobber

__all__ = ["Unit", "after", "argument", "at_end", "before", "current_unit", "may_alias", "may_clobber"]
