"""Scores brogue on another project's own lit tests, given nothing but that project's checkout.

reads: a case that expects no error is accepted, and what is printed for it reads back as the same IR.
prints: a file whose RUN line only prints it satisfies its CHECK lines.
errors: a case that expects an error without any pass gets that error.
"""

from __future__ import annotations

import argparse
import random
import re
import shlex
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from lib.corpus import COMMENT, GENERIC, UNREGISTERED
from lib.runner import TIMEOUT_S, Outcome, llvm_tool, run

SPLIT = r"(?m)^\s*?// -----.*\n"
PLAIN_FLAG = re.compile(r"--?(split-input-file|verify-diagnostics|allow-unregistered-dialect|verify-roundtrip)|%s")
EXPECTED = re.compile(r"expected-error(-re)?[^{\n]*\{\{(.*)\}\}")
LEFT_OUT = re.compile(r"third.?party|externals?/|fuzz|crash|secur", re.IGNORECASE)


class Test(NamedTuple):
    path: Path
    text: str
    flags: tuple[str, ...]  # those of its RUN line that brogue needs too
    has_passes: bool
    is_checked: bool

    def cases(self) -> list[str]:
        pieces = re.split(SPLIT, self.text) if "--split-input-file" in self.flags else [re.sub(SPLIT, "", self.text)]
        return [piece for piece in pieces if COMMENT.sub(lambda m: m[1] or "", piece).strip() and len(piece) < 200_000]


def tests(root: Path, only: str) -> Iterator[Test]:
    for path in sorted(p for suffix in ("mlir", "fir", "cir") for p in root.rglob(f"*.{suffix}")):
        name = str(path.relative_to(root))
        if not re.search(only, name) or LEFT_OUT.search(name) or not path.is_file():
            continue
        text = path.read_text(encoding="utf-8", errors="replace")
        line = re.search(r"(?m)// *RUN: *([\w-]+[-_]opt) (.*)", re.sub(r"\\\n\s*// *RUN:", " ", text))
        if line and "%s" in line[2].partition("|")[0] and "XFAIL" not in text:
            stages = [stage.split() for stage in line[2].split("|")]
            flags = tuple(flag for flag in ("--split-input-file", UNREGISTERED) if flag[1:] in line[2])
            words = [word for stage in stages for word in stage if word not in (line[1], "FileCheck")]
            yield Test(path, text, flags, not all(map(PLAIN_FLAG.fullmatch, words)), stages[-1][:1] == ["FileCheck"])


def outcomes(opt: list[str], rows: list[tuple[Test, str]]) -> list[Outcome]:
    found = {}
    for extra in ([], [UNREGISTERED]):
        numbers = [n for n, (test, _) in enumerate(rows) if (UNREGISTERED in test.flags) == bool(extra)]
        found |= zip(numbers, run([*opt, *extra], [rows[n][1] for n in numbers]), strict=True)
    return [found[n] for n in range(len(rows))]


def _difference(again: Outcome) -> str:
    return "its output reads back differently" if again.status == "ok" else f"its output: {again.text}"


def reads(opt: list[str], rows: list[tuple[Test, str]]) -> Iterator[tuple[Test, str]]:
    printed = outcomes(opt, rows)
    again = outcomes(
        [*opt, GENERIC], [(test, got.text * (got.status == "ok")) for (test, _), got in zip(rows, printed, strict=True)]
    )
    for (test, _), got, first, second in zip(rows, printed, outcomes([*opt, GENERIC], rows), again, strict=True):
        if got.status != "ok":
            yield test, f"{got.status}: {got.text}"
        else:
            yield test, "" if first == second else _difference(second)


def prints(opt: list[str], rows: list[tuple[Test, str]]) -> Iterator[tuple[Test, str]]:
    for test, _ in rows:
        done = subprocess.run([*opt, *test.flags, test.path], capture_output=True, timeout=TIMEOUT_S)
        checked = subprocess.run([llvm_tool("FileCheck"), test.path], input=done.stdout, capture_output=True)
        errors = re.findall(r"error: (.*)", (done.stderr + checked.stderr).decode(errors="replace"))
        yield test, (errors or ["no message"])[0] if checked.returncode else ""


def errors(opt: list[str], rows: list[tuple[Test, str]]) -> Iterator[tuple[Test, str]]:
    for (test, case), got in zip(rows, outcomes(opt, rows), strict=True):
        patterns = [
            "".join(
                part if n % 2 else re.escape(part)
                for n, part in enumerate(re.split(r"\{\{(.*?)\}\}", text) if is_regex else [text])
            )
            for is_regex, text in EXPECTED.findall(case)
        ]
        matched = got.status == "rejected" and any(re.search(pattern, got.text) for pattern in patterns)
        fault = "accepted" if got.status == "ok" else f"{got.status}: {got.text}"
        yield test, "" if matched else fault


SUITES = {"reads": reads, "prints": prints, "errors": errors}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("checkout", type=Path)
    parser.add_argument(
        "suites", nargs="+", metavar="SUITE[=PERCENT]", help="reads, prints or errors, and the least that must pass"
    )
    parser.add_argument(
        "--with",
        dest="others",
        type=Path,
        action="append",
        default=[],
        metavar="DIR",
        help="a checkout that it builds on",
    )
    parser.add_argument("--opt", help="the whole command, in place of `brogue opt --project=...`")
    parser.add_argument("--only", default="", metavar="REGEX", help="take only test files whose path has a match")
    parser.add_argument(
        "--sample", type=int, default=500, metavar="N", help="cases for each suite; a tenth as many files for `prints`"
    )
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--show", type=int, default=5, metavar="N", help="the commonest failures to print")
    options = parser.parse_args()
    opt = shlex.split(options.opt or "") or [
        "brogue",
        "opt",
        *(f"--project={each}" for each in (options.checkout, *options.others)),
    ]
    found = list(tests(options.checkout, options.only))
    cases = [(test, case) for test in found for case in test.cases()]
    pools = {
        "reads": [row for row in cases if "expected-error" not in row[1]],
        "prints": [
            (test, test.text)
            for test in found
            if test.is_checked and not test.has_passes and "expected-error" not in test.text
        ],
        "errors": [(test, case) for test, case in cases if EXPECTED.search(case) and not test.has_passes],
    }
    scores, short = [], False
    for suite, _, least in (request.partition("=") for request in options.suites):
        if suite not in SUITES:
            sys.exit(f"no suite '{suite}'; there are: {' '.join(SUITES)}")
        size = options.sample // 10 if suite == "prints" else options.sample
        rows = random.Random(options.seed).sample(pools[suite], min(size, len(pools[suite])))
        failures = [(test, fault) for test, fault in SUITES[suite](opt, rows) if fault]
        for fault, count in Counter(fault for _, fault in failures).most_common(options.show):
            example = next(test.path for test, each in failures if each == fault)
            print(f"{suite}: {count} like {example}: {fault[:200]}")
        short |= 100 * (len(rows) - len(failures)) < float(least or 100) * len(rows)
        scores.append(f"{suite} {len(rows) - len(failures)}/{len(rows)}")
    print(", ".join(scores))
    return int(short or not cases)


if __name__ == "__main__":
    sys.exit(main())
