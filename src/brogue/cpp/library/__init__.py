"""The tables of `std` and of LLVM's ADT and Support. Each module has one `HEADER`, as `tables` describes."""

from importlib import import_module

_MODULES = """
    algorithms calling casting formatting iterators maps numbers options paths regex strings utility vectors
""".split()
HEADERS = [import_module(f"{__name__}.{name}").HEADER for name in _MODULES]
