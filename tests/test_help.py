"""`help`, `inspect` and editors see in the installed package, compiled or not, what the source says."""

import ast
import functools
import inspect
import pydoc
import runpy
import sys
from importlib import import_module
from pathlib import Path

import pytest

import brogue
from brogue.declare import DialectType, Op, operand, parameter, prop, result
from brogue.dialects import arith

ROOT = Path(__file__).parent.parent
MODULES = runpy.run_path(str(ROOT / "tools" / "api_docs.py"))["MODULES"]
INSTALLED = Path(brogue.__file__).parent


@functools.cache
def source_of(module):
    """The .py file that is installed, even where a compiled module is imported in its place."""
    path = Path(sys.modules[module].__file__)
    return ast.parse(path.with_name(path.name.partition(".")[0] + ".py").read_bytes())


def definitions(scope):
    nodes = [node for node in scope.body if isinstance(node, ast.ClassDef | ast.FunctionDef)]
    return {node.name: node for node in nodes if not any(".setter" in ast.unparse(d) for d in node.decorator_list)}


def definition_of(value):
    module = getattr(value, "__module__", None) or ""
    if not module.startswith("brogue.") or not hasattr(value, "__name__"):
        return None
    return definitions(source_of(module)).get(value.__name__)


def public_objects(module):
    """Each class and function of the module, and each public member of those classes, with its source."""
    for name in module.__all__:
        value = getattr(module, name)
        if node := definition_of(value):
            yield name, value, node
            yield value.__module__, sys.modules[value.__module__], source_of(value.__module__)
        for base in value.__mro__ if inspect.isclass(value) else ():
            if node := definition_of(base):
                for member, each in definitions(node).items():
                    if not member.startswith("_") and member in vars(base):
                        yield f"{base.__name__}.{member}", getattr(base, member), each


@pytest.mark.parametrize("module", MODULES)
def test_public_names_keep_their_docstrings_and_parameters(module):
    found = {name: (value, node) for name, value, node in public_objects(import_module(module))}
    assert found
    for name, (value, node) in found.items():
        if written := ast.get_docstring(node):
            assert inspect.getdoc(value) == written, name
        if isinstance(node, ast.FunctionDef) and not node.decorator_list:
            parameters = {each.arg for each in ast.walk(node.args) if isinstance(each, ast.arg)}
            assert set(inspect.signature(value).parameters) == parameters, name
        if isinstance(node, ast.ClassDef) and {"__new__", "__init__"} & definitions(node).keys():
            assert inspect.signature(value) is not None, name


def test_editors_find_the_source_and_its_types():
    source = ROOT / "src" / "brogue"
    wanted = [path.relative_to(source) for path in [*source.rglob("*.py"), source / "py.typed"]]
    assert [path for path in wanted if not (INSTALLED / path).is_file()] == []


class Scale(Op, name="help.scale"):
    """Multiplies by a constant."""

    input: brogue.Value = operand()
    factor: int = prop(brogue.declare.I64_ATTR, default=2)
    bias = operand(default=None, kw_only=True)
    rest = operand(variadic=True)
    output: brogue.Value = result()


def test_an_op_shows_its_fields():
    shown = [str(each).replace("brogue.ir.core.", "") for each in inspect.signature(Scale).parameters.values()]
    assert shown[:4] == ["input: Value", "factor: int = 2", "rest: Sequence[Value] = ()", "bias: Value | None = None"]
    page = pydoc.plain(pydoc.render_doc(Scale))
    assert all(part in page for part in ("Scale(", "Multiplies by a constant.", "Property: 64-bit signless integer"))


def test_a_type_shows_its_parameters():
    class Box(DialectType, name="help.box"):
        width: int = parameter(int)
        label: str = parameter(str, default="none", kw_only=True)

    assert str(inspect.signature(Box)) == "(width: int, *, label: str = 'none')"


@pytest.mark.parametrize("module", [name for name in MODULES if name.startswith("brogue.dialects.")])
def test_every_op_has_a_signature(module):
    for _, value in inspect.getmembers(import_module(module), inspect.isclass):
        if issubclass(value, Op) and value.__init__ is Op.__init__:
            assert "location" in inspect.signature(value).parameters, value
    assert list(inspect.signature(arith.AddI).parameters)[:2] == ["lhs", "rhs"]
