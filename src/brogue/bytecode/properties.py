"""An op's properties, in the order and the encodings that ODS generates.

Attributes come first, sorted by name; then native properties, as declared; then the segment sizes, which before
version 6 stood among the attributes. Before version 5, all are entries of the op's attribute dictionary.
"""

from __future__ import annotations

from typing import Final

from brogue.bytecode.codecs import codec_of
from brogue.bytecode.encoding import SPARSE_SEGMENTS
from brogue.bytecode.term_reader import TermReader
from brogue.bytecode.term_writer import TermWriter
from brogue.ir.attributes import DictionaryAttr
from brogue.ir.basic_types import I32
from brogue.ir.core import Operation
from brogue.ir.elements import DenseArrayAttr, i32_array
from brogue.ir.spec import OPERAND_SEGMENTS, RESULT_SEGMENTS, OpSpec, Property
from brogue.ir.term import Attribute
from brogue.ir.traits import CUSTOM_ENCODING
from brogue.support.diagnostics import Error
from brogue.text.parsing.properties import convert_properties

Properties = tuple[Attribute | None, ...]

_OLD_NAMES: Final = {"operand_segment_sizes": OPERAND_SEGMENTS, "result_segment_sizes": RESULT_SEGMENTS}


def _is_segments(spec: OpSpec, index: int) -> bool:
    return index == spec.operand_segments or index == spec.result_segments


def _segment_count(spec: OpSpec, index: int) -> int:
    return len(spec.operands if index == spec.operand_segments else spec.results)


def _may_be_absent(entry: Property) -> bool:
    return entry.optional or entry.default is not None


def stored_order(spec: OpSpec, version: int) -> list[int]:
    """The indices of the properties, in the order of the file."""
    segments = [index for index in (spec.operand_segments, spec.result_segments) if index >= 0]
    last = segments if version >= SPARSE_SEGMENTS else []
    native = [index for index, entry in enumerate(spec.properties) if entry.constraint.native and index not in segments]
    return [index for index in spec.print_order if index not in native and index not in last] + native + last


def read_properties(r: TermReader, spec: OpSpec, order: list[int]) -> Properties:
    properties = list(spec.initial_properties)
    for index in order:
        entry = spec.properties[index]
        codec = codec_of(entry.constraint)
        value: Attribute | None
        if _is_segments(spec, index):
            value = _read_segments(r, _segment_count(spec, index))
        elif codec is not None:
            value = codec.read(r)
        elif _may_be_absent(entry) and not entry.constraint.native:
            value = r.optional_attribute()
        else:
            value = r.attribute()
        if value is not None:
            if not entry.constraint.can_store(value):
                raise Error(f"invalid attribute `{entry.name}` in the properties of '{spec.name}': {value}")
            properties[index] = value
    return tuple(properties)


def _read_segments(r: TermReader, count: int) -> DenseArrayAttr:
    if r.version >= SPARSE_SEGMENTS:
        return i32_array(r.sparse_array(count))
    sizes = r.attribute()
    if not isinstance(sizes, DenseArrayAttr) or sizes.element_type is not I32 or len(sizes.values) > count:
        raise Error("size mismatch for operand/result_segment_size")
    return i32_array(sizes.values + (0,) * (count - len(sizes.values)))


def write_properties(w: TermWriter, spec: OpSpec, order: list[int], properties: Properties) -> None:
    for index in order:
        entry = spec.properties[index]
        value = properties[index]
        codec = codec_of(entry.constraint)
        if _is_segments(spec, index):
            if not isinstance(value, DenseArrayAttr) or value.element_type is not I32:
                raise Error(f"requires '{entry.name}' to be an array of i32")
            if w.version >= SPARSE_SEGMENTS:
                w.out.sparse_array(value.values)
            else:
                w.attribute(value)
        elif codec is not None:
            codec.write(w, entry.default if value is None else value)
        elif _may_be_absent(entry) and not entry.constraint.native:
            w.optional_attribute(value)
        elif value is None and entry.default is None:
            raise Error(f"requires attribute '{entry.name}'")
        else:
            w.attribute(entry.default if value is None else value)


def split_attributes(spec: OpSpec, given: DictionaryAttr) -> tuple[Properties | None, DictionaryAttr]:
    """The properties that stand in an attribute dictionary, if any do, and the rest of it."""
    inherent: dict[str, Attribute] = {}
    discardable: dict[str, Attribute] = {}
    for name, value in given.entries.items():
        (inherent if _OLD_NAMES.get(name, name) in spec.property_index else discardable)[name] = value
    if not inherent:
        return None, given
    return convert_properties(spec, DictionaryAttr(inherent)), DictionaryAttr(discardable)


def check_fits_dictionary(op: Operation) -> None:
    """MLIR would take a native property in the dictionary for a discardable attribute, and give the op its default."""
    spec = op._spec
    if CUSTOM_ENCODING in spec.traits:
        for entry, value in zip(spec.properties, op._properties, strict=True):
            if entry.constraint.native and value is not None and value is not entry.default:
                raise Error(
                    f"cannot be written as bytecode: C++ encodes its property '{entry.name}'; write text instead"
                )


def merged_attributes(op: Operation) -> DictionaryAttr:
    """The attribute dictionary with the properties in it."""
    spec = op._spec
    if not op._properties:
        return op._parts.attributes
    if not spec.registered:
        raise Error("is unregistered, so its properties need bytecode version 5 or later")
    entries = op._parts.attributes.entries.copy()
    for index, entry in enumerate(spec.properties):
        value = op._properties[index]
        # MLIR would take a native property for a discardable attribute, so it is left out where it can be.
        if value is not None and not (entry.constraint.native and value is entry.default):
            entries[entry.name] = value
    return DictionaryAttr(entries)
