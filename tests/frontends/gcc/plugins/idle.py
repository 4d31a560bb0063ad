"""Visits every op of every function, and changes nothing."""

from brogue.frontends import gcc


@gcc.after("ssa")
def visit(function):
    for _ in function.walk():
        pass
