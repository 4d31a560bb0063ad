"""Loads pd.td and its hooks."""

import os

from brogue.dialects.pd.hooks import hooks
from brogue.ir.context import Context
from brogue.loading import load
from brogue.ods.library import Library

# A context of its own, since all contexts share this dialect, and what one of them loads must not change it.
_context = Context()
(DIALECT,) = load(os.path.join(os.path.dirname(__file__), "pd.td"), _context)
Library.of(_context).set_hooks("pd", hooks.entries)
