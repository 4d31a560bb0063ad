// Effects on memory, and whether an op may run speculatively.

#ifndef BROGUE_SIDE_EFFECT_INTERFACES
#define BROGUE_SIDE_EFFECT_INTERFACES

include "mlir/Interfaces/SideEffectInterfaceBase.td"

let cppNamespace = "::mlir" in {
  def MemoryEffectsOpInterface : EffectOpInterfaceBase<"MemoryEffectOpInterface", "::mlir::MemoryEffects::Effect">;
  def ConditionallySpeculatable : OpInterface<"ConditionallySpeculatable">;
}

class MemoryEffect<string effectName, Resource resource, int stage = 0, EffectRange range = PartialEffect>
    : SideEffect<MemoryEffectsOpInterface, effectName, resource, stage, range>;
class MemAlloc<Resource resource, int stage = 0, EffectRange range = PartialEffect>
    : MemoryEffect<"::mlir::MemoryEffects::Allocate", resource, stage, range>;
class MemFree<Resource resource, int stage = 0, EffectRange range = PartialEffect>
    : MemoryEffect<"::mlir::MemoryEffects::Free", resource, stage, range>;
class MemRead<Resource resource, int stage = 0, EffectRange range = PartialEffect>
    : MemoryEffect<"::mlir::MemoryEffects::Read", resource, stage, range>;
class MemWrite<Resource resource, int stage = 0, EffectRange range = PartialEffect>
    : MemoryEffect<"::mlir::MemoryEffects::Write", resource, stage, range>;

// The same on the default resource.
def MemAlloc : MemAlloc<DefaultResource>;
def MemFree : MemFree<DefaultResource>;
def MemRead : MemRead<DefaultResource>;
def MemWrite : MemWrite<DefaultResource>;
class MemAllocAt<int stage, EffectRange range = PartialEffect> : MemAlloc<DefaultResource, stage, range>;
class MemFreeAt<int stage, EffectRange range = PartialEffect> : MemFree<DefaultResource, stage, range>;
class MemReadAt<int stage, EffectRange range = PartialEffect> : MemRead<DefaultResource, stage, range>;
class MemWriteAt<int stage, EffectRange range = PartialEffect> : MemWrite<DefaultResource, stage, range>;

class MemoryEffects<list<MemoryEffect> effects = []> : SideEffectsTraitBase<MemoryEffectsOpInterface, effects>;
def NoMemoryEffect : MemoryEffects<[]>;
def RecursiveMemoryEffects : NativeOpTrait<"HasRecursiveMemoryEffects">;

foreach name = ["AlwaysSpeculatable", "RecursivelySpeculatable"] in {
  def name # "ImplTrait" : NativeOpTrait<name # "ImplTrait">;
  def name : TraitList<[ConditionallySpeculatable, !cast<Trait>(name # "ImplTrait")]>;
}
def Pure : TraitList<[AlwaysSpeculatable, NoMemoryEffect]>;

// Up to MLIR 15, an op with no effects could also run speculatively.
def NoSideEffect : TraitList<[Pure]>;
def RecursiveSideEffects : TraitList<[RecursivelySpeculatable, RecursiveMemoryEffects]>;

#endif
