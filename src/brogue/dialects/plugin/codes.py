"""The dialect's codes. Up to UNDEF they are numbered as pin-server numbers them; brogue's own follow."""

from __future__ import annotations

from brogue.declare import Enum, array_attr, enum_attr, integer_attr
from brogue.support.hints import Final
from brogue.types import IntegerType

COMPARISON_CODES: Final = Enum(
    "IComparisonCode",
    "lt le gt ge ltgt eq ne UNDEF unordered ordered unlt unle ungt unge uneq".split(),
    "plugin comparison code",
)
DEFINITION_CODES: Final = Enum(
    "IDefineCode",
    "MemRef IntCST SSA LIST StrCST ArrayRef Decl FieldDecl AddrExp Constructor Vec BLOCK COMPONENT TYPEDECL UNDEF"
    " RealCST".split(),
    "plugin define code",
)
EXPRESSION_CODES: Final = Enum(
    "IExprCode",
    "Plus Minus Mult PtrPlus Min Max BitIOR BitXOR BitAND Lshift Rshift Nop UNDEF"
    " Copy Div Mod ExactDiv RealDiv Negate BitNOT Abs FloatToInt IntToFloat PtrDiff Lrotate Rrotate Select"
    " Lt Le Gt Ge Eq Ne".split(),
    "plugin expr code",
)
DECL_KINDS: Final = Enum("DeclKind", "local parameter result global function label".split(), "kind of declaration")

COMPARISON_CODE: Final = enum_attr(COMPARISON_CODES, 32)
DEFINITION_CODE: Final = enum_attr(DEFINITION_CODES, 32)
EXPRESSION_CODE: Final = enum_attr(EXPRESSION_CODES, 32)
DECL_KIND: Final = enum_attr(DECL_KINDS, 32)

UI32: Final = integer_attr(IntegerType(32, "unsigned"))
UI64: Final = integer_attr(IntegerType(64, "unsigned"))
IDS: Final = array_attr(UI64, "array of ids")
CASE_VALUES: Final = array_attr(integer_attr(IntegerType(129, "signed")), "array of case values")
