"""The dialect's enumerations, and the properties that hold them."""

from __future__ import annotations

from typing import Any, Final

from brogue.declare import BitEnum, Enum, enum_attr


def _enum(name: str, summary: str, cases: str) -> Enum:
    """`keyword=5` sets the number, from which the following keywords count on."""
    numbers = {}
    number = -1
    for case in cases.split():
        keyword, _, given = case.partition("=")
        number = numbers[keyword] = int(given) if given else number + 1
    return Enum(name, numbers, summary)


def _bits(cases: str) -> dict[str, int]:
    """As `_enum`, where the numbers are those of bits."""
    return {keyword: 1 << bit for keyword, bit in _enum("", "", cases).cases.items()}


ASM_DIALECT: Final = _enum("AsmDialect", "ATT (0) or Intel (1) asm dialect", "att intel")
ATOMIC_BIN_OP: Final = _enum(
    "AtomicBinOp",
    "llvm.atomicrmw binary operations",
    """xchg add sub _and nand _or _xor max min umax umin fadd fsub fmax fmin uinc_wrap udec_wrap usub_cond usub_sat
    fmaximum fminimum""",
)
ORDERING: Final = _enum(
    "AtomicOrdering",
    "Atomic ordering for LLVM's memory model",
    "not_atomic unordered monotonic acquire=4 release acq_rel seq_cst",
)
CALLING_CONVENTION: Final = _enum(
    "CConv",
    "Calling Conventions",
    """ccc fastcc=8 coldcc cc_10 cc_11 anyregcc=13 preserve_mostcc preserve_allcc swiftcc cxx_fast_tlscc tailcc
    cfguard_checkcc swifttailcc x86_stdcallcc=64 x86_fastcallcc arm_apcscc arm_aapcscc arm_aapcs_vfpcc msp430_intrcc
    x86_thiscallcc ptx_kernelcc ptx_devicecc spir_funccc=75 spir_kernelcc intel_ocl_bicc x86_64_sysvcc win64cc
    x86_vectorcallcc hhvmcc hhvm_ccc x86_intrcc avr_intrcc avr_builtincc=86 amdgpu_vscc amdgpu_gscc amdgpu_cscc=90
    amdgpu_kernelcc x86_regcallcc amdgpu_hscc msp430_builtincc amdgpu_lscc amdgpu_escc aarch64_vectorcallcc
    aarch64_sve_vectorcallcc wasm_emscripten_invokecc amdgpu_gfxcc m68k_intrcc""",
)
TAIL_CALL_KIND: Final = _enum("TailCallKind", "Tail Call Kind", "none notail=3 musttail=2 tail=1")
ICMP_PREDICATE: Final = _enum(
    "ICmpPredicate", "llvm.icmp comparison predicate", "eq ne slt sle sgt sge ult ule ugt uge"
)
FCMP_PREDICATE: Final = _enum(
    "FCmpPredicate",
    "llvm.fcmp comparison predicate",
    "_false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno _true",
)
LINKAGE: Final = _enum(
    "Linkage",
    "LLVM linkage types",
    "external available_externally linkonce linkonce_odr weak weak_odr appending internal private extern_weak common",
)
COMDAT: Final = _enum("Comdat", "LLVM Comdat Types", "any exactmatch largest nodeduplicate samesize")
UNNAMED_ADDR: Final = Enum("UnnamedAddr", ["", "local_unnamed_addr", "unnamed_addr"], "LLVM GlobalValue UnnamedAddr")
VISIBILITY: Final = Enum("Visibility", ["", "hidden", "protected"], "LLVM GlobalValue Visibility")
MOD_REF: Final = _enum("ModRefInfo", "LLVM ModRefInfo", "none read write readwrite")
FRAME_POINTER: Final = _enum(
    "FramePointerKind", "LLVM FramePointerKind", "none non-leaf all reserved non-leaf-no-reserve"
)
ROUNDING_MODE: Final = _enum(
    "RoundingMode",
    "LLVM Rounding Mode",
    "towardzero tonearest upward downward tonearestaway dynamic=7 invalid=-1",
)
FP_EXCEPTIONS: Final = _enum("FPExceptionBehavior", "LLVM Exception Behavior", "ignore maytrap strict")
FLAG_BEHAVIOR: Final = _enum(
    "ModFlagBehavior", "LLVM Module Flag Behavior", "error=1 warning require override append append_unique max min"
)
PROFILE_FORMAT: Final = _enum(
    "ProfileSummaryFormatKind", "LLVM ProfileSummary format kinds", "SampleProfile InstrProf CSInstrProf"
)
UNWIND_TABLE: Final = _enum("UWTableKind", "LLVM Unwind Behavior", "none sync async")
EMISSION_KIND: Final = _enum(
    "DIEmissionKind", "LLVM debug emission kind", "None Full LineTablesOnly DebugDirectivesOnly"
)
NAME_TABLE_KIND: Final = _enum("DINameTableKind", "LLVM debug name table kind", "Default GNU None Apple")


class _DIFlags(BitEnum):
    def from_text(self, text: str) -> Any:
        return super().from_text(text.replace("Bit0", "Private").replace("Bit1", "Protected"))


DI_FLAGS: Final = _DIFlags(
    "DIFlags",
    {"Zero": 0, "Public": 3}
    | _bits(
        """Private Protected FwdDecl AppleBlock ReservedBit4 Virtual Artificial Explicit Prototyped ObjcClassComplete
        ObjectPointer Vector StaticMember LValueReference RValueReference ExportSymbols SingleInheritance
        MultipleInheritance=16 VirtualInheritance=16 IntroducedVirtual=18 BitField NoReturn TypePassByValue=22
        TypePassByReference EnumClass Thunk NonTrivial BigEndian LittleEndian AllCallsDescribed"""
    ),
    "LLVM DI flags",
    primary_groups=True,
)
SUBPROGRAM_FLAGS: Final = BitEnum(
    "DISubprogramFlags",
    _bits(
        """Virtual PureVirtual LocalToUnit Definition Optimized Pure Elemental Recursive MainSubprogram Deleted
        ObjCDirect=11"""
    ),
    "LLVM DISubprogram flags",
)
FAST_MATH_FLAGS: Final = BitEnum(
    "::mlir::LLVM::FastmathFlags",
    {"none": 0} | _bits("nnan ninf nsz arcp contract afn reassoc") | {"fast": 127},
    "LLVM fastmath flags",
    separator=", ",
    primary_groups=True,
)
OVERFLOW_FLAGS: Final = BitEnum(
    "IntegerOverflowFlags", {"none": 0, "nsw": 1, "nuw": 2}, "LLVM integer overflow flags", separator=", "
)
GEP_FLAGS: Final = BitEnum(
    "GEPNoWrapFlags",
    {"none": 0, "inbounds_flag": 1, "nusw": 2, "nuw": 4, "inbounds": 3},
    "::mlir::LLVM::GEPNoWrapFlags",
    primary_groups=True,
)

NO_FLAGS: Final[frozenset[str]] = frozenset()
ORDERING_ATTR: Final = enum_attr(ORDERING)
UNNAMED_ADDR_ATTR: Final = enum_attr(UNNAMED_ADDR)
VISIBILITY_ATTR: Final = enum_attr(VISIBILITY)
