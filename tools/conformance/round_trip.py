"""Counts what is missing from LLVM IR after `brogue translate` has imported it and exported it again.

A C or C++ file is first compiled by clang. Exits with 1 if anything is missing, or if brogue warns.
"""

from __future__ import annotations

import argparse
import shlex
import subprocess
import sys
from pathlib import Path

from lib.llvm_facts import facts
from lib.runner import llvm_tool


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path, help="sources, or .ll files")
    parser.add_argument("--flags", default="-O2 -g", help="for clang (default: %(default)s)")
    parser.add_argument("--translate", default="brogue translate", help="the command under test")
    parser.add_argument("--show", type=int, default=5, help="how many missing and added facts to print for a file")
    options = parser.parse_args()
    clang = [llvm_tool("clang"), *shlex.split(options.flags), "-w", "-S", "-emit-llvm", "-o", "-"]
    total = lost = warned = 0
    for path in options.files:
        original = text = path.read_bytes() if path.suffix == ".ll" else subprocess.check_output([*clang, path])
        for flag in ("--import-llvm", "--mlir-to-llvmir"):
            done = subprocess.run([*shlex.split(options.translate), flag], input=text, capture_output=True)
            sys.stderr.buffer.write(done.stderr[:2000])
            if done.returncode:
                return 1
            warned += bool(done.stderr)
            text = done.stdout
        before, after = facts(original), facts(text)
        missing, added = before - after, after - before
        total, lost = total + before.total(), lost + missing.total()
        print(f"{path.name}: {missing.total()} of {before.total()} facts missing, {added.total()} added")
        for sign, some in (("-", missing), ("+", added)):
            for fact in list(some)[: options.show]:
                print(f"  {sign} {fact}")
    print(f"{total - lost} of {total} facts came back; {warned} runs warned")
    return int(bool(lost or warned))


if __name__ == "__main__":
    sys.exit(main())
