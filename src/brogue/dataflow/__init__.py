"""Dataflow analysis: facts about values, or about points of a program, that hold on every path that can run.

An analysis is a subclass that says how facts join and what an op does to them; making an instance solves it.
`control` turns the interfaces of branches, regions and calls into edges, and `solver` is the worklist that moves facts
until none changes. `sparse` moves them forward along the edges that can be taken, and `constants`, built on it, decides
which those are for the other analyses. `docs/guides/analysis.md` is the guide.
"""

from brogue.dataflow.backward import BackwardAnalysis
from brogue.dataflow.constants import ConstantAnalysis
from brogue.dataflow.dense import DenseAnalysis
from brogue.dataflow.forward import ForwardAnalysis
from brogue.dataflow.sparse import SameAs

__all__ = ["BackwardAnalysis", "ConstantAnalysis", "DenseAnalysis", "ForwardAnalysis", "SameAs"]
