"""Reads VHLO, the versioned form in which `jax.export` stores a program.

The reader of bytecode takes `DIALECT` for `vhlo`. `terms` decodes each type and attribute straight to the ordinary one
that it stands for. `ops` gives each version of an op a class that only holds its properties, and `upgrade` then puts
the ordinary op in the place of each. No `vhlo` is left in the module.
"""

from brogue.dialects.stablehlo.versioned import ops, terms
from brogue.dialects.stablehlo.versioned.upgrading import upgrade
from brogue.ir.dialect import Dialect

DIALECT = Dialect("vhlo", decode_type=terms.TYPES.read, decode_attribute=terms.ATTRIBUTES.read)
ops.add_to(DIALECT)

__all__ = ["DIALECT", "upgrade"]
