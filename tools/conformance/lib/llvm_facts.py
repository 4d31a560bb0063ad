"""What a module of LLVM IR says, in a form that does not depend on numbering or order.

LLVM verifies and prints the module. Each instruction, debug record, symbol, type and node of metadata is then one fact:
its text, with attribute groups spelled out. A reference to a value stands for the text that defines it. A reference to
a node stands for a digest of the nodes up to `_REACH` steps from it, which are facts themselves.
"""

from __future__ import annotations

import re
import subprocess
from collections import Counter
from hashlib import blake2b

from lib.runner import llvm_tool

_REACH = 3
_STRING = r'"[^"]*"'
_NODE = re.compile(rf"{_STRING}|(![0-9]+)")
_GROUP = re.compile(rf"{_STRING}|(#[0-9]+)")
_LOCAL = re.compile(rf"(%[-\w$.]+|%{_STRING})|{_STRING}")
_COMMENT = re.compile(rf"({_STRING})|\s*;.*")
_CONTINUED = re.compile(r"\n(?: {4,}(?=[^ #])|  (?=\]))")  # the further lines of a switch, an invoke or a landing pad
_INCOMING = re.compile(r"\[ (.*?), %[^ ]* \],? ?")
_LOOP = re.compile(r"distinct !\{(![0-9]+), (.*)\}")


def printed(text: bytes) -> str:
    """LLVM only warns of bad debug information, and drops it, so a warning counts as an error."""
    done = subprocess.run([llvm_tool("opt"), "-S", "-passes=verify"], input=text, capture_output=True)
    if done.returncode or done.stderr:
        raise ValueError(done.stderr.decode(errors="replace")[:2000])
    return done.stdout.decode(errors="replace")


def _replace(pattern: re.Pattern[str], meanings: dict[str, str], text: str) -> str:
    return pattern.sub(lambda match: meanings.get(match[1], match[0]), text)


def _digest(text: str) -> str:
    return blake2b(text.encode(), digest_size=6).hexdigest()


def _node_texts(nodes: dict[str, str]) -> dict[str, str]:
    texts = dict.fromkeys(nodes, "")
    for _ in range(_REACH + 1):
        digests = {name: f"!{_digest(text)}" for name, text in texts.items()}
        for name, text in nodes.items():
            loop = _LOOP.fullmatch(text)
            texts[name] = _replace(_NODE, digests, text)
            if loop and loop[1] == name:  # its hints are in no order
                texts[name] = f"distinct !{{self, {sorted(_replace(_NODE, digests, loop[2]).split(', '))}}}"
    return texts


def _function_facts(lines: list[str], types: set[str]) -> list[str]:
    def without_names(text: str, meanings: dict[str, str]) -> str:
        return _LOCAL.sub(lambda m: m[0] if m[1] is None or m[1] in types else meanings.get(m[1], "%"), text)

    def ordered(text: str) -> str:
        return f"{_INCOMING.sub('', text)} {sorted(_INCOMING.findall(text))}" if text.startswith("phi ") else text

    header, *body = lines
    parameters = [name for name in _LOCAL.findall(header) if name and name not in types]
    meanings = {name: f"%arg{index}" for index, name in enumerate(parameters)}
    instructions = []
    for line in body:
        name, _, text = line.partition(" = ") if line.startswith("%") else ("", "", line)
        meanings[name] = f"%{_digest(ordered(without_names(text, {})))}"
        instructions.append(text)
    symbol = header[header.index("@") :].partition("(")[0]
    return [
        without_names(header, {}),
        *[f"{symbol}: {ordered(without_names(text, meanings))}" for text in instructions],
    ]


def facts(text: bytes) -> Counter[str]:
    whole = _CONTINUED.sub(" ", printed(text)).replace("@mlir.llvm.nameless_global_", "@")
    lines = [(_COMMENT.sub(r"\1", line) if ";" in line else line).strip() for line in whole.splitlines()]
    groups = dict(re.findall(r"(?m)^attributes (#[0-9]+) = (.*)", whole))
    nodes = _node_texts(dict(re.findall(r"(?m)^(![0-9]+) = (.*)", whole)))
    types = set(re.findall(r"(?m)^(%.*) = type ", whole))
    digests = {name: f"!{_digest(text)}" for name, text in nodes.items()}
    found = Counter(nodes.values())
    function: list[str] = []
    for line in lines:
        if not line or line.endswith(":") or re.match(r"![0-9]|attributes ", line):
            continue
        line = _replace(_GROUP, groups, _replace(_NODE, digests, line))
        if line == "}":
            found.update(_function_facts(function, types))
            function = []
        elif function or line.startswith("define "):
            function.append(line)
        elif line.startswith("!"):
            name, _, listed = line.partition(" = !{")
            found.update(f"{name}: {each}" for each in listed[:-1].split(", "))
        else:
            found[re.sub(r", %[-\w$.]+\)", ")", line) if "blockaddress" in line else line] += 1
    return found
