"""The canonical forms of `cf`.

The greedy driver gives each jump, two-way branch and assertion to `branches`, and each switch to `switches`. Both ask
`edges` where an edge really leads, and which values it passes there.
"""

from brogue.dialects.cf.rules import branches, switches

RULES = branches.RULES + switches.RULES
