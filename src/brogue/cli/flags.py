"""Command lines as LLVM's tools read them: one dash or two, `--flag=value` or `--flag value`, `--switch=false`."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence

from brogue.support.diagnostics import Error
from brogue.support.spelling import suggestion

_TRUTHS = {"true": True, "1": True, "false": False, "0": False}


class Flag:
    """A switch; with `value`, the name of what it takes, which in brackets may be left out. No `help` hides it."""

    def __init__(self, name: str, help: str = "", value: str = "") -> None:
        self.name = name
        self.help = help
        self.value = value

    def usage(self) -> str:
        if len(self.name) == 1:
            return f"-{self.name} {self.value}"
        value = f"={self.value}" if self.value else ""
        if self.value.startswith("["):
            value = f"[={self.value[1:]}"
        return f"--{self.name}{value}"


class CommandLine:
    """The values of known flags, and the others in the order given: to `brogue opt` those are passes."""

    def __init__(self, groups: Mapping[str, Sequence[Flag]], arguments: Sequence[str]) -> None:
        self._groups = groups
        self._flags = {flag.name: flag for flags in groups.values() for flag in flags}
        self._values: dict[str, list[str]] = {}
        self.files: list[str] = []
        self.others: list[tuple[str, str]] = []
        remaining = iter(arguments)
        for argument in remaining:
            if argument == "--":
                self.files += remaining
            elif argument == "-" or not argument.startswith("-"):
                self.files.append(argument)
            else:
                self._take(argument, remaining)

    def _take(self, argument: str, remaining: Iterator[str]) -> None:
        name, equals, value = argument.removeprefix("-").removeprefix("-").partition("=")
        if name not in self._flags and name[:1] in ("I", "D") and name[0] in self._flags:  # -Ifolder
            name, equals, value = name[0], "=", argument.lstrip("-")[1:]
        flag = self._flags.get(name)
        if flag is None:
            self.others.append((name, value))
            return
        if not flag.value:
            value = value.lower() if equals else "true"
            if value not in _TRUTHS:
                raise Error(f"'--{name}' takes no value but 'true' or 'false', not '{value}'")
        elif not equals and not flag.value.startswith("["):
            following = next(remaining, None)
            if following is None:
                raise Error(f"'{argument}' needs a value: {flag.usage()}")
            value = following
        if name == "o" and not value:  # an unset variable, most likely
            raise Error(f"'-o' needs a value: {flag.usage()}")
        self._values.setdefault(name, []).append(value)

    def is_on(self, name: str, default: bool = False) -> bool:
        return _TRUTHS[self._values[name][-1]] if name in self._values else default

    def value(self, name: str) -> str | None:
        return self._values[name][-1] if name in self._values else None

    def values(self, name: str) -> list[str]:
        return self._values.get(name, [])

    def integer(self, name: str, default: int) -> int:
        given = self.value(name)
        try:
            return default if given is None else int(given)
        except ValueError:
            raise Error(f"'--{name}' takes a whole number, not '{given}'") from None

    def input_file(self) -> str:
        if len(self.files) > 1:
            raise Error(f"expected one input file, but got {len(self.files)}: {', '.join(self.files)}")
        return self.files[0] if self.files else "-"

    def unknown(self, name: str, more: Callable[[], Sequence[str]] = list) -> Error:
        """The error for one of `others`; `more` gives further names to suggest."""
        return Error(f"unknown flag '--{name}'{suggestion(name, [*self._flags, *more()], '--')}")

    def reject_others(self) -> None:
        if self.others:
            raise self.unknown(self.others[0][0])

    def help(self, usage: str) -> str:
        sections = [usage]
        for title, flags in self._groups.items():
            sections.append("\n".join([f"{title}:", *(help_line(f.usage(), f.help) for f in flags if f.help)]))
        return "\n\n".join(sections)


def help_line(usage: str, help: str) -> str:
    return f"  {usage:<34}{help}" if len(usage) < 34 else f"  {usage}\n{'':<36}{help}"
