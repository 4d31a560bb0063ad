"""A field with only an annotation is refused, however this Python keeps annotations."""

import pytest

from brogue import Error

HEADS = ["", "from __future__ import annotations\n"]
IMPORTS = "from typing import TYPE_CHECKING, ClassVar\nfrom brogue.declare import *\n"


@pytest.mark.parametrize("head", HEADS)
@pytest.mark.parametrize("base", ["Op", "DialectType", "DialectAttr"])
@pytest.mark.parametrize("annotation", ["int", "'Later'"])
def test_a_field_with_no_declaration(head, base, annotation):
    with pytest.raises(Error, match="field 'width' .*needs '= "):
        exec(f"{head}{IMPORTS}class A({base}, name='a.b'):\n    width: {annotation}", {})


@pytest.mark.parametrize("head", HEADS)
@pytest.mark.parametrize("base", ["Op", "DialectType"])
def test_what_is_no_field(head, base):
    names = {}
    body = "    LIMIT: ClassVar[int] = 3\n    if TYPE_CHECKING:\n        hint: int\n"
    exec(f"{head}{IMPORTS}class A({base}):\n{body}class B(A, name='a.b'): pass", names)
    assert names["B"].__match_args__ == ()
