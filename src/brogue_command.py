"""The console scripts. This lies outside the package, to set up the collector and memory before that loads."""

import gc
import sys


def run() -> None:
    gc.disable()
    try:
        __import__("brogue_huge_pages")
    except ImportError:  # it is built with the compiled core, on Linux
        pass
    from brogue.cli import main

    main.run()


def run_lsp() -> None:
    """`brogue-lsp`, for editors that take the path of a server but no subcommand."""
    sys.argv.insert(1, "lsp")
    run()
