#include "mill/Mill.h"

using namespace mlir;
using namespace mill;

ParseResult SecretOp::parse(OpAsmParser &parser, OperationState &state) {
  return vendor::parseSecret(parser);
}

void SecretOp::print(OpAsmPrinter &printer) { printer << " told"; }

ParseResult ShyOp::parse(OpAsmParser &parser, OperationState &state) { return parser.parseKeyword("hello"); }

void ShyOp::print(OpAsmPrinter &printer) {
  printer << " hel";
  vendor::blush(printer);
}

LogicalResult ShyOp::verify() { return success(vendor::isSound(getOperation())); }

LogicalResult DoubtOp::verify() {
  if (!vendor::isSound(getOperation()))
    return emitOpError("is not sound");
  return success();
}
