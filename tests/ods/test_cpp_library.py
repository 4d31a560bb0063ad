"""The tables of `std`, of LLVM's ADT and of MLIR's builtin classes, each through a line of C++ that must hold."""

import pytest

import brogue
from brogue.cpp.errors import Unknown
from brogue.cpp.reading import CONSTRUCTOR
from brogue.cpp.reading.spelling import names_in, read_signature
from brogue.ods.headers import HEADERS
from brogue.ods.library import Library
from brogue.ods.scope import DefinitionScope, Predicate

SCOPE = DefinitionScope(Library(brogue.Context()).environment(), "mlir")
TENSOR = brogue.parse_type("tensor<2x?x!quant.uniform<i8:f32, 0.5:3>>")

FACTS = (
    r"""
DataLayout layout; return layout.getTypeSize(VectorType::get({2, 3}, $_builder.getF16Type())).getFixedValue() == 16;
DataLayout layout; Type i = $_builder.getIndexType(); return layout.getTypeABIAlignment(i) == 4;
DataLayout layout; uint64_t bits = layout.getTypeSizeInBits(ComplexType::get($_builder.getI1Type())); return bits == 9;
return inverseAndBroadcastProjectedPermutation(AffineMap::getMinorIdentityMap(3, 1, context)).getResult(1) == 0;
return APInt(8, 200).urem(7) == 4 && APInt(8, 200).srem(5) == -1;
bool over; APInt sum = APInt(8, 100).sadd_ov(APInt(8, 100), over); return over && sum.getSExtValue() == -56;
return APInt(8, 200).uadd_sat(APInt(8, 100)).isAllOnes() && APInt(8, 129).rotl(1) == 3;
return APInt(8, 11).nearestLogBase2() == 3 && APInt(8, 12).nearestLogBase2() == 4;
SmallString<8> text("x"); APInt(8, 255).toStringSigned(text); return text == "x-1";
APInt a(8, 0); a.setBits(2, 5); a.clearBit(3); return a == 20 && APIntOps::smin(a, APInt(8, 255)) == 255;
int8_t r; return llvm::MulOverflow<int8_t>(16, 8, r) && r == -128 && std::llround(-2.5) == -3;
APFloat x(1.5f); x = x * APFloat(3.0f); x.changeSign(); return x.convertToFloat() == -4.5 && !x.isInteger();
APFloat x(0.1); bool lost; x.convert(APFloat::IEEEhalf(), APFloat::rmNearestTiesToEven, &lost); return lost;
APFloat nan = APFloat::getNaN(APFloat::IEEEdouble()); return !(nan >= nan) && nan.compare(nan) == APFloat::cmpUnordered;
SmallVector<int> a{1, 2, 2}, b{2, 1, 2}; return std::is_permutation(a.begin(), a.end(), b.begin());
SmallVector<int> a{1, 2, 2}, b{2, 1, 1}; return !std::is_permutation(a.begin(), a.end(), b.begin(), b.end());
SmallVector<int> a{1, 3}; return std::binary_search(a.begin(), a.end(), 3) && !llvm::binary_search(a, 2);
SmallVector<int> a{1, 2, 3}; std::rotate(a.begin(), a.begin() + 1, a.end()); llvm::erase(a, 3); return a[1] == 1;
DenseSet<int> a{1, 2}; a.erase(a.find(1)); return a.size() == 1 && a.contains(2);
return llvm::formatv("{1,4}|{0:x}|{2:f1}|{3}|{{", 255, "ab", 0.25, true).str() == "  ab|0xff|0.2|true|{";
SmallVector<int> a{1, 2}; return llvm::formatv("{0:$[x]}", llvm::make_range(a.begin(), a.end())).str() == "1x2";
SmallVector<int> a{1, 2}; return llvm::interleaved_array(a) == "[1, 2]" && llvm::format("%03ld", 7) == "007";
SmallVector<StringRef> m; return llvm::Regex("^([0-9]+)\\.(a|ab)").match("12.abc", &m) && m[1] == "12" && m[2] == "ab";
return !llvm::Regex("^(a*)*b$").match("aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa");
return llvm::Regex("^[[:alpha:]_]{2,3}$").match("a_c") && !llvm::Regex("^[[:alpha:]_]{2,3}$").match("a_cd");
return llvm::convertToSnakeFromCamelCase("OPName2x") == "op_name2x" && llvm::toHex("\n") == "0A";
AffineExpr i, j; bindDims($_ctxt, i, j); return AffineMap::get(2, 0, {j, i}, $_ctxt).isPermutation();
auto e = getAffineDimExpr(0, $_ctxt).floorDiv(4); return cast<AffineBinaryOpExpr>(e).getRHS() == 4;
ShapedTypeComponents parts(cast<ShapedType>($_self)); return ShapeAdaptor(parts).isDynamicDim(1);
return computeStrides({2, 3, 4}) == ArrayRef<int64_t>({12, 4, 1}) && invertPermutationVector({1, 2, 0})[0] == 2;
return getElementTypeOrSelf(quant::QuantizedType::castToStorageType($_self)).isInteger(8);
return isConstantIntValue(getAsIndexOpFoldResult($_ctxt, 3), 3) && matchPattern($_builder.getIndexAttr(1), m_One());
std::variant<int, StringRef> v = "ab"; return v.index() == 1 && std::get<StringRef>(v) == "ab" && !std::get_if<0>(&v);
std::variant<int, double> v; v = 2.5; return !std::holds_alternative<int>(v) && *std::get_if<double>(&v) == 2.5;
std::variant<int, double> v = 2.5; return std::visit([](auto n) -> int { return n * 2; }, v) == 5;
SmallVector<int> a{1, 2}, b{3}; int n = 0; for (auto [x, y] : zip_longest(a, b)) n += y ? *y : *x; return n == 5;
std::function<int(int)> f = [&](int n) { return n ? n * f(n - 1) : 1; }; return f(4) == 24;
Diagnostic d($_builder.getUnknownLoc(), DiagnosticSeverity::Remark); d << 1 << "x"; return d.str() == "1x";
SmallVector<char> out; APFloat(0.25).toString(out, 6, 0, false); return StringRef(out.data(), 12) == "2.500000e-01";
std::string out; llvm::raw_string_ostream os(out); os << APInt(8, 255) << APFloat(100.0); return out == "-1100";
std::set<int, std::greater<>> all{1, 3, 2}; return *all.begin() == 3;
SmallVector<int64_t> a{0, 1}; SmallVector<APInt> b{APInt(8, 1), APInt(8, 0)}; return llvm::is_permutation(a, b);
InFlightDiagnostic silent; return succeeded(silent);
return cast<DenseElementsAttr>($_builder.getI32TensorAttr({4, 4})).getSplatValue<int32_t>() == 4;
enum class K { A, B }; llvm::EnumeratedArray<int, K, K::B> n(1); n[K::B]++; return n[K::A] == 1 && n[K::B] == 2;
SmallVector<Type> a{$_self, $_self}; Type *p = a.begin(); return isa<TensorType>(p) && std::distance(p, a.end()) == 2;
SmallVector<Attribute> none(2, nullptr); auto array = ArrayAttr::get($_ctxt, none); return !array[1];
return llvm::bit_cast<uint32_t>(1.0f) == 0x3f800000 && llvm::byteswap<uint16_t>(0x0102) == 0x0201;
return llvm::countr_one(7u) == 3 && llvm::countl_one<uint8_t>(0xe1) == 3 && std::rotr<uint8_t>(3, 1) == 129;
return maskLeadingOnes<uint8_t>(2) == 192 && maskTrailingZeros<uint8_t>(2) == 252 && reverseBits<uint8_t>(3) == 192;
return isShiftedMask_32(12) && !isMask_32(12) && MinAlign(12, 8) == 4 && divideNearest(5, 2) == 3;
return std::popcount(5) == 2 && std::has_single_bit(4);
return SaturatingAdd<uint8_t>(200, 100) == 255 && Hi_32(Make_64(1, 2)) == 1 && AbsoluteDifference(2, 5) == 3;
APInt q, r; APInt::sdivrem(APInt(8, 249), APInt(8, 2), q, r); return q.getSExtValue() == -3 && r.isAllOnes();
return APInt::getSplat(16, APInt(8, 1)) == 257 && APInt(16, 1).byteSwap() == 256 && APInt(8, 6).isShiftedMask();
APInt a(8, 15); a.clearLowBits(2); a.setSignBit(); return a == 140 && APInt::floatToBits(2) == 0x40000000;
return (APSInt::get(-8) >> 1) == -4 && APSInt::get(-7) % APSInt::get(4) == -3;
APFloat x = APFloat::getSmallest(APFloat::IEEEhalf()); x.copySign(-x); return x.isDenormal() && x.isNegative();
StringRef s = "ABc"; return s.consume_front_insensitive("ab") && s == "c" && s.compare_insensitive("D") < 0;
return llvm::join_items(",", "a", StringRef("b")) == "a,b" && strcmp("a", "b") < 0 && !strncmp("ab", "ac", 1);
SmallVector<int> a; llvm::append_values(a, 1, 2); return a.drop_until([](int n) { return n > 1; })[0] == 2;
SmallVector<std::pair<int, int>> a{{2, 0}, {1, 5}}; llvm::sort(a, llvm::less_first()); return a[0].second == 5;
SetVector<int> a{1, 2, 3}; a.remove_if([](int n) { return n < 3; }); return a.size() == 1 && a[0] == 3;
BitVector b(4); b.set(1); return b.find_prev(3) == 1 && b.find_next_unset(0) == 2 && b.find_last_unset() == 3;
return std::apply([](int a, int b) { return a - b; }, std::make_tuple(5, 3)) == 2;
auto n = NameLoc::get($_builder.getStringAttr("n")); return CallSiteLoc::get(n, n).findInstanceOf<NameLoc>() == n;
Location at = FileLineColLoc::get(context, "f", 1, 2); return $_builder.getFusedLoc({at, at}) == at;
return $_self.getTypeID() == TypeID::get<RankedTensorType>() && $_self.getTypeID() != TypeID::get<VectorType>();
return !cast<MemRefType>(parseType("memref<2x2xi8, strided<[3, 1]>>", context)).areTrailingDimsContiguous(2);
return cast<MemRefType>(parseType("memref<2x2xi8, strided<[3, 1]>>", context)).getNumContiguousTrailingDims() == 1;
auto d = $_builder.getI32TensorAttr({1, 2}); return d.getRawData()[4] == 2 && isa<DenseTypedElementsAttr>(d);
return ElementsAttr::getFlattenedIndex(VectorType::get({2, 3}, $_builder.getI8Type()), {1, 2}) == 5;
auto m = AffineMap::getMinorIdentityMap(2, 1, context); return compressDims(m, getUnusedDimsBitVector(m)).isIdentity();
return IntegerSet::getEmptySet(1, 0, context).isEmptyIntegerSet();
Diagnostic d($_builder.getUnknownLoc(), {}); SmallVector<int> a{1, 2}; return d.appendRange(a, "x").str() == "1x2";
Region r; Block *b = &r.emplaceBlock(); return r.findAncestorBlockInRegion(*b) == b && b->pred_begin() == b->pred_end();
SmallVector<int> a{1, 2, 3}; auto at = a.begin(); ++(++at); int n = 0; (n = 4) += 1; return *at == 3 && n == 5;
std::function<bool(int, int)> more = [](int a, int b) { return a > b; }; return llvm::is_sorted(ArrayRef{2, 1}, more);
return APFloat::SemanticsToEnum(APFloat(1.0f).getSemantics()) == APFloat::S_IEEEsingle;
struct I { int n; int operator*() { return n; } void operator++() { ++n; } bool operator!=(I o) { return n != o.n; } };\
 return sum_of(make_range(I{1}, I{4})) == 6;
std::mutex m; std::lock_guard<std::mutex> a(m); std::scoped_lock b(m); return !std::getenv("PATH");
struct S { SmallVector<int> all; using All = decltype(all); }; S::All mine(2); return mine.size() == 2;
std::unique_ptr<int[]> a(new int[3]()); a[1] = 4; int b[2]; int *p = b; p[1] = 2; return a.get()[1] + b[1] + a[2] == 6;
return __builtin_ctzll(8) == 3 && __builtin_clz(1) == 31 && __builtin_popcountl(7) == 3;
return $_builder.getUnitAttr().getAbstractAttribute().getName() == "builtin.unit";
struct S { static int f(MapVector<int, int>) { return 1; } static int f(ArrayRef<std::pair<int, int>>) { return 2; } };\
 return S::f({{1, 2}}) == 2;
std::string s; raw_string_ostream os(s); os << std::optional<int>(1) << std::optional<int>(); return s == "1None";
AttrTypeWalker w; int n = 0; w.addWalk([&](TensorType) { ++n; }); w.walk($_self); w.walk($_self); return n == 1;
AttrTypeWalker w; w.addWalk([](IntegerType) { return WalkResult::interrupt(); });\
 return w.walk(TypeAttr::get($_builder.getI1Type())).wasInterrupted() && !w.walk(Type()).wasInterrupted();
""".replace("\\\n", "")
    .strip()
    .splitlines()
)


def holds(body):
    return Predicate(f"[&]() -> bool {{ {body} }}()", SCOPE, "Type").holds(TENSOR)


@pytest.mark.parametrize("body", FACTS)
def test_a_fact_holds(body):
    assert holds(body) is True


@pytest.mark.parametrize("call", ['formatv("{0:P}", 0.5).empty()', r'Regex("(a)\\1").match("aa")'])
def test_an_option_that_is_not_implemented_is_unknown(call):
    with pytest.raises(Unknown):
        holds(f"return llvm::{call};")


def test_every_signature_can_be_read():
    headers = HEADERS.all().values()
    for signature in (each for header in headers for table in header.tables for each in table):
        if not signature.startswith("using "):
            name = names_in(signature)[0]
            declaration = read_signature(signature.removeprefix("any "), name)
            assert declaration.get("result") or declaration.get("type") or name == CONSTRUCTOR, signature
    for header in headers:
        for name, entries in header.entries.items():
            assert all(make()["name"] == name for _, make in entries)
