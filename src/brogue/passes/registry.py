"""What a pass is, who owns it, and how a name finds it.

A context knows the passes of the files that were loaded into it and of its dialects. It also knows those of the
program: the script, and the modules that it imports, brogue's own and those of entry points included. Python runs such
a module only once, so its passes cannot belong to one context. A name that stands for two of these is an error.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterable
from functools import cache
from importlib import import_module
from types import FrameType, FunctionType

from brogue.ir.context import DEFAULT_CONTEXT, LOADED_PASSES, Context
from brogue.passes.built_in import built_in_module, built_in_names
from brogue.passes.options import options_of
from brogue.support.diagnostics import Error, Position
from brogue.support.hints import TypeVar
from brogue.support.python_source import python_position
from brogue.support.spelling import suggestion

F = TypeVar("F", bound=Callable[..., object])

ENTRY_POINTS = "brogue.passes"

_of_program: dict[str, Pass] = {}


def _top_level_frame() -> FrameType:
    """The frame of the module, script or notebook cell that is running; in a thread, the outermost one."""
    frame = sys._getframe()
    while frame.f_code.co_name != "<module>" and frame.f_back is not None:
        frame = frame.f_back
    return frame


def _module_key(namespace: dict[str, object]) -> str:
    """What stays the same when a module, a file or a notebook's cell is run again."""
    file = namespace.get("__file__")
    return os.path.abspath(file) if isinstance(file, str) else str(namespace.get("__name__"))


class Pass:
    """A function `(op, *, option=default, ...)` that changes what is inside `op`. `define_pass` has the details.

    A `Pass` that is made directly is known to no context until a `Dialect` lists it among its `passes`.
    """

    def __init__(self, name: str, function: Callable[..., object], anchor: str = "", title: str = "") -> None:
        declared = getattr(function, "__wrapped__", function)
        if not isinstance(declared, FunctionType) or declared.__code__.co_argcount not in (1, 2):
            raise Error(f"the pass '{name}' must be a function of (op, *, options) or (op, context, *, options)")
        self.name = name
        self.function = function
        self.anchor = anchor
        self.title = title or name.title().replace("-", "")
        self.summary = (function.__doc__ or "").strip().partition("\n")[0]
        self.takes_context = declared.__code__.co_argcount - len(declared.__defaults__ or ()) == 2
        self.options = options_of(declared)
        top = _top_level_frame()
        self._code = declared.__code__
        self._top_level_code = top.f_code
        self._origin = (_module_key(top.f_globals), _module_key(declared.__globals__), declared.__qualname__)
        if not str(top.f_globals.get("__name__")).startswith("brogue.") and built_in_module(name):
            raise Error(f"the name '{name}' is taken by a built-in pass", self._position())

    def check_name(self, others: Iterable[object]) -> None:
        """Raise an Error if a different pass among `others` has this one's name."""
        for other in others:
            if isinstance(other, Pass) and other.name == self.name and not self._repeats(other):
                error = Error(f"there are two passes named '{self.name}'", self._position())
                raise error.note("the other one is defined here", other._position())

    def _repeats(self, other: Pass) -> bool:
        """Whether this is the same definition as `other`, run again, perhaps after an edit."""
        if self._origin != other._origin:
            return False
        # One run of a file can define two functions of one name, as any two lambdas are.
        return self._code is other._code or self._top_level_code is not other._top_level_code

    def _position(self) -> Position:
        return python_position(self._code.co_filename, self._code.co_firstlineno, 1)

    def __repr__(self) -> str:
        return f"Pass({self.name!r})"


def define_pass(name: str, *, anchor: str = "", title: str = "", context: Context | None = None) -> Callable[[F], F]:
    """Make a function the pass `--name`. Its keyword-only parameters are the options, and its docstring the help.

    It takes the op to work inside, and the `Context` if it has a second parameter. It may return False to say that
    it changed nothing. With `anchor`, it runs on ops of that name. `title` names it in dumps and timing.

    The pass belongs to `context`, or else to the context that is loading this file. In a script or an imported module,
    it is known to every context. A name that another pass has is an error.
    """
    if not isinstance(name, str):
        raise Error('a pass needs a name: @define_pass("my-pass")')

    def register(function: F) -> F:
        defined = Pass(name, function, anchor, title)
        defined.check_name([_of_program.get(name)])
        if context is not None:
            defined.check_name(context.passes)
            context.set_passes(f"<pass {name}>", [defined])
        else:
            table = _top_level_frame().f_globals.get(LOADED_PASSES, _of_program)
            defined.check_name([table.get(name)])
            table[name] = defined
        return function

    return register


@cache
def _load_installed() -> None:
    """Import the modules that packages list as entry points. Finding them is slow, so it is the last resort."""
    for entry in import_module("importlib.metadata").entry_points(group=ENTRY_POINTS):
        try:
            entry.load()
        except Exception as fault:
            raise Error(f"cannot load the passes of '{entry.value}': {type(fault).__name__}: {fault}") from fault


def program_pass(name: str) -> Pass | None:
    """The pass of this name that every context knows, if it is built in or has been defined already."""
    if name not in _of_program and (module := built_in_module(name)):
        import_module(module)
    return _of_program.get(name)


def _context_pass(name: str, context: Context) -> Pass | None:
    for owned in context.passes:
        if isinstance(owned, Pass) and owned.name == name:
            owned.check_name([_of_program.get(name)])  # the program may have defined its own since
            return owned
    return None


def _look_up(name: str, context: Context) -> Pass | None:
    found = _context_pass(name, context) or program_pass(name)
    if found is None:  # a file that is still being loaded can already run its own passes
        found = _top_level_frame().f_globals.get(LOADED_PASSES, {}).get(name)
    if found is None:
        _load_installed()
        context.dialect(name.partition("-")[0])  # a dialect that is found on first use may bring it
        found = _context_pass(name, context) or program_pass(name)
    return found


def pass_names(context: Context) -> list[str]:
    _load_installed()
    return sorted({*built_in_names(), *_of_program, *(each.name for each in context.passes)})


def is_pass(name: str, context: Context) -> bool:
    return _look_up(name, context) is not None


def find_pass(name: str, context: Context = DEFAULT_CONTEXT) -> Pass:
    found = _look_up(name, context)
    if found is None:
        raise Error(f"'{name}' does not refer to a registered pass{suggestion(name, pass_names(context))}")
    return found
