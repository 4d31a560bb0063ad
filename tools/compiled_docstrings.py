"""Writes docstrings and signatures into the C that mypyc has generated. `setup.py` calls `add_docstrings`.

mypyc 2.5 drops every docstring, and the signature of any function with a default that is not a literal, and it has no
option for either. Its C has a `doc` slot for each module, class, function and property, which this fills from the
source. The text is static data there, so it costs an import nothing that can be measured.
"""

import ast
import copy
import re
from pathlib import Path

from mypyc.codegen.cstring import c_string_initializer

Definition = ast.ClassDef | ast.FunctionDef

_DOC = r'PyDoc_STR\((?:NULL|"(?:[^"\\]|\\.)*")\)'
_MODULE = re.compile(r'(static struct PyModuleDef \w+ = \{\s*PyModuleDef_HEAD_INIT,\s*"([\w.]+)",\s*)NULL,')
_TYPE = re.compile(r'^static PyTypeObject \w+ = \{\n.*?\.tp_name = "(\w+)",.*?^\};', re.MULTILINE | re.DOTALL)
_TABLE = re.compile(r"^static (PyMethodDef|PyGetSetDef) (\w+)\[\] = \{\n.*?^\};", re.MULTILINE | re.DOTALL)
_FUNCTION = re.compile(r'(\{"(\w+)",[^{}"]*)' + _DOC)
_PROPERTY = re.compile(r'(\{"(\w+)",[^{}"]*)NULL, NULL\}')


def add_docstrings(c_file: Path, source_folder: Path) -> str | None:
    """Rewrite the C of one module, and return the module's name; or None, for a file that defines no module."""
    text = c_file.read_text(encoding="utf-8")
    found = _MODULE.search(text)
    if found is None:
        return None
    tree = ast.parse(source_folder.joinpath(*found[2].split(".")).with_suffix(".py").read_bytes())
    definitions = _definitions(tree)
    owners = {table: each[1] for each in _TYPE.finditer(text) for table in re.findall(r"= (\w+),", each[0])}

    def fill_type(type_: re.Match) -> str:
        cls = definitions.get(type_[1])
        return re.sub(_DOC, lambda _: _class_doc(cls), type_[0]) if isinstance(cls, ast.ClassDef) else type_[0]

    def fill_table(table: re.Match) -> str:
        owner = definitions.get(owners[table[2]]) if table[2] in owners else tree
        if owner is None:  # a class of mypyc's own making
            return table[0]
        members = _definitions(owner)
        if table[1] == "PyGetSetDef":
            return _PROPERTY.sub(lambda row: f"{row[1]}{_c_doc(members.get(row[2]))}, NULL}}", table[0])
        return _FUNCTION.sub(lambda row: row[1] + _function_doc(members.get(row[2]), owner is not tree), table[0])

    text = _MODULE.sub(lambda module: f"{module[1]}{_c_doc(tree)},", text)
    c_file.write_text(_TABLE.sub(fill_table, _TYPE.sub(fill_type, text)), encoding="utf-8")
    return found[2]


def _definitions(scope: ast.AST) -> dict[str, Definition]:
    """What a module or a class defines. Of overloads the last counts, and of a property its getter."""
    found: dict[str, Definition] = {}
    for node in ast.iter_child_nodes(scope):
        if not isinstance(node, Definition):
            found |= _definitions(node)
        elif f"{node.name}.setter" not in _decorators(node):
            found[node.name] = node
    return found


def _decorators(node: Definition) -> list[str]:
    return [ast.unparse(decorator) for decorator in node.decorator_list]


def _shown_default(default: ast.expr | None) -> ast.expr | None:
    """`inspect` reads only literals back, so any other default shows as `...`, as in a stub."""
    if default is None:
        return None
    try:
        ast.literal_eval(default)
    except ValueError:
        return ast.Constant(...)
    return default


def _parameters(function: ast.FunctionDef, *, without_first: bool = False) -> str:
    """As `__text_signature__` wants them: in ASCII, with no annotations."""
    arguments = copy.deepcopy(function.args)
    if without_first and (arguments.posonlyargs or arguments.args):
        del (arguments.posonlyargs or arguments.args)[0]
    for node in ast.walk(arguments):
        if isinstance(node, ast.arg):
            node.annotation = None
    arguments.defaults = [_shown_default(default) for default in arguments.defaults]
    arguments.kw_defaults = [_shown_default(default) for default in arguments.kw_defaults]
    return ast.unparse(arguments).encode("ascii", "backslashreplace").decode()


def _c_doc(node: ast.Module | Definition | None, signature: str = "") -> str:
    text = f"{signature}\n--\n\n" if signature else ""
    if node is not None:
        text += ast.get_docstring(node) or ""
    return c_string_initializer(text.encode()) if text else "NULL"


def _function_doc(function: Definition | None, is_method: bool) -> str:
    if not isinstance(function, ast.FunctionDef):
        return "NULL"
    parameters = _parameters(function)
    if is_method and "staticmethod" not in _decorators(function) and not parameters.startswith("*"):
        parameters = "$" + parameters  # marks the parameter that binding supplies
    return _c_doc(function, f"{function.name}({parameters})")


def _class_doc(cls: ast.ClassDef) -> str:
    """A class with bases and no constructor gets no signature, so that `inspect` takes that of a base."""
    members = _definitions(cls)
    constructor = members.get("__new__") or members.get("__init__")
    if isinstance(constructor, ast.FunctionDef):
        return _c_doc(cls, f"{cls.name}({_parameters(constructor, without_first=True)})")
    return _c_doc(cls, "" if cls.bases else f"{cls.name}()")
