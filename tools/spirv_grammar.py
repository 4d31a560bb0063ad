"""Write `brogue/dialects/spirv/grammar_table.py` from Khronos's grammar.

    python tools/spirv_grammar.py PREFIX/include/spirv/unified1

PREFIX holds SPIRV-Headers 1.4.335 or later, such as conda-forge's `spirv-headers`.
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
