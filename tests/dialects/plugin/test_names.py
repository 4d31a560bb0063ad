"""The names and numbers that the dialect shares with pin-server."""

from brogue.dialects.plugin import DIALECT, codes

OPS = (
    "callgraphnode,function,declaration,loop,call,phi,assign,nop,eh_else,palceholder,decl,block,vector,field,address,"
    "constructor,component,pointer,MemRef,SSA,constant value,list,string,array ref,statement_base,debug,asm,label,"
    "eh_mnt,Bind,try,catch,switch,fallthrough,condition,ret,goto,transaction,resx,dispatch"
)


def test_ops_and_types():
    assert sorted(DIALECT.op_names) == sorted(f"Plugin.{name}" for name in OPS.split(","))
    assert set(DIALECT.type_mnemonics) == set(
        "integer float pointer array vector function struct boolean void undef".split()
    )


def test_new_codes_follow_undef():
    enums = (codes.COMPARISON_CODES, codes.DEFINITION_CODES, codes.EXPRESSION_CODES)
    assert [enum.cases["UNDEF"] for enum in enums] == [7, 14, 12]
    assert [enum.keywords[4] for enum in enums] == ["ltgt", "StrCST", "Min"]
