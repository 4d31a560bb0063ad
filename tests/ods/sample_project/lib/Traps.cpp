// Code that gives a wrong result, and no refusal, if a name or a type is guessed.
#include "mill/Mill.h"

using namespace mlir;

namespace bakery {
struct Oven {
  static int heat() { return 220; }
};
static const char *describe(int64_t) { return "the bakery's"; }
struct Loaf {};
static const char *slice(Loaf) { return "found by its argument"; }
} // namespace bakery

namespace mill {
struct Oven {
  static int heat() { return 40; }
};
static const char *describe(double) { return "the mill's"; }

static const char *kindOf(Grade) { return "a grade"; }
static const char *kindOf(unsigned) { return "a number"; }

struct Stone {
  const char *plain() const { return "stone"; }
  virtual const char *overridden() const { return "stone"; }
};
struct Quern : Stone {
  const char *plain() const { return "quern"; }
  const char *overridden() const override { return "quern"; }
};

LogicalResult TrapOp::verify() {
  std::string text;
  llvm::raw_string_ostream out(text);
  StringRef which = getWhich();
  if (which == "classes") {
    out << Oven::heat() << " " << bakery::Oven::heat();
  } else if (which == "overloads") {
    out << describe(int64_t(1)) << ", " << slice(bakery::Loaf());
  } else if (which == "dispatch") {
    Quern quern;
    const Stone &stone = quern;
    out << stone.plain() << " " << stone.overridden() << " ";
    Type type = *getSubject();
    type.print(out); // SackType::print would leave out the name
  } else if (which == "enums") {
    out << kindOf(Grade::Fine) << ", " << kindOf(static_cast<unsigned>(Grade::Fine)) << ", " << Grade::Fine;
  } else if (which == "defaults") {
    out << getSize() << (getSizeAttr() ? " given" : " null");
  }
  emitRemark() << out.str();
  return success();
}

ParseResult BundleOp::parse(OpAsmParser &parser, OperationState &state) {
  OpAsmParser::UnresolvedOperand input;
  Type type;
  ArrayRef<Type> types(type); // it sees what is assigned below
  if (parser.parseOperand(input) || parser.parseColonType(type) ||
      parser.resolveOperands(ArrayRef<OpAsmParser::UnresolvedOperand>(input), types, parser.getNameLoc(),
                             state.operands))
    return failure();
  state.addTypes(TupleType::get(parser.getContext(), {type, type})); // one type, though a tuple has `begin` and `end`
  return success();
}

void BundleOp::print(OpAsmPrinter &printer) { printer << ' ' << getInput() << " : " << getInput().getType(); }
} // namespace mill
