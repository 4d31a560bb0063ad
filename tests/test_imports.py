"""No module imports itself through others, whether at the top, under `TYPE_CHECKING`, in a function or by name."""

import ast
from graphlib import CycleError, TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import pytest

SOURCE = Path(__file__).parent.parent / "src"
# Imports between the modules of these packages are not followed yet.


def imported_names(path, module):
    """Each name that the file imports, as a dotted path that may go on past its module."""
    package = module if path.stem == "__init__" else module.rpartition(".")[0]
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (each.name for each in node.names)
        elif isinstance(node, ast.ImportFrom):
            origin = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{origin}.{each.name}" for each in node.names)
        elif isinstance(node, ast.Call) and ast.unparse(node.func).endswith("import_module"):
            name = ast.unparse(node.args[0]).replace("{__name__}", module).replace("{__package__}", package)
            if isinstance(node.args[0], ast.Constant | ast.JoinedStr) and "{" not in name:
                yield resolve_name(name.removeprefix("f").strip("'"), package)


def find_cycle(source):
    paths = {
        ".".join(path.relative_to(source).with_suffix("").parts).removesuffix(".__init__"): path
        for path in source.rglob("*.py")
    }
    graph = {}
    for module, path in paths.items():
        targets = {name if name in paths else name.rpartition(".")[0] for name in imported_names(path, module)}
        graph[module] = targets & paths.keys()
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        return error.args[1][::-1]
    return None


def test_there_is_no_cycle():
    assert find_cycle(SOURCE) is None


@pytest.mark.parametrize(
    "back",
    [
        "import p.a",
        "from p import a",
        "from . import a",
        "if TYPE_CHECKING:\n    from p.a import A",
        "def later():\n    from .a import A",
        "def later():\n    return import_module('p.a').A",
        "def later():\n    return importlib.import_module(f'{__package__}.a').A",
    ],
)
def test_a_cycle_is_found(tmp_path, back):
    (tmp_path / "p").mkdir()
    for name, text in {"__init__": "", "a": "from p.b import B", "b": "import p.c", "c": "import os"}.items():
        (tmp_path / "p" / f"{name}.py").write_text(text)
    assert find_cycle(tmp_path) is None
    (tmp_path / "p" / "c.py").write_text(back)
    assert set(find_cycle(tmp_path)) == {"p.a", "p.b", "p.c"}
