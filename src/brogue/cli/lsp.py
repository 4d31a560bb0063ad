"""`brogue lsp`: a language server on standard input and output."""

from __future__ import annotations

import logging
import os
import sys

from brogue.cli import inputs
from brogue.cli.flags import CommandLine, Flag
from brogue.support.diagnostics import Error
from brogue.support.extras import import_extra

_LEVELS = {"error": logging.ERROR, "info": logging.WARNING, "verbose": logging.INFO}
FLAGS = {
    "Dialects, besides those of the editor's folders": [each for each in inputs.DIALECT_FLAGS if each.name != "strict"],
    "Serving": [
        Flag("log", "what goes to standard error: error, info, or verbose for the messages that are sent", "LEVEL"),
        # What editors, and settings that were made for LLVM's servers, pass.
        *(Flag(name) for name in ("stdio", "pretty", "help", "h")),
        *(Flag(name, "", "VALUE") for name in ("input-style", "clientProcessId", "tablegen-extra-dir")),
        *(Flag(f"{prefix}compilation-database", "", "FILE") for prefix in ("", "mlir-", "pdll-", "tablegen-")),
    ],
}


def main(arguments: list[str]) -> int:
    line = CommandLine(FLAGS, arguments)
    if line.is_on("help") or line.is_on("h"):
        print(line.help("usage: brogue lsp [FLAGS]"))
        return 0
    line.reject_others()
    level = line.value("log") or "error"
    if level not in _LEVELS:
        raise Error(f"'--log' takes 'error', 'info' or 'verbose', not '{level}'")
    if line.files or line.value("input-style") not in (None, "standard"):
        raise Error("the server takes no file, and reads only the standard protocol; an editor should start it")
    import_extra("pygls", "lsp", "the language server needs")
    from brogue.tools.lsp.server import Server
    from brogue.tools.lsp.workspace import Settings

    logging.basicConfig(level=_LEVELS[level])
    settings = Settings()
    settings.projects = [*line.values("project"), *line.values("upstream")]
    settings.loads, settings.defines = line.values("load"), line.values("D")
    settings.include_dirs = [os.path.abspath(each) for each in [*line.values("I"), *line.values("tablegen-extra-dir")]]
    settings.allow_unregistered = line.is_on("allow-unregistered-dialect")
    protocol = open(os.dup(1), "wb")
    os.dup2(2, 1)  # what a hook prints must not reach the editor as a message
    return Server(settings).run(sys.stdin.buffer, protocol)
