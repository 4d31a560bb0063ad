"""Scores brogue against LLVM 22's tools, on a folder of tests. docs/reference/compatibility.md lists the suites."""

from __future__ import annotations

import argparse
import shlex
import sys
from collections.abc import Iterator
from pathlib import Path

from lib import corpus, meaning, suites, tablegen
from lib.runner import llvm_root

CHECKS = {
    "syntax": suites.syntax,
    **{f"{group}.{name}": check for group in corpus.GROUPS for name, check in suites.BY_GROUP.items()},
    **suites.BY_PASS,
    **meaning.SUITES,
}
SUITES = ["tablegen", *CHECKS]


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, epilog=f"suites: {' '.join(SUITES)}")
    parser.add_argument("suites", nargs="+", metavar="SUITE[=PERCENT]", help="a suite, and the least that must pass")
    parser.add_argument("--opt", default="brogue opt", help="the command to judge (default: %(default)s)")
    parser.add_argument("--tblgen", default="brogue tblgen", help="the same, for `tablegen`")
    parser.add_argument(
        "--translate", default="brogue translate", help="the same, for `llvm.ir`, `spirv.binary` and `opencl`"
    )
    parser.add_argument("--run", default="brogue run", help="the same, for `programs.run`")
    parser.add_argument("--upstream-flag", default="--upstream={}", help="how `upstream.*` names LLVM's .td tree")
    parser.add_argument("--corpus", type=Path, required=True, help="such as llvm-project's mlir/test")
    parser.add_argument("--seed", type=int, default=0, help="for the mutants and the samples")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take only every Nth case")
    parser.add_argument("--only", default="", metavar="TEXT", help="take only cases with TEXT in their name")
    parser.add_argument("--show", type=int, default=3, metavar="N", help="failures to print per suite")
    parser.add_argument("--save", type=Path, metavar="DIR", help="write each failing input there")
    return parser.parse_args()


def trials(suite: str, options: argparse.Namespace) -> Iterator[suites.Trial]:
    if suite == "tablegen":
        return tablegen.compare(shlex.split(options.tblgen), options.every)
    group = suite.partition(".")[0]
    cases = [] if group in ("programs", "tensors", "opencl") else corpus.load(options.corpus)
    cases = [case for case in cases if options.only in case.name][:: options.every]
    opt, translate, run = map(shlex.split, (options.opt, options.translate, options.run))
    if group == "upstream":
        opt += shlex.split(options.upstream_flag.format(llvm_root() / "include"))
    files = [path for path in sorted(options.corpus.rglob("*.ll")) if options.only in str(path)][:: options.every]
    return CHECKS[suite](suites.Subject(opt, cases, group, options.seed, options.every, translate, run, files))


def main() -> int:
    options = arguments()
    scores, short = [], False
    for suite, _, least in (request.partition("=") for request in options.suites):
        if suite not in SUITES:
            sys.exit(f"no suite '{suite}'; there are: {' '.join(SUITES)}")
        results = list(trials(suite, options))
        failures = [trial for trial in results if trial.fault]
        for trial in failures[: options.show]:
            print(f"--- {suite}: {trial.name}\n{trial.fault}")
        if options.save:
            options.save.mkdir(parents=True, exist_ok=True)
            for number, trial in enumerate(failures):
                heading = "".join(f"// {line}\n" for line in [trial.name, *trial.fault.splitlines()])
                (options.save / f"{suite}.{number}.mlir").write_text(heading + trial.source, encoding="utf-8")
        passed = len(results) - len(failures)
        short |= not results or 100 * passed < float(least or 100) * len(results)
        scores.append(f"{suite} {passed}/{len(results)}")
    print(", ".join(scores))
    return int(short)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except FileNotFoundError as error:
        sys.exit(f"'{error.filename}' was not found; is it installed, and on PATH?")
