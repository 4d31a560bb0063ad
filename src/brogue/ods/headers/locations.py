"""Location.h."""

from __future__ import annotations

from operator import attrgetter
from typing import Any

from brogue.cpp.limits import step
from brogue.cpp.tables import Header
from brogue.cpp.types import same
from brogue.ir import locations
from brogue.ir.attributes import StringAttr
from brogue.ir.locations import UNKNOWN_LOCATION, FileLoc, Location
from brogue.ods.headers.diagnostics import of_class

HEADER = Header()


def _first(location: Any, test: Any) -> Any:
    step()
    if test(location):
        return location
    inner = (_first(each, test) for each in location.children() if isinstance(each, Location))
    return next(filter(None, inner), None)


HEADER.cls("mlir::LocationAttr", "Attribute", **of_class(Location), members={
    "<T> T findInstanceOf(@test<T>)": _first,
    "<T> LocationAttr findInstanceOfOrUnknown(@test<T>)": lambda *given: _first(*given) or UNKNOWN_LOCATION,
})  # fmt: skip
HEADER.cls(
    "mlir::Location",
    "LocationAttr",
    **of_class(Location),
    members={"new(LocationAttr)": same, "Location &operator->()": lambda location: ([location], 0)},
)
HEADER.cls(
    "mlir::UnknownLoc",
    "LocationAttr",
    **of_class(locations.UnknownLoc),
    members={"static UnknownLoc get(MLIRContext *)": lambda _: UNKNOWN_LOCATION},
)
HEADER.cls("mlir::FileLineColLoc", "LocationAttr", **of_class(FileLoc), members={
    "static FileLineColLoc get(MLIRContext *, StringRef, unsigned, unsigned)": lambda _, *given: FileLoc(*given),
    "static FileLineColLoc get(StringAttr, unsigned, unsigned)": lambda name, *given: FileLoc(name.value, *given),
    "StringAttr getFilename()": lambda location: StringAttr(location.file),
    "unsigned getLine|getStartLine()": attrgetter("line"),
    "unsigned getColumn|getStartColumn()": attrgetter("column"),
    "unsigned getEndLine()": attrgetter("end_line"),
    "unsigned getEndColumn()": attrgetter("end_column"),
})  # fmt: skip
HEADER.alias("mlir::FileLineColRange", "mlir::FileLineColLoc")
HEADER.cls("mlir::NameLoc", "LocationAttr", **of_class(locations.NameLoc), members={
    "static NameLoc get(StringAttr, Location = {})":
        lambda name, child: locations.NameLoc(name.value, child or UNKNOWN_LOCATION),
    "StringAttr getName()": lambda location: StringAttr(location.name),
    "Location getChildLoc()": lambda location: location.child,
})  # fmt: skip
HEADER.cls("mlir::OpaqueLoc", "LocationAttr", test=lambda _: False, members={"Location getFallbackLocation()": same})
HEADER.cls("mlir::CallSiteLoc", "LocationAttr", **of_class(locations.CallSiteLoc), members={
    "static CallSiteLoc get(Location, Location)": locations.CallSiteLoc,
    "Location getCallee()": attrgetter("callee"),
    "Location getCaller()": attrgetter("caller"),
})  # fmt: skip
HEADER.cls("mlir::FusedLoc", "LocationAttr", **of_class(locations.FusedLoc), members={
    "static Location get(MLIRContext *, ArrayRef<Location>, Attribute = {})": lambda _, *given: locations.fuse(*given),
    "static Location get(ArrayRef<Location>, Attribute, MLIRContext *)": lambda *given: locations.fuse(*given[:2]),
    "ArrayRef<Location> getLocations()": attrgetter("locations"),
    "Attribute getMetadata()": attrgetter("metadata"),
})  # fmt: skip
