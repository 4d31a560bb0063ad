include "mlir/IR/OpBase.td"
include "mlir/IR/EnumAttr.td"
include "mlir/IR/PatternBase.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def P : Dialect { let name = "p"; let cppNamespace = "::p"; }
def Up : I32EnumAttrCase<"Up", 0, "up">;
def Down : I32EnumAttrCase<"Down", 1, "down">;
def Way : I32EnumAttr<"Way", "way", [Up, Down]> { let cppNamespace = "::p"; }

class P_Op<string name, dag ins_, dag outs_ = (outs AnyType), list<Trait> traits = []>
    : Op<P, name, traits # [Pure]> {
  let arguments = ins_;
  let results = outs_;
}
def Const : P_Op<"const", (ins AnyAttr:$value), (outs AnyType), [ConstantLike]>;
def Neg : P_Op<"neg", (ins AnyType:$x), (outs AnyType), [SameOperandsAndResultType]>;
def Add : P_Op<"add", (ins AnyType:$a, AnyType:$b)>;
def Sub : P_Op<"sub", (ins AnyType:$a, AnyType:$b)>;
def Mul : P_Op<"mul", (ins AnyType:$a, AnyType:$b)>;
def Scale : P_Op<"scale", (ins I32Attr:$by, AnyType:$x, OptionalAttr<StrAttr>:$note)>;
def Round : P_Op<"round", (ins AnyType:$x, Way:$way)>;
def Cast : P_Op<"cast", (ins AnyType:$x)>;
def DivMod : P_Op<"divmod", (ins AnyType:$a, AnyType:$b), (outs I32:$quotient, I32:$remainder)>;
def Mod : P_Op<"mod", (ins AnyType:$a, AnyType:$b)>;
def Swap : P_Op<"swap", (ins AnyType:$a, AnyType:$b), (outs AnyType, AnyType)>;
def Sum : P_Op<"sum", (ins Variadic<AnyType>:$terms)>;
def Log : Op<P, "log"> { let arguments = (ins AnyType:$x, StrAttr:$level); }

def SameType : Constraint<CPred<"$0.getType() == $1.getType()">>;
def Product : NativeCodeCall<"$_builder.getI32IntegerAttr($0.getInt() * $1.getInt())">;
def CopyTag : NativeCodeCallVoid<"copyTag($0, $1)">;

def NegNeg : Pat<(Neg (Neg $x)), (replaceWithValue $x)>;
def SubSelf : Pat<(Sub I32:$x, $x), (Const ConstantAttr<I32Attr, "0">)>;
def AddNeg : Pat<(Add (either (Neg $y), $x)), (Sub $x, $y)>;
def MulConst : Pat<(Mul $x, (ConstantLikeMatcher I32Attr:$n)), (Scale $n, $x, ConstantStrAttr<StrAttr, "mul">)>;
def ScaleOne : Pat<(Scale ConstantAttr<I32Attr, "1">, $x, $_), (replaceWithValue $x)>;
def ScaleScale : Pat<(Scale $a, (Scale $b, $x, $_), $note), (Scale (Product $a, $b), $x, $note)>;
def RoundDown : Pat<(Round $x, Down), (Neg (Round (Neg $x), Up, (returnType $x), (location "flipped")))>;
def CastSame : Pat<(Cast:$out $x), (replaceWithValue $x), [(SameType $x, $out)]>;
def ModByDivMod : Pat<(Mod $a, $b), (DivMod:$both__1 $a, $b)>;
def Unswap : Pattern<(Swap $a, $b), [(replaceWithValue $b), (replaceWithValue $a)]>;
def SumOfTwo : Pat<(Sum (variadic $a, $b)), (Mul $a, $b)>;
def SumOfTwoFirst : Pat<(Sum:$old (variadic $a, $b)), (Add:$new $a, $b), [], [(CopyTag $old, $new)], (addBenefit 1)>;
def : Pattern<(Log $_, ConstantStrAttr<StrAttr, "debug">), []>;
