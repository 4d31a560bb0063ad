"""Runs the examples of the README and of each page of the docs, in a scratch folder that has `examples/`.

A page's `python` blocks make one program. A `console` block holds commands after `$`, each followed by all that it
prints; a line `...` stands for any lines. A block after `<!-- file: NAME -->` is saved under that name instead.
`<!-- needs: TOOL ... -->` names the tools and devices without which a page is skipped.

Examples hide no warnings: a command's standard error is part of what it prints, and a program may write nothing there.
"""

import ast
import re
import runpy
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^(?:<!-- file: (\S+) -->\n+)?```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
LINK = re.compile(r"\]\(([^):#\s]*)(?:#([^)]*))?\)")
COMMAND = re.compile(r"^\$ (?:.*\\\n)*.*", re.MULTILINE)
INDEX = ROOT / "docs" / "README.md"
PUBLIC = runpy.run_path(str(ROOT / "tools" / "api_docs.py"))["MODULES"]
PROGRESS = re.compile(r"^.*: \[\d+/\d+\] .* \(\d+ s\)\n", re.MULTILINE)  # which a busy machine brings on
SILENCING = re.compile(r"\s[2&]>(?!&1)|/dev/null\s+2>&1|filterwarnings|simplefilter|redirect_stderr")


def name_of(page):
    return str(page.relative_to(ROOT))


def has_examples(page):
    return any(language in ("python", "console") for _, language, _ in BLOCK.findall(page.read_text(encoding="utf-8")))


def run_console(block, folder):
    for entry in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
        command, expected = re.fullmatch(r"((?:.*\\\n)*.*)\n((?s:.*))", entry).groups()
        done = subprocess.run(["bash", "-c", command], cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        printed = "".join(
            line.rstrip() + "\n" for line in PROGRESS.sub("", done.stdout.decode()).strip("\n").splitlines()
        )
        lines = [line.rstrip() for line in expected.strip("\n").splitlines()]
        pattern = "".join(r"(?:.*\n)*?" if line.strip() == "..." else re.escape(line) + "\n" for line in lines)
        assert re.fullmatch(pattern, printed), f"$ {command}\n{printed}"
        assert "warning:" in expected or "warning:" not in printed, f"`...` hides a warning:\n$ {command}\n{printed}"
        assert done.returncode == 0 or "error" in printed, command


def with_needs(page):
    needs = " ".join(re.findall(r"<!-- needs: (.*) -->", page.read_text(encoding="utf-8"))).split()
    once = [pytest.mark.compiled_only] if "jax" in needs else []  # the newest Python, which runs the rest, lacks jaxlib
    return pytest.param(page, marks=[pytest.mark.needs(*needs), *once])


@pytest.mark.parametrize("page", [with_needs(page) for page in PAGES if has_examples(page)], ids=name_of)
def test_examples(page, tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    program = ""
    for file, language, body in BLOCK.findall(page.read_text(encoding="utf-8")):
        if file:
            (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / file).write_text(body, encoding="utf-8")
        elif language == "console":
            run_console(body, tmp_path)
        elif language == "python":
            program += body
    (tmp_path / "page_program.py").write_text(program, encoding="utf-8")
    done = subprocess.run([sys.executable, "page_program.py"], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, PROGRESS.sub("", done.stderr)) == (0, ""), done.stderr


def blocks_of(page, *languages):
    return [body for _, language, body in BLOCK.findall(page.read_text(encoding="utf-8")) if language in languages]


def brogue_names_in(code):
    """The dotted names that code imports from brogue, or reaches through a name that it so imported."""
    nodes = list(ast.walk(ast.parse(code)))
    imported = {}
    for node in nodes:
        if isinstance(node, ast.Import):
            imported |= {alias.asname or alias.name: alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            imported |= {alias.asname or alias.name: f"{node.module}.{alias.name}" for alias in node.names}
    names = set(imported.values())
    for node in nodes:
        if isinstance(node, ast.Attribute) and re.fullmatch(r"[\w.]+", ast.unparse(node)):
            first, _, rest = ast.unparse(node).partition(".")
            names.add(f"{imported.get(first, first)}.{rest}")
    return {name for name in names if name.split(".")[0] == "brogue"}


def is_public(name):
    if any(f"{module}.".startswith(f"{name}.") for module in PUBLIC):
        return True
    module = max((module for module in PUBLIC if name.startswith(f"{module}.")), key=len)
    first, *members = name.removeprefix(f"{module}.").split(".")
    is_spirv_op = module == "brogue.dialects.spirv" and hasattr(getattr(import_module(module), first, None), "SPEC")
    listed = is_spirv_op or first in import_module(module).__all__
    return listed and not any(member.startswith("_") for member in members)


def test_private_names_are_recognised():
    code = "import brogue; from brogue.ir.core import Block; from brogue import parse; brogue.text.lexer; brogue.read"
    private = {name for name in brogue_names_in(code) if not is_public(name)}
    assert private == {"brogue.ir.core.Block", "brogue.text", "brogue.text.lexer"}


@pytest.mark.parametrize("page", [page for page in PAGES if has_examples(page)], ids=name_of)
def test_examples_use_public_names_and_silence_nothing(page):
    names = brogue_names_in("".join(blocks_of(page, "python")))
    assert sorted(name for name in names if not is_public(name)) == []
    commands = COMMAND.findall("".join(blocks_of(page, "console")))
    assert SILENCING.findall("\n".join([*commands, *blocks_of(page, "python")])) == []


def prose_of(page):
    return BLOCK.sub("", page.read_text(encoding="utf-8"))


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md", ROOT / "CONTRIBUTING.md"], ids=name_of)
def test_links_lead_somewhere(page):
    for path, anchor in LINK.findall(prose_of(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors_of(target), f"{path}#{anchor}"


def test_the_index_lists_every_page():
    listed = {(INDEX.parent / path).resolve() for path, _ in LINK.findall(prose_of(INDEX))}
    assert [name_of(page) for page in PAGES if page != INDEX and page.resolve() not in listed] == []
