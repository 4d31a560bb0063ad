"""Suggestions for names that nearly match."""

from __future__ import annotations

from collections.abc import Iterable


def suggestion(name: str, known: Iterable[str], prefix: str = "") -> str:
    """`; did you mean 'x'?` for the closest known name, or nothing."""
    from difflib import get_close_matches  # slow to import, and needed only on the way out

    closest = get_close_matches(name, list(known), n=1, cutoff=0.7)
    return f"; did you mean '{prefix}{closest[0]}'?" if closest else ""
