"""Times the loading of LLVM's NVVMOps.td: cold beside llvm-tblgen, and from the cache beside mlir-opt."""

import subprocess
import tempfile
from pathlib import Path

from measure import best_of, heading, row

KERNEL = """\
func.func @f(%barrier: !llvm.ptr<3>, %n: i32) -> i32 {
  %id = nvvm.read.ptx.sreg.tid.x : i32
  nvvm.barrier0
  nvvm.mbarrier.init %barrier, %n : !llvm.ptr<3>, i32
  %moved = nvvm.shfl.sync bfly %n, %id, %n, %n : i32 -> i32
  return %moved : i32
}
"""


def compare(title: str, runs: int, ours: list[str], theirs: list[str]) -> None:
    mine, other = (cost.seconds for cost in best_of(runs, ours, theirs))
    row(title, f"{mine:.2f} s", f"{theirs[0]}, {other:.2f} s", f"{mine / other:.1f}")


def main() -> None:
    include = subprocess.check_output(["llvm-config-22", "--includedir"], text=True).strip()
    ops = f"{include}/mlir/Dialect/LLVMIR/NVVMOps.td"
    subprocess.run(["brogue", "--version"], check=True)
    heading("Case", "brogue", "Peer", "Time over the peer's")
    with tempfile.TemporaryDirectory() as scratch:
        kernel = Path(scratch, "kernel.mlir")
        kernel.write_text(KERNEL)
        load = ["brogue", "opt", "--load", ops, "-I", include, str(kernel)]
        compare("Cold", 3, ["env", "BROGUE_CACHE_DIR=", *load], ["llvm-tblgen-22", "--dump-json", "-I", include, ops])
        cached, peer = ["env", f"BROGUE_CACHE_DIR={scratch}"], ["mlir-opt-22", str(kernel)]
        compare("Cached, with a small input", 10, [*cached, *load], peer)
        upstream = ["brogue", "opt", f"--upstream={include}", str(kernel)]
        compare("Cached, with a small input, through `--upstream`", 10, [*cached, *upstream], peer)


if __name__ == "__main__":
    main()
