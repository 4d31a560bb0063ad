"""Runs the examples of the README and of each page of the docs, in a scratch folder that has `examples/`.

A page's `python` blocks make one program. A `console` block holds commands after `$`, each followed by all that it
prints; a line `...` stands for any lines. A block after `<!-- file: NAME -->` is saved under that name instead.
`<!-- needs: TOOL ... -->` names the tools and devices without which a page is skipped.
"""

import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^(?:<!-- file: (\S+) -->\n+)?```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
LINK = re.compile(r"\]\(([^):#\s]+)(?:#[^)]*)?\)")


def name_of(page):
    return str(page.relative_to(ROOT))


def has_examples(page):
    return any(language in ("python", "console") for _, language, _ in BLOCK.findall(page.read_text(encoding="utf-8")))


def run_console(block, folder):
    for entry in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
        command, expected = re.fullmatch(r"((?:.*\\\n)*.*)\n((?s:.*))", entry).groups()
        done = subprocess.run(["bash", "-c", command], cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        printed = "".join(line.rstrip() + "\n" for line in done.stdout.decode().strip("\n").splitlines())
        lines = [line.rstrip() for line in expected.strip("\n").splitlines()]
        pattern = "".join(r"(?:.*\n)*?" if line.strip() == "..." else re.escape(line) + "\n" for line in lines)
        assert re.fullmatch(pattern, printed), f"$ {command}\n{printed}"
        assert done.returncode == 0 or "error" in printed, command


def with_needs(page):
    needs = " ".join(re.findall(r"<!-- needs: (.*) -->", page.read_text(encoding="utf-8"))).split()
    return pytest.param(page, marks=pytest.mark.needs(*needs))


@pytest.mark.parametrize("page", [with_needs(page) for page in PAGES if has_examples(page)], ids=name_of)
def test_examples(page, tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    program = ""
    for file, language, body in BLOCK.findall(page.read_text(encoding="utf-8")):
        if file:
            (tmp_path / file).write_text(body, encoding="utf-8")
        elif language == "console":
            run_console(body, tmp_path)
        elif language == "python":
            program += body
    (tmp_path / "page_program.py").write_text(program, encoding="utf-8")
    done = subprocess.run([sys.executable, "page_program.py"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    prose = BLOCK.sub("", page.read_text(encoding="utf-8"))
    assert [link for link in LINK.findall(prose) if not (page.parent / link).exists()] == []
