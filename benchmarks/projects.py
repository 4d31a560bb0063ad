"""Times `--project`: starting on small files, starting after an edit, each op, and C++ that never ends.

The edits are made in a copy of the checkout's .td and C++ files. Without arguments, it uses the tests' sample project.
"""

import argparse
import os
import shutil
import tempfile
import timeit
from collections.abc import Callable
from pathlib import Path

from measure import best_of, heading, row, run_once

import brogue
from brogue.analysis.verifier import verify
from brogue.ir.core import Operation
from brogue.ods.projects import Tree
from brogue.support.source import decode
from brogue.text.parser import Parser
from brogue.text.printer import print_op
from brogue.text.printing.options import PrintOptions

SAMPLE = Path(__file__).parent.parent / "tests/ods/sample_project"
TD_EDIT = "\n#ifndef EDIT_{0}\n#define EDIT_{0}\ndef Edit{0};\n#endif\n"
CPP_EDIT = "\nstatic int edit{0}() {{ return {0}; }}\n"
DOUBLING = "".join(f"#define M{n + 1} M{n} + M{n}\n" for n in range(60))
# What stands before a verifier, and its body.
ENDLESS = {
    "A loop": ("", "for (;;) {}"),
    "A loop of slow steps": ("", "std::vector<int> v(500000); for (;;) llvm::is_contained(v, 1);"),
    "Recursion": ("static int f(int n) { return f(n + 1) + 1; }", "f(0);"),
    "A vector that grows": ("", "std::vector<int> v; for (;;) v.push_back(1);"),
    "A string that doubles": ("", 'std::string s = "x"; for (;;) s += s;'),
    "A macro that doubles": ("#define M0 1\n" + DOUBLING, "int x = M60;"),
    "A template": ("template <int N> int f() { return f<N + 1>(); }", "f<0>();"),
}


def command(roots: list[str], file: Path, cache: Path) -> list[str]:
    projects = [f"--project={root}" for root in roots]
    return ["env", f"BROGUE_CACHE_DIR={cache}", "brogue", "opt", *projects, "--split-input-file", str(file)]


def time_endless(scratch: Path) -> None:
    project = shutil.copytree(SAMPLE, scratch / "endless")
    probe = scratch / "probe.mlir"
    probe.write_text("mill.probe\n")
    heading("C++ without end", "Time to the error", "Memory")
    for title, (before, body) in ENDLESS.items():
        verifier = f"mlir::LogicalResult mill::ProbeOp::verify() {{ {body} return mlir::success(); }}"
        (project / "lib/Probe.cpp").write_text(f'#include "mill/Mill.h"\n{before}\n{verifier}\n')
        cost = run_once(command([str(project)], probe, scratch / "cache"), error="went past the limit")
        row(title, f"{cost.seconds:.2f} s", f"{cost.mebibytes:.0f} MiB")


def copy_sources(checkout: str, target: Path) -> str:
    tree = Tree(os.path.abspath(checkout))
    for path in tree.td_files + tree.cpp_files:
        copy = target / os.path.relpath(path, tree.root)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy)
    return str(target)


def time_edit(line: list[str], path: str, edit: str) -> float:
    seconds = []
    for number in range(3):
        with open(path, "a") as file:
            file.write(edit.format(f"{os.stat(path).st_size}{number}"))
        seconds.append(run_once(line).seconds)
    return min(seconds)


def time_ops(roots: list[str], file: Path) -> tuple[list[float], list[Operation]]:
    """Seconds for each op to parse, verify and print; and the ops of the first project, which share the time."""
    context = brogue.Context()
    for root in roots:
        brogue.load_project(root, context)
    sources = [decode(str(file), part) for part in file.read_bytes().split(b"// -----")]
    modules = [Parser(context, source).parse_file() for source in sources]
    loaded = [op for module in modules for op in module.walk() if hasattr(op, "ENTRY")]
    ops = [op for op in loaded if op.ENTRY["place"][0].startswith(roots[0])]
    if not ops:
        raise SystemExit(f"{file} has no op of the checkout's")
    tasks: list[Callable[[], object]] = [
        lambda: [Parser(context, source).parse_file() for source in sources],
        lambda: [verify(module, context) for module in modules],
        lambda: [print_op(module, PrintOptions()) for module in modules],
    ]
    return [min(timeit.repeat(task, number=1, repeat=20)) / len(ops) for task in tasks], ops


def time_file(roots: list[str], file: Path, cache: Path) -> None:
    line = command(roots, file, cache)
    starts = [run_once(line).seconds, best_of(10, line)[0].seconds]
    each_op, ops = time_ops(roots, file)
    starts.append(time_edit(line, ops[0].ENTRY["place"][0], TD_EDIT))
    homes = [home.path for op in ops for home in op.SCOPE.outer.files]
    starts.append(time_edit(line, homes[0], CPP_EDIT))
    row(file.name, len(ops), *(f"{each:.2f} s" for each in starts), *(f"{each * 1e6:.0f} µs" for each in each_op))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", nargs="?", default=str(SAMPLE))
    parser.add_argument("files", nargs="*", default=["test/syntax.mlir"], help="valid IR, by paths from the checkout")
    parser.add_argument("--with", dest="others", action="append", default=[], metavar="DIR", help="a further project")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        os.environ["BROGUE_CACHE_DIR"] = str(scratch / "own cache")
        time_endless(scratch)  # first, since a child's peak memory counts that of this process
        roots = [copy_sources(arguments.checkout, scratch / "checkout"), *arguments.others]
        print()
        heading("File", "Ops", "Cold", "Warm", ".td edited", ".cpp edited", "Parse", "Verify", "Print")
        for number, file in enumerate(arguments.files):
            time_file(roots, Path(arguments.checkout, file), scratch / f"cache {number}")


if __name__ == "__main__":
    main()
