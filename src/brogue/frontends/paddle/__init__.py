"""Models that Paddle saved, read into the `pd` dialect. It needs the `paddle` extra."""

from brogue.frontends.paddle.importer import import_model

__all__ = ["import_model"]
