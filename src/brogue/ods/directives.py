"""Finds the `custom<>` directives in the text of a format, to tell which of them still need hooks."""

from __future__ import annotations

import re
from collections.abc import Callable, Container

from brogue.text.formats.slots import snake_case


def stands_alone(name: str, syntax: str) -> bool:
    """Whether a format has the variable `name` other than as the argument of a custom directive."""
    outside = re.sub(r"custom\s*<\s*\w+\s*>\s*\((?:[^()]|\([^()]*\))*\)", "", syntax)
    return re.search(rf"\${name}\b", outside) is not None


def missing(syntax: str, has_hook: Callable[[str], bool], built_in: Container[str]) -> list[str]:
    """The directives of a format that neither a hook nor brogue provides."""
    if "custom" not in syntax:
        return []
    names = []
    for name in dict.fromkeys(re.findall(r"custom\s*<\s*(\w+)\s*>", syntax)):
        stem = snake_case(name)
        if name not in built_in and not (has_hook(f"parse_{stem}") and has_hook(f"print_{stem}")):
            names.append(name)
    return names
