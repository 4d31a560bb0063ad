"""The `brogue` script. It lies outside the package, to stop the collector before any of that is imported."""

import gc


def run() -> None:
    gc.disable()
    from brogue.cli import main

    main.run()
