"""The tables of `std` and of LLVM's ADT and Support. Each module has one `HEADER`, as `tables` describes."""

from brogue.cpp.library import algorithms, casting, maps, numbers, strings, utility, vectors

HEADERS = [each.HEADER for each in (algorithms, casting, maps, numbers, strings, utility, vectors)]
