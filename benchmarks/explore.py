"""Times `brogue explore` and its page in Chromium: `python explore.py [OPS]`. It needs the `test` extra."""

import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

PASSES = ["--canonicalize", "--cse", "--convert-scf-to-cf", "--convert-to-llvm"]
PAINTED = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"


def timed(label, work):
    started = time.perf_counter()
    work()
    print(f"{label:<28}{time.perf_counter() - started:8.3f} s")


def time_page(report):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        actions = [
            ("open the page", lambda: page.goto(report.as_uri())),
            ("go to the last pass", lambda: page.locator(".step").last.click()),
            ("scroll", lambda: page.evaluate("document.getElementById('code').scrollTop = 500000")),
            ("follow a first op", lambda: page.keyboard.press("n")),
            ("follow another", lambda: page.keyboard.press("ArrowDown")),
            ("go one pass back", lambda: page.keyboard.press("ArrowLeft")),
        ]
        for label, action in actions:
            timed(label, lambda action=action: (action(), page.evaluate(PAINTED)))


def main():
    with tempfile.TemporaryDirectory() as folder:
        source, report = Path(folder, "input.mlir"), Path(folder, "report.html")
        workload = [sys.executable, Path(__file__).with_name("workload.py"), (sys.argv[1:] or ["50000"])[0]]
        source.write_bytes(subprocess.check_output(workload))
        for command in ("opt", "explore"):
            words = ["brogue", command, source, *PASSES, "-o", report]
            timed(f"brogue {command}", lambda words=words: subprocess.run(words, check=True))
        print(f"{'size of the page':<28}{report.stat().st_size / 1e6:8.1f} MB")
        time_page(report)


if __name__ == "__main__":
    main()
