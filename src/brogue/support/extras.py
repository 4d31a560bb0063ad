"""Optional dependencies."""

from __future__ import annotations

from importlib import import_module
from typing import Any

from brogue.support.diagnostics import Error


def import_extra(module: str, extra: str, need: str) -> Any:
    """A module that comes with an extra. `need` starts the message if it is missing, as in "running it needs"."""
    try:
        return import_module(module)
    except ImportError as fault:
        advice = f"run `pip install '.[{extra}]'` in brogue's folder"
        raise Error(f"{need} the '{extra}' extra ({fault}); {advice}") from fault
