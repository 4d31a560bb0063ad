"""Makes the page: the files of `assets`, and a recording as JSON.

Users' text is only in the JSON, where no `<` is left, and the scripts put it only into text nodes.
"""

from __future__ import annotations

import json
import os
import re
from importlib.resources import files
from string import Template

from brogue.ir.locations import UNKNOWN_LOCATION, CallSiteLoc, FileLoc, Location
from brogue.text.printing.highlight import KINDS
from brogue.tools.explorer.recording import Recording, Step

_SCRIPTS = ["dom.js", "model.js", "code.js", "details.js", "main.js"]
_LONGEST_LINE = 2000  # characters; a model's weights would make the page as large as the model
_RAW_BYTE = re.compile("[\udc80-\udcff]")


class _Strings(dict[str, int]):
    """Numbers each string on first use. Most lines are the same after most passes, and are stored once."""

    def __missing__(self, text: str) -> int:
        self[text] = len(self)
        return self[text]


def page_of(recording: Recording, title: str) -> str:
    strings = _Strings({"": 0})
    places = {location: strings[_place(location)] for location in dict.fromkeys(at for _, at in recording.births)}
    data = {
        "title": _readable(os.path.basename(title)),
        "tokens": KINDS,
        "opNames": [0, *[strings[name] for name, _ in recording.births]],
        "opPlaces": [0, *[places[location] for _, location in recording.births]],
        "steps": [_step_data(step, strings) for step in recording.steps],
        "strings": [_readable(_shortened(text)) for text in strings],
    }
    return Template(_asset("page.html")).substitute(
        style=_asset("page.css"),
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
        script="\n".join(map(_asset, _SCRIPTS)),
    )


def _asset(name: str) -> str:
    return (files("brogue.tools.explorer") / "assets" / name).read_text(encoding="utf-8")


def _step_data(step: Step, strings: _Strings) -> dict[str, object]:
    return {
        "name": _readable(step.name),
        "options": _readable(step.options),
        "anchors": [_readable(anchor) for anchor in step.anchors],
        "summary": _readable(step.summary),
        "seconds": step.seconds,
        "texts": [strings[line.text] for line in step.lines],
        "ops": [line.op for line in step.lines],
        "script": step.script,
        "kinds": [(strings[name], count) for name, count in step.kinds.items()],
        "lastOp": step.last_op,
        "lost": step.lost,
        "links": [(strings[kind], source, target) for kind, source, target in step.links],
        "rules": [(strings[rule], op, strings[name]) for rule, op, name in step.rules],
        "messages": [(each.severity, _readable(each.render())) for each in step.diagnostics],
    }


def _place(location: Location) -> str:
    if location is UNKNOWN_LOCATION:
        return ""
    frames = []
    while isinstance(location, CallSiteLoc):
        frames.append(location.callee)
        location = location.caller
    places = [str(each.position() if isinstance(each, FileLoc) else each) for each in [*frames, location]]
    return ", called from ".join(places)


def _shortened(text: str) -> str:
    rest = len(text) - _LONGEST_LINE
    return f"{text[:_LONGEST_LINE]} ... and {rest} more characters" if rest > 0 else text


def _readable(text: str) -> str:
    """A byte that is not UTF-8 is shown as MLIR writes it in a string."""
    return _RAW_BYTE.sub(lambda byte: f"\\{ord(byte[0]) & 0xFF:02X}", text)
