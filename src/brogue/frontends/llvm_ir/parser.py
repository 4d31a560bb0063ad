"""What stands at the top of a .ll file: globals, functions, types, attribute groups and metadata."""

from __future__ import annotations

from typing import Final

from brogue.dialects.llvm import enums
from brogue.dialects.llvm.types import VOID
from brogue.frontends.llvm_ir import keywords
from brogue.frontends.llvm_ir.lexer import Name, is_number, name_of, unescape
from brogue.frontends.llvm_ir.repeats import RepeatParser
from brogue.frontends.llvm_ir.syntax import Attributes, BasicBlock, File, GlobalValue, Node, Signature
from brogue.ir.term import Type
from brogue.support.diagnostics import Error

_UNNAMED_ADDR: Final = ("unnamed_addr", "local_unnamed_addr")
_GROUP_ATTRIBUTES: Final = keywords.FUNCTION_ATTRIBUTES | {"align"}


class _Locals:
    """The names of one function. What has none takes the next number."""

    def __init__(self, parser: Parser) -> None:
        self.parser = parser
        self.names: set[Name] = set()
        self.next = 0

    def define(self, name: Name | None, at: int) -> Name:
        name = self.next if name is None else name
        if name in self.names:
            raise self.parser.error(f"multiple definition of local value named '{name}'", at)
        if isinstance(name, int):
            self.next = name + 1
        self.names.add(name)
        return name


class Parser(RepeatParser):
    def parse_module(self) -> File:
        try:
            while self.token:
                self._parse_entity()
        except Error as error:  # the constructors of types give no place
            raise error.at(self.position(self.previous)) from None
        for number, node in self.nodes.items():
            if not node.defined:
                raise self.error(f"use of undefined metadata '!{number}'", node.at)
        return self.file

    def _parse_entity(self) -> None:
        file, sigil = self.file, self.token[0]
        if sigil == "!":
            self._parse_metadata_definition()
        elif self.token == "define":
            self._parse_definition()
        elif self.token == "declare":
            self._parse_header(_Locals(self))
        elif sigil == "@":
            self._parse_global()
        elif sigil == "%":
            self.parse_type_definition()
        elif sigil == "$":
            name = self._parse_comdat_name()
            self.expect("=")
            self.expect("comdat")
            file.comdats[str(name)] = self.expect_any(enums.COMDAT.cases, "selection kind")
        elif self.accept("attributes"):
            group = f"#{self.parse_name('#', 'attribute group id')}"
            self.expect("=")
            self.expect("{")
            file.groups[group] = self.parse_attributes(_GROUP_ATTRIBUTES)
            self.expect("}")
        elif self.accept("module"):
            self.expect("asm")
            file.assembly += filter(None, self.parse_string().split("\n"))
        elif self.token == "source_filename" or self.accept("target"):
            key = self.expect_any(("source_filename", "triple", "datalayout"), "'triple' or 'datalayout'")
            self.expect("=")
            file.settings[key] = self.parse_string(), self.previous
        elif sigil == "^":  # the summary for ThinLTO, which LLVM computes from the rest
            self.take()
            self.expect("=")
            self.take()
            self.parse_group() if self.token == "(" else self.take()
        elif not self._skip_use_order():
            raise self.expected("top-level entity")

    def _parse_comdat_name(self) -> Name:
        return self.parse_name("$", "comdat")

    def _skip_use_order(self) -> bool:
        if not self.accept_any(("uselistorder", "uselistorder_bb")):
            return False
        while not (self.token == "{" and is_number(self.peek())):
            self.take()
        self.take()
        self.parse_list(self.parse_unsigned, "}")
        return True

    def _parse_metadata_definition(self) -> None:
        at = self.at
        if is_number(self.token[1:]):
            node = self.parse_node()
            if node.defined:
                raise self.error("metadata id is already used", at)
            self.expect("=")
            self.parse_node_body(node)
            return
        name = unescape(self.take()[1:])
        for token in "=!{":
            self.expect(token)
        self.file.named_metadata.setdefault(name, Node(at)).items += self.parse_list(self.parse_node, "}")

    def _declare(self, symbol: GlobalValue) -> None:
        if self.file.symbols.setdefault(symbol.name, symbol) is not symbol:
            raise self.error(f"redefinition of global '@{symbol.name}'", symbol.at)

    def _parse_linkage(self, symbol: GlobalValue) -> str | None:
        linkage = self.accept_any(enums.LINKAGE.cases)
        is_local = self.accept_any(("dso_local", "dso_preemptable")) == "dso_local"
        visibility = (self.accept_any(("default", "hidden", "protected")) or "").replace("default", "")
        is_local |= linkage in ("private", "internal") or (bool(visibility) and linkage != "extern_weak")
        symbol.details |= {"linkage": linkage or "external", "dso_local": is_local, "linker_visibility": visibility}
        if self.token in ("dllimport", "dllexport"):
            symbol.flags.append(self.take())
        return linkage

    def _parse_unnamed_addr(self, symbol: GlobalValue) -> None:
        if self.token in _UNNAMED_ADDR:
            symbol.details["unnamed_addr"] = self.take()

    def _accept_property(self, symbol: GlobalValue) -> bool:
        has_storage = symbol.kind not in ("alias", "ifunc")
        if has_storage and self.accept("section"):
            symbol.details["section"] = self.parse_string()
        elif has_storage and self.accept("align"):
            symbol.details["alignment"] = self.parse_alignment()
        elif has_storage and self.accept("comdat"):
            symbol.has_own_comdat = self.token != "("
            symbol.comdat = str(symbol.name if symbol.has_own_comdat else self.in_parentheses(self._parse_comdat_name))
        elif self.token in ("partition", "code_model"):
            keyword = self.take()
            symbol.flags.append(f"{keyword}={self.parse_string()}")
        elif self.token in keywords.SANITIZER_FLAGS:
            symbol.flags.append(self.take())
        elif self.at_attachment():
            self.parse_attachment(symbol.metadata)
        else:
            return False
        return True

    def _parse_global(self) -> None:
        at = self.at
        symbol = GlobalValue("", self.parse_name("@", "global name"), at)
        self._declare(symbol)
        self.expect("=")
        linkage = self._parse_linkage(symbol)
        if self.accept("thread_local"):
            symbol.details["thread_local"] = True
            symbol.flags += self.parse_group() if self.token == "(" else []
        self._parse_unnamed_addr(symbol)
        if self.token == "addrspace":
            symbol.details["addr_space"] = self.parse_address_space()
        if self.accept("externally_initialized"):
            symbol.details["externally_initialized"] = True
        symbol.kind = self.expect_any(("global", "constant", "alias", "ifunc"), "'global' or 'constant'")
        symbol.type = self.parse_type()
        if symbol.kind in ("alias", "ifunc"):
            self.expect(",")
            if self.token in keywords.CONSTANT_OPCODES:
                expression = self.parse_expression()
                symbol.initializer = self.constant("expression", expression.type, expression, expression.at)
            else:
                symbol.initializer = self.parse_typed_constant()
        elif linkage not in ("external", "extern_weak"):
            symbol.initializer = self.parse_constant(symbol.type)
        while self.accept(","):
            if not self._accept_property(symbol):
                raise self.expected("a property of a global")
        symbol.attributes = self.parse_attributes(())

    def _parse_definition(self) -> None:
        names = _Locals(self)
        function = self.accept_known_header()
        if function is None:
            function = self._parse_header(names)
            self.expect("{")
            self.learn_header(function)
        else:
            self._declare(function)
            assert function.signature is not None
            for hole in self.shapes.names[1 : 1 + len(function.signature.parameters)]:
                function.arguments.append(names.define(hole.name, hole.at))
        while not function.blocks or not self.accept("}"):
            if not self._skip_use_order():
                block = self._parse_block(names)
                function.blocks[block.name] = block

    def _parse_header(self, names: _Locals) -> GlobalValue:
        function = GlobalValue("function", "", self.at)
        self.take()
        while self.at_attachment():
            self.parse_attachment(function.metadata)
        self._parse_linkage(function)
        convention = self.parse_convention()
        result = self.parse_attributes(keywords.PARAMETER_ATTRIBUTES)
        return_type = self.parse_type()
        function.at = self.at
        self.named_at.append(self.at)
        function.name = self.parse_name("@", "function name")
        self._declare(function)
        parameters: list[Attributes] = []

        def parse_parameter() -> Type | None:
            if self.accept("..."):
                return None
            type = self.parse_type()
            parameters.append(self.parse_attributes(keywords.PARAMETER_ATTRIBUTES))
            name = None
            if self.token[:1] == "%":
                self.named_at.append(self.at)
                name = self.parse_name("%", "name")
            function.arguments.append(names.define(name, self.previous))
            return type

        self.expect("(")
        function.type = type = self.function_type(return_type, self.parse_list(parse_parameter, ")"))
        self._parse_unnamed_addr(function)
        if self.token == "addrspace":
            function.details["addr_space"] = self.parse_address_space()
        function.signature = Signature(
            type, convention, self.parse_attributes(keywords.FUNCTION_ATTRIBUTES), result, parameters
        )
        self._parse_function_properties(function)
        return function

    def _parse_function_properties(self, function: GlobalValue) -> None:
        while True:
            if self.accept("gc"):
                function.details["garbage_collector"] = self.parse_string()
            elif self.accept("personality"):
                type = self.parse_type()
                self.named_at.append(self.at)
                function.personality = self.parse_constant(type)
            elif self.token in ("prefix", "prologue"):
                raise self.error(f"the llvm dialect cannot express the {self.token} data of a function", self.at)
            elif not self._accept_property(function):
                return

    def _parse_block(self, names: _Locals) -> BasicBlock:
        at = self.at
        block = BasicBlock(names.define(name_of(self.take()[:-1]) if self.token[-1:] == ":" else None, at), at)
        while True:
            at, name = self.at, None
            if self.token.startswith("%"):
                name = self.parse_name("%", "name")
                self.expect("=")
            instruction = self.read_instruction()
            if instruction.type is not VOID:
                instruction.name = names.define(name, at)
            elif name is not None:
                raise self.error("instructions returning void cannot have a name", at)
            if instruction.opcode == "phi" and block.instructions:
                raise self.error("phi nodes must come first in their block", at)
            (block.phis if instruction.opcode == "phi" else block.instructions).append(instruction)
            if instruction.opcode in keywords.TERMINATORS:
                return block
