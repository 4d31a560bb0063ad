"""Instructions and debug records."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final

from brogue.dialects.llvm import enums
from brogue.dialects.llvm.types import PTR, FunctionType, PointerType, StructType, member_type, shaped_like
from brogue.frontends.llvm_ir import keywords
from brogue.frontends.llvm_ir.lexer import Name, is_number
from brogue.frontends.llvm_ir.syntax import Attributes, Instruction, Operand, Signature
from brogue.frontends.llvm_ir.value_parser import ValueParser
from brogue.ir.term import Type
from brogue.ir.types import I1, I32, VectorType

_TAIL_KINDS: Final = ("tail", "musttail", "notail")
_ASM_FLAGS: Final = ("sideeffect", "alignstack", "inteldialect", "unwind")
# The dialect puts an underscore before the keywords that C++ reserves.
_UPDATES: Final = {case.lstrip("_"): case for case in enums.ATOMIC_BIN_OP.cases}
_PREDICATES: Final = {
    "icmp": {case: case for case in enums.ICMP_PREDICATE.cases},
    "fcmp": {case.lstrip("_"): case for case in enums.FCMP_PREDICATE.cases},
}


class InstructionParser(ValueParser):
    def parse_instruction(self) -> Instruction:
        if self.token.startswith("#dbg_"):
            record = Instruction(self.token, self.at)
            self.take()
            self.expect("(")
            record.details["arguments"] = self.parse_list(self.parse_metadata, ")")
            return record
        tail = self.accept_any(_TAIL_KINDS)
        if self.token in keywords.UNSUPPORTED_OPCODES:
            raise self.error(f"the llvm dialect has no op for '{self.token}'")
        instruction = self._begin(("call",) if tail else _FORMS)
        if tail:
            instruction.details["tail_call_kind"] = tail
        _FORMS[instruction.opcode](self, instruction)
        while self.accept(","):
            if self.token[:1] == "!":
                self.parse_attachment(instruction.metadata)
            elif self.token == "addrspace" and instruction.opcode == "alloca":
                instruction.type = PointerType(self.parse_address_space())
            elif instruction.opcode in ("alloca", "load", "store", "cmpxchg", "atomicrmw") and self.accept("align"):
                instruction.details["alignment"] = self.parse_alignment()
            else:
                raise self.expected("metadata after comma")
        return instruction

    def parse_expression(self) -> Instruction:
        instruction = self._begin(keywords.CONSTANT_OPCODES)
        if self.accept("inrange"):
            instruction.flags |= {f"inrange({', '.join(self.parse_group())})"}
        self.expect("(")
        if instruction.opcode in keywords.BINARY:
            instruction.type = self._operands(instruction, 2)[0].type
        else:
            _FORMS[instruction.opcode](self, instruction)
        self.expect(")")
        if any(operand.kind == "local" for operand in instruction.operands):
            raise self.error("invalid use of function-local name", instruction.at)
        return instruction

    def parse_alignment(self) -> int:
        alignment = self.parse_unsigned(33)
        if alignment.bit_count() != 1:
            raise self.error("alignment is not a power of two", self.previous)
        return alignment

    def parse_convention(self) -> str:
        at, token = self.at, self.token
        if token in keywords.CONVENTIONS:
            return keywords.CONVENTIONS[self.take()]
        if token[:2] == "cc" and (token == "cc" or is_number(token[2:])):
            self.take()
            case = enums.CALLING_CONVENTION.to_text(int(token[2:]) if token[2:] else self.parse_unsigned())
            if case:
                return case
        elif not (token.endswith("cc") or token.startswith(("amdgpu_", "aarch64_", "riscv_"))) or token[0] == "%":
            return "ccc"
        raise self.error("the llvm dialect does not have this calling convention", at)

    def _begin(self, opcodes: Any) -> Instruction:
        at = self.at
        instruction = Instruction(self.expect_any(opcodes, "instruction opcode"), at)
        while self.token in keywords.FLAGS:
            instruction.flags |= {self.take()}
        return instruction

    def _more(self) -> bool:
        """Take a comma, unless what all instructions may end in follows it."""
        if self.token != ",":
            return False
        following = self.peek()
        return following[:1] != "!" and following not in ("align", "addrspace") and self.accept(",")

    def _operands(self, instruction: Instruction, count: int) -> list[Operand]:
        for index in range(count):
            if index:
                self.expect(",")
            instruction.operands.append(self.parse_operand())
        return instruction.operands

    def _parse_label(self) -> Name:
        self.expect("label")
        return self._parse_block_name()

    def _parse_block_name(self) -> Name:
        self.named_at.append(self.at)
        return self.parse_name("%", "a basic block")

    def _unary(self, instruction: Instruction) -> None:
        instruction.type = self._operands(instruction, 1)[0].type

    def _binary(self, instruction: Instruction) -> None:
        self._unary(instruction)
        self.expect(",")
        instruction.operands.append(self.parse_value(instruction.type))

    def _comparison(self, instruction: Instruction) -> None:
        predicates = _PREDICATES[instruction.opcode]
        instruction.details["predicate"] = predicates[self.expect_any(predicates, f"{instruction.opcode} predicate")]
        self._binary(instruction)
        instruction.type = shaped_like(instruction.type, I1)

    def _cast(self, instruction: Instruction) -> None:
        self._operands(instruction, 1)
        self.expect("," if instruction.opcode == "va_arg" else "to")
        instruction.type = self.parse_type()

    def _select(self, instruction: Instruction) -> None:
        instruction.type = self._operands(instruction, 3)[1].type

    def _vector(self, operand: Operand) -> VectorType:
        if not isinstance(operand.type, VectorType):
            raise self.error(f"expected a vector, but got '{operand.type}'", self.previous)
        return operand.type

    def _extract_element(self, instruction: Instruction) -> None:
        instruction.type = self._vector(self._operands(instruction, 2)[0]).element_type

    def _insert_element(self, instruction: Instruction) -> None:
        instruction.type = self._operands(instruction, 3)[0].type

    def _shuffle(self, instruction: Instruction) -> None:
        mask = self._operands(instruction, 3).pop()
        lanes = self._vector(mask)
        instruction.type = lanes.clone(element_type=self._vector(instruction.operands[0]).element_type)
        if lanes.element_type is not I32 or lanes.shape[0] > 1 << 20:
            raise self.error("invalid shufflevector mask", self.previous)
        parts = (
            mask.value if mask.kind == "aggregate" else [mask.value if mask.kind == "splat" else mask] * lanes.shape[0]
        )
        if any(part.kind not in ("number", "zero", "undef", "poison") for part in parts):
            raise self.error("invalid shufflevector mask", self.previous)
        instruction.details["mask"] = [-1 if part.kind in ("undef", "poison") else part.value or 0 for part in parts]

    def _member(self, instruction: Instruction) -> None:
        is_insertion = instruction.opcode == "insertvalue"
        container = self._operands(instruction, 2 if is_insertion else 1)[0].type
        self.expect(",")
        position = instruction.details["position"] = [self.parse_unsigned()]
        while self._more():
            position.append(self.parse_unsigned())
        instruction.type = container if is_insertion else member_type(container, position)

    def _alloca(self, instruction: Instruction) -> None:
        instruction.details["inalloca"] = self.accept("inalloca")
        if self.accept("swifterror"):
            instruction.flags |= {"swifterror"}
        instruction.details["elem_type"] = self.parse_type()
        instruction.type = PTR
        instruction.operands = [self.parse_operand() if self._more() else self.constant("number", I32, 1)]

    def _gep(self, instruction: Instruction) -> None:
        instruction.details["elem_type"] = self.parse_type()
        self.expect(",")
        self._unary(instruction)
        while self._more():
            index = self.parse_operand()
            instruction.operands.append(index)
            if not isinstance(instruction.type, VectorType):
                instruction.type = shaped_like(index.type, instruction.type)

    def _orderings(self, instruction: Instruction, *names: str) -> None:
        if self.accept("syncscope"):
            instruction.details["syncscope"] = self.in_parentheses(self.parse_string) or None
        for name in names or ["ordering"]:
            instruction.details[name] = self.expect_any(keywords.ORDERINGS, "ordering on atomic instruction")

    def _load_or_store(self, instruction: Instruction) -> None:
        if instruction.opcode == "load":
            instruction.type = self.parse_type()
        else:
            self._operands(instruction, 1)
        self.expect(",")
        self._operands(instruction, 1)
        if "atomic" in instruction.flags:
            instruction.flags -= {"atomic"}
            self._orderings(instruction)

    def _exchange(self, instruction: Instruction) -> None:
        instruction.type = StructType([self._operands(instruction, 3)[1].type, I1])
        self._orderings(instruction, "success_ordering", "failure_ordering")

    def _update(self, instruction: Instruction) -> None:
        instruction.details["bin_op"] = _UPDATES[self.expect_any(_UPDATES, "binary operation in atomicrmw")]
        instruction.type = self._operands(instruction, 2)[1].type
        self._orderings(instruction)

    def _phi(self, instruction: Instruction) -> None:
        instruction.type = self.parse_type()
        more = self.token == "["
        while more:
            self.expect("[")
            instruction.operands.append(self.parse_value(instruction.type))
            self.expect(",")
            instruction.labels.append(self._parse_block_name())
            self.expect("]")
            more = self._more()

    def _return(self, instruction: Instruction) -> None:
        if not self.accept("void"):
            self._operands(instruction, 1)

    def _branch(self, instruction: Instruction) -> None:
        if self.token != "label":
            self._operands(instruction, 1)
            self.expect(",")
            instruction.labels.append(self._parse_label())
            self.expect(",")
        instruction.labels.append(self._parse_label())

    def _switch(self, instruction: Instruction) -> None:
        type = self._operands(instruction, 1)[0].type
        self.expect(",")
        instruction.labels.append(self._parse_label())
        self.expect("[")
        cases: dict[int, None] = {}
        while not self.accept("]"):
            case = self.parse_typed_constant()
            if case.kind != "number" or case.type is not type or case.value in cases:
                raise self.error(
                    f"a case must be a constant of type '{type}', and differ from the others", self.previous
                )
            cases[case.value] = None
            self.expect(",")
            instruction.labels.append(self._parse_label())
        instruction.details["cases"] = list(cases)

    def _indirect_branch(self, instruction: Instruction) -> None:
        self._operands(instruction, 1)
        self.expect(",")
        self.expect("[")
        instruction.labels = self.parse_list(self._parse_label, "]")

    def _landing_pad(self, instruction: Instruction) -> None:
        instruction.type = self.parse_type()
        instruction.details["cleanup"] = self.accept("cleanup")
        while self.accept_any(("catch", "filter")):
            instruction.operands.append(self.parse_typed_constant())

    def _call(self, instruction: Instruction) -> None:
        details = instruction.details
        convention = self.parse_convention()
        result = self.parse_attributes(keywords.PARAMETER_ATTRIBUTES)
        pointer = PointerType(self.parse_address_space()) if self.token == "addrspace" else PTR
        type = self.parse_type()
        if self.accept("asm"):
            while self.token in _ASM_FLAGS:
                instruction.flags |= {self.take()}
            text = self.parse_string()
            self.expect(",")
            details["asm"] = text, self.parse_string()
        else:
            instruction.callee = self.parse_value(pointer)
        self.expect("(")
        parameters: list[Attributes] = []
        self.parse_list(lambda: self._argument(instruction, parameters), ")")
        types: list[Type] = [operand.type for operand in instruction.operands]
        if not isinstance(type, FunctionType):
            type = FunctionType(type, types)
        elif list(type.inputs) != (types[: len(type.inputs)] if type.variadic else types):
            raise self.error(f"the arguments do not fit '{type}'", instruction.at)
        instruction.type = type.return_type
        function = self.parse_attributes(keywords.FUNCTION_ATTRIBUTES)
        details["signature"] = Signature(type, convention, function, result, parameters)
        details["bundles"] = self.parse_list(self._bundle, "]") if self.accept("[") else []
        for keyword in ("to", "unwind") if instruction.opcode == "invoke" else ():
            self.expect(keyword)
            instruction.labels.append(self._parse_label())
        if instruction.opcode == "callbr":
            self.expect("to")
            instruction.labels.append(self._parse_label())
            self.expect("[")
            instruction.labels += self.parse_list(self._parse_label, "]")

    def _argument(self, instruction: Instruction, parameters: list[Attributes]) -> None:
        if self.accept("..."):  # a `musttail` call passes on its caller's variadic arguments
            return
        type = self.parse_type()
        parameters.append(self.parse_attributes(keywords.PARAMETER_ATTRIBUTES))
        instruction.operands.append(self.parse_value(type))

    def _bundle(self) -> tuple[str, list[Operand]]:
        tag = self.parse_string()
        self.expect("(")
        return tag, self.parse_list(self.parse_operand, ")")


_P = InstructionParser
_FORMS: Final[dict[str, Callable[[InstructionParser, Instruction], object]]] = {
    **dict.fromkeys(keywords.BINARY, _P._binary),
    **dict.fromkeys([*keywords.CASTS, "va_arg"], _P._cast),
    **dict.fromkeys(["fneg", "freeze"], _P._unary),
    **dict.fromkeys(["icmp", "fcmp"], _P._comparison),
    **dict.fromkeys(["extractvalue", "insertvalue"], _P._member),
    **dict.fromkeys(["load", "store"], _P._load_or_store),
    **dict.fromkeys(["call", "invoke", "callbr"], _P._call),
    "select": _P._select,
    "extractelement": _P._extract_element,
    "insertelement": _P._insert_element,
    "shufflevector": _P._shuffle,
    "alloca": _P._alloca,
    "getelementptr": _P._gep,
    "fence": _P._orderings,
    "cmpxchg": _P._exchange,
    "atomicrmw": _P._update,
    "phi": _P._phi,
    "landingpad": _P._landing_pad,
    "ret": _P._return,
    "br": _P._branch,
    "switch": _P._switch,
    "indirectbr": _P._indirect_branch,
    "resume": lambda parser, instruction: parser._operands(instruction, 1),
    "unreachable": lambda parser, instruction: None,
}
OPENERS: Final = frozenset([*_FORMS, *_TAIL_KINDS])
"""The words that an instruction can start with."""
