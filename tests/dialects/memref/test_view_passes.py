"""The passes that rewrite views do not change which elements are read and written."""

import numpy as np
import pytest

import brogue
from brogue.passes import run_passes
from dialects.memref.view_chains import SHAPE, view_chain

SEEDS = range(80)


def outcomes(passes):
    with brogue.building() as module:
        for seed in SEEDS:
            view_chain(seed, f"f{seed}")
    before = str(module).count("memref.subview")
    run_passes(module, passes)
    code, found = brogue.jit(module, opt_level=0), []
    for seed in SEEDS:
        data = np.arange(np.prod(SHAPE), dtype=np.int32).reshape(SHAPE)
        found.append((seed, code[f"f{seed}"](data, *range(5)), np.flatnonzero(data >= 1000).tolist()))
    return found, str(module).count("memref.subview") / before


@pytest.fixture(scope="module")
def expected():
    return outcomes("reconcile-unrealized-casts")[0]


@pytest.mark.parametrize(("name", "most_left"), [("expand-strided-metadata", 0), ("fold-memref-alias-ops", 0.8)])
def test_views_keep_their_meaning(expected, name, most_left):
    found, share_left = outcomes(f"{name},lower-affine")
    assert found == expected
    assert share_left <= most_left
