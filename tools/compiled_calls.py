"""Makes the commonest calls in mypyc's C cheaper. `setup.py` calls `shorten_calls`.

Each module gets the short cuts of `compiled_runtime.h`. And compiled code calls the methods of `Operation` directly.
mypyc would look each one up by its name, since ops are Python subclasses, but those must not override one.
"""

from pathlib import Path

_LAST_INCLUDE = '#include "__native_internal_brogue_compiled.h"\n'
_BY_NAME = "self->vtable = ir___core___Operation_vtable_shadow;"
_DIRECT = "self->vtable = ir___core___Operation_vtable;"


def shorten_calls(c_file: Path) -> bool:
    """Rewrite one file of mypyc's C, and return whether it is the one that has `Operation`."""
    text = c_file.read_text(encoding="utf-8")
    runtime = Path(__file__).with_name("compiled_runtime.h").read_text(encoding="utf-8")
    if runtime not in text:
        text = text.replace(_LAST_INCLUDE, _LAST_INCLUDE + runtime, 1)
    c_file.write_text(text.replace(_BY_NAME, _DIRECT), encoding="utf-8")
    return _BY_NAME in text
