"""Where brogue keeps what it has built between runs."""

import os


def cache_folder() -> str:
    """`$BROGUE_CACHE_DIR`, which turns the cache off if it is empty; by default `brogue` in the user's cache folder."""
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return os.environ.get("BROGUE_CACHE_DIR", os.path.join(home, "brogue"))
