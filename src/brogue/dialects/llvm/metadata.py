"""What optimisers may assume: alias scopes, type-based alias analysis, access groups and loop annotations."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Final

from brogue.declare import TermParser, TermPrinter, array_attr
from brogue.declare.parameters import STRING, ArrayKind, TermKind
from brogue.dialects.llvm.records import Record, optional, required, several
from brogue.ir.attributes import DistinctAttr, IntegerAttr, StringAttr
from brogue.ir.locations import FusedLoc
from brogue.ir.term import Attribute
from brogue.support.diagnostics import Error


class AliasScopeDomainAttr(Record, name="llvm.alias_scope_domain", aliased=True):
    """A family of alias scopes."""

    id: Attribute = required(Attribute)
    description: str | None = optional(str)


class AliasScopeAttr(Record, name="llvm.alias_scope", aliased=True):
    """A set of accesses that others may promise not to overlap."""

    id: Attribute = required(Attribute)
    domain: AliasScopeDomainAttr = required(AliasScopeDomainAttr)
    description: str | None = optional(str)

    def verify(self) -> None:
        if not isinstance(self.id, StringAttr | DistinctAttr):
            raise Error("id of an alias scope must be a StringAttr or a DistrinctAttr")


class AccessGroupAttr(Record, name="llvm.access_group", aliased=True):
    """A set of accesses that a loop may declare independent."""

    id: DistinctAttr = required(DistinctAttr)


class TBAANode(Attribute):
    """A root or a type of the type-based alias analysis."""


class TBAARootAttr(Record, TBAANode, name="llvm.tbaa_root", aliased=True, syntax="(`<` struct(params)^ `>`)?"):
    """The top of one language's tree of types."""

    id: str | None = optional(str)


class TBAAMemberAttr(Record, name="llvm.tbaa_member", syntax="`<` params `>`"):
    """A field of a type, or the parent of a scalar type."""

    type_desc: TBAANode = required(TBAANode)
    offset: int = required(int)


class _Members(ArrayKind):
    def parse(self, p: TermParser) -> tuple[Any, ...]:
        p.expect("{")
        members = super().parse(p)
        p.expect("}")
        return members

    def print(self, p: TermPrinter, value: tuple[Any, ...]) -> None:
        p.write("{")
        super().print(p, value)
        p.write("}")


class TBAATypeAttr(Record, TBAANode, name="llvm.tbaa_type_desc", aliased=True, record="LLVM_TBAATypeDescriptorAttr"):
    """A type of the source language."""

    id: str = required(str)
    members: Sequence[TBAAMemberAttr] = required(_Members(TBAAMemberAttr))


class TBAATagAttr(Record, name="llvm.tbaa_tag", aliased=True, snake_case=True):
    """An access to a value of `access_type`, at `offset` in one of `base_type`."""

    base_type: TBAATypeAttr = required(TBAATypeAttr)
    access_type: TBAATypeAttr = required(TBAATypeAttr)
    offset: int = required(int)
    constant: bool = optional(bool, False)


class MMRATagAttr(Record, name="llvm.mmra_tag", aliased=True, syntax="`<` $prefix `` `:` `` $suffix `>`"):
    """A tag that relaxes the memory model between accesses."""

    prefix: str = required(STRING)
    suffix: str = required(STRING)


class _Followup(TermKind):
    """The annotation of a loop that a transformation leaves. Its class is defined after those that hold one."""

    def __init__(self) -> None:
        super().__init__(Attribute)
        self.summary, self.strip = "LoopAnnotationAttr", True


_FOLLOWUP: Final = _Followup()


class LoopVectorizeAttr(Record, name="llvm.loop_vectorize", aliased=True):
    """How to vectorise a loop."""

    disable: bool | None = optional(bool)
    predicate_enable: bool | None = optional(bool)
    scalable_enable: bool | None = optional(bool)
    width: IntegerAttr | None = optional(IntegerAttr)
    followup_vectorized: LoopAnnotationAttr | None = optional(_FOLLOWUP)
    followup_epilogue: LoopAnnotationAttr | None = optional(_FOLLOWUP)
    followup_all: LoopAnnotationAttr | None = optional(_FOLLOWUP)


class LoopInterleaveAttr(Record, name="llvm.loop_interleave", aliased=True):
    """How many iterations to interleave."""

    count: IntegerAttr = required(IntegerAttr)


class LoopUnrollAttr(Record, name="llvm.loop_unroll", aliased=True):
    """How to unroll a loop."""

    disable: bool | None = optional(bool)
    count: IntegerAttr | None = optional(IntegerAttr)
    runtime_disable: bool | None = optional(bool)
    full: bool | None = optional(bool)
    followup_unrolled: LoopAnnotationAttr | None = optional(_FOLLOWUP)
    followup_remainder: LoopAnnotationAttr | None = optional(_FOLLOWUP)
    followup_all: LoopAnnotationAttr | None = optional(_FOLLOWUP)


class LoopUnrollAndJamAttr(Record, name="llvm.loop_unroll_and_jam", aliased=True):
    """How to unroll an outer loop and fuse the copies of its inner one."""

    disable: bool | None = optional(bool)
    count: IntegerAttr | None = optional(IntegerAttr)
    followup_outer: LoopAnnotationAttr | None = optional(_FOLLOWUP)
    followup_inner: LoopAnnotationAttr | None = optional(_FOLLOWUP)
    followup_remainder_outer: LoopAnnotationAttr | None = optional(_FOLLOWUP)
    followup_remainder_inner: LoopAnnotationAttr | None = optional(_FOLLOWUP)
    followup_all: LoopAnnotationAttr | None = optional(_FOLLOWUP)


class LoopLICMAttr(Record, name="llvm.loop_licm", aliased=True):
    """Whether invariant code may leave a loop."""

    disable: bool | None = optional(bool)
    versioning_disable: bool | None = optional(bool)


class LoopDistributeAttr(Record, name="llvm.loop_distribute", aliased=True):
    """How to split a loop into several."""

    disable: bool | None = optional(bool)
    followup_coincident: LoopAnnotationAttr | None = optional(_FOLLOWUP)
    followup_sequential: LoopAnnotationAttr | None = optional(_FOLLOWUP)
    followup_fallback: LoopAnnotationAttr | None = optional(_FOLLOWUP)
    followup_all: LoopAnnotationAttr | None = optional(_FOLLOWUP)


class LoopPipelineAttr(Record, name="llvm.loop_pipeline", aliased=True):
    """How to overlap the iterations of a loop."""

    disable: bool | None = optional(bool)
    initiationinterval: IntegerAttr | None = optional(IntegerAttr)


class LoopPeeledAttr(Record, name="llvm.loop_peeled", aliased=True):
    """How many iterations have been peeled off a loop."""

    count: IntegerAttr | None = optional(IntegerAttr)


class LoopUnswitchAttr(Record, name="llvm.loop_unswitch", aliased=True):
    """Whether a loop may be unswitched in part."""

    partial_disable: bool | None = optional(bool)


class LoopAnnotationAttr(Record, name="llvm.loop_annotation", aliased=True):
    """All that is said of a loop, on the branch back to its header."""

    disable_nonforced: bool | None = optional(bool)
    vectorize: LoopVectorizeAttr | None = optional(LoopVectorizeAttr)
    interleave: LoopInterleaveAttr | None = optional(LoopInterleaveAttr)
    unroll: LoopUnrollAttr | None = optional(LoopUnrollAttr)
    unroll_and_jam: LoopUnrollAndJamAttr | None = optional(LoopUnrollAndJamAttr)
    licm: LoopLICMAttr | None = optional(LoopLICMAttr)
    distribute: LoopDistributeAttr | None = optional(LoopDistributeAttr)
    pipeline: LoopPipelineAttr | None = optional(LoopPipelineAttr)
    peeled: LoopPeeledAttr | None = optional(LoopPeeledAttr)
    unswitch: LoopUnswitchAttr | None = optional(LoopUnswitchAttr)
    must_progress: bool | None = optional(bool)
    is_vectorized: bool | None = optional(bool)
    start_loc: FusedLoc | None = optional(FusedLoc)
    end_loc: FusedLoc | None = optional(FusedLoc)
    parallel_accesses: Sequence[AccessGroupAttr] = several(AccessGroupAttr)


_FOLLOWUP.cls = LoopAnnotationAttr

ACCESS_GROUPS: Final = array_attr(AccessGroupAttr, "LLVM dialect access group metadata array")
ALIAS_SCOPES: Final = array_attr(AliasScopeAttr, "LLVM dialect alias scope array")
TBAA_TAGS: Final = array_attr(TBAATagAttr, "LLVM dialect TBAA tag metadata array")
