"""The reserved words of LLVM's assembly language, by where they may stand."""

from __future__ import annotations

from typing import Final

from brogue.dialects.llvm import enums


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


FAST_MATH: Final = _words("nnan ninf nsz arcp contract afn reassoc fast")
FLAGS: Final = FAST_MATH | _words("nsw nuw exact disjoint nneg samesign inbounds nusw atomic volatile weak")
BINARY: Final = _words("add sub mul shl udiv sdiv lshr ashr urem srem and or xor fadd fsub fmul fdiv frem")
CASTS: Final = _words(
    "trunc zext sext fptrunc fpext fptoui fptosi uitofp sitofp ptrtoint ptrtoaddr inttoptr bitcast addrspacecast"
)
CONSTANT_OPCODES: Final = BINARY | CASTS | _words("getelementptr extractelement insertelement shufflevector")
TERMINATORS: Final = _words("ret br switch indirectbr invoke callbr resume unreachable")
UNSUPPORTED_OPCODES: Final = _words("catchswitch catchret cleanupret catchpad cleanuppad")
ORDERINGS: Final = _words("unordered monotonic acquire release acq_rel seq_cst")

TYPED_ATTRIBUTES: Final = _words("byval byref sret elementtype inalloca preallocated")
PARAMETER_ATTRIBUTES: Final = TYPED_ATTRIBUTES | _words(
    """align alignstack allocalign allocptr captures dead_on_return dead_on_unwind dereferenceable
    dereferenceable_or_null immarg initializes inreg nest noalias nocapture noext nofpclass nofree nonnull noundef range
    readnone readonly returned signext swiftasync swifterror swiftself writable writeonly zeroext"""
)
FUNCTION_ATTRIBUTES: Final = _words(
    """alignstack allockind allocsize alwaysinline argmemonly builtin cold convergent coro_elide_safe
    coro_only_destroy_when_complete disable_sanitizer_instrumentation fn_ret_thunk_extern hot hybrid_patchable
    inaccessiblemem_or_argmemonly inaccessiblememonly inlinehint jumptable memory minsize mustprogress naked nobuiltin
    nocallback nocf_check nocreateundeforpoison nodivergencesource noduplicate nofree noimplicitfloat noinline nomerge
    nonlazybind noprofile norecurse noredzone noreturn nosanitize_bounds nosanitize_coverage nosync nounwind
    null_pointer_is_valid optdebug optforfuzzing optnone optsize preallocated presplitcoroutine readnone readonly
    returns_twice safestack sanitize_address sanitize_alloc_token sanitize_hwaddress sanitize_memory sanitize_memtag
    sanitize_numerical_stability sanitize_realtime sanitize_realtime_blocking sanitize_thread sanitize_type
    shadowcallstack skipprofile speculatable speculative_load_hardening ssp sspreq sspstrong strictfp uwtable
    vscale_range willreturn writeonly"""
)
SANITIZER_FLAGS: Final = _words("no_sanitize_address no_sanitize_hwaddress sanitize_memtag sanitize_address_dyninit")

CONVENTIONS: Final[dict[str, str]] = {
    **{case: case for case in enums.CALLING_CONVENTION.cases},
    **{case[:-2]: case for case in enums.CALLING_CONVENTION.cases if case.startswith(("spir_", "ptx_", "amdgpu_"))},
    "ghccc": "cc_10",
    "aarch64_vector_pcs": "aarch64_vectorcallcc",
    "aarch64_sve_vector_pcs": "aarch64_sve_vectorcallcc",
}
"""From LLVM's spelling to the dialect's."""


class Word(str):
    """A keyword in a record of metadata, or several with `|` between them."""


class MetadataString(str):
    """A `!"string"` in a field of a record that could hold any metadata."""
