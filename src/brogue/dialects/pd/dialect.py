"""Loads pd.td and its hooks."""

import os

from brogue.dialects.pd.hooks import hooks
from brogue.ir.context import Context
from brogue.loading import load
from brogue.ods.library import Library

# A context of its own, so that hooks which a user loads later do not make its classes anew.
_context = Context()
Library.of(_context).add_hooks(hooks)
(DIALECT,) = load(os.path.join(os.path.dirname(__file__), "pd.td"), _context)
