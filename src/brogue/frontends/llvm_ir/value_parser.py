"""Operands, constants and metadata."""

from __future__ import annotations

import re
from typing import Any, Final

from brogue.dialects.llvm.types import TOKEN, ArrayType, MetadataType, PointerType, StructType, is_float
from brogue.frontends.llvm_ir.keywords import CONSTANT_OPCODES, MetadataString, Word
from brogue.frontends.llvm_ir.lexer import Name, integer_of, is_number, unescape
from brogue.frontends.llvm_ir.syntax import Attachments, File, Instruction, Node, Operand
from brogue.frontends.llvm_ir.type_parser import TypeParser
from brogue.ir.term import Type
from brogue.ir.types import F64, I1, I8, FloatType, IntegerType, VectorType
from brogue.support.output import encode
from brogue.support.source import Source

METADATA: Final = MetadataType()
_DECIMAL: Final = re.compile(r"[-+]?[0-9]+\.[0-9]*(?:[eE][-+]?[0-9]+)?")
_HEXADECIMAL: Final = re.compile(r"0x([HRKLM]?)([0-9a-fA-F]+)")
_FLOAT_LETTERS: Final = {"H": "f16", "R": "bf16", "K": "f80", "L": "f128"}
_CLOSERS: Final = {"[": "]", "{": "}", "<": ">"}
_RECORD_WORD: Final = re.compile(r"DW_\w+|DIFlag\w+|DISPFlag\w+|[A-Z]\w*")


class ValueParser(TypeParser):
    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self.file = File()
        self.nodes: dict[Name, Node] = {}
        self.named_at: list[int] = []  # where the line in hand names a value, a block or its debug location
        self._constants: dict[tuple[Any, ...], Operand] = {}

    def parse_expression(self) -> Instruction:
        """A constant that is written like an instruction."""
        raise NotImplementedError

    def parse_operand(self) -> Operand:
        return self.parse_value(self.parse_type())

    def parse_value(self, type: Type) -> Operand:
        at = self.at
        if type is METADATA:
            self.descend()
            metadata = self.parse_metadata()
            self.depth -= 1
            return Operand("metadata", type, metadata, at)
        if self.depth == 0 and self.token[:1] in ("%", "@"):
            self.named_at.append(at)
        if self.token[:1] == "%":
            return Operand("local", type, self.parse_name("%", "value"), at)
        return self.parse_constant(type)

    def parse_typed_constant(self) -> Operand:
        return self.parse_constant(self.parse_type())

    def parse_constant(self, type: Type) -> Operand:
        at = self.at
        self.descend()
        kind, value = self._parse_constant(type)
        self.depth -= 1
        return self.constant(kind, type, value, at)

    def constant(self, kind: str, type: Type, value: Any, at: int = 0) -> Operand:
        key: tuple[Any, ...] = (kind, type, value)
        if kind == "expression":
            details = value.details
            key = (value.opcode, type, value.flags, details.get("elem_type"), *value.operands, *details.get("mask", ()))
        known = self._constants.get(key)
        if known is None:
            known = self._constants[key] = Operand(kind, type, value, at)
        return known

    def _require(self, holds: bool, what: str, type: Type, at: int) -> None:
        if not holds:
            raise self.error(f"{what} cannot have type '{type}'", at)

    def _parse_constant(self, type: Type) -> tuple[str, Any]:
        token, at = self.token, self.at
        number = integer_of(token) if token not in ("true", "false") else int(token == "true")
        if number is not None:
            if not isinstance(type, IntegerType) or (token[0] in "tf" and type is not I1):
                raise self.error(f"an integer constant cannot have type '{type}'")
            self.take()
            return "number", number & ((1 << type.width) - 1)
        if token[:1] == "@":
            self._require(isinstance(type, PointerType), "the address of a global", type, at)
            return "global", self.parse_name("@", "global value")
        if token in ("undef", "poison"):
            return self.take(), None
        if self.accept("null"):
            self._require(isinstance(type, PointerType), "null", type, at)
            return "zero", None
        if self.accept("zeroinitializer"):
            return ("number", 0) if isinstance(type, IntegerType | FloatType) else ("zero", None)
        if self.accept("none"):
            self._require(type is TOKEN, "none", type, at)
            return "none", None
        if token.startswith('c"') and token[-1] == '"':
            text = unescape(self.take()[2:-1])
            self._require(type is ArrayType(len(encode(text)), I8), "this string", type, at)
            return "string", text
        if token in _CLOSERS:
            return self._parse_aggregate(type)
        if token in CONSTANT_OPCODES:
            expression = self.parse_expression()
            self._require(expression.type is type, "this expression", type, at)
            return "expression", expression
        if _DECIMAL.fullmatch(token) or _HEXADECIMAL.fullmatch(token):
            return self._parse_float(type)
        return self._parse_special(type)

    def _parse_special(self, type: Type) -> tuple[str, Any]:
        at = self.at
        if self.accept("splat"):
            element = self.in_parentheses(self.parse_typed_constant)
            self._require(isinstance(type, VectorType) and type.element_type is element.type, "this splat", type, at)
            return "splat", element
        if self.token in ("dso_local_equivalent", "no_cfi"):
            return self.take(), self.parse_name("@", "global value")
        if self.token == "ptrauth":
            raise self.error("the llvm dialect has no 'ptrauth' constant")
        if not self.accept("blockaddress"):
            raise self.expected("constant" if self.token[:1] == "%" else "value")
        self.expect("(")
        function = self.parse_name("@", "function name")
        self.expect(",")
        place = function, self.parse_name("%", "basic block name")
        self.expect(")")
        self.file.addressed_blocks.add(place)
        return "blockaddress", place

    def _parse_aggregate(self, type: Type) -> tuple[str, Any]:
        at = self.at
        packed = self.peek() == "{" and self.accept("<")
        opener = self.take()
        parts = self.parse_list(self.parse_typed_constant, _CLOSERS[opener])
        if packed:
            self.expect(">")
        types = tuple([part.type for part in parts])
        if opener == "{":
            fits = isinstance(type, StructType) and type.packed == packed and type.members == types
        elif opener == "[":
            fits = isinstance(type, ArrayType) and type.size == len(types) and set(types) <= {type.element_type}
        else:
            fits = len(set(types)) == 1 and type is VectorType([len(types)], types[0])
        self._require(fits, "these elements", type, at)
        return ("aggregate", tuple(parts)) if parts else ("zero", None)

    def _parse_float(self, type: Type) -> tuple[str, Any]:
        at, token = self.at, self.take()
        match = _HEXADECIMAL.fullmatch(token)
        bits = int(match[2], 16) if match else F64.format.from_float(float(token))
        if not isinstance(type, FloatType):
            self._require(is_float(type), "a floating point constant", type, at)
            if bits:
                raise self.error("the llvm dialect has no constants of type ppc_fp128", at)
            return "zero", None
        letter = match[1] if match else ""
        fits = _FLOAT_LETTERS.get(letter) == type.name and bits >> type.width == 0 if letter else bits >> 64 == 0
        self._require(fits, "this floating point constant", type, at)
        if match and letter == "L":  # the low half is written first, unless there are too few digits for it
            low, high = (match[2][:16], match[2][16:]) if len(match[2]) >= 16 else ("0", match[2])
            bits = int(high or "0", 16) << 64 | int(low, 16)
        elif match and letter == "K":  # the sign and the exponent have the first four digits
            bits = int(match[2][:4], 16) << 64 | int(match[2][4:] or "0", 16)
        elif not letter and type is not F64:
            bits = self._narrow(bits, type, at)
        return "number", bits

    def _narrow(self, bits: int, type: FloatType, at: int) -> int:
        """Floats of every type may be written as doubles."""
        format = type.format
        if F64.format.is_nan(bits) and type.width < 64:  # by hand, since converting would make it quiet
            payload = (bits & (1 << 52) - 1) >> (53 - format.precision)
            return format.inf(F64.format.is_negative(bits)) | (payload or 1)
        narrow = format.convert(bits, F64.format)[0]
        self._require(F64.format.convert(narrow, format)[0] == bits, "this floating point constant", type, at)
        return narrow

    def parse_metadata(self) -> Node | str | Operand | None:
        token = self.token
        if token.startswith('!"') and token[-1] == '"':
            return unescape(self.take()[2:-1])
        if token[:1] == "!" or token == "distinct":
            return self.parse_node()
        if self.accept("null"):
            return None
        if token == "metadata":
            raise self.error("invalid metadata-value-metadata roundtrip")
        return self.parse_operand()

    def parse_node(self) -> Node:
        if self.token[:1] != "!" or not is_number(self.token[1:]):
            return self.parse_node_body(Node(self.at))
        at = self.at
        return self.numbered_node(int(self.take()[1:]), at)

    def numbered_node(self, number: Name, at: int) -> Node:
        node = self.nodes.get(number)
        if node is None:
            node = self.nodes[number] = Node(at)
        return node

    def parse_node_body(self, node: Node) -> Node:
        self.descend()
        node.at, node.defined, node.distinct = self.at, True, self.accept("distinct")
        if self.accept("!"):
            self.expect("{")
            node.items = self.parse_list(self.parse_metadata, "}")
        elif self.token.startswith(("!DI", "!GenericDINode")):
            node.kind = self.take()[1:]
            self.expect("(")
            self.parse_list(lambda: self._parse_field(node), ")")
        else:
            raise self.expected("metadata node")
        self.depth -= 1
        return node

    def _parse_field(self, node: Node) -> None:
        if self.token[-1:] == ":":
            name = self.take()[:-1]
            node.fields[name] = self._parse_field_value()
        else:
            node.items.append(self._parse_field_value())

    def _parse_field_value(self) -> Any:
        token = self.token
        if token[:1] == "!":
            metadata = self.parse_metadata()
            return MetadataString(metadata) if isinstance(metadata, str) else metadata
        if token[:1] == '"':
            return self.parse_string()
        if token in ("true", "false"):
            return self.take() == "true"
        if self.accept("{"):
            return Node(self.at, items=self.parse_list(self.parse_metadata, "}"), defined=True)
        if self.peek() != "|" and integer_of(token) is not None:
            return self.parse_integer()
        if not _RECORD_WORD.fullmatch(token) and self.peek() != "|":
            return self.parse_metadata()
        words = [self.take()]
        while self.accept("|"):
            words.append(self.take())
        return Word("|".join(words))

    def at_attachment(self) -> bool:
        """`!name !0`, and not the start of `!name = ...`."""
        return self.token[:1] == "!" and self.peek() != "="

    def parse_attachment(self, attachments: Attachments) -> None:
        name = unescape(self.take()[1:])
        if name == "dbg":
            self.named_at.append(self.at)
        attachments.append((name, self.parse_node()))
