"""Comparisons of what IR means: the value that it computes, and what it translates to."""

from __future__ import annotations

import re
import subprocess
from collections.abc import Callable, Iterator, Sequence

from . import programs, tensors
from .corpus import GENERIC
from .runner import TIMEOUT_S, llvm_root, llvm_tool
from .suites import Subject, Trial

PROGRAMS = 60
# Not --arith-expand: in LLVM 22 it loses the sign of zero in minimumf and maximumf.
LOWER = ["--convert-scf-to-cf", "--convert-arith-to-llvm", "--convert-to-llvm", "--reconcile-unrealized-casts"]
ENTRY = ["-e", "main", "--entry-point-result=i64"]
PIPELINES = (
    ["--canonicalize", "--cse"],
    ["--inline", "--sccp", "--loop-invariant-code-motion", "--canonicalize", "--cse", "--symbol-dce"],
)
BUFFERIZE = "--one-shot-bufferize=bufferize-function-boundaries allow-return-allocs-from-loops"
LOOPS = ["--convert-linalg-to-loops", "--expand-strided-metadata", "--lower-affine"]
SLACK = 1.05  # how many more ops than mlir-opt's an optimised program may keep


class Failed(Exception):
    """A command in a pipe exited with an error."""


def pipe(data: bytes, *commands: Sequence[str]) -> bytes:
    for command in commands:
        try:
            done = subprocess.run(command, input=data, capture_output=True, timeout=TIMEOUT_S)
        except subprocess.TimeoutExpired as error:
            raise Failed(str(error)) from None
        if done.returncode:
            raise Failed(f"{' '.join(command)}: {done.stderr.decode(errors='replace').strip()[:300]}")
        data = done.stdout
    return data


def run(subject: Subject) -> Iterator[Trial]:
    """`run` prints the checksum that mlir-runner prints."""
    for name, source in _programs(subject):
        yield from _agree(name, source, _execute(), [[*subject.run, *ENTRY]])


def lower(subject: Subject) -> Iterator[Trial]:
    """Lowered by the subject, a program gives the same checksum under mlir-runner."""
    for name, source in _programs(subject):
        yield from _agree(name, source, _execute(), [[*subject.opt, *LOWER], _execute()[1]])


def optimize(subject: Subject) -> Iterator[Trial]:
    """Optimised by the subject, a program gives the same checksum and is as small as mlir-opt's."""
    for number, (name, source) in enumerate(_programs(subject)):
        flags = PIPELINES[number % len(PIPELINES)]
        for trial in _agree(f"{name} {' '.join(flags)}", source, _execute(), [[*subject.opt, *flags], *_execute()]):
            if not trial.fault:
                want, got = (_size(source, [*opt, *flags]) for opt in ([llvm_tool("mlir-opt")], subject.opt))
                trial = trial._replace(fault=f"{got} ops are left; mlir-opt leaves {want}" * (got > want * SLACK))
            yield trial


def tensors_run(subject: Subject) -> Iterator[Trial]:
    """`run` takes a program on tensors as it is, with and without its optimisations."""
    for number, (name, source) in enumerate(_programs(subject, tensors.generate)):
        level = ("-O0", "-O3")[number % 2]
        yield from _agree(f"{name} {level}", source, _execute_tensors(), [[*subject.run, *ENTRY, level]])


def tensors_bufferize(subject: Subject) -> Iterator[Trial]:
    """Optimised and bufferized by the subject, it gives the same checksum with no more buffers than mlir-opt's."""
    for number, (name, source) in enumerate(_programs(subject, tensors.generate)):
        flags = [*(["--inline", "--linalg-fuse-elementwise-ops", "--canonicalize", "--cse"] * (number % 2)), BUFFERIZE]
        for trial in _agree(
            f"{name} {' '.join(flags)}", source, _execute_tensors(), [[*subject.opt, *flags], *_execute_tensors()[1:]]
        ):
            if not trial.fault:
                want, got = (
                    pipe(source.encode(), [*opt, *flags]).count(b"memref.alloc")
                    for opt in ([llvm_tool("mlir-opt")], subject.opt)
                )
                trial = trial._replace(fault=f"{got} buffers; mlir-opt has {want}" * (got > want * SLACK + 1))
            yield trial


def llvm_ir(subject: Subject) -> Iterator[Trial]:
    """LLVM IR, written and read; both sides pass through LLVM's importer, which evens out names."""
    theirs = [llvm_tool("mlir-translate")]
    write, read = [*theirs, "--mlir-to-llvmir"], [*theirs, "--import-llvm"]
    for case in subject.valid():
        ours = [*subject.translate, write[-1]]
        yield from _agree(f"{case.name} (write)", case.source, [write, read], [ours, read])
        ours = [*subject.translate, read[-1]]
        yield from _agree(f"{case.name} (read)", case.source, [write, read, write, read], [write, ours, write, read])


def spirv_binary(subject: Subject) -> Iterator[Trial]:
    """Each side reads the SPIR-V that the other wrote."""
    theirs, flags = (
        [llvm_tool("mlir-translate")],
        (["--serialize-spirv", "--no-implicit-module"], ["--deserialize-spirv"]),
    )
    write, read = ([*theirs, *flag] for flag in flags)
    for case in subject.valid():
        yield from _agree(f"{case.name} (write)", case.source, [write, read], [[*subject.translate, *flags[0]], read])
        yield from _agree(f"{case.name} (read)", case.source, [write, read], [write, [*subject.translate, *flags[1]]])


def opencl(subject: Subject) -> Iterator[Trial]:
    """Kernels in LLVM IR that llc makes valid SPIR-V of: valid too, with no more builtins left as imports."""
    llc = [llvm_tool("llc"), "-O0", "-mtriple=spirv64-unknown-unknown", "-filetype=obj"]
    for path in subject.files:
        source = path.read_text(encoding="utf-8")
        try:
            kernel = pipe(source.encode(), [llvm_tool("opt"), "-S", "-mtriple=spirv64-unknown-unknown"])
            kernels, imports = linkage(pipe(kernel, [*llc, *re.findall(r"--spirv-ext=\S+", source)[:1]]))
        except Failed:
            continue
        try:
            got = linkage(pipe(kernel, [*subject.translate, "--llvmir-to-spirv"]))
            fault = "" if got[0] == kernels and got[1] <= imports else f"want: {kernels}, {imports}\n got: {got}"
        except Failed as error:
            fault = str(error)
        yield Trial(path.name, source, fault)


def linkage(binary: bytes) -> tuple[set[bytes], set[bytes]]:
    """The entry points of a valid module, and the symbols that it imports, built-in variables aside."""
    pipe(binary, ["spirv-val", "-"])
    text = pipe(binary, ["spirv-dis", "-"])
    imports = re.findall(rb'LinkageAttributes "(?!__spirv_BuiltIn)(.*)" Import', text)
    return set(re.findall(rb'OpEntryPoint \w+ \S+ "(.*?)"', text)), set(imports)


def _programs(subject: Subject, generate: Callable[[int], str] = programs.generate) -> Iterator[tuple[str, str]]:
    for number in range(0, PROGRAMS, subject.every):
        seed = subject.seed * PROGRAMS + number
        yield f"program {seed}", generate(seed)


def _execute() -> list[list[str]]:
    return [[llvm_tool("mlir-opt"), *LOWER], [llvm_tool("mlir-runner"), *ENTRY]]


def _execute_tensors() -> list[list[str]]:
    """With a copy before every write, so that the expected value rests on no analysis."""
    opt, library = llvm_tool("mlir-opt"), llvm_root() / "lib" / "libmlir_c_runner_utils.so"
    return [
        [opt, f"{BUFFERIZE} copy-before-write"],
        [opt, *LOOPS, *LOWER],
        [*_execute()[1], f"--shared-libs={library}"],
    ]


def _size(source: str, command: Sequence[str]) -> int:
    return pipe(source.encode(), command, [llvm_tool("mlir-opt"), GENERIC]).count(b'"(')


def _agree(name: str, source: str, theirs: Sequence[Sequence[str]], ours: Sequence[Sequence[str]]) -> Iterator[Trial]:
    """One trial; none where LLVM's own tools cannot do it."""
    try:
        want = pipe(source.encode(), *theirs)
    except Failed:
        return
    try:
        got = pipe(source.encode(), *ours)
    except Failed as error:
        yield Trial(name, source, str(error))
        return
    lines = zip([*want.splitlines(), b"(end)"], [*got.splitlines(), b"(end)"], strict=False)
    yield Trial(name, source, next((f"want: {a!r}\n got: {b!r}" for a, b in lines if a != b), ""))


SUITES: dict[str, Callable[[Subject], Iterator[Trial]]] = {
    "programs.run": run,
    "programs.lower": lower,
    "programs.optimize": optimize,
    "tensors.run": tensors_run,
    "tensors.bufferize": tensors_bufferize,
    "llvm.ir": llvm_ir,
    "spirv.binary": spirv_binary,
    "opencl": opencl,
}
