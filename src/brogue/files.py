"""Reading, verifying and printing whole files: the functions that `import brogue` gives.

Here and in `cli`, the reader and writer of bytecode are imported where they are called, since most runs need neither.
"""

from __future__ import annotations

from os import PathLike, fspath

from brogue.analysis import verifier
from brogue.bytecode.encoding import LATEST_VERSION, is_bytecode
from brogue.ir.builder import Job
from brogue.ir.context import DEFAULT_CONTEXT, Context
from brogue.ir.core import Operation
from brogue.loading import note_partly_verified, partly_verified_warning
from brogue.support.diagnostics import emit
from brogue.support.source import STDIN_NAME, Source, decode, read_bytes
from brogue.text.parser import Parser, top_level_op
from brogue.text.printer import print_checked
from brogue.text.printing.options import GivenNames, PrintOptions


def verify(op: Operation, context: Context | None = None, *, strict: bool = False) -> None:
    """Raise an Error if `op` or anything inside it is invalid. `context` judges attributes of other dialects.

    Ops that a loaded dialect lets brogue check only in part get a warning, or with `strict` an error.
    """
    verifier.verify(op, context)
    if names := note_partly_verified(op, context, strict):
        emit("warning", partly_verified_warning(names, "brogue.partly_verified"))


def parse(
    text: str | bytes | bytearray,
    context: Context | None = None,
    *,
    name: str = "<string>",
    check: bool = True,
    strict: bool = False,
    names: GivenNames | None = None,
) -> Operation:
    """The module that `text` holds or implies, verified unless `check` is off. `name` stands in its locations.

    Bytes are the content of a file: bytecode, a serialized `jax.export.Exported`, or text in UTF-8. `strict` is that
    of `verify`. A dictionary given as
    `names` is filled with the names that values and blocks have in the text, for `to_text`.
    """
    context = context or DEFAULT_CONTEXT
    text = bytes(text) if isinstance(text, bytearray) else text
    with Job():
        if isinstance(text, str):
            module = Parser(context, Source(name, text.removeprefix("\ufeff"))).parse_file(names)
        elif is_bytecode(text):
            from brogue.bytecode.reader import read_bytecode

            module = read_bytecode(text, context, name)
        else:
            module = Parser(context, decode(name, text)).parse_file(names)
        if check:
            verify(module, context, strict=strict)
    return top_level_op(module)


def read(
    path: str | PathLike[str],
    context: Context | None = None,
    *,
    check: bool = True,
    strict: bool = False,
    names: GivenNames | None = None,
) -> Operation:
    """Like `parse`, for a file."""
    name = fspath(path)
    return parse(
        read_bytes(name), context, name=STDIN_NAME if name == "-" else name, check=check, strict=strict, names=names
    )


def to_bytecode(op: Operation, *, version: int = LATEST_VERSION) -> bytes:
    """What `brogue opt --emit-bytecode` writes."""
    from brogue.bytecode.writer import write_bytecode

    with Job():
        return write_bytecode(op, version)


def to_text(
    op: Operation,
    *,
    generic: bool = False,
    local_scope: bool = False,
    debug_info: bool = False,
    names: GivenNames | None = None,
) -> str:
    """What `brogue opt` prints. An invalid op is printed in generic form. Values and blocks take their `names`."""
    return print_checked(op, PrintOptions(generic=generic, local_scope=local_scope, debug_info=debug_info, names=names))
