"""The attributes with which a front end tells the JIT what Python's side of a call looks like."""

from __future__ import annotations

from typing import Final

STORED_ELEMENT: Final = "brogue.element_type"
"""On an argument or a result that is a tensor of signless integers: the type whose bits those are, such as `ui8`."""

CUSTOM_CALL: Final = "brogue.custom_call"
"""On the declaration of a function that Python supplies, which takes a memref for each input and then each output.

It is a dictionary of the function's name as `target`, its `type` on tensors, and the `keywords` to call it with.
"""
