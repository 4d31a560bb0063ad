// What any kind of side effect is made of.

#ifndef BROGUE_SIDE_EFFECT_INTERFACE_BASE
#define BROGUE_SIDE_EFFECT_INTERFACE_BASE

include "mlir/IR/OpBase.td"

class Resource<string resourceName> { string name = resourceName; }
class IntrinsicResource<string resourceName> : Resource<"::mlir::SideEffects::" # resourceName>;
foreach name = ["DefaultResource", "AutomaticAllocationScopeResource"] in
  def name : IntrinsicResource<name>;

class EffectRange<bits<1> val> { bits<1> Value = val; }
def PartialEffect : EffectRange<0>;
def FullEffect : EffectRange<1>;

class EffectOpInterfaceBase<string name, string baseEffect> : OpInterface<name> {
  string baseEffectName = baseEffect;
}
class _EffectKind<EffectOpInterfaceBase owner> {
  string baseEffectName = owner.baseEffectName;
  string cppNamespace = owner.cppNamespace;
}

// An effect on one operand or result. The stage and the range are optional, since MLIR 17 had neither.
class SideEffect<EffectOpInterfaceBase interface, string effectName, Resource resourceReference, int effectStage = 0,
                 EffectRange range = PartialEffect> : OpVariableDecorator, _EffectKind<interface> {
  string interfaceTrait = interface.trait;
  string effect = effectName;
  string resource = resourceReference.name;
  int stage = effectStage;
  bit effectOnFullRegion = range.Value;
}

// The effects of a whole op.
class SideEffectsTraitBase<EffectOpInterfaceBase parentInterface, list<SideEffect> staticEffects>
    : OpInterfaceTrait<"">, _EffectKind<parentInterface> {
  let trait = parentInterface.trait;
  list<SideEffect> effects = staticEffects;
}

#endif
