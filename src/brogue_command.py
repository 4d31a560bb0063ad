"""The `brogue` script. It lies outside the package, to set up the collector and memory before that is imported."""

import gc


def run() -> None:
    gc.disable()
    try:
        __import__("brogue_huge_pages")
    except ImportError:  # it is built with the compiled core, on Linux
        pass
    from brogue.cli import main

    main.run()
