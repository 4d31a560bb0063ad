"""Printed IR as coloured HTML, for notebooks."""

from __future__ import annotations

from importlib import import_module

_LONGEST = 200_000  # characters; a browser is slow to lay out more

# The colours are middle tones, which show on both light and dark pages. The explorer runs the patterns in JavaScript.
KINDS = [
    ("#808080", r"//.*"),
    ("#8959d1", r'(?:^ *|(?<== ))"(?:[^"\\\n]|\\.)*"(?=\()'),  # a generic op
    ("#c2571a", r'@?"(?:[^"\\\n]|\\.)*"|@[\w$.-]+'),
    ("#2f7bd9", r"[%^][\w$.-]+(?:#\d+)?"),
    ("#b08800", r"#[\w$.-]+"),
    ("#8959d1", r"\b[A-Za-z_]\w*\.[\w$.]+|^ *(?:module|return|call)\b"),
    ("#14968a", r"![\w$.-]+"),
    ("#14968a", r"(?:\b|(?<=[\d?*\]]x))(?:[su]?i\d+|[bt]?f\d\w*|index|none|tensor|memref|vector|complex|tuple)\b"),
    ("#3c9a3c", r"\b(?:0x[0-9A-F]+\b|\d+(?:\.\d+(?:[eE][-+]?\d+)?)?|true\b|false\b)"),
]
_TOKEN = "(?m)" + "|".join([f"({pattern})" for _, pattern in KINDS])


def highlight(text: str) -> str:
    """A `<pre>` element that shows `text`, all of it escaped."""
    html, re = import_module("html"), import_module("re")  # here, so that the command line starts without them
    shown = text if len(text) <= _LONGEST else f"{text[:_LONGEST]}\n// ... and {len(text) - _LONGEST} more characters"
    pieces = []
    end = 0
    for token in re.finditer(_TOKEN, shown):
        colour = KINDS[(token.lastindex or 1) - 1][0]
        pieces += [html.escape(shown[end : token.start()]), f'<span style="color:{colour}">']
        pieces += [html.escape(token[0]), "</span>"]
        end = token.end()
    return f"<pre>{''.join(pieces)}{html.escape(shown[end:])}</pre>"
