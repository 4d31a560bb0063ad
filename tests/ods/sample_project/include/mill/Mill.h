#ifndef MILL_H
#define MILL_H

#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpImplementation.h"
#include "llvm/ADT/TypeSwitch.h"

#define MILL_REQUIRE(condition, message)                                       \
  if (!(condition))                                                            \
  return emitOpError(message)

namespace mill {

constexpr unsigned kLargestSack = 1 << 10;

mlir::LogicalResult verifyPower(mlir::Operation *op);

template <typename ConcreteOp>
class HasNoTwins : public mlir::OpTrait::TraitBase<ConcreteOp, HasNoTwins> {
public:
  static mlir::LogicalResult verifyTrait(mlir::Operation *op) {
    llvm::DenseSet<mlir::Value> seen;
    for (auto [index, operand] : llvm::enumerate(op->getOperands()))
      if (!seen.insert(operand).second)
        return op->emitOpError() << "repeats a value as operand #" << index;
    return mlir::success();
  }
};

namespace detail {
struct ChuteStorage : public mlir::TypeStorage {
  using KeyTy = unsigned;
  ChuteStorage(unsigned length) : length(length) {}
  bool operator==(const KeyTy &key) const { return key == length; }
  static ChuteStorage *construct(mlir::TypeStorageAllocator &allocator, const KeyTy &key) {
    return new (allocator.allocate<ChuteStorage>()) ChuteStorage(key);
  }
  unsigned length;
};
} // namespace detail

// No .td file has this type.
class ChuteType : public mlir::Type::TypeBase<ChuteType, mlir::Type, detail::ChuteStorage> {
public:
  using Base::Base;
  static constexpr llvm::StringLiteral name = "mill.chute";
  static ChuteType get(mlir::MLIRContext *context, unsigned length) { return Base::get(context, length); }
  unsigned getLength() const { return getImpl()->length; }
};

} // namespace mill

#include "mill/MillDialect.h.inc"
#define GET_OP_CLASSES
#include "mill/MillOps.h.inc"

#endif
