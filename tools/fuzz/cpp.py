"""Fuzzes the C++ reader and interpreter. Damaged C++ must give a result, a gap or a located error.

    python tools/fuzz/cpp.py FOLDER [--seed N] [--runs N]

Each run damages one C++ or .td file in a copy of `tests/ods/sample_project`, and then reads, verifies and prints that
project's tests, and makes its report. A run depends only on its seed. The damaged file and the traceback of each fault
are kept in FOLDER, and the exit status is 1 if there was one.
"""

import argparse
import os
import random
import re
import resource
import shutil
import signal
import sys
import tempfile
import traceback
from pathlib import Path

import brogue
from brogue.ods.generators.ranking import project_report

SAMPLE = Path(__file__).resolve().parents[2] / "tests/ods/sample_project"
MOST_SECONDS = 10  # of processor time, for one part of a test
MOST_MEMORY = 1 << 30
TOKEN = re.compile(r'"[^"\n]*"|\w+|::|->|<<|&&|\|\||\s+|.')
ODD_TOKENS = [
    *"( ) { } [ ] < > ; , * & :: ... auto const nullptr this template struct return 0 -1 4000000000 1ull<<62".split(),
    *["for (;;)", "while (true)", "/*", '"', "\n#if 0\n", "\n#define X(a) X(a) a\n", "\udcff", "\0", "decltype("],
]


class TooSlow(BaseException):
    pass


def _too_slow(number, frame):
    raise TooSlow


def damaged(text, chance):
    """Half of the edits swap one name for another, since such code still parses and so reaches the interpreter."""
    tokens = TOKEN.findall(text)
    names = [at for at, each in enumerate(tokens) if each.isidentifier()]
    for _ in range(chance.choice([1, 2, 4, 8])):
        at, other, kind = chance.randrange(len(tokens)), chance.randrange(len(tokens)), chance.randrange(8)
        if kind == 0:
            tokens[at] = ""
        elif kind == 1:
            tokens[at] += f" {chance.choice(ODD_TOKENS)} "
        elif kind == 2:
            tokens[at] += "".join(tokens[other : other + chance.randrange(30)])
        elif kind == 3:
            tokens[at] += chance.choice(ODD_TOKENS) * chance.choice([2, 300])
        else:
            place = chance.randrange(len(names))
            tokens[names[place]] = tokens[chance.choice(names[max(0, place - 40) : place + 40])]
    return "".join(tokens)


def damage(path, chance):
    """Of a .td file only the blocks of C++ are damaged. Returns the text that the file had."""
    text = path.read_text()
    if path.suffix == ".td":
        block = chance.choice(list(re.finditer(r"(?s)(?<=\[\{).*?(?=\}\])", text)))
        changed = text[: block.start()] + damaged(block[0], chance) + text[block.end() :]
    else:
        changed = damaged(text, chance)
    path.write_text(changed, errors="surrogateescape")
    return text


def exercise(project, parts):
    context = brogue.Context()
    brogue.load_project(project, context)
    for part in parts:
        signal.setitimer(signal.ITIMER_PROF, MOST_SECONDS)
        try:
            module = brogue.parse(part, context)
        except brogue.Error as error:
            assert error.diagnostics[0].position is not None, error.message
            continue
        try:
            str(module)
        except brogue.Error:
            continue  # a printer has gone past a limit
    signal.setitimer(signal.ITIMER_PROF, MOST_SECONDS)
    project_report(["mill"], context)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=0, help="that of the first run")
    parser.add_argument("--runs", type=int, default=1000)
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    signal.signal(signal.SIGPROF, _too_slow)
    resource.setrlimit(resource.RLIMIT_AS, (MOST_MEMORY, MOST_MEMORY))
    parts = [part for path in sorted(SAMPLE.glob("test/*.mlir")) for part in path.read_text().split("// -----")]
    faults = 0
    with tempfile.TemporaryDirectory() as scratch, brogue.diagnostics_to(lambda diagnostic: None):
        os.environ["BROGUE_CACHE_DIR"] = f"{scratch}/cache"
        project = Path(shutil.copytree(SAMPLE, f"{scratch}/project"))
        files = sorted(path for path in project.rglob("*") if path.suffix in (".cpp", ".h", ".td"))
        for seed in range(arguments.seed, arguments.seed + arguments.runs):
            chance = random.Random(seed)
            path = chance.choices(files, [1000 if each.suffix == ".td" else each.stat().st_size for each in files])[0]
            original = damage(path, chance)
            try:
                exercise(project, parts)
            except (Exception, TooSlow) as fault:
                faults += 1
                shutil.copy(path, arguments.folder / f"{seed}-{path.name}")
                (arguments.folder / f"{seed}.txt").write_text(traceback.format_exc(), errors="replace")
                print(f"seed {seed}: {path.name}: {fault!r}"[:200], flush=True)
            signal.setitimer(signal.ITIMER_PROF, 0)
            path.write_text(original)
    print(f"{arguments.runs} runs, {faults} faults")
    sys.exit(faults > 0)


if __name__ == "__main__":
    main()
