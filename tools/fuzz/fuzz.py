"""Fuzzes one of brogue's readers with atheris. Any input must give a result, or an `Error` that says where.

    pip install atheris
    python tools/fuzz/fuzz.py {text,bytecode,tablegen} FOLDER -max_total_time=600

brogue must be installed uncompiled (`BROGUE_COMPILE=0`), so that atheris sees its branches. The seeds come from
`tests/`. The run goes on after a fault: the shortest input for each place of failure is kept in `FOLDER/faults`,
beside its traceback. Flags after FOLDER are libFuzzer's.
"""

import os
import re
import resource
import signal
import sys
import traceback
from pathlib import Path

import atheris

ROOT = Path(__file__).resolve().parents[2]
LONGEST_INPUT = 2000
MOST_SECONDS = 10  # of CPU time for one input
MOST_MEMORY = 3 << 30


class TooSlow(BaseException):
    pass


def _too_slow(number, frame):
    raise TooSlow


class Faults:
    """The shortest input seen for each place of failure."""

    def __init__(self, folder):
        self.folder = folder
        self.shortest = {}
        folder.mkdir(exist_ok=True)

    def add(self, data, error):
        frame = traceback.extract_tb(error.__traceback__)[-2 if isinstance(error, TooSlow) else -1]
        name = f"{type(error).__name__}-{Path(frame.filename).stem}-{frame.lineno}"
        if len(data) < self.shortest.get(name, sys.maxsize):
            self.shortest[name] = len(data)
            (self.folder / name).write_bytes(data)
            (self.folder / f"{name}.txt").write_text(
                "".join(traceback.format_exception(error, limit=-12)), errors="backslashreplace"
            )


def _parts(pattern, separator):
    for path in sorted(ROOT.glob(pattern)):
        yield from re.split(separator, path.read_bytes())


def text_seeds():
    return [re.sub(rb"(?m)^\s*//.*\n", b"", part) for part in _parts("tests/**/*.mlir", rb"// -----|\n(?=func\.func)")]


def bytecode_seeds():
    import brogue

    for number, text in enumerate(text_seeds()):
        try:
            module = brogue.parse(text, brogue.Context(allow_unregistered=True))
            yield brogue.to_bytecode(module, version=6 if number % 2 else number % 7)
        except brogue.Error:
            continue


def tablegen_seeds():
    yield from _parts("tests/tablegen/*.td", rb"\n\n")
    for path in sorted(ROOT.glob("tests/tablegen/*.py")):
        for _, snippet in re.findall(rb"(?s)(\"\"\"|'|\")((?:def|class|multiclass|foreach)\b.*?)\1", path.read_bytes()):
            yield snippet


def read_ir(data):
    """What is accepted must also print, and survive bytecode."""
    import brogue

    context = brogue.Context(allow_unregistered=True)
    module = brogue.parse(data, context)
    try:
        brogue.to_text(module)
        before = brogue.to_text(module, generic=True, debug_info=True)
        stored = brogue.to_bytecode(module)
    except brogue.Error:
        return  # the limits on output
    try:
        after = brogue.to_text(brogue.parse(stored, context), generic=True, debug_info=True)
    except brogue.Error as error:
        raise AssertionError("the bytecode is refused") from error
    assert before == after, "the bytecode reads back differently"


def read_tablegen(data):
    from brogue.tablegen import evaluate
    from brogue.tablegen.json_dump import dump_json

    if b"include" not in data:  # it would name a file outside the scratch folder
        Path("input.td").write_bytes(data)
        dump_json(evaluate("input.td"))


TARGETS = {
    "text": (read_ir, text_seeds),
    "bytecode": (read_ir, bytecode_seeds),
    "tablegen": (read_tablegen, tablegen_seeds),
}


def main(target, folder, *flags):
    read, seeds = TARGETS[target]
    folder = Path(folder).resolve()
    corpus = folder / "corpus"
    corpus.mkdir(parents=True, exist_ok=True)
    os.chdir(folder)
    with atheris.instrument_imports(include=["brogue"]):
        import brogue
        import brogue.tablegen.json_dump

        if read is read_ir:
            context = brogue.Context()
            for name in context.dialect_names:
                context.dialect(name)
        for number, seed in enumerate(seeds()):
            if len(seed) <= LONGEST_INPUT:
                (corpus / f"seed-{number}").write_bytes(seed)
    faults = Faults(folder / "faults")

    def try_one(data):
        signal.setitimer(signal.ITIMER_VIRTUAL, MOST_SECONDS)
        try:
            read(data)
        except brogue.Error as error:
            # An op whose location is `unknown` has no place to show.
            if error.diagnostics[0].position is None and target != "bytecode" and b"loc" not in data:
                faults.add(data, error)
        except (Exception, TooSlow) as error:
            faults.add(data, error)
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)

    signal.signal(signal.SIGVTALRM, _too_slow)
    resource.setrlimit(resource.RLIMIT_AS, (MOST_MEMORY, MOST_MEMORY))
    atheris.Setup([sys.argv[0], str(corpus), f"-max_len={LONGEST_INPUT}", "-rss_limit_mb=0", *flags], try_one)
    atheris.Fuzz()


if __name__ == "__main__":
    if len(sys.argv) < 3 or sys.argv[1] not in TARGETS:
        sys.exit(__doc__)
    main(*sys.argv[1:])
