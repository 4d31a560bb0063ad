"""MLIR's C++ names, as tables that are grouped by header. `brogue.cpp.tables` says how they are written.

A type, an attribute, a value or an op is brogue's own object, whatever C++ class it is seen as. Each module's `HEADER`
is found without a list, and is imported when one of its names is first needed.
"""

from brogue.cpp.headers import Headers

HEADERS = Headers("brogue.cpp.library", __name__)
