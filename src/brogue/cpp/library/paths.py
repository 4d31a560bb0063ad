"""Path.h, for POSIX. It works on the text of a path, and never looks at a disk."""

from __future__ import annotations

from typing import Any

from brogue.cpp.limits import paid
from brogue.cpp.tables import Header
from brogue.cpp.types import load, store

HEADER = Header()


def _append(place: Any, *parts: str) -> None:
    path = load(place)
    for part in filter(None, parts):
        if path.endswith("/"):
            path += part.lstrip("/")
        else:
            path += part if not path or part.startswith("/") else "/" + part
    store(place, paid(path))


HEADER.functions("llvm::sys::path", {
    "void native(Twine, std::string &)": lambda path, place: store(place, path.replace("\\", "/")),
    "void native(std::string &)": lambda place: store(place, load(place).replace("\\", "/")),
    "void append(std::string &, Twine, Twine = {}, Twine = {}, Twine = {})": _append,
    "bool is_absolute(Twine)": lambda path: path.startswith("/"),
    "bool is_relative(Twine)": lambda path: not path.startswith("/"),
    "bool is_separator(char)": lambda code: code == ord("/"),
    "StringRef get_separator()": lambda: "/",
})  # fmt: skip
