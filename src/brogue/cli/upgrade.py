"""`brogue upgrade`: rewrite the .td files of an older MLIR for MLIR 22."""

from __future__ import annotations

import difflib
import gc
import io
import os
import sys

from brogue.cli.flags import CommandLine, Flag
from brogue.cli.terminal import report
from brogue.support.diagnostics import Error
from brogue.support.output import write_output
from brogue.tools.upgrader.document import Document
from brogue.tools.upgrader.upgrade import Upgrade

FLAGS = {
    "Upgrading": [
        Flag("diff", "change no file, and write a patch to standard output"),
        Flag("I", "look for included .td files here; repeatable", "FOLDER"),
        Flag("D", "define a macro for the .td files; repeatable", "NAME"),
        Flag("help"),
        Flag("h"),
    ]
}


def _patch(document: Document) -> bytes:
    name = os.fsencode(os.path.relpath(os.path.realpath(document.path)))
    end = b"\t" if b" " in name else b""  # or `patch` would end the name at its first space
    old, new = io.BytesIO(document.original).readlines(), io.BytesIO(document.data).readlines()
    lines = difflib.diff_bytes(difflib.unified_diff, old, new, b"a/" + name + end, b"b/" + name + end)
    return b"".join(line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n" for line in lines)


def main(arguments: list[str]) -> int:
    line = CommandLine(FLAGS, arguments)
    line.reject_others()
    if line.is_on("help") or line.is_on("h"):
        print(line.help("usage: brogue upgrade FILE... [-I FOLDER] [--diff]"))
        return 0
    if not line.files or "-" in line.files:
        raise Error("name the .td files to upgrade")
    gc.enable()  # each file is evaluated more than once
    upgrade = Upgrade(line.files, line.values("I"), line.values("D"))
    is_patch = line.is_on("diff")
    changed = [each for each in upgrade.documents if each.data != each.original]
    if is_patch:
        write_output("-", *map(_patch, changed))
    else:
        for document in changed:  # the files depend on each other, so none is written unless all can be
            if not os.access(document.path, os.W_OK):
                raise Error(f"cannot write to '{document.path}', so no file is changed")
        for document in changed:
            write_output(document.path, document.data)
    notes = [note for each in upgrade.documents for note in each.notes(in_original=is_patch)]
    report([*notes, *upgrade.errors])
    done = "the patch changes" if is_patch else "changed"
    print(f"brogue: {done} {len(changed)} of {len(line.files)} files; places to look at: {len(notes)}", file=sys.stderr)
    return 1 if upgrade.errors else 0
