"""The classes of the ops in pd.td. `brogue tblgen pd --gen-python-stubs` writes their types, in ops.pyi."""

from brogue.dialects.pd.dialect import DIALECT
from brogue.ods import classes_of

globals().update(classes_of(DIALECT))
