"""The tables of `std` and of LLVM's ADT and Support, which stand in for those headers in all C++ that is run.

Each module has one `HEADER`, and `brogue.cpp.tables` says how it is written. A function that makes more than it was
given, such as `resize`, pays with `limits.allocate` before it does so.
"""

from brogue.cpp.library import algorithms, casting, formatting, maps, numbers, regex, strings, utility, vectors

HEADERS = [each.HEADER for each in (algorithms, casting, formatting, maps, numbers, regex, strings, utility, vectors)]
