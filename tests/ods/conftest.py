import textwrap

import pytest

import brogue

HEADER = """\
include "mlir/IR/OpBase.td"
include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/EnumAttr.td"
include "mlir/IR/OpAsmInterface.td"
include "mlir/IR/Properties.td"
include "mlir/IR/SymbolInterfaces.td"
include "mlir/Interfaces/ControlFlowInterfaces.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"
def D : Dialect { let name = "d"; let cppNamespace = "::ns"; let useDefaultTypePrinterParser = 1; }
class D_Op<string name, list<Trait> traits = []> : Op<D, name, traits>;
"""


@pytest.fixture(autouse=True)
def private_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("BROGUE_CACHE_DIR", str(tmp_path / "cache"))


class Bench:
    """A context, and files to load into it. `td` supplies the dialect `d` and the class `D_Op`."""

    def __init__(self, folder):
        self.folder = folder
        self.context = brogue.Context(allow_unregistered=True)
        self.first_line = HEADER.count("\n") + 1

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip("\n"))
        return path

    def td(self, text, name="d.td"):
        return brogue.load(self.write(name, HEADER + textwrap.dedent(text).lstrip("\n")), self.context)[0]

    def py(self, text, name="hooks.py"):
        return brogue.load(self.write(name, text), self.context)

    def parse(self, text):
        return brogue.parse(text, self.context)

    def lines(self, text, **options):
        """The printed ops, without the module around them."""
        return [line.strip() for line in brogue.to_text(self.parse(text), **options).strip().splitlines()[1:-1]]

    def error(self, text):
        with pytest.raises(brogue.Error) as caught:
            self.parse(text)
        return caught.value.message

    def use(self, name, operands="", results="", properties=""):
        """An op in generic form, after one that makes its operands."""
        count = len(brogue.parse(f'"x.y"() : () -> ({operands})', self.context).regions[0].entry.first_op.results)
        source = f'%v:{count} = "x.source"() : () -> ({operands})\n' if count else ""
        values = ", ".join(f"%v#{at}" for at in range(count))
        return f'{source}"{name}"({values}) {properties and f"<{{{properties}}}>"} : ({operands}) -> ({results})'

    def unchecked(self, text):
        found = brogue.partly_verified(self.parse(text), self.context)
        return {op.name: reasons for op, reasons in found}


@pytest.fixture
def bench(tmp_path):
    return Bench(tmp_path)
