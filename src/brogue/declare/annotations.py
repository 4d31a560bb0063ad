"""The annotations in a class statement, on every version of Python."""

from __future__ import annotations

import sys


def own_annotations(cls: type) -> dict[str, object]:
    """Those of the class itself, and not of its bases. Names in them need not be defined yet."""
    if sys.version_info >= (3, 14) and getattr(cls, "__annotate__", None) is not None:
        from annotationlib import Format, get_annotations

        return dict(get_annotations(cls, format=Format.FORWARDREF))
    return dict(vars(cls).get("__annotations__", {}))
