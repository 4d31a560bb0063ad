"""`brogue tblgen`: evaluate a TableGen file."""

from __future__ import annotations

import argparse
import sys

from brogue.support.output import write_output
from brogue.tablegen import evaluate
from brogue.tablegen.json_dump import dump_json


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="brogue tblgen", description="Evaluate a TableGen (.td) file.")
    parser.add_argument("file", nargs="?", default="-", help="the .td file (default: standard input)")
    parser.add_argument("-I", dest="include_dirs", action="append", default=[], metavar="DIR", help="an include folder")
    parser.add_argument("-D", dest="defines", action="append", default=[], metavar="NAME", help="a macro to define")
    parser.add_argument(
        "-o", dest="output", default="-", metavar="OUT", help="where to write (default: standard output)"
    )
    actions = parser.add_mutually_exclusive_group(required=True)
    actions.add_argument("--dump-json", action="store_true", help="write every record, in llvm-tblgen's JSON form")
    return parser


def main(arguments: list[str]) -> int:
    options = _parser().parse_args(arguments)
    records = evaluate(options.file, options.include_dirs, options.defines)
    for note in records.dumps:
        print(note.render(), file=sys.stderr)
    write_output(options.output, dump_json(records).encode())
    return 0
