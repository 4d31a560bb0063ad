"""Takes the functions of a module through the analysis and the rewriting, each after those that it calls.

A caller then knows which arguments its callee reads and writes, and the types of its results. In a cycle of calls,
some caller comes first and must assume the worst. Its callee keeps the signature that the caller saw, and returns no
read-only memory.
"""

from __future__ import annotations

from typing import final

from brogue.analysis.symbols import SYMBOL_TABLE, SymbolTables
from brogue.conversions.bufferize import summaries
from brogue.conversions.bufferize.analysis import Analysis
from brogue.conversions.bufferize.buffer_types import TypePredictor
from brogue.conversions.bufferize.copying import Copier
from brogue.conversions.bufferize.options import INFERRED, Options
from brogue.conversions.bufferize.rewriting import Bufferizer
from brogue.conversions.bufferize.survey import Survey, callee_of
from brogue.dialects import func, memref
from brogue.dialects.bufferization.attributes import BUFFER_LAYOUT, WRITABLE
from brogue.interfaces.bufferizable import CallSummary
from brogue.ir.core import Operation, Value, inner_ops, nested_ops
from brogue.ir.types import FunctionType, TensorType
from brogue.rewrite.rewriter import Rewriter


def _has_tensor_signature(function: func.Func) -> bool:
    return any(isinstance(type, TensorType) for type in (*function.input_types, *function.output_types))


@final
class Driver:
    def __init__(self, options: Options) -> None:
        self._options = options
        self._symbols = SymbolTables()
        self._summaries: dict[Operation, CallSummary] = {}
        self._bufferizer = Bufferizer(options, self._symbols)
        self._pinned: set[Operation] = set()  # functions whose users rely on the types that their signatures imply

    def run(self, module: Operation) -> None:
        if not self._options.function_boundaries:
            self._process(module)
            return
        ops = inner_ops(module)
        others = [op for op in ops if not isinstance(op, func.Func)]
        for function in self._callees_first([op for op in ops if isinstance(op, func.Func)]):
            self._process_function(function)
        for op in others:
            if not op.is_erased and not op.has_trait(SYMBOL_TABLE):
                self._process_loose(op)

    def _callees_first(self, functions: list[func.Func]) -> list[func.Func]:
        callers: dict[Operation, list[func.Func]] = {}
        waiting: dict[func.Func, set[Operation]] = {}
        for function in functions:
            waiting[function] = set()
            for op in nested_ops(function, False):
                callee = callee_of(op, self._symbols) if isinstance(op, func.Call) else None
                if isinstance(callee, func.Func) and callee not in waiting[function] and _has_tensor_signature(callee):
                    waiting[function].add(callee)
                    callers.setdefault(callee, []).append(function)
        ordered: list[func.Func] = []
        ready = [function for function in functions if not waiting[function]]
        while ready:
            function = ready.pop()
            ordered.append(function)
            for caller in callers.get(function, []):
                waiting[caller].discard(function)
                if not waiting[caller]:
                    ready.append(caller)
        done: set[Operation] = set(ordered)
        for function in functions:
            if function not in done:
                self._pinned |= waiting[function] - done
                done.add(function)
                ordered.append(function)
        for pinned in self._pinned:
            if isinstance(pinned, func.Func) and pinned not in self._summaries:
                self._summaries[pinned] = summaries.worst_case(pinned)
        return ordered

    def _process_function(self, function: func.Func) -> None:
        options = self._options
        self._process(function)
        if options.analysis_only:
            summaries.show_summary(function, self._summaries[function])
        elif options.handles(function):
            if options.boundary_layout == INFERRED and function not in self._pinned:
                _return_uncast(function)
            if function.arg_attrs is not None:
                entries = [dict(each.entries) for each in function.arg_attrs]
                for each in entries:
                    each.pop(WRITABLE, None)
                    each.pop(BUFFER_LAYOUT, None)
                summaries.set_input_attributes(function, entries)

    def _process_loose(self, op: Operation) -> None:
        """An op beside the functions. The analysis cannot see the other users of its operands, so it writes to none."""
        self._process(op, not self._options.analysis_only)

    def _process(self, root: Operation, skips_analysis: bool = False) -> None:
        options = self._options
        survey = Survey(root, options, self._symbols, self._summaries)
        survey.run()
        function = root if isinstance(root, func.Func) else None
        skips_analysis = skips_analysis or options.copies_before_write
        if function is not None and function.sym_name in options.unanalysed_functions:
            skips_analysis = True
        analysis = None if skips_analysis else Analysis(survey)
        if analysis is not None:
            analysis.run()
        copier = Copier(survey, analysis, TypePredictor(options, self._symbols), Rewriter())
        copier.run()
        if function is not None:
            self._summarize(function, analysis, copier)
        if not options.analysis_only:
            self._bufferizer.run(root)
        elif analysis is not None:
            summaries.show_decisions(analysis)
            if options.prints_conflicts:
                summaries.show_conflicts(analysis)

    def _summarize(self, function: func.Func, analysis: Analysis | None, copier: Copier) -> None:
        if function.is_external:
            self._summaries[function] = summaries.worst_case(function)
        elif analysis is None:
            worst = summaries.worst_case(function)
            self._summaries[function] = worst._replace(read_only_results=frozenset(range(len(function.output_types))))
        else:
            self._summaries[function] = summaries.summarize(function, analysis)
        if function in self._pinned and not self._options.copies_before_write:
            for block in function.body.blocks:
                if isinstance(block.terminator, func.Return):
                    for at in sorted(self._summaries[function].read_only_results):
                        if isinstance(function.output_types[at], TensorType):
                            copier.copy_operand(block.terminator, at)


def _uncast(value: Value) -> Value:
    return value.op.source if isinstance(value.op, memref.Cast) else value


def _return_uncast(function: func.Func) -> None:
    """Give each result the type that it has before its cast, if all returns agree on that."""
    returns = [block.terminator for block in function.body.blocks if isinstance(block.terminator, func.Return)]
    types = list(function.output_types)
    for at in range(len(types)):
        sources = [_uncast(op.operands[at]) for op in returns]
        if len({source.type for source in sources}) == 1:
            types[at] = sources[0].type
            for op, source in zip(returns, sources, strict=True):
                op.set_operand(at, source)
    function.function_type = FunctionType(function.input_types, types)
