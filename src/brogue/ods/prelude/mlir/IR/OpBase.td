// The core of brogue's prelude: ODS as MLIR 12 to 22 spell it.
//
// Names have moved between the core's files from one release to the next, so each of those
// files (AttrTypeBase.td, EnumAttr.td, ...) gives the whole core. Names that start with an
// underscore are private. Predicates are C++ expressions, which brogue interprets; other C++
// bodies are left out, since brogue supplies that behaviour by class or by name.
//
// A few classes changed their arguments in ways that no one signature can serve. Define a macro
// to get the other form:
//   MLIR_TYPED_BIT_ENUMS  BitEnumAttr, BitEnumAttrCaseBit and BitEnumAttrCaseGroup take the integer
//                         type first (15 and later). I32BitEnumAttr and its kin need no macro.
//   MLIR_16_PATTERNS      The fourth argument of Pat and Pattern is the benefit (16 and earlier).
//   MLIR_12_ARGUMENTS     OpBuilder takes a string, and TypeDef takes no traits.

#ifndef BROGUE_OP_BASE
#define BROGUE_OP_BASE

include "mlir/IR/Core/Predicates.td"
include "mlir/IR/Core/Dialects.td"
include "mlir/IR/Core/ScalarTypes.td"
include "mlir/IR/Core/ContainerTypes.td"
include "mlir/IR/Core/Attrs.td"
include "mlir/IR/Core/AttrLimits.td"
include "mlir/IR/Core/Traits.td"
include "mlir/IR/Core/Interfaces.td"
include "mlir/IR/Core/Definitions.td"
include "mlir/IR/Core/Properties.td"
include "mlir/IR/Core/Enums.td"
include "mlir/IR/Core/Ops.td"
include "mlir/IR/Core/Relations.td"
include "mlir/IR/Core/Patterns.td"
include "mlir/IR/Core/Retired.td"

#endif
