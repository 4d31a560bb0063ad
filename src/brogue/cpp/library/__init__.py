"""The tables of `std` and of LLVM's ADT and Support, which stand in for those headers in all C++ that is run.

Each module has one `HEADER`, which is found without a list, and `brogue.cpp.tables` says how it is written. A function
that makes more than it was given, such as `resize`, pays with `limits.allocate` before it does so.
"""
