"""List the public names in MLIR's and LLVM's headers that the C++ interpreter's tables lack.

Usage: python tools/missing_names.py $(llvm-config-22 --includedir)

A class is listed with the members that it lacks. Overloads are not told apart.
"""

import sys
from pathlib import Path

from brogue.cpp.deduction import range_of
from brogue.cpp.reading.bodies import read_outline
from brogue.cpp.reading.macros import Preprocessor
from brogue.cpp.scopes import Class, Template
from brogue.cpp.types import INT
from brogue.ir.context import Context
from brogue.ods.binding.program import program_of
from brogue.ods.library import Library

HEADERS = {
    "mlir/IR/{}": """OpImplementation.h DialectImplementation.h Builders.h OperationSupport.h Operation.h Block.h
        Region.h Value.h ValueRange.h TypeRange.h Types.h Attributes.h BuiltinTypes.h BuiltinTypes.h.inc
        BuiltinTypeInterfaces.h.inc BuiltinAttributes.h BuiltinAttributes.h.inc BuiltinLocationAttributes.h.inc
        BuiltinAttributeInterfaces.h.inc Location.h Diagnostics.h SymbolTable.h TypeUtilities.h AffineExpr.h AffineMap.h
        IntegerSet.h Matchers.h""",
    "mlir/Interfaces/{}": "FunctionImplementation.h FunctionInterfaces.h.inc CallInterfaces.h InferTypeOpInterface.h",
    "llvm/ADT/{}.h": """APInt APSInt APFloat ArrayRef SmallVector SmallString StringRef StringExtras StringSwitch Twine
        STLExtras DenseMap DenseSet SetVector MapVector StringMap BitVector TypeSwitch Sequence bit""",
    "llvm/Support/{}.h": "MathExtras raw_ostream",
}
GENERATED = {"h.inc": "#define GET_TYPEDEF_CLASSES 1\n#define GET_ATTRDEF_CLASSES 1\n"}
program = program_of(Library(Context()).environment())


def members_lacking(entity: object, declaration: dict) -> list[str]:
    if isinstance(entity, Template):
        entity = entity.instance(*[INT] * len(entity.parameters))
    if not isinstance(entity, Class):
        return []
    owners = [entity, *[program.library("llvm::Range", INT)] * (range_of(entity) is not None)]
    public = [name for name, listed in declaration["members"].items() if any("hidden" not in each for each in listed)]
    return [name for name in public if name[0].isalpha() and not any(each.find(name) for each in owners)]


def report(path: Path) -> None:
    text = GENERATED.get(path.name.partition(".")[2], "") + path.read_text(encoding="utf-8")
    lacking = []
    for name, (declaration, *_) in read_outline(Preprocessor().run(text)).items():
        if not name.isidentifier() or "detail" in declaration["namespace"] or "special" in declaration:
            continue
        found = [entity for each in program.in_library(name) for entity in each.entities()]
        if not found:
            lacking.append(name)
        elif declaration["kind"] == "class" and (members := members_lacking(found[0], declaration)):
            print(f"{name}:", *members)
    print(f"{path.name}:", *lacking)


if __name__ == "__main__":
    for pattern, names in HEADERS.items():
        for name in names.split():
            report(Path(sys.argv[1], pattern.format(name)))
