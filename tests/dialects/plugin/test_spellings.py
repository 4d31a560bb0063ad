"""A type's name in Python is the one that it prints with."""

import re

import pytest

import brogue
from brogue.dialects import plugin
from brogue.dialects.plugin import array, cptr, f32, function, i8, i32, integer, ptr, u64, vector


def test_the_short_names_are_the_aliases():
    names = [name for name in plugin.__all__ if re.fullmatch(r"[iuf]\d+|void", name)]
    assert len(names) == 16 and [getattr(plugin, name).alias() for name in names] == names
    assert (cptr(i8).alias(), ptr(ptr(u64)).alias()) == ("cptr_i8", "ptr_ptr_u64")


@pytest.mark.parametrize(
    ("type", "text"),
    [
        (plugin.boolean, "!Plugin.boolean"),
        (integer(24, unsigned=True), "!Plugin.integer<24, unsigned>"),
        (array(4, i32), "!Plugin.array<4 x !Plugin.integer<32>>"),
        (vector(4, f32), "!Plugin.vector<4 x !Plugin.float<32>>"),
        (function([i32, ...], f32), "!Plugin.function<(!Plugin.integer<32>, ...) -> !Plugin.float<32>>"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_the_parts_come_in_the_order_of_the_text(type, text):
    assert brogue.parse_type(text) is type


def test_dots_come_last():
    with pytest.raises(brogue.Error, match="must come last"):
        function([..., i32], i32)
