"""The fields of ODS that change what C++ does, and that brogue does not honour. The report lists each that is set."""

from __future__ import annotations

from brogue.tablegen import Record

# For each field: the value, as a truth, at which there is something to tell, and what to tell.
_FIELDS = {
    "isExtensible": (True, "it gains ops and types as it runs, and those are not known"),
    "useStrictPropertiesInAssemblyFormat": (True, "'attr-dict' accepts and prints its ops' own attributes"),
    "hasStorageCustomConstructor": (True, "C++ constructs its storage, and may change its parameters"),
    "genStorageClass": (False, "C++ says which of its instances are equal; here all parameters count"),
    "typeBuilder": (True, "C++ builds its type; here that is kept as written"),
    "comparator": (True, "C++ compares it; here values are equal only if they are the same"),
    "extraClassOf": (True, "C++ may deny it to a definition that lists it"),
    "minSize": (True, "it may be empty, as in mlir-tblgen's verifier"),
}
# The files whose C++ brogue has its own equivalent of.
_STOCK_FILES = ("/AttrTypeBase.td", "/EnumAttr.td", "/Properties.td", "/Core/Definitions.td", "/Core/Enums.td")


def is_written_by_user(record: Record, *fields: str) -> bool:
    """Whether one of these fields has C++ that does not come from ODS's own classes."""
    files = [record.position_of(field).file.replace("\\", "/") for field in fields if record.value(field)]
    return not all("mlir/IR/" in file and file.endswith(_STOCK_FILES) for file in files)


def unhonoured(record: Record, owner: str = "") -> list[str]:
    """A sentence for each such field. `owner` names the part of a definition that the record is."""
    return [
        f"'{field}'{owner and f' of {owner}'}: {outcome}"
        for field, (telling, outcome) in _FIELDS.items()
        if record.has(field)
        and bool(record.value(field)) == telling
        and (not telling or is_written_by_user(record, field))
    ]
