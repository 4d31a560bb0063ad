"""Times the language server from a keystroke to its diagnostics: `python benchmarks/lsp.py [--edits N]`.

The first table sets it beside `mlir-lsp-server-22`, in a file of 10,000 ops. The second has unsaved edits to the .td
and C++ files of tests/ods/sample_project, until they show in an open .mlir file, and the server's memory.
"""

import argparse
import re
import runpy
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from measure import heading, row

ROOT = Path(__file__).parent.parent
Editor = runpy.run_path(str(ROOT / "tools/lsp_client.py"))["Editor"]
BROGUE = ["brogue", "lsp"]
THEIRS = ["mlir-lsp-server-22", "--log=error"]
PAUSE = 0.1  # between keystrokes, in seconds


def seconds_until_shown(editor, edited, old, new, watched, is_wrong):
    started = time.perf_counter()
    editor.replace(edited, old, new)
    found = editor.diagnostics(watched)
    elapsed = time.perf_counter() - started
    if bool(found) != is_wrong:
        raise SystemExit(f"after '{new}', the diagnostics are {found}")
    return elapsed


def keystrokes(command, folder, text, edits):
    """The median times of a keystroke that spoils an op in the middle of the file, and of one that mends it."""
    right = re.search(r"func @f50\(.*?= arith\.\w+ %", text, re.DOTALL)[0]
    wrong, times = right[:-1] + ",%", ([], [])
    with Editor(command, folder) as editor:
        editor.open("large.mlir", text)
        editor.diagnostics("large.mlir")
        for _ in range(edits):
            for old, new, series in ((right, wrong, times[0]), (wrong, right, times[1])):
                time.sleep(PAUSE)
                series.append(seconds_until_shown(editor, "large.mlir", old, new, "large.mlir", new is wrong))
    return [statistics.median(series) for series in times]


def mebibytes(editor):
    return int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{editor.process.pid}/status").read_text())[1]) / 1024


def dialect_edits(folder, edited, word, edits):
    """Each edit is new to the server, and they spoil and mend the .mlir file by turns."""
    times, sizes = [], []
    with Editor(BROGUE, folder) as editor:
        editor.open("test/syntax.mlir")
        editor.diagnostics("test/syntax.mlir")
        editor.open(edited)
        if edited.endswith(".td"):
            editor.diagnostics(edited)
        old = word
        for number in range(edits):
            is_wrong = number % 2 == 0
            new = f'{word[:-1]}{number}"' if is_wrong else f"{word} /* {number} */"
            time.sleep(PAUSE)
            times.append(seconds_until_shown(editor, edited, old, new, "test/syntax.mlir", is_wrong))
            if edited.endswith(".td"):
                editor.diagnostics(edited)
            sizes.append(mebibytes(editor))
            old = new
    quarter = max(1, edits // 4)
    return statistics.median(times), max(times), max(sizes[:quarter]), max(sizes[-quarter:])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--edits", type=int, default=40)
    edits = parser.parse_args().edits
    text = subprocess.check_output([sys.executable, str(ROOT / "benchmarks/workload.py"), "10000"], text=True)
    with tempfile.TemporaryDirectory() as folder:
        ours, theirs = (keystrokes(command, folder, text, min(edits, 20)) for command in (BROGUE, THEIRS))
        heading("A keystroke in 10,000 ops", "brogue", "mlir-lsp-server")
        for title, *times in zip(["that makes a syntax error", "that mends it"], ours, theirs, strict=True):
            row(title, *(f"{each * 1000:.0f} ms" for each in times))
        print()
        project = shutil.copytree(ROOT / "tests/ods/sample_project", f"{folder}/project")
        heading("An unsaved edit", "Median", "Slowest", "Most memory, first quarter", "Last quarter")
        for edited, word in (("include/mill/MillOps.td", '"visit"'), ("lib/MillOps.cpp", '"times"')):
            median, slowest, *sizes = dialect_edits(project, edited, word, edits)
            row(
                Path(edited).name,
                f"{median * 1000:.0f} ms",
                f"{slowest * 1000:.0f} ms",
                *(f"{s:.0f} MiB" for s in sizes),
            )


if __name__ == "__main__":
    main()
