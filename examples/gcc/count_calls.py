"""Counts the calls of each function, and prints the counts on standard error when the program exits.

With `--plugin-arg least=N`, it prints only those of N or more.
"""

import brogue
from brogue.dialects import plugin
from brogue.dialects.plugin import Address, Assign, Condition, FallThrough, Function, cptr, i8, i32, ptr, u64, void
from brogue.frontends import gcc

LEAST = gcc.argument("least", 1)
RELAXED = 0  # the memory order: a count need only be atomic
STDERR = 2


def start_of(function: Function) -> brogue.Operation:
    """What comes before the entry block's terminator runs once in each call."""
    return function.body.entry.terminator


@gcc.before("ipa")
def count_calls(unit: gcc.Unit) -> None:
    counted = [function for function in unit.functions if not function.in_system_header]
    add = unit.declare_function("__atomic_fetch_add_8", plugin.function([ptr(void), u64, i32], u64))
    dprintf = unit.declare_function("dprintf", plugin.function([i32, cptr(i8), ...], i32))
    report = unit.add_function("report", runs="at_exit")
    for number, function in enumerate(counted):
        calls = unit.add_variable(f"calls_{number}", u64)
        with brogue.building_before(start_of(function)):
            add(Address(calls.place()), 1, RELAXED)

        # The report gains a test and a block that prints, before the block that returns.
        end = next(report.walk(plugin.Ret)).parent_block
        test, show = report.body.add_block(), report.body.add_block()
        for branch, index in list(end.edges):
            branch.redirect(index, test)
        with test:
            count = Assign("Copy", [calls.place()])
            Condition("ge", count, LEAST, show, end)
        with show:
            dprintf(STDERR, "%s: %llu\n", function.func_name, count)
            FallThrough(end)
