"""From a module to an object file."""

from __future__ import annotations

from collections.abc import Callable, Collection
from contextlib import ExitStack
from functools import partial
from typing import Any

from brogue.analysis.symbols import symbol_name
from brogue.analysis.verifier import verify
from brogue.conversions.jit_pipeline import JIT_PIPELINE
from brogue.conversions.lower_tensors.contents import contents_of
from brogue.conversions.to_core import extensions_among
from brogue.conversions.to_llvm.types import try_convert
from brogue.dialects import dlti, llvm
from brogue.interfaces.calls import FunctionLike
from brogue.ir.attributes import ArrayAttr, DictionaryAttr, StringAttr
from brogue.ir.builder import Job
from brogue.ir.core import Operation, nested_ops, position_of
from brogue.ir.types import VectorType
from brogue.passes import Pipeline
from brogue.rewrite.casts import CAST_NAME
from brogue.rewrite.contributions import dialects_with_lowerings
from brogue.support import progress as progress_lines
from brogue.support.diagnostics import Error
from brogue.targets.cpu import entries, machine, names, objects, stored, tensors
from brogue.targets.cpu.call_graph import CallGraph
from brogue.targets.cpu.custom_calls import describe_custom_calls
from brogue.targets.cpu.failures import return_on_failure
from brogue.targets.cpu.frames import keep_buffers_out_of_frames
from brogue.targets.cpu.stages import Stages, defined_functions
from brogue.targets.llvm_ir import to_llvm_ir


def emit_object(
    module: Operation,
    *,
    opt_level: int = 3,
    pipeline: str | Pipeline = JIT_PIPELINE,
    check: bool = False,
    threads: int = 1,
) -> bytes:
    """An object file for this CPU, for a linker. The module is not changed."""
    with Job():
        copy = _checked_copy(module, opt_level, threads)
        stages = Stages(copy, (), check, opt_level, threads)
        _lower(copy, pipeline, _start_lowering(copy, pipeline, stages))
        optimized = machine.optimize(to_llvm_ir(copy), opt_level)
    own = {symbol_name(op): op for op in module.regions[0].entry.ops}
    contested = [name for name in names.exported(optimized) if name in own and machine.is_in_process(name)]
    private = [name for name in contested if own[name].get_attribute("sym_visibility") is StringAttr("private")]
    public = [name for name in contested if name not in private]
    assembly = machine.to_assembly(optimized, opt_level) if public else ""
    for name in public:
        if names.is_mentioned(name, assembly):
            message = f"cannot be exported as '{name}': the compiled code needs the C library's '{name}'"
            raise own[name].error(f"{message}; rename it, or make it private")
    names.restore(optimized, private)
    return machine.to_object(optimized, opt_level)


def compile_object(
    module: Operation,
    *,
    opt_level: int = 3,
    pipeline: str | Pipeline = JIT_PIPELINE,
    check: bool = False,
    threads: int = 1,
) -> bytes:
    """What `load_object` takes: an object file for this CPU, with the signatures of the public functions."""
    return stored.join(*compile_entries(module, opt_level, pipeline=pipeline, check=check, threads=threads))


def compile_entries(
    module: Operation,
    level: int,
    wanted: Collection[str] | None = None,
    supplied: Collection[str] = (),
    pipeline: str | Pipeline = JIT_PIPELINE,
    check: bool = False,
    threads: int = 1,
    progress: bool | str = True,
    constants: dict[str, Any] | None = None,
) -> tuple[bytes, dict[str, Any]]:
    """The code and its manifest. Python can call the functions in `wanted`, or else the public ones.

    What the module declares under a `supplied` name is not the C library's. If `constants` is given, the weights that
    the tensor compiler has packed go there, as symbols that the code needs, and not into the code.
    """
    with Job(), ExitStack() as stack:
        copy = _checked_copy(module, level, threads)
        is_shown = bool(progress) and level >= tensors.LEAST_LEVEL and contents_of(copy)[1]
        title = progress if isinstance(progress, str) else "compiling tensors"
        announce = stack.enter_context(progress_lines.stages(title, 3, is_shown))
        announce("planning kernels")
        supplied = {symbol_name(op) or "" for op in copy.regions[0].entry.ops}.intersection(supplied)
        stages = Stages(copy, wanted, check, level, threads)
        rest, is_cached = _start_lowering(copy, pipeline, stages), False
        if pipeline == JIT_PIPELINE and stages.compile_tensors() and constants is not None:
            constants.update(tensors.take_constants(copy))
            is_cached = True
        announce("lowering")
        _lower(copy, pipeline, rest)
        announce("making machine code")
        return _make_code(copy, stages, level, supplied, is_cached)


def _make_code(
    copy: Operation, stages: Stages, level: int, supplied: Collection[str], is_cached: bool
) -> tuple[bytes, dict[str, Any]]:
    described = stages.described()
    for name, function in defined_functions(copy).items():
        if name in described and isinstance(function, llvm.Func):
            entries.refuse_bare_pointers(function, described[name])
    custom_calls = describe_custom_calls(copy)
    hooks = _take_hooks(copy)
    return_on_failure(copy, supplied)
    callable = {name for name in described if entries.obstacle(described[name]) is None}.union(*hooks.values())
    body = copy.regions[0].entry
    places = {op.sym_name: position_of(op) for op in body.ops if isinstance(op, llvm.Func | llvm.Global)}
    alone = _only_called_from_python(copy, described) & callable
    for op in body.ops:
        if isinstance(op, llvm.Func):
            _drop_foreign_attributes(op)
            if op.sym_name in alone:
                entries.make_entry(op)
            elif op.sym_name in callable:
                body.append(entries.entry_for(op))
            if op.sym_visibility == "private" and op.linkage == "external" and not op.is_external:
                op.linkage = "internal"
    code, needed = (objects.cached if is_cached else objects.built)(to_llvm_ir(copy), level, supplied)
    imports = {}
    for name in needed:
        place = places.get(name)
        imports[name] = place and [place.file, place.line, place.column, place.excerpt]
    manifest = {
        "host": machine.host(),
        "functions": described,
        "imports": imports,
        "custom_calls": custom_calls,
        **hooks,
    }
    return code, manifest


def _only_called_from_python(module: Operation, described: dict[str, Any]) -> set[str]:
    """The functions that can be their own entries."""
    functions = [op for op in module.regions[0].entry.ops if isinstance(op, llvm.Func) and op.sym_name in described]
    found = {each.sym_name for each in functions if entries.can_be_entry(each, described[each.sym_name])}
    if not found:
        return found
    graph = CallGraph(module)
    return {name for name in found if name not in graph.exposed and not graph.calls_to(name)}


def _drop_foreign_attributes(function: llvm.Func) -> None:
    """Front ends describe arguments and results, as with `jax.result_info`. The translation would warn of each."""
    for name in ("arg_attrs", "res_attrs"):
        listed = function.get_attribute(name)
        if isinstance(listed, ArrayAttr):
            own = [each.entries.items() for each in listed.elements if isinstance(each, DictionaryAttr)]
            kept = [DictionaryAttr({key: value for key, value in each if key.startswith("llvm.")}) for each in own]
            function.set_attribute(name, ArrayAttr(kept))


def _take_hooks(module: Operation) -> dict[str, list[str]]:
    """The functions to call on loading and on unloading, in order. The JIT's linker would not."""
    found: dict[str, list[tuple[int, str]]] = {"ctors": [], "dtors": []}
    for op in module.regions[0].entry.ops:
        if isinstance(op, llvm.GlobalCtors | llvm.GlobalDtors):
            found[op.name.rpartition("_")[2]] += zip(op.priorities, op.functions, strict=True)
            op.erase()
    ordered = {kind: [name for _, name in sorted(each, key=lambda pair: pair[0])] for kind, each in found.items()}
    ordered["dtors"].reverse()
    return ordered


def _checked_copy(module: Operation, level: int, threads: int) -> Operation:
    if type(threads) is not int or threads < 1:
        raise Error(f"the number of threads must be a whole number from 1 up, not {threads!r}")
    if level not in range(4):
        raise Error(f"the optimisation level must be 0, 1, 2 or 3, not {level!r}")
    if not isinstance(module, Operation) or module.name != "builtin.module":
        raise Error(f"expected a 'builtin.module' to compile, but got {module!r:.60}")
    machine.host()  # a missing extra is the first thing to say
    verify(module)
    copy: Operation = module.clone()
    return copy


def _start_lowering(module: Operation, pipeline: str | Pipeline, stages: Stages) -> Callable[[], object]:
    """Runs the usual pipeline up to where tensors are lowered, and gives a function that runs the rest of any."""
    if dlti.index_width(module) != 64:
        raise module.error(f"gives 'index' {dlti.index_width(module)} bits, but code for this machine needs 64")
    is_all_ours = pipeline == JIT_PIPELINE and not extensions_among(dialects_with_lowerings(module))
    stages.insert_checks()
    if pipeline == JIT_PIPELINE:
        cut = JIT_PIPELINE.index(",lower-tensors")
        Pipeline(JIT_PIPELINE[:cut]).run(module, verify_each=not is_all_ours, instruments=[stages])
        pipeline = JIT_PIPELINE[cut + 1 :]
    passes = Pipeline(pipeline) if isinstance(pipeline, str) else pipeline
    return partial(passes.run, module, verify_each=not is_all_ours, instruments=[stages])


def _lower(module: Operation, pipeline: str | Pipeline, rest: Callable[[], object]) -> None:
    rest()
    left: list[Operation] = []
    casts: list[Operation] = []
    for op in nested_ops(module, False)[1:]:
        name = op.spec.name
        if not name.startswith("llvm."):
            (casts if name == CAST_NAME else left).append(op)
    # Of a function and an op inside it, the op says more.
    for op in sorted(left, key=lambda op: isinstance(op, FunctionLike)) or casts:
        types = (*op.operand_types, *op.result_types, *getattr(op, "input_types", ()), *getattr(op, "output_types", ()))
        foreign = [type for type in types if try_convert(type) is None]
        reason = f"LLVM has no type for '{foreign[0]}'" if foreign else "there is no lowering for it"
        error = op.error(f"cannot be lowered to the llvm dialect: {reason}")
        raise error if pipeline == JIT_PIPELINE else error.note(f"the usual pipeline is '{JIT_PIPELINE}'")
    _reject_scalable(module)
    keep_buffers_out_of_frames(module)


def _reject_scalable(module: Operation) -> None:
    """LLVM aborts on them where the CPU has none."""
    if not {"+sve", "+v"} & set(machine.host()[2].split(",")):
        for op in nested_ops(module, False):
            for result in op.results:
                if (isinstance(result.type, VectorType) and result.type.is_scalable) or op.name == "llvm.intr.vscale":
                    raise op.error("cannot be compiled: this CPU has no scalable vectors", named=False)
