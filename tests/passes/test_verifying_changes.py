import pytest

import brogue
from brogue.declare import Dialect, Op, operand
from brogue.passes import run_passes


class Take(Op, name="sole.take", syntax="$taken attr-dict `:` type($taken)"):
    taken = operand()

    def verify(self):
        if not self.taken.has_one_use:
            raise self.error("must be the only user of its operand")


def function(name, second):
    return f"""func.func @{name}(%a: i32) {{
      %0 = arith.addi %a, %a : i32
      %1 = arith.{second} %a, %a : i32
      sole.take %0 : i32
      sole.take %1 : i32
      return
    }}
    """


def parse(text):
    context = brogue.Context()
    context.add(Dialect("sole", [Take]))
    return brogue.parse(text, context=context), context


@pytest.mark.parametrize("wrapper", ["{}", "module {{ {} }}"])
def test_what_cse_breaks_is_found_among_functions_that_it_left_alone(wrapper):
    module, context = parse(function("f", "muli") + wrapper.format(function("g", "addi")) + function("h", "muli"))
    with pytest.raises(brogue.Error, match="only user") as caught:
        run_passes(module, "strip-debuginfo,cse", context)
    assert "the pass 'cse' left the IR invalid" in str(caught.value)


def test_ir_that_no_pass_has_verified_is_verified_whole_after_cse():
    module, context = parse(function("f", "muli") + "func.func @g() { %0 = arith.constant 0 : i32\n return }")
    first, second = module.walk(Take)
    second.taken = first.taken
    second.previous_op.previous_op.erase()
    with pytest.raises(brogue.Error, match="only user"):
        run_passes(module, "cse", context)
