"""What passes may ask of an op without knowing it.

An interface is a subclass of `Interface`, and `isinstance` asks whether an op has it. An op's class derives from it
beside `Op`, or is given it from outside with `implement`. Its `TRAITS` come after those that the op lists itself.
"""

from importlib import import_module

from brogue.support.hints import TYPE_CHECKING

if TYPE_CHECKING:
    from brogue.interfaces.branches import BranchLike
    from brogue.interfaces.calls import CallLike, FunctionLike
    from brogue.interfaces.casts import CastLike
    from brogue.interfaces.destinations import DestinationStyle
    from brogue.interfaces.function_syntax import parse_function, print_function
    from brogue.interfaces.inlining import NEVER_RETURNS, DialectInliner, InlineAware
    from brogue.interfaces.interface import Interface
    from brogue.interfaces.loops import LoopLike
    from brogue.interfaces.parts import PartsAccess, PartsOwner
    from brogue.interfaces.regions import RegionBranchLike, RegionTerminatorLike
    from brogue.interfaces.slots import Slot, SlotAccess, SlotBystander, SlotOwner
    from brogue.interfaces.stock_syntax import ConstantSyntax, FunctionSyntax
    from brogue.interfaces.symbols import Symbol
    from brogue.interfaces.tiling import Tileable
else:
    _NAMES = {
        "branches": "BranchLike",
        "calls": "CallLike FunctionLike",
        "casts": "CastLike",
        "destinations": "DestinationStyle",
        "function_syntax": "parse_function print_function",
        "inlining": "NEVER_RETURNS DialectInliner InlineAware",
        "interface": "Interface",
        "loops": "LoopLike",
        "parts": "PartsAccess PartsOwner",
        "regions": "RegionBranchLike RegionTerminatorLike",
        "slots": "Slot SlotAccess SlotBystander SlotOwner",
        "stock_syntax": "ConstantSyntax FunctionSyntax",
        "symbols": "Symbol",
        "tiling": "Tileable",
    }

    def __getattr__(name):
        """Each module is imported on first use, since a dialect needs only a few."""
        for module, names in _NAMES.items():
            if name in names.split():
                return getattr(import_module(f"{__name__}.{module}"), name)
        raise AttributeError(f"module '{__name__}' has no attribute '{name}'")

    def __dir__():
        return sorted({*globals(), *__all__})


__all__ = [
    "NEVER_RETURNS",
    "BranchLike",
    "CallLike",
    "CastLike",
    "ConstantSyntax",
    "DestinationStyle",
    "DialectInliner",
    "FunctionLike",
    "FunctionSyntax",
    "InlineAware",
    "Interface",
    "LoopLike",
    "PartsAccess",
    "PartsOwner",
    "RegionBranchLike",
    "RegionTerminatorLike",
    "Slot",
    "SlotAccess",
    "SlotBystander",
    "SlotOwner",
    "Symbol",
    "Tileable",
    "parse_function",
    "print_function",
]
