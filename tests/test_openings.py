"""Each package opens with what it is for and how data flows through it, and each pass with its algorithm."""

import ast
from importlib.util import find_spec
from pathlib import Path

import pytest

from brogue.passes.built_in import built_in_module, built_in_names

SOURCE = Path(__file__).parent.parent / "src"
FEWEST_WORDS = 20


def is_explained(text):
    """Whether a module's docstring goes on, after its summary, with a paragraph of some substance."""
    _, _, explanation = (ast.get_docstring(ast.parse(text)) or "").partition("\n\n")
    return len(explanation.split()) >= FEWEST_WORDS


def unexplained(paths):
    return sorted(str(path) for path in paths if not is_explained(path.read_bytes()))


def test_each_package_is_explained():
    assert unexplained(SOURCE.rglob("__init__.py")) == []


def test_each_pass_is_explained():
    assert unexplained({Path(find_spec(built_in_module(name)).origin) for name in built_in_names()}) == []


@pytest.mark.parametrize("text", ["x = 1", '"""`--cse`."""', f'"""{"word " * 30}"""', '"""Summary.\n\nToo short."""'])
def test_a_summary_alone_is_not_enough(text):
    assert not is_explained(text)
