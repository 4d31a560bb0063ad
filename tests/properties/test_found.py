"""Kinds of fault that fuzzing has found."""

import pytest

import brogue
from brogue.declare import Op
from brogue.ir.dialect import Dialect


class Talkative(Op, name="found.talkative", syntax="attr-dict"):
    def verify(self):
        raise self.error(f"is wrong: {self}")


def test_a_verifier_may_print_its_op():
    context = brogue.Context()
    context.add(Dialect("found", [Talkative]))
    with pytest.raises(brogue.Error) as raised:
        brogue.parse("found.talkative", context)
    assert raised.value.message == """'found.talkative' op is wrong: "found.talkative"() : () -> ()"""
