"""What plugins cost gcc on Lua's sources, and what examples/gcc/array_widen.py gains."""

import sys
import tempfile
from pathlib import Path

from measure import best_of, heading, row

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from gcc_support import EXAMPLES, PLUGINS, lua_sources, make_lua, run

ROUNDS = "300000"


def build_lua(folder):
    sources = lua_sources(folder)
    compilers = {
        "gcc -O2": "gcc",
        "A plugin that visits every op": f"brogue cc --plugin {PLUGINS / 'idle.py'} --",
        "licm.py": f"brogue cc --plugin {EXAMPLES / 'licm.py'} --",
    }
    commands = [[*make_lua(sources, folder / str(n), each), "-B"] for n, each in enumerate(compilers.values())]
    costs = best_of(2, *commands)
    heading("Building Lua, a process for each file", "Seconds", "Over gcc")
    for name, cost in zip(compilers, costs, strict=True):
        row(name, f"{cost.seconds:.1f}", f"{cost.seconds / costs[0].seconds:.2f}")


def match(folder):
    plain, wide = str(folder / "plain"), str(folder / "wide")
    run("gcc", "-O2", EXAMPLES / "match.c", "-o", plain)
    run("brogue", "cc", "--plugin", EXAMPLES / "array_widen.py", "--", "-O2", EXAMPLES / "match.c", "-o", wide)
    assert run(plain, "100").stdout == run(wide, "100").stdout
    costs = best_of(5, [plain, ROUNDS], [wide, ROUNDS])
    heading("Matches of 4,000 bytes", "Seconds", "Speed-up")
    for name, cost in zip(("gcc -O2", "array_widen.py"), costs, strict=True):
        row(name, f"{cost.seconds:.3f}", f"{costs[0].seconds / cost.seconds:.1f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        match(Path(scratch))  # which also builds the bridge
        print()
        build_lua(Path(scratch))
