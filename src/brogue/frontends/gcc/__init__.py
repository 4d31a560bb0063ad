"""What a plugin for `brogue cc` imports: where to run, and what to ask GCC."""

from brogue.frontends.gcc.hooks import Unit, after, at_end, before, current_unit, may_alias, may_clobber

__all__ = ["Unit", "after", "at_end", "before", "current_unit", "may_alias", "may_clobber"]
