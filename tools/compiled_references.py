"""Makes instances of compiled classes give back their reference to their class. `setup.py` calls `release_classes`.

CPython counts a reference from each instance to its class, and leaves it to the compiled base class to report that to
the collector and to drop it. mypyc 2.5 does neither, so a class of ops or types that ever had an instance would never
be freed, and nor would its dialect.
"""

import re
from pathlib import Path

_FREE = "Py_TYPE(self)->tp_free((PyObject *)self);"
_FREE_AND_RELEASE = "{ PyTypeObject *type = Py_TYPE(self); type->tp_free((PyObject *)self); Py_DECREF(type); }"
_TRAVERSE = re.compile(r"^\w+_traverse\(\w+ \*self, visitproc visit, void \*arg\)\n\{", re.MULTILINE)


def release_classes(c_file: Path) -> int:
    """Rewrite one file of mypyc's C, and return the number of classes in it."""
    text = c_file.read_text(encoding="utf-8")
    changed = _TRAVERSE.sub(r"\g<0> Py_VISIT(Py_TYPE(self));", text.replace(_FREE, _FREE_AND_RELEASE))
    c_file.write_text(changed, encoding="utf-8")
    return text.count(_FREE)
