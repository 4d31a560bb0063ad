"""What changes the meaning of a program is kept through import and export, or refused; it is never dropped."""

import pytest

from brogue import Error
from brogue.frontends.llvm_ir import from_llvm_ir
from brogue.targets.llvm_ir import to_llvm_ir


def test_calls_and_parameters_keep_them():
    text = """define void @f(ptr swiftself %g) {
      call void %g(ptr swiftself %g) nobuiltin returns_twice "no-builtin-memcpy"
      ret void
    }"""
    assert '(ptr swiftself %v0) nobuiltin returns_twice "no-builtin-memcpy"' in to_llvm_ir(from_llvm_ir(text))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("define void @f() prologue i8 144 { ret void }", "prologue data"),
        ("declare void @f(ptr swifterror)", "swifterror"),
        ("declare void @f() addrspace(3)", "outside the program's address space"),
        ('define void @f() {\ncall void asm unwind "", ""()\nret void }', "assembly that unwinds"),
    ],
)
def test_what_cannot_be_kept_is_refused(text, message):
    with pytest.raises(Error, match=message):
        from_llvm_ir(text)


def test_the_layout_becomes_a_spec_too():
    module = from_llvm_ir('target datalayout = "E-p:32:32-P1-S64-v64:32"\ndeclare void @f() addrspace(1)')
    spec = module.attributes["dlti.dl_spec"]
    assert str(spec.get("dlti.program_memory_space")) == "1 : ui64"
    assert "!llvm.ptr = dense<32> : vector<4xi64>" in str(spec)
    assert 'target datalayout = "E-p:32:32-P1-S64-v64:32"' in to_llvm_ir(module)
