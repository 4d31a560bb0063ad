"""Talks to the bridge: runs the plugins' hooks on what it sends, and sends back their edits."""

from __future__ import annotations

import gc
import sys
from _json import make_scanner  # what `json` decodes with; importing that would slow each small file's compile
from importlib import import_module
from types import SimpleNamespace

from brogue.dialects import plugin
from brogue.dialects.plugin.expressions import is_place, registers_in
from brogue.frontends.gcc import arguments, hooks
from brogue.frontends.gcc.additions import Callee, Variable, checked_type, initial_value
from brogue.frontends.gcc.hooks import END, IPA, Hook, Job, StartAgain, Unit
from brogue.frontends.gcc.operands import counted, text
from brogue.frontends.gcc.reading import Forms, Original, location_from
from brogue.frontends.gcc.type_table import TypeTable
from brogue.ir.context import DEFAULT_CONTEXT
from brogue.ir.core import Operation, Value
from brogue.ir.effects import WRITE, own_effects
from brogue.ir.term import Type
from brogue.loading import load
from brogue.loading.python_files import PythonFiles, user_error
from brogue.support.diagnostics import Error, Position
from brogue.support.hints import TYPE_CHECKING, Any, BinaryIO, Final

if TYPE_CHECKING:
    from brogue.frontends.gcc.changes import Changes
    from brogue.frontends.gcc.dump import Dump

_GARBAGE: Final = 250_000  # new objects; only the collector frees IR, and it costs a small unit more than it saves
_MOST_FRAMES: Final = 32_000  # types nest as deeply as templates do, and this process is brogue's own
_JSON: Final[Any] = SimpleNamespace(
    strict=True,
    object_hook=None,
    object_pairs_hook=None,
    array_hook=None,
    parse_float=float,
    parse_int=int,
    parse_constant=float,
)


class _Channel:
    def __init__(self, from_gcc: BinaryIO, to_gcc: BinaryIO) -> None:
        self._from_gcc = from_gcc
        self._to_gcc = to_gcc
        self._scan = make_scanner(_JSON)

    def send(self, words: str) -> None:
        if sys.stdout is not None and not getattr(sys.stdout, "closed", False):
            sys.stdout.flush()  # what a hook printed comes before what GCC does
        try:
            self._to_gcc.write(words.encode("ascii") + b"\n")
            self._to_gcc.flush()
        except BrokenPipeError:
            raise Error("GCC ended unexpectedly") from None

    def receive(self) -> tuple[str, Any, list[Any]]:
        """The kind of a message, its content and its new types. The kind is "end" once GCC has gone."""
        line = self._from_gcc.readline()
        if line == b"\n":
            line = self._from_gcc.readline()
        if not line:
            return "end", None, []
        try:
            kind, content, types = self._scan(line.decode("utf-8", "surrogateescape"), 0)[0]
        except (ValueError, StopIteration, SystemError):
            raise Error("GCC ended in the middle of a message") from None
        if kind == "refused":
            raise Error(content, location_from(types).position())
        return kind, content, types


class _Session:
    """One unit."""

    def __init__(self, channel: _Channel, facts: dict[str, Any], listed: list[Hook], is_cautious: bool) -> None:
        self._channel = channel
        self._hooks = listed
        self._is_cautious = is_cautious
        self._unit = Unit(self, **facts)
        self.table = TypeTable()
        self._forms = Forms(self.table)
        self._hook: Hook | None = None
        self._given: dict[Operation, Original] = {}  # the functions that the running hook has
        self._changes: dict[Operation, Changes] = {}
        self._has_all = False
        self._variables: dict[str, tuple[str, Variable]] = {}  # by name, with the request that made each
        places = [f"{int(hook.is_after)} {text(hook.name)} {hook.instance}" for hook in listed]
        channel.send(f"hooks {counted(places)}")

    def _ask(self, request: str) -> Any:
        if self._hook is None:
            raise Error("GCC can be asked only while a hook runs")
        self._channel.send(request)
        kind, answer, types = self._channel.receive()
        if kind != "answer":
            is_edit = request.startswith("edit")
            raise Error("GCC's own checks refused the edits" if is_edit else "GCC ended unexpectedly")
        self.table.extend(types)
        return answer

    def _receive_function(self, message: dict[str, Any]) -> Any:
        original = Original(message, self._forms)
        self._given[original.function] = original
        return original.function

    def run_hook(self, number: int, function: dict[str, Any] | None = None) -> None:
        hook = self._hook = self._hooks[number]
        subject: Any = self._unit if function is None else self._receive_function(function)
        where = "" if function is None else f" on '{subject.func_name}'"
        hooks.running.append(self._unit)
        try:
            hook.function(subject)
        except BaseException as fault:
            if isinstance(fault, KeyboardInterrupt) or (isinstance(fault, BrokenPipeError) and _has_no_reader()):
                raise
            error = user_error(fault) or Error(f"{type(fault).__name__}: {fault}")
            raise _noted(error, f"in {hook}{where}") from None
        finally:
            hooks.running.pop()
        for original in self._given.values():
            if original.is_changed():
                self._send_edits(hook, original)
        self._channel.send("done")
        self._hook, self._given, self._changes, self._has_all = None, {}, {}, False

    def _send_edits(self, hook: Hook, original: Original) -> None:
        try:
            if hook.name == IPA and hook.is_after:
                raise Error("after IPA, functions can only be read: GCC has yet to apply its decisions to them")
            script = import_module("brogue.frontends.gcc.edits").script_for(original, self.table)
            conclusions_hold = self._ask(f"edit {original.first} {script}")
        except Error as error:
            error.at(original.function.location.position())
            raise _noted(error, f"in what {hook} made of '{original.name}'") from None
        if not conclusions_hold and not self._is_cautious:
            raise StartAgain(f"{hook} gives '{original.name}' effects that GCC has assumed it lacks")

    def call_graph(self) -> list[Any]:
        nodes = self._ask("graph")
        return [self._forms.make("callgraphnode", given, location_from(at)) for given, at in nodes]

    def functions(self) -> list[Any]:
        if self._hook is None or self._hook.name != IPA:
            raise Error('all functions are at hand only in a hook before or after "ipa"')
        if not self._has_all:
            self._has_all = True
            for message in self._ask("functions"):
                self._receive_function(message)
        return list(self._given)

    def structs(self) -> list[Any]:
        return [self.table.get(number) for number in self._ask("structs")]

    def _add(self, request: str) -> Any:
        if self._hook is not None and self._hook.name == END:
            raise Error("nothing can be added at the end, when GCC has written the unit")
        return self._ask(request)

    def add_variable(self, name: str, type: Type, initial: object) -> Variable:
        spelled = self.table.spell(checked_type(type, name, is_function=False))
        start = "-" if initial is None else initial_value(initial, type, self.table)
        request = f"variable {text(name)} {spelled} {start}"
        if name not in self._variables:
            self._variables[name] = request, Variable(self._add(request), type)
        if self._variables[name][0] != request:
            raise Error(f"the variable '{name}' has already been added, with another type or initial value")
        return self._variables[name][1]

    def add_function(self, name: str, runs: str | None) -> Any:
        if runs not in (None, "at_start", "at_exit"):
            raise Error(f'a function runs "at_start" or "at_exit", not {runs!r}')
        if self._hook is None or self._hook.name != IPA or self._hook.is_after:
            raise Error('a function can be added only in a hook before "ipa"')
        self.functions()  # first, or GCC would send the new one twice
        return self._receive_function(self._add(f"function {text(name)} {runs or '-'}"))

    def declare_function(self, name: str, type: plugin.FunctionType) -> Callee:
        spelled = self.table.spell(checked_type(type, name, is_function=True))
        if not name or not all(each.isalnum() or each in "_.$" for each in name):
            raise Error(f"{name!r} is not the symbol of a function")
        self._add(f"declare {text(name)} {spelled}")
        return Callee(name, type)

    def _as_sent(self, *ops: Any) -> bool:
        """Whether these ops are in one function, and as GCC sent them."""
        function = ops[0].parent_op
        if function not in self._given:
            return False
        if function not in self._changes:
            self._changes[function] = import_module("brogue.frontends.gcc.changes").Changes(self._given[function])
        return all(map(self._changes[function].is_intact, ops))

    def may_alias(self, one: Value, other: Value) -> bool:
        first, second = _place_op(one), _place_op(other)
        in_memory = plugin.is_in_memory(one), plugin.is_in_memory(other)
        if not all(in_memory):  # a register overlaps only itself
            return not any(in_memory) and not {*registers_in(one)}.isdisjoint(registers_in(other))
        return not self._as_sent(first, second) or bool(self._ask(f"alias {first.id} {second.id}"))

    def may_clobber(self, statement: Any, place: Value) -> bool:
        target, effects = _place_op(place), own_effects(statement)
        if effects is None:
            return True
        written = [effect.value for effect in effects if effect.kind == WRITE]
        registers = set(registers_in(place))
        if any(not plugin.is_in_memory(each) and registers & {*registers_in(each)} for each in written if each):
            return True
        if not plugin.is_in_memory(place) or all(each and not plugin.is_in_memory(each) for each in written):
            return False
        is_known = isinstance(statement, plugin.Assign | plugin.Call) and self._as_sent(statement, target)
        return not is_known or bool(self._ask(f"clobber {statement.id} {target.id}"))


def _place_op(place: Value) -> Any:
    if not isinstance(place, Value) or not is_place(place):
        raise Error(f"expected a place, such as the operand of a load, but got {place!r}")
    return place.op


def _has_no_reader() -> bool:
    """Whether the standard output is a pipe whose other end is closed."""
    watcher = import_module("select").poll()
    watcher.register(1, 0)  # errors are reported unasked
    return bool(watcher.poll(0))


def _noted(error: Error, note: str) -> Error:
    error.note(note).diagnostics[-1].notes[-1].position = None
    return error


def _load_hooks(job: Job, dump: Dump | None) -> list[Hook]:
    """Each unit runs the files afresh, so that a command with several sources does what one for each would."""
    hooks.registered.clear()
    for path in job.plugins:
        count = len(hooks.registered)
        PythonFiles.of(DEFAULT_CONTEXT).expire(path)
        load(path)
        if len(hooks.registered) == count:
            error = Error("the plugin has no hooks", Position(path))
            raise _noted(error, "mark a function with `before`, `after` or `at_end` of `brogue.frontends.gcc`")
    arguments.refuse_unused()
    if dump is None:
        return list(hooks.registered)
    dump.begin_unit()
    return [*hooks.registered, job.dump_hook(dump.dump), Hook(dump.write_dump, END, True)]


def serve(job: Job, from_gcc: int, to_gcc: int) -> None:
    """Returns once GCC has compiled all its sources."""
    sys.setrecursionlimit(_MOST_FRAMES)
    gc.freeze()  # the modules' objects need never be looked at
    channel = _Channel(open(from_gcc, "rb"), open(to_gcc, "wb"))
    dump = None if job.dump is None else import_module("brogue.frontends.gcc.dump").Dump(job.dump)
    session = None
    arguments.offer(job.arguments)
    while True:
        kind, content, types = channel.receive()
        if kind == "end":
            return
        if kind == "unit":
            session = _Session(channel, content, _load_hooks(job, dump), job.is_cautious)
        elif session is not None:
            session.table.extend(types)
            session.run_hook(*content)
            if gc.get_count()[0] > _GARBAGE:
                gc.collect(0)
