"""Changes nothing, but looks at every op at every hook."""

import brogue
from brogue.dialects.plugin import find_loops
from brogue.frontends import gcc
from brogue.rewrite import effects_of, is_speculatable


def look(function):
    brogue.verify(function)
    find_loops(function)
    for op in function.walk():
        effects_of(op)
        is_speculatable(op)


def look_at_unit(unit):
    for node in unit.call_graph:
        brogue.verify(node)
    assert all(struct.members is not None for struct in unit.structs)
    for function in unit.functions:
        look(function)


for side in (gcc.before, gcc.after):
    side("ipa")(look_at_unit)
    for name in ("lower", "eh", "cfg", "ssa", "phiopt", "loop", "optimized"):
        side(name)(look)
