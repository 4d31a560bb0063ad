#include "mill/Mill.h"

using namespace mlir;
using namespace mill;

#include "mill/MillDialect.cpp.inc"
#define GET_TYPEDEF_CLASSES
#include "mill/MillTypes.cpp.inc"
#define GET_ATTRDEF_CLASSES
#include "mill/MillAttrs.cpp.inc"

namespace {
struct Aliases : public OpAsmDialectInterface {
  using OpAsmDialectInterface::OpAsmDialectInterface;
  AliasResult getAlias(Attribute attribute, raw_ostream &out) const override {
    if (auto recipe = dyn_cast<RecipeAttr>(attribute)) {
      out << "recipe_of_" << recipe.getParts().size() << "_parts";
      return AliasResult::FinalAlias;
    }
    return AliasResult::NoAlias;
  }
};

struct WeighedInteger : public Weighed::ExternalModel<WeighedInteger, IntegerType> {
  unsigned getWeight(Type type) const { return cast<IntegerType>(type).getWidth(); }
};
} // namespace

void MillDialect::initialize() {
  addTypes<SackType, ChuteType>();
  addInterfaces<Aliases>();
  IntegerType::attachInterface<WeighedInteger>(*getContext());
}

Type MillDialect::parseType(DialectAsmParser &parser) const {
  StringRef mnemonic;
  Type type;
  if (generatedTypeParser(parser, &mnemonic, type).has_value())
    return type;
  unsigned length;
  if (mnemonic != "chute") {
    parser.emitError(parser.getNameLoc()) << "a mill has no '" << mnemonic << "'";
    return {};
  }
  if (parser.parseLess() || parser.parseInteger(length) || parser.parseGreater())
    return {};
  return ChuteType::get(getContext(), length);
}

void MillDialect::printType(Type type, DialectAsmPrinter &printer) const {
  if (succeeded(generatedTypePrinter(type, printer)))
    return;
  llvm::TypeSwitch<Type>(type)
      .Case<ChuteType>([&](auto chute) { printer << "chute<" << chute.getLength() << '>'; })
      .Default([](Type) { llvm_unreachable("not a type of the mill"); });
}

LogicalResult MillDialect::verifyOperationAttribute(Operation *op, NamedAttribute named) {
  if (named.getName() == "mill.recipe" && isa<RecipeAttr>(named.getValue()))
    return success();
  return op->emitError() << "'" << named.getName().getValue() << "' is not a recipe";
}

Type SackType::parse(AsmParser &parser) {
  SMLoc start = parser.getCurrentLocation();
  unsigned count;
  Type grain;
  if (parser.parseLess() || parser.parseInteger(count) || parser.parseKeyword("of") || parser.parseType(grain) ||
      parser.parseGreater())
    return Type();
  return parser.getChecked<SackType>(start, parser.getContext(), count, grain);
}

void SackType::print(AsmPrinter &printer) const { printer << '<' << getCount() << " of " << getGrain() << '>'; }

LogicalResult SackType::verify(function_ref<InFlightDiagnostic()> emitError, unsigned count, Type grain) {
  if (count > kLargestSack)
    return emitError() << "a sack holds at most " << kLargestSack << " grains";
  return success();
}

unsigned SackType::getWeight() const { return getCount() * getGrain().getIntOrFloatBitWidth(); }

Attribute RecipeAttr::parse(AsmParser &parser, Type) {
  SmallVector<int64_t> parts;
  if (parser.parseLess())
    return {};
  do {
    if (parser.parseInteger(parts.emplace_back()))
      return {};
  } while (succeeded(parser.parseOptionalColon()));
  if (parser.parseGreater())
    return {};
  return getChecked([&] { return parser.emitError(parser.getNameLoc()); }, parser.getContext(), parts);
}

void RecipeAttr::print(AsmPrinter &printer) const {
  printer << "<";
  llvm::interleave(getParts(), printer, " : ");
  printer << ">";
}

LogicalResult RecipeAttr::verify(function_ref<InFlightDiagnostic()> emitError, ArrayRef<int64_t> parts) {
  if (llvm::any_of(parts, [](int64_t part) { return part <= 0; }))
    return emitError() << "each part must be positive";
  return success();
}
