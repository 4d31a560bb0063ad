"""Records in the JSON form that `llvm-tblgen --dump-json` writes."""

from __future__ import annotations

import json
import os

from brogue.tablegen.conversions import BitOf
from brogue.tablegen.core import Record, Value, Variable
from brogue.tablegen.records import Records
from brogue.tablegen.values import UNSET, Bits, DagValue, Int, List, String


def dump_json(records: Records) -> str:
    members: dict[str, list[str]] = {name: [] for name in records.class_names}
    root: dict[str, object] = {"!tablegen_json_version": 1, "!instanceof": members}
    for name in sorted([record.name for record in records]):
        record = records[name]
        root[name] = _record(record, records)
        for superclass in record.superclasses:
            members[superclass].append(name)
    text = json.dumps(root, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return text.encode("utf-8", "surrogateescape").decode("utf-8", "replace") + "\n"  # JSON must be valid UTF-8


def _record(record: Record, records: Records) -> dict[str, object]:
    positions = [records.inputs.position(location) for location in record.locations]
    entry = {field.name: _value(field.value) for field in record.fields.values()}
    entry["!name"] = record.name
    entry["!anonymous"] = record.anonymous
    entry["!superclasses"] = record.superclasses
    entry["!fields"] = [field.name for field in record.fields.values() if field.may_stay_open]
    entry["!locs"] = [f"{os.path.basename(position.file)}:{position.line}" for position in positions]
    return entry


def _value(value: Value) -> object:
    if value is UNSET:
        return None
    if isinstance(value, String):
        return value.text
    if isinstance(value, Int):
        return value.number
    if isinstance(value, List):
        return [_value(item) for item in value.items]
    if isinstance(value, Bits):
        return [_value(bit) for bit in value.bits]
    entry: dict[str, object]
    if isinstance(value, Record):
        entry = {"kind": "def", "def": value.name}
    elif isinstance(value, Variable):
        entry = {"kind": "var", "var": value.name}
    elif isinstance(value, BitOf) and isinstance(value.operand, Variable):
        entry = {"kind": "varbit", "var": value.operand.name, "index": value.index}
    elif isinstance(value, DagValue):
        arguments = [[_value(argument), value.names[index]] for index, argument in enumerate(value.arguments)]
        entry = {"kind": "dag", "operator": _value(value.operator), "args": arguments}
        if value.name is not None:
            entry["name"] = value.name
    else:
        entry = {"kind": "complex"}
    entry["printable"] = value.show()
    return entry
