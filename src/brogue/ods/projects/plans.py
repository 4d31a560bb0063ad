"""What discovery finds, as plain data for the cache."""

from __future__ import annotations

from brogue.support.hints import TypedDict


class Batch(TypedDict):
    """Files that are evaluated together."""

    paths: list[str]
    searches: list[list[str]]  # lists of include folders to try, the best first
    defines: list[str]  # the macros with which a build would add ops for its tests


class Plan(TypedDict):
    """How to load one dialect."""

    namespace: str  # in C++
    is_sample: bool  # it belongs to a test, an example or a tutorial
    is_foreign: bool  # it lies outside the first project
    is_llvms: bool
    batches: list[Batch]
