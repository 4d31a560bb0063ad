"""AsmState.h and DialectResourceBlobManager.h. A handle, its entry and its blob are all brogue's `Resource`."""

from __future__ import annotations

from operator import attrgetter

from brogue.cpp.tables import HANDLE, OPAQUE, Header
from brogue.cpp.types import same
from brogue.ir.resources import Resource

HEADER = Header()


def _blob_of(resource: Resource) -> Resource | None:
    return None if resource.data is None else resource


def data_of(resource: Resource) -> memoryview:
    return memoryview(resource.data or b"").cast("b")


HEADER.cls("mlir::AsmResourceBlob", layout=OPAQUE, members={
    "ArrayRef<char> getData()": data_of,
    "size_t getDataAlignment()": attrgetter("alignment"),
})  # fmt: skip
HEADER.cls("mlir::DenseResourceElementsHandle", layout=HANDLE, family="resource", members={
    "StringRef getKey()": attrgetter("name"),
    "AsmResourceBlob *getBlob()": _blob_of,
    "DenseResourceElementsHandle getResource()": same,
})  # fmt: skip
