"""Has compiled modules take the names of `typing` from `brogue.support.hints`. `setup.py` calls `skip_typing`.

mypyc has used those names by the time that it writes C, but the C still imports them, which slows each start. This
changes the two modules' names in the table of string literals, where each string follows its length.
"""

from pathlib import Path

_STAND_IN = "brogue.support.hints"


def _literal(text: str) -> str:
    return f"\\{len(text):03o}{text}"


def skip_typing(build: Path) -> bool:
    """Rewrite the table, and return whether the imports now go to the stand-ins."""
    table = build / "__native_brogue_compiled.c"
    text = table.read_text(encoding="utf-8")
    for module in ("typing", "mypy_extensions"):
        text = text.replace(_literal(module), _literal(_STAND_IN))
    table.write_text(text, encoding="utf-8")
    return text.count(_literal(_STAND_IN)) == 3  # `ir/core.py` names it too
