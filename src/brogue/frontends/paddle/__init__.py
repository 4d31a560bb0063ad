"""Models that Paddle saved: read into the `pd` dialect, or compiled and run. It needs the `paddle` extra.

`pir` or `legacy` reads a file into one form of `program`, and `weights` reads its parameters. `importer` gives each op
to `converters`, which builds `pd` ops. A `model` fixes their shapes when it is called, lowers them to linalg, and gives
the result to `brogue.jit`.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from brogue.frontends.paddle.importer import import_model

if TYPE_CHECKING:
    from brogue.frontends.paddle.model import Model, load
else:

    def __getattr__(name):
        if name in ("Model", "load"):  # on first use, since they bring the compiler with them
            return getattr(import_module(f"{__name__}.model"), name)
        raise AttributeError(f"module '{__name__}' has no attribute '{name}'")


__all__ = ["Model", "import_model", "load"]
