"""Tries the `opencl` suite's check on folders of OpenCL C, such as a benchmark suite's.

    python tools/conformance/opencl_kernels.py FOLDER... [--flags 'lud/* -DBLOCK=16'] [--build] [--save FOLDER]

clang compiles each .cl file for each target and level, in the file's own folder. `--flags` gives it what a host
program would: first a pattern for the end of the file's path, then the flags. A file that clang refuses, or that has no
kernel, is named and left out.
"""

import argparse
import re
import shlex
import subprocess
import sys
from collections import Counter
from fnmatch import fnmatch
from itertools import product
from pathlib import Path

from lib.meaning import Failed, linkage, pipe
from lib.runner import llvm_tool

from brogue import Error
from brogue.cli.kernels import llvm_ir_to_spirv

# In a process of its own, since a device's compiler may crash.
BUILD = "import sys; from brogue.targets.opencl import Program; Program(sys.stdin.buffer.read())"


def compile_source(path, flags):
    """The IR, for the first version of OpenCL C that takes the file."""
    for standard in ("CL1.2", "CL2.0"):
        command = [llvm_tool("clang"), f"-cl-std={standard}", "-I.", *flags, "-w", "-S", "-emit-llvm", "-o", "-"]
        done = subprocess.run([*command, f"./{path.name}"], capture_output=True, cwd=path.parent)
        if not done.returncode:
            if b" spir_kernel " not in done.stdout:
                raise Failed("it has no kernel")
            return done.stdout
    said = done.stderr.decode(errors="replace").splitlines()
    raise Failed(next((line for line in said if "error" in line), "clang fails"))


def flags_for(path, rules):
    return [flag for pattern, *flags in rules if fnmatch(str(path.resolve()), f"*/{pattern}") for flag in flags]


def check(ir, name, wanted, build):
    """The fault, or "". `wanted` is the linkage of llc's SPIR-V, if that is valid."""
    try:
        binary = llvm_ir_to_spirv(ir, name)
        kernels, imports = linkage(binary)
        if wanted and (kernels != wanted[0] or not imports <= wanted[1]):
            return f"has the entry points {kernels} and the imports {imports}, not {wanted}"
        if build and not imports:
            pipe(binary, [sys.executable, "-c", BUILD])
    except (Error, Failed) as error:
        return str(error)
    return ""


def main(options):
    counts, kernels, left_out = Counter(), {}, set()
    files = [file for path in options.paths for file in (sorted(path.rglob("*.cl")) if path.is_dir() else [path])]
    for path, target, level in product(files[:: options.every], options.targets, options.levels):
        try:
            ir = compile_source(path, ["-target", target, f"-O{level}", *flags_for(path, options.flags)])
        except Failed as error:
            if path not in left_out:
                print(f"{path} is left out: {error}", flush=True)
            left_out.add(path)
            continue
        kernels[path] = len(re.findall(rb"^define .*\bspir_kernel ", ir, re.MULTILINE))
        try:
            wanted = linkage(pipe(ir, [llvm_tool("llc"), "-O0", "-filetype=obj"]))
        except Failed:
            wanted = None
        name = f"{'_'.join(path.parts[-4:])}.{target}.O{level}.ll"
        fault = check(ir, name, wanted, options.build and target == "spirv64")
        counts[bool(wanted), not fault] += 1
        if fault:
            print(f"{name}{'' if wanted else ' (llc fails too)'}: {fault[:400]}", flush=True)
        if options.save:
            (options.save / name).write_bytes(ir)
    print(f"{len(kernels)} files with {sum(kernels.values())} kernels; {len(left_out)} left out")
    for is_valid, title in ((True, "llc's SPIR-V is valid"), (False, "llc fails")):
        print(f"Where {title}: {counts[is_valid, True]} of {counts[is_valid, True] + counts[is_valid, False]} pass")
    return int(not kernels or bool(counts[True, False]))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("paths", nargs="+", type=Path, help="folders, or .cl files")
    parser.add_argument("--targets", nargs="+", default=["spirv64", "spirv32"])
    parser.add_argument("--levels", nargs="+", default=["0", "2"])
    parser.add_argument("--flags", action="append", default=[], type=shlex.split, metavar="'PATTERN FLAG...'")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="try only each Nth file")
    parser.add_argument("--build", action="store_true", help="the device must also build each spirv64 binary")
    parser.add_argument("--save", type=Path, metavar="FOLDER", help="keep each LLVM IR file in this folder")
    sys.exit(main(parser.parse_args()))
