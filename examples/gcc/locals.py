"""Sums up the local variables of each function: how many there are of each kind, and their bytes."""

from collections import defaultdict

from brogue.dialects.plugin import Function
from brogue.frontends import gcc


@gcc.after("cfg")
def summarize(function: Function) -> None:
    if function.in_system_header:
        return
    variables = function.locals
    size = sum(variable.type_width or 0 for variable in variables) // 8
    print(f"{function.func_name}: {len(variables)} local{'s' * (len(variables) != 1)}, {size} bytes")
    names = defaultdict(list)
    for variable in variables:
        names[variable.type.mnemonic].append(variable.sym_name)
    for kind in sorted(names):
        print(f"  {kind}: {', '.join(names[kind])}")
