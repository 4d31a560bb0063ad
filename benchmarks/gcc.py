"""What plugins cost gcc on Lua's sources, and what examples/gcc/array_widen.py gains."""

import sys
import tempfile
from pathlib import Path

from measure import best_of, heading, row

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from gcc_support import EXAMPLES, PLUGINS, lua_sources, run

ROUNDS = "300000"


def compile_lua(folder):
    """Each file is timed apart, so that a busy moment of the machine spoils one run of one file."""
    sources = [path for path in sorted(lua_sources(folder).glob("l*.c")) if path.name != "ltests.c"]
    compilers = {
        "gcc -O2": ["gcc"],
        "A plugin that visits every op": ["brogue", "cc", "--plugin", str(PLUGINS / "idle.py"), "--"],
        "licm.py": ["brogue", "cc", "--plugin", str(EXAMPLES / "licm.py"), "--"],
    }
    flags = ["-O2", "-DLUA_USE_LINUX", "-c", "-o", str(folder / "file.o")]
    costs = [best_of(3, *([*each, *flags, str(source)] for each in compilers.values())) for source in sources]
    totals = [sum(cost.seconds for cost in column) for column in zip(*costs, strict=True)]
    heading(f"Lua's {len(sources)} files, a process for each", "Seconds", "Over gcc")
    for name, seconds in zip(compilers, totals, strict=True):
        row(name, f"{seconds:.1f}", f"{seconds / totals[0]:.2f}")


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
        compile_lua(Path(scratch))
