import subprocess
import sys

PROGRAM = """
import sys, brogue
from brogue.declare import *

class Shape(DialectType, name="q.shape", syntax="`<` custom<DimensionList>($sizes) `>`"):
    sizes = parameter(ArrayKind(int))

class Cut(Op, name="q.cut", syntax="custom<DimensionList>($dims) custom<DynamicIndexList>($at, $static) attr-dict"):
    at = operand(brogue.types.INDEX, variadic=True)
    dims = prop(DENSE_I64_ARRAY_ATTR)
    static = prop(DENSE_I64_ARRAY_ATTR)

context = brogue.Context(allow_unregistered=True)
context.add(Dialect("q", [Shape, Cut]))
print(brogue.parse('%0 = "x.y"() : () -> index\\nq.cut 2x? [%0, 4] {a = !q.shape<3x5>}', context))
assert "brogue.ods" not in sys.modules
"""


def test_built_in_directives_need_no_loaded_file():
    done = subprocess.run([sys.executable, "-c", "import brogue.types" + PROGRAM], capture_output=True, text=True)
    assert done.stderr == ""
    assert "q.cut 2x? [%0, 4] {a = !q.shape<3x5>}" in done.stdout
