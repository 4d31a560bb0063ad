"""Reports the functions that are declared inline, with their size and their callers."""

from brogue.dialects.plugin import statements_in
from brogue.frontends import gcc


@gcc.before("ipa")
def report(unit: gcc.Unit) -> None:
    graph = unit.call_graph
    inline = [function for function in unit.functions if function.declared_inline and not function.in_system_header]
    print(f"{unit.name}: {len(inline)} inline function{'s' * (len(inline) != 1)}")
    for function in inline:
        size = sum(len(statements_in(block)) for block in function.body)
        callers = ", ".join(node.symbol_name for node in graph if function.symbol_name in node.callees)
        print(f"  {function.func_name}: {size} statement{'s' * (size != 1)}, called by {callers or 'nothing'}")
