"""What `--plugin-arg` gives to plugins. They ask while they load, so an argument that none takes can be refused."""

from __future__ import annotations

from collections.abc import Mapping

from brogue.frontends.gcc.hooks import running
from brogue.support.diagnostics import Error
from brogue.support.hints import Any, Final, TypeVar, overload
from brogue.support.spelling import suggestion

T = TypeVar("T", str, int, float, bool)

_TRUTHS: Final = {"true": True, "1": True, "false": False, "0": False}
_KINDS: Final[dict[type, tuple[str, Any]]] = {
    str: ("text", str),
    int: ("a whole number", int),
    float: ("a number", float),
    bool: ("'true' or 'false'", lambda text: _TRUTHS[text.lower()]),
}

_given: Final[dict[str, str]] = {}
_asked: Final[set[str]] = set()


@overload
def argument(name: str) -> str: ...
@overload
def argument(name: str, default: None) -> str | None: ...
@overload
def argument(name: str, default: T) -> T: ...
def argument(name: str, default: Any = ...) -> Any:
    """The VALUE of `--plugin-arg NAME=VALUE`, as the type of `default`. With no default, it must be given."""
    if running and name not in _asked:
        raise Error(f"the argument '{name}' must be asked for while the plugin loads, outside its hooks")
    kind = str if default is ... or default is None else type(default)
    if kind not in _KINDS:
        raise Error(f"the default of the argument '{name}' must be a str, an int, a float or a bool")
    _asked.add(name)
    if name not in _given:
        if default is ...:
            raise Error(f"the plugin needs an argument: --plugin-arg {name}=VALUE")
        return default
    wanted, convert = _KINDS[kind]
    try:
        return convert(_given[name])
    except (ValueError, KeyError):
        raise Error(f"the argument '{name}' takes {wanted}, not '{_given[name]}'") from None


def offer(arguments: Mapping[str, str]) -> None:
    _given.update(arguments)


def refuse_unused() -> None:
    for name in _given:
        if name not in _asked:
            raise Error(f"no plugin takes the argument '{name}'{suggestion(name, sorted(_asked))}")
