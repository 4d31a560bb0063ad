"""The canonical forms of `cf`."""

from brogue.dialects.cf.rules import branches, switches

RULES = branches.RULES + switches.RULES
