"""Times `--project`: a cold and a warm start on a small file, and the cost of each op once its C++ is compiled.

The figures for an op are means over all ops of the file, so choose one whose ops are written in C++.
"""

import argparse
import tempfile
import timeit
from collections.abc import Callable
from pathlib import Path

from measure import best_of, heading, row

import brogue
from brogue.analysis.verifier import verify
from brogue.support.source import decode
from brogue.text.parser import Parser
from brogue.text.printer import print_op
from brogue.text.printing.options import PrintOptions

SAMPLE = Path(__file__).parent.parent / "tests/ods/sample_project"


def time_starts(roots: list[str], file: str) -> None:
    command = ["brogue", "opt", *(f"--project={root}" for root in roots), file]
    row("Cold start", f"{best_of(2, ['env', 'BROGUE_CACHE_DIR=', *command])[0].seconds:.2f} s")
    with tempfile.TemporaryDirectory() as cache:
        row("Warm start", f"{best_of(10, ['env', f'BROGUE_CACHE_DIR={cache}', *command])[0].seconds:.2f} s")


def time_ops(roots: list[str], file: str) -> None:
    context, source = brogue.Context(), decode(file, Path(file).read_bytes())
    for root in roots:
        brogue.load_project(root, context)
    module = Parser(context, source).parse_file()
    count = sum(1 for _ in module.walk())
    tasks: dict[str, Callable[[], object]] = {
        "Parsing": lambda: Parser(context, source).parse_file(),
        "Verifying": lambda: verify(module, context),
        "Printing": lambda: print_op(module, PrintOptions()),
    }
    for title, task in tasks.items():
        seconds = min(timeit.repeat(task, number=1, repeat=max(5, 2000 // count)))
        row(f"{title}, for each op", f"{seconds / count * 1e6:.0f} µs")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", nargs="?", default=str(SAMPLE))
    parser.add_argument("file", nargs="?", default=str(SAMPLE / "test/syntax.mlir"))
    parser.add_argument(
        "--with", dest="others", action="append", default=[], metavar="FOLDER", help="a further project"
    )
    arguments = parser.parse_args()
    roots = [arguments.checkout, *arguments.others]
    heading("Case", "Time")
    time_starts(roots, arguments.file)
    time_ops(roots, arguments.file)


if __name__ == "__main__":
    main()
