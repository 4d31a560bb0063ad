"""The folds and canonical forms of the `memref` dialect.

Each module adds the rules for one family of ops to the set that the greedy driver applies. Most move what is known,
such as a constant size, from an operand into a type, and leave a cast for the users, which `casts` then takes up.
"""

from brogue.dialects.memref.rules import allocation, casts, metadata, reshapes, views
from brogue.dialects.memref.rules import parts as parts  # attaches what `--sroa` needs

RULES = allocation.RULES + casts.RULES + metadata.RULES + reshapes.RULES + views.RULES
