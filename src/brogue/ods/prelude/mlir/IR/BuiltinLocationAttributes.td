// The builtin locations.

#ifndef BROGUE_BUILTIN_LOCATION_ATTRIBUTES
#define BROGUE_BUILTIN_LOCATION_ATTRIBUTES

include "mlir/IR/BuiltinDialect.td"

class Builtin_LocationAttr<string name, list<Trait> traits = []> : LocationAttrDef<Builtin_Dialect, name, traits> {
  let cppClassName = name;
}
class _Location<string id, string text, dag held = (ins)> : Builtin_LocationAttr<NAME>, _Holds<text, held> {
  let attrName = "builtin." # id;
}

def UnknownLoc : _Location<"unknown_loc", "An unspecified source location">;
def NameLoc : _Location<"name_loc", "A named source location", (ins "StringAttr":$name, "Location":$childLoc)>;
def CallSiteLoc
    : _Location<"call_site_loc", "A callsite source location", (ins "Location":$callee, "Location":$caller)>;
def FusedLoc : _Location<"fused_loc", "A tuple of other source locations",
                         (ins ArrayRefParameter<"Location">:$locations, "Attribute":$metadata)>;
def OpaqueLoc : _Location<"opaque_loc", "An opaque source location",
                          (ins "uintptr_t":$underlyingLocation, "TypeID":$underlyingTypeID,
                               "Location":$fallbackLocation)>;
def FileLineColRange : _Location<"file_line_range", "A file:line:column source location range",
                                 (ins "StringAttr":$filename, "unsigned":$start_line, "unsigned":$start_column,
                                      "unsigned":$end_line, "unsigned":$end_column)>;
// Up to MLIR 19.
def FileLineColLoc : _Location<"file_line_loc", "A file:line:column source location",
                               (ins "StringAttr":$filename, "unsigned":$line, "unsigned":$column)>;

#endif
