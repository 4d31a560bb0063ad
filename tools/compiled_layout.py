"""Takes unused words out of the two objects that IR has most of. `setup.py` calls `shrink_objects`.

mypyc gives each object a pointer to a table of methods, which a `Use` never needs, since nothing derives from it. And
it gives a `Value` a dictionary and a list of weak references, only because the class is generic. Without those, each
is 16 bytes smaller. If the C still used the pointer, it would not compile.
"""

import re
from pathlib import Path

_VALUE_SIZE = r"sizeof\(brogue___ir___core___ValueObject\)"
_CUTS = [
    (r"    CPyVTableItem \*vtable;\n([^{}]*\} brogue___ir___core___UseObject;)", r"\1"),
    (r"    self->vtable = ir___core___Use_vtable;\n", ""),
]
# From Python 3.12 on, mypyc leaves these two to Python, which keeps them elsewhere.
_CUTS_BEFORE_3_12 = [
    (rf"(\.tp_basicsize = {_VALUE_SIZE}) \+ 2\*sizeof\(PyObject \*\)", r"\1"),
    (rf"(?m)^    (\{{\"__dict__\"|Py_VISIT|Py_CLEAR|\.tp_dictoffset|\.tp_weaklistoffset).*{_VALUE_SIZE}.*\n", ""),
    (r"(ir___core___Value_dealloc\(\w+ \*self\)\n\{\n.*\n)    PyObject_ClearWeakRefs.*\n", r"\1"),
]


def shrink_objects(folder: Path, has_own_dictionary: bool) -> bool:
    """Rewrite mypyc's C in `folder`, and return whether each cut could be made."""
    paths = [folder / "__native_brogue_compiled.h", folder / "__native_brogue___ir___core.c"]
    texts = [path.read_text(encoding="utf-8") for path in paths]
    for pattern, replacement in _CUTS + (_CUTS_BEFORE_3_12 if has_own_dictionary else []):
        if not any(re.search(pattern, text) for text in texts):
            return False
        texts = [re.sub(pattern, replacement, text) for text in texts]
    for path, text in zip(paths, texts, strict=True):
        path.write_text(text, encoding="utf-8")
    return True
