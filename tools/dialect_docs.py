"""Writes docs/reference/dialects/NAME.md for each built-in dialect: `python tools/dialect_docs.py`."""

from pathlib import Path

from brogue.cli.main import main
from brogue.ir.context import BUILT_IN

if __name__ == "__main__":
    folder = Path(__file__).parent.parent / "docs" / "reference" / "dialects"
    folder.mkdir(exist_ok=True)
    raise SystemExit(max(main(["tblgen", name, "--gen-dialect-doc", "-o", f"{folder}/{name}.md"]) for name in BUILT_IN))
