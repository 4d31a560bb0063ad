"""Write `brogue/dialects/spirv/grammar_table.py` from Khronos's grammar.

    python tools/spirv_grammar.py PREFIX/include/spirv/unified1

PREFIX holds SPIRV-Headers 1.4.350 or later, such as conda-forge's `spirv-headers`.
"""

import json
import re
import sys
from pathlib import Path
from typing import Any

TABLE = Path(__file__).parent.parent / "src/brogue/dialects/spirv/grammar_table.py"
EXTENDED_SETS = {"GLSL.std.450": "extinst.glsl.std.450", "OpenCL.std": "extinst.opencl.std.100"}
HEADER = '''"""SPIR-V {major_version}.{minor_version}.{revision}, written by `tools/spirv_grammar.py`. See `grammar`.

A line is `names;number;version;capabilities;extensions;operands`. An operand is `Kind`, then `?` or `*`, then `:name`.
"""

# Made from the grammar files of SPIRV-Headers, which come with this notice:
#
{notice}

# ruff: noqa: E501
'''

# Intel's drafts, which LLVM writes and Khronos's grammar lacks: each capability with its extension and instructions.
DRAFTS = {
    ("CooperativeMatrixCheckedInstructionsINTEL", 6192, "SPV_INTEL_joint_matrix"): [
        (6193, "CooperativeMatrixLoadChecked", "= pointer x_offset y_offset layout height width stride? MemoryAccess?"),
        (
            6194,
            "CooperativeMatrixStoreChecked",
            "pointer x_offset y_offset object layout height width stride? MemoryAccess?",
        ),
        (6195, "CooperativeMatrixConstructChecked", "= x_offset y_offset height width value"),
    ],
    ("PredicatedIOINTEL", 6257, "SPV_INTEL_predicated_io"): [
        (6258, "PredicatedLoad", "= pointer predicate default_value MemoryAccess?"),
        (6259, "PredicatedStore", "pointer object predicate MemoryAccess?"),
    ],
    ("CooperativeMatrixPrefetchINTEL", 6411, "SPV_INTEL_joint_matrix"): [
        (6449, "CooperativeMatrixPrefetch", "pointer rows columns LiteralInteger layout stride? MemoryAccess?"),
    ],
    ("PackedCooperativeMatrixINTEL", 6434, "SPV_INTEL_joint_matrix"): [],
    ("CooperativeMatrixInvocationInstructionsINTEL", 6435, "SPV_INTEL_joint_matrix"): [
        (6440, "CooperativeMatrixGetElementCoord", "= matrix index"),
    ],
    ("CooperativeMatrixTF32ComponentTypeINTEL", 6436, "SPV_INTEL_joint_matrix"): [],
    ("CooperativeMatrixBFloat16ComponentTypeINTEL", 6437, "SPV_INTEL_joint_matrix"): [],
}


def draft_operands(word: str) -> list[dict[str, str]]:
    """`=` is a result, a word in lower case names an id, and any other is a kind."""
    if word == "=":
        return [{"kind": "IdResultType"}, {"kind": "IdResult"}]
    name = word.rstrip("?")
    return [({"kind": "IdRef", "name": name} if name.islower() else {"kind": name}) | {"quantifier": word[len(name) :]}]


def add_drafts(core: dict[str, Any]) -> None:
    for entry in core["instructions"]:
        if "PipeBlocking" in entry["opname"]:  # the grammar takes the first two operands for a result
            entry["operands"] = [*draft_operands("pipe"), *draft_operands("pointer"), *entry["operands"][2:]]
    capabilities = next(kind for kind in core["operand_kinds"] if kind["kind"] == "Capability")["enumerants"]
    for (capability, number, extension), instructions in DRAFTS.items():
        if all(each["value"] != number for each in capabilities):
            capabilities.append({"enumerant": capability, "value": number, "version": "", "extensions": [extension]})
            for opcode, name, words in instructions:
                operands = [each for word in words.split() for each in draft_operands(word)]
                entry = {"opname": f"Op{name}INTEL", "opcode": opcode, "version": "", "capabilities": [capability]}
                core["instructions"].append(entry | {"operands": operands})


def operand(entry: dict[str, Any]) -> str:
    name = "_".join(re.findall("[a-z0-9]+", entry.get("name", "").split(",")[0].lower()))
    return entry["kind"] + entry.get("quantifier", "") + (f":{name}" if name else "")


def line(entry: dict[str, Any]) -> str:
    names = [entry.get("opname") or entry["enumerant"], *entry.get("aliases", ())]
    version = entry.get("version", "1.0").replace("None", "")
    last = f"-{entry['lastVersion']}" if "lastVersion" in entry else ""
    columns = [
        " ".join(names),
        str(int(str(entry.get("opcode", entry.get("value"))), 0)),
        version + last,
        " ".join(entry.get("capabilities", ())),
        " ".join(entry.get("extensions", ())),
        " ".join(map(operand, entry.get("operands") or entry.get("parameters", ()))),
    ]
    return ";".join(columns)


def section(name: str, tables: dict[str, list[dict[str, Any]]]) -> str:
    texts = {key: "".join(line(entry) + "\n" for entry in entries) for key, entries in tables.items()}
    return f"\n{name} = {{\n" + "".join(f'    "{key}": """\\\n{text}""",\n' for key, text in texts.items()) + "}\n"


def main(folder: Path) -> None:
    core = json.loads((folder / "spirv.core.grammar.json").read_text())
    add_drafts(core)
    sets = {"": core["instructions"]}
    for name, stem in EXTENDED_SETS.items():
        sets[name] = json.loads((folder / f"{stem}.grammar.json").read_text())["instructions"]
    text = HEADER.format(notice="\n".join(f"# {each}".rstrip() for each in core["copyright"]), **core)
    text += section("INSTRUCTIONS", sets)
    for name, category in (("VALUE_ENUMS", "ValueEnum"), ("BIT_ENUMS", "BitEnum")):
        kinds = [kind for kind in core["operand_kinds"] if kind["category"] == category]
        text += section(name, {kind["kind"]: kind["enumerants"] for kind in kinds})
    TABLE.write_text(text)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
