"""From the path of a .td file to its description, by way of the cache."""

from __future__ import annotations

from _thread import RLock

from brogue.ir.context import Context
from brogue.ir.dialect import live_dialects
from brogue.ods.cache import Cache, digest
from brogue.ods.catalog import Catalog
from brogue.ods.description import Description, ProjectRequest, Request
from brogue.ods.dialect import LoadedDialect
from brogue.ods.mistakes import set_mistakes_aside
from brogue.support.cache import taking_turns
from brogue.support.collector import PausedCollector
from brogue.support.progress import progress


def read_description(request: Request, cache: Cache | None = None) -> Description:
    """Files that are read together may share a `cache`."""
    cache = cache or Cache()
    if isinstance(request, ProjectRequest):
        return _read_for_project(request, cache)
    key = ["tables", request.absolute.path, request.path, request.include_dirs, request.defines, request.is_checked]
    lines = cache.read(key)
    if lines is not None:
        return Description.from_lines(request, lines)
    # Records refer to each other, so only the collector frees them. If it ran while they were in use, it would take
    # them for long-lived, and leave many loads' worth of them until a full collection.
    with PausedCollector():
        return _describe(request, cache, key)


def _describe(request: Request, cache: Cache, key: object) -> Description:
    from brogue.ods import describing  # slow to import, since it brings TableGen

    records, _ = describing.evaluate_ods(request.path, request.include_dirs, request.defines)
    files = {path: digest(content) for path, content in records.files.items()}
    description = Description(request, describing.describe(records, request.path), files)
    if request.is_checked:
        check_description(description)
    cache.write(key, description.to_lines(), records.files | describing.own_sources(), records.absent_files)
    return description


def _read_for_project(request: ProjectRequest, cache: Cache) -> Description:
    key = ["project tables", request.paths, request.searches, request.defines]
    lines = cache.read(key)
    if lines is None:
        with progress(f"reading the dialect '{request.dialect}'"), taking_turns(str(key)), PausedCollector():
            lines = cache.read(key) or _describe_for_project(request, cache, key)
    return Description.from_lines(request, lines)


def _describe_for_project(request: ProjectRequest, cache: Cache, key: object) -> list[str]:
    from brogue.ods import describing
    from brogue.ods.describing.attempts import Attempts

    attempts = Attempts(request)
    files = {path: digest(content) for path, content in attempts.best.files.items()}
    lines = Description(request, attempts.tables(), files).to_lines()
    cache.write(key, lines, attempts.files | describing.own_sources(), sorted(attempts.absent))
    return lines


def check_description(description: Description) -> None:
    """Make every class of a file's own dialects, apart from any real context, so that mistakes show at once."""
    catalog, context, lock = Catalog([description]), Context(), RLock()

    def included(name: str) -> LoadedDialect | None:
        return LoadedDialect(name, catalog, context, lock) if catalog.has_dialect(name) else None

    context.finders.append(included)
    dialects = [LoadedDialect(name, catalog, context, lock) for name in description.own_dialects]
    for dialect in dialects:
        context.add(dialect)
    try:
        set_mistakes_aside(description, dialects)
    finally:
        for each in context.known_dialects:
            if each.home is context:  # nothing may take it for the real one until the collector has run
                del live_dialects[each.token]
