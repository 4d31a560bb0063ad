"""A plugin's side of the bridge. This module is light: `brogue cc` starts GCC before it imports the core."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from types import FunctionType as PythonFunction

from brogue.support.diagnostics import Error
from brogue.support.hints import TYPE_CHECKING, Any, Final, Protocol, TypeVar

if TYPE_CHECKING:
    from brogue.dialects.plugin import CallGraphNode, Function, FunctionType, StructType
    from brogue.frontends.gcc.additions import Callee, Variable
    from brogue.ir.core import Operation, Value
    from brogue.ir.term import Type

F = TypeVar("F", bound=Callable[[Any], object])

IPA: Final = "ipa"
END: Final = ""
_SUSPENDS: Final = 0x20 | 0x80 | 0x200  # `inspect`'s flags for generators and coroutines; it is slow to import


class Hook:
    """A function to run at a pass, at IPA or at the END. An `instance` of 0 means each run of the pass."""

    def __init__(self, function: Callable[[Any], object], name: str, is_after: bool, instance: int = 0) -> None:
        self.function = function
        self.name = name
        self.is_after = is_after
        self.instance = instance
        if isinstance(function, PythonFunction) and function.__code__.co_flags & _SUSPENDS:
            raise Error(f"{self} is a generator or a coroutine, so calling it would run none of it")

    def __str__(self) -> str:
        when = "at the end" if self.name == END else f"{'after' if self.is_after else 'before'} {self.name}"
        return f"the hook '{getattr(self.function, '__name__', self.function)}' ({when})"


class Compiler(Protocol):
    def call_graph(self) -> list[CallGraphNode]: ...
    def functions(self) -> list[Function]: ...
    def structs(self) -> list[StructType]: ...
    def add_variable(self, name: str, type: Type, initial: object) -> Variable: ...
    def add_function(self, name: str, runs: str | None) -> Function: ...
    def declare_function(self, name: str, type: FunctionType) -> Callee: ...
    def may_alias(self, one: Value, other: Value) -> bool: ...
    def may_clobber(self, statement: Operation, place: Value) -> bool: ...


class Unit:
    """The source file that is being compiled. `name` is its path, and `pointer_width` is in bits."""

    def __init__(self, compiler: Compiler, name: str, is_big_endian: bool, pointer_width: int) -> None:
        self._compiler = compiler
        self.name = name
        self.is_big_endian = is_big_endian
        self.pointer_width = pointer_width

    @property
    def call_graph(self) -> list[CallGraphNode]:
        """A node for each function that the unit defines or uses. Once IPA is over, the graph from before it."""
        return self._compiler.call_graph()

    @property
    def functions(self) -> list[Function]:
        """The functions that have a body: to read and edit before IPA, and to read after it."""
        return self._compiler.functions()

    @property
    def structs(self) -> list[StructType]:
        """The structs, classes and unions that are defined outside system headers, in source order."""
        return self._compiler.structs()

    def add_variable(self, name: str, type: Type, initial: float | Sequence[Any] | None = None) -> Variable:
        """A static variable, which starts as zeros or as `initial`: a number, or for an array a list.

        Its name cannot clash with the source's. Adding the same name again gives the same variable.
        """
        return self._compiler.add_variable(name, type, initial)

    def add_function(self, name: str, *, runs: str | None = None) -> Function:
        """An empty static function, with no parameters and no result, for a hook before "ipa" to fill.

        The program calls it before `main` if `runs` is "at_start", and when it exits if that is "at_exit".
        """
        return self._compiler.add_function(name, runs)

    def declare_function(self, name: str, type: FunctionType) -> Callee:
        """The unit's or the linker's function of that name. Each call of it is checked against `type`."""
        return self._compiler.declare_function(name, type)


registered: Final[list[Hook]] = []
running: Final[list[Unit]] = []  # holds the unit while a hook runs


def _registrar(name: str, is_after: bool, instance: int | None) -> Callable[[F], F]:
    if not isinstance(name, str) or not name:
        raise Error('`before` and `after` need the name of a pass, as in `@after("ssa")`')
    if instance is not None and instance < 1:
        raise Error("the instances of a pass count from 1")

    def register(function: F) -> F:
        if running:
            raise Error("a hook cannot be added while another runs")
        registered.append(Hook(function, name, is_after, instance or 0))
        return function

    return register


def before(name: str, *, instance: int | None = None) -> Callable[[F], F]:
    """Run `hook(function)` on each function before GCC's pass `name`, or `hook(unit)` once before "ipa".

    If the pipeline has the pass several times, the hook runs at each, or at the one numbered `instance`.
    """
    return _registrar(name, False, instance)


def after(name: str, *, instance: int | None = None) -> Callable[[F], F]:
    """Like `before`, on the other side of the pass."""
    return _registrar(name, True, instance)


def at_end(function: F) -> F:
    """Run `hook(unit)` once GCC has compiled all functions of a unit."""
    registered.append(Hook(function, END, True))
    return function


def current_unit() -> Unit:
    """The unit of the hook that is running."""
    if not running:
        raise Error("GCC can be asked only from a hook, under `brogue cc`")
    return running[-1]


def may_alias(one: Value, other: Value) -> bool:
    """Whether two places may overlap. GCC answers for those that it sent; for new or changed ones it is True."""
    return current_unit()._compiler.may_alias(one, other)


def may_clobber(statement: Operation, place: Value) -> bool:
    """Whether an op may write to a place. GCC answers for those that it sent; otherwise any write counts."""
    return current_unit()._compiler.may_clobber(statement, place)


class StartAgain(Exception):
    """Its message says which edit GCC's conclusions may not survive."""


class Job:
    """What to do in GCC: run these plugin files, and write the IR at the place of `dump_at` to `dump`."""

    def __init__(
        self, plugins: Sequence[str], arguments: Mapping[str, str], dump: str | None, dump_at: tuple[str, bool]
    ) -> None:
        self.plugins = plugins
        self.arguments = arguments
        self.dump = dump
        self.dump_at = dump_at
        self.is_cautious = False  # whether GCC has been told to conclude nothing across functions

    def dump_hook(self, function: Callable[..., object]) -> Hook:
        return Hook(function, *self.dump_at, instance=1)
