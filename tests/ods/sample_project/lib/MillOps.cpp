#include "mill/Mill.h"

using namespace mlir;
using namespace mill;

static ParseResult parseTurns(OpAsmParser &parser, IntegerAttr &turns) {
  int64_t count = 0;
  if (failed(parser.parseOptionalKeyword("never")) && (parser.parseInteger(count) || parser.parseKeyword("times")))
    return failure();
  turns = parser.getBuilder().getI64IntegerAttr(count);
  return success();
}

static void printTurns(OpAsmPrinter &printer, Operation *, IntegerAttr turns) {
  if (int64_t count = turns.getInt())
    printer << count << " times";
  else
    printer << "never";
}

#define GET_OP_CLASSES
#include "mill/MillOps.cpp.inc"

ParseResult FloorOp::parse(OpAsmParser &parser, OperationState &state) {
  StringAttr name;
  SmallVector<OpAsmParser::Argument> arguments;
  if (parser.parseSymbolName(name, mlir::SymbolTable::getSymbolAttrName(), state.attributes) ||
      parser.parseArgumentList(arguments, OpAsmParser::Delimiter::Paren, /*allowType=*/true))
    return failure();
  return parser.parseRegion(*state.addRegion(), arguments);
}

void FloorOp::print(OpAsmPrinter &printer) {
  printer << ' ';
  printer.printSymbolName(getSymName());
  printer << '(';
  llvm::interleaveComma(getBody().getArguments(), printer,
                        [&](BlockArgument argument) { printer.printRegionArgument(argument); });
  printer << ") ";
  printer.printRegion(getBody(), /*printEntryBlockArgs=*/false);
}

void FloorOp::getAsmBlockArgumentNames(Region &region, OpAsmSetValueNameFn setName) {
  for (BlockArgument argument : region.getArguments())
    if (isa<SackType>(argument.getType()))
      setName(argument, "sack");
}

LogicalResult FloorOp::verifyRegions() {
  for (Operation &inner : getBody().front())
    if (isa<FloorOp>(inner)) {
      InFlightDiagnostic error = emitOpError("cannot hold another floor");
      error.attachNote(inner.getLoc()) << "it is here";
      return error;
    }
  return success();
}

LogicalResult VisitOp::verifySymbolUses(SymbolTableCollection &tables) {
  if (!tables.lookupNearestSymbolFrom<FloorOp>(*this, getFloorAttr()))
    return emitOpError() << "finds no floor " << getFloorAttr();
  return success();
}

ParseResult GrindOp::parse(OpAsmParser &parser, OperationState &state) {
  OpAsmParser::UnresolvedOperand input;
  StringRef keyword;
  Type from, to;
  SMLoc start = parser.getCurrentLocation();
  if (parser.parseKeyword(&keyword))
    return failure();
  std::optional<Grade> grade = symbolizeGrade(keyword);
  if (!grade)
    return parser.emitError(start, "there is no grade '") << keyword << "'";
  state.addAttribute("grade", GradeAttr::get(parser.getContext(), *grade));
  if (parser.parseOperand(input) || parser.parseOptionalAttrDict(state.attributes) || parser.parseColonType(from) ||
      parser.parseArrow() || parser.parseType(to))
    return failure();
  state.addTypes(to);
  return parser.resolveOperand(input, from, state.operands);
}

void GrindOp::print(OpAsmPrinter &printer) {
  printer << ' ' << stringifyGrade(getGrade()) << ' ' << getInput();
  printer.printOptionalAttrDict((*this)->getAttrs(), {"grade"});
  printer << " : " << getInput().getType() << " -> " << getType();
}

void GrindOp::getAsmResultNames(OpAsmSetValueNameFn setName) {
  switch (getGrade()) {
  case Grade::Coarse:
    return setName(getResult(), "meal");
  default:
    setName(getResult(), "flour");
  }
}

LogicalResult GrindOp::verify() {
  MILL_REQUIRE(getInput().getType().getWeight() == getType().getWeight(), "must keep the weight");
  return success();
}

LogicalResult PourOp::inferReturnTypes(MLIRContext *context, std::optional<Location> location, ValueRange operands,
                                       DictionaryAttr, OpaqueProperties, RegionRange, SmallVectorImpl<Type> &types) {
  if (operands.empty())
    return emitOptionalError(location, "there is nothing to pour");
  unsigned count = 0;
  for (Type type : operands.getTypes())
    count += cast<SackType>(type).getCount();
  types.push_back(SackType::get(context, count, cast<SackType>(operands.front().getType()).getGrain()));
  return success();
}

int64_t SpinOp::getPower() { return 10 * getTurns(); }

void SpinOp::getEffects(SmallVectorImpl<MemoryEffects::EffectInstance> &effects) {
  if (getTurns() > 0)
    effects.emplace_back(MemoryEffects::Write::get());
}

LogicalResult mill::verifyPower(Operation *op) {
  auto powered = cast<Powered>(op);
  if (powered.getPower() > powered.getMostPower())
    return op->emitOpError("draws ") << powered.getPower() << " of " << powered.getMostPower();
  return success();
}

LogicalResult WeighOp::verify() {
  auto weighed = dyn_cast<Weighed>(getInput().getType());
  if (!weighed)
    return emitOpError("cannot weigh ") << getInput().getType();
  emitRemark() << "weighs " << weighed.getWeight();
  return success();
}
