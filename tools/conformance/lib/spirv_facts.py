"""What a SPIR-V binary says, as facts that do not depend on its ids or their order. It reads `spirv-dis`, not brogue.

A value is named by a digest of its instruction, its decorations and, in turn, its operands. So a fact changes if any
operand, literal or decoration that leads to it does. These do not count, as they cannot change a result: debug
information, blocks that nothing reaches, unused types and constants, the signedness of a value's integers, and whether
a constant that no launch can change is spelled as a specialisation constant.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from hashlib import blake2b

from lib.meaning import pipe

_WORD = re.compile(r'"(?:[^"\\]|\\.)*"|\S+', re.DOTALL)
_LINE = re.compile(r'(?:"(?:[^"\\]|\\.)*"|[^"\n])+', re.DOTALL)
_WITHOUT_MEANING = """OpSource OpSourceContinued OpSourceExtension OpName OpMemberName OpModuleProcessed OpLine OpNoLine
    OpNop OpLabel OpBranch OpUndef OpFunctionEnd OpUnreachable OpExtInstWithForwardRefsKHR""".split()
_HEADER = ("OpCapability", "OpExtension", "OpMemoryModel", "OpEntryPoint", "OpExecutionMode", "OpExecutionModeId")
_BRANCHES = ("OpBranch", "OpBranchConditional", "OpSwitch")
_ZEROS = (["0"], ["0x0p+0"])
# A `break` inside a selection becomes a flag, with a phi and a branch of its own.
_MAY_BE_ADDED = ("OpPhi", "OpBranchConditional")


def differences(before: bytes, after: bytes) -> list[str]:
    """Each fact that only one of the binaries has."""
    old, new = _Module(before).facts(), _Module(after).facts()
    added = [fact for fact in new - old if not fact.startswith(_MAY_BE_ADDED) or " with " in fact]
    return [f"lost {fact}" for fact in old - new] + [f"added {fact}" for fact in added]


class _Module:
    def __init__(self, binary: bytes) -> None:
        text = pipe(binary, ["spirv-dis", "--raw-id", "--no-header", "--no-indent", "-"]).decode(errors="replace")
        self.version = binary[4:8]
        self.instructions: list[tuple[str, list[str], str]] = []  # the result, the words, and the block's label
        self.definitions: dict[str, list[str]] = {}
        self.decorations: dict[str, list[list[str]]] = defaultdict(list)
        self.names: dict[tuple[str, bool], str] = {}
        self.open: list[str] = []
        successors: dict[str, list[str]] = defaultdict(list)
        label, is_first = "", False
        for line in _LINE.findall(text):
            words = _WORD.findall(line)
            result, words = (words[0], words[2:]) if words[1:2] == ["="] else ("", words)
            self.definitions[result] = words
            if words[0] == "OpFunction":
                is_first = True
            elif words[0] == "OpLabel":
                label = result
                successors[""] += [label] * is_first
                is_first = False
            elif words[0] == "OpFunctionEnd":
                label = ""
            elif words[0] in _BRANCHES:
                successors[label] += words[2:3] if self.is_set_flag(words[1]) else words[1:]
            if "Decorate" in words[0]:
                self.decorate(words)
            else:
                self.instructions.append((result, words, label))
        self.reached, pending = set(), [""]
        while pending:
            if (block := pending.pop()) not in self.reached:
                self.reached.add(block)
                pending += successors[block]

    def is_set_flag(self, id: str) -> bool:
        """Where each way through a selection is a `break`, its flag is always true."""
        name, *operands = self.definitions.get(id, [""])
        return name == "OpPhi" and all(
            self.definitions.get(each, [""])[0] == "OpConstantTrue" for each in operands[1::2]
        )

    def decorate(self, words: list[str]) -> None:
        if words[0] == "OpGroupDecorate":
            for target in words[2:]:
                self.decorations[target] += self.decorations[words[1]]
        elif words[0] == "OpGroupMemberDecorate":
            for target, member in zip(words[2::2], words[3::2], strict=True):
                self.decorations[target] += [[member, *each] for each in self.decorations[words[1]]]
        else:
            self.decorations[words[1]].append(words[2:])

    def source(self, id: str, seen: frozenset[str] = frozenset()) -> str:
        """Looks through a change of signedness, and through a phi that only passes one value on."""
        words = self.definitions[id]
        is_sum = words[0] == "OpSpecConstantOp" and words[2] == "IAdd" and self.is_zero(words[4])
        if words[0] == "OpBitcast" or is_sum:
            operand = words[3 if is_sum else 2]
            if self.name(words[1]) == self.name(self.definitions[operand][1]):
                return self.source(operand, seen)
        if words[0] == "OpPhi" and id not in seen and not self.decorations[id]:
            edges = zip(words[2::2], words[3::2], strict=True)
            values = {value for value, label in edges if label in self.reached}
            values = {value for value in values if not self.is_undefined(value)}
            if len(values) == 1:
                return self.source(values.pop(), seen | {id})
        return id

    def is_undefined(self, id: str, seen: frozenset[str] = frozenset()) -> bool:
        name, *operands = self.definitions[id]
        if name == "OpPhi" and id not in seen:
            return all(self.is_undefined(value, seen | {id}) for value in operands[1::2])
        return name == "OpUndef"

    def is_zero(self, id: str) -> bool:
        name, _, *rest = self.definitions[id]
        is_composite = name == "OpConstantComposite" and all(map(self.is_zero, rest))
        return name == "OpConstantNull" or is_composite or (name == "OpConstant" and rest in _ZEROS)

    def name(self, word: str, is_exact: bool = False) -> str:
        if word not in self.definitions:
            return word
        id = self.source(word)
        if (id, is_exact) not in self.names:
            if id in self.open:
                return "itself"
            self.open.append(id)
            text = self.describe(id, self.definitions[id], is_exact)
            self.open.pop()
            self.names[id, is_exact] = blake2b(text.encode(), digest_size=4).hexdigest()
        return self.names[id, is_exact]

    def describe(self, id: str, words: list[str], is_exact: bool = False) -> str:
        name, *operands = words
        own = [each for each in self.decorations[id] if each != ["BuiltIn", "WorkgroupSize"] or name == "OpVariable"]
        if name.startswith("OpSpecConstant") and not any(each[0] == "SpecId" for each in own):
            name = name.replace("Spec", "")
        if name.startswith("OpConstant") and self.is_null(id):
            name, operands = "OpConstantNull", operands[:1]
        elif name == "OpConstant" and self.definitions[operands[0]][0] == "OpTypeInt":
            operands[1] = str(int(operands[1], 0) % (1 << int(self.definitions[operands[0]][1])))
        elif name == "OpTypeInt" and not is_exact:
            operands = operands[:1]
        elif name == "OpTypeArray":
            return f"{name} {self.name(operands[0], is_exact)} {self.number(operands[1])}{self.marks(own)}"
        elif name == "OpTypePointer" and operands[0] == "PhysicalStorageBuffer":
            operands = [operands[0], self.definitions[operands[1]][0]]  # it may lead back; its uses tell the rest
        elif name == "OpTypeCooperativeMatrixKHR":
            operands[1:] = map(self.number, operands[1:])
        elif name == "OpPhi":
            operands = operands[:1]
        elif name == "OpCopyLogical":
            name = "OpCopyObject"
        is_exact = name == "OpVariable" or (is_exact and name.startswith("OpType"))
        return " ".join([name, *(self.name(each, is_exact) for each in operands)]) + self.marks(own)

    def is_null(self, id: str) -> bool:
        name, _, *rest = self.definitions[id]
        if any(each[0] == "SpecId" for each in self.decorations[id]):
            return False
        if name.endswith("ConstantComposite"):
            return all(map(self.is_null, rest))
        return name.endswith(("ConstantNull", "ConstantFalse")) or (name.endswith("Constant") and rest in _ZEROS)

    def number(self, id: str) -> str:
        words = self.definitions.get(id, [])
        if words[:1] == ["OpConstantNull"]:
            return "0"
        is_plain = words[:1] in (["OpConstant"], ["OpSpecConstant"]) and not self.decorations[id]
        return words[2] if is_plain else self.name(id)

    def marks(self, decorations: list[list[str]]) -> str:
        # brogue writes this default out where the binary leaves it unsaid.
        said = [each for each in decorations if each not in (["Aliased"], ["AliasedPointer"])]
        return "".join(sorted({" with " + " ".join(map(self.name, each)) for each in said}))

    def facts(self) -> Counter[str]:
        found = Counter([f"version {self.version.hex()}"])
        built_in = [
            self.definitions[id][2:]
            for id, own in list(self.decorations.items())
            if ["BuiltIn", "WorkgroupSize"] in own and self.definitions[id][0].endswith("Composite")
        ]
        in_function = False
        for id, words, label in self.instructions:
            in_function = words[0] == "OpFunction" or (in_function and words[0] != "OpFunctionEnd")
            is_debug = words[0] == "OpExtInst" and "DebugInfo" in self.definitions[words[2]][1]
            if words[0] in _WITHOUT_MEANING or is_debug or label not in self.reached:
                continue
            if words[0].startswith("OpExecutionMode") and words[2] in ("LocalSize", "LocalSizeId"):
                if not built_in:
                    found[f"workgroup {[*map(self.number, words[3:])]}"] = 1
            elif words[0] in _HEADER:
                found[self.describe("", words)] = 1
            elif in_function or "Variable" in words[0] or words[0] == "OpExtInst" or self.has_spec_id(id):
                if not id or self.source(id) == id:
                    found[self.describe(id, words)] += 1
                    self.name(id)  # now, so that the recursion stays shallow
        for sizes in built_in:
            found[f"workgroup {[*map(self.number, sizes)]}"] = 1
        return found

    def has_spec_id(self, id: str) -> bool:
        return any(each[0] == "SpecId" for each in self.decorations[id])
