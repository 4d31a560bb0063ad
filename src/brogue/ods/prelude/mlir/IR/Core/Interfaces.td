// Interfaces. Those of the prelude list no methods: brogue knows them by name.

// The `verify` of a prelude interface that MLIR checks in C++.
defvar _checkedByName = "/* brogue checks this interface by its name */";

class InterfaceMethod<string desc, string retTy, string methodName, dag args = (ins), code methodBody = "",
                      code defaultImplementation = ""> {
  string name = methodName;
  string description = desc;
  dag arguments = args;
  string returnType = retTy;
  code body = methodBody;
  code defaultBody = defaultImplementation;
}
class StaticInterfaceMethod<string desc, string retTy, string methodName, dag args = (ins), code methodBody = "",
                            code defaultImplementation = "">
    : InterfaceMethod<desc, retTy, methodName, args, methodBody, defaultImplementation>;

class Interface<string name, list<Interface> baseInterfacesArg = []> {
  string cppInterfaceName = name;
  string cppClassName = name;  // The name of cppInterfaceName up to MLIR 14.
  string cppNamespace = "";
  string description = "";
  list<Interface> baseInterfaces = baseInterfacesArg;
  list<InterfaceMethod> methods = [];
  code extraClassOf = "";
  code extraClassDeclaration = "";
  code extraSharedClassDeclaration = "";
}

class InterfaceTrait<string name> : NativeTrait<name # "::Trait", ""> {
  let cppNamespace = "";
  code extraTraitClassDeclaration = "";
}
class OpInterfaceTrait<string name, code verifyBody = "", list<Trait> traits = []>
    : InterfaceTrait<name>, _After<traits> {
  code verify = verifyBody;
  bit verifyWithRegions = false;
}

class _Qualified<string space, string leaf> { string text = !if(!empty(space), leaf, space # "::" # leaf); }

class OpInterface<string name, list<Interface> baseInterfaces = []>
    : Interface<name, baseInterfaces>, OpInterfaceTrait<name>;
class DialectInterface<string name, list<Interface> baseInterfaces = []>
    : Interface<name, baseInterfaces>, OpInterfaceTrait<name>;
// The interface of a type or an attribute is a constraint as well.
class TypeInterface<string name, list<Interface> baseInterfaces = []>
    : Interface<name, baseInterfaces>, InterfaceTrait<name>,
      Type<_Isa<_Qualified<cppNamespace, name>.text>, name # " instance", _Qualified<cppNamespace, name>.text>;
class AttrInterface<string name, list<Interface> baseInterfaces = []>
    : Interface<name, baseInterfaces>, InterfaceTrait<name>,
      Attr<_Isa<_Qualified<cppNamespace, name>.text>, name # " instance"> {
  let storageType = _Qualified<cppNamespace, name>.text;
  let returnType = storageType;
  let convertFromStorage = "$_self";
}

// An interface together with the methods that the C++ class implements itself.
class DeclareInterfaceMethods<list<string> overridenMethods = []> {
  list<string> alwaysOverriddenMethods = overridenMethods;
}
class _Restated<Interface original> {
  string cppNamespace = original.cppNamespace;
  string description = original.description;
  list<InterfaceMethod> methods = original.methods;
}
class DeclareOpInterfaceMethods<OpInterface interface, list<string> overridenMethods = []>
    : DeclareInterfaceMethods<overridenMethods>, OpInterface<interface.cppInterfaceName, interface.baseInterfaces>,
      _Restated<interface>;
class DeclareTypeInterfaceMethods<TypeInterface interface, list<string> overridenMethods = []>
    : DeclareInterfaceMethods<overridenMethods>, TypeInterface<interface.cppInterfaceName, interface.baseInterfaces>,
      _Restated<interface>;
class DeclareAttrInterfaceMethods<AttrInterface interface, list<string> overridenMethods = []>
    : DeclareInterfaceMethods<overridenMethods>, AttrInterface<interface.cppInterfaceName, interface.baseInterfaces>,
      _Restated<interface>;

class _Promises<Interface wanted> : CPred<
    "$_self.hasPromiseOrImplementsInterface<" # _Qualified<wanted.cppNamespace, wanted.cppInterfaceName>.text # ">()">;
class HasPromiseOrImplementsTypeInterface<TypeInterface interface> : _Promises<interface>;
class PromisedTypeInterface<TypeInterface interface> : TypeConstraint<
    _Promises<interface>, "promising or implementing the `" # interface.cppInterfaceName # "` type interface">;
class PromisedAttrInterface<AttrInterface interface> : AttrConstraint<
    _Promises<interface>, "promising or implementing the `" # interface.cppInterfaceName # "` attr interface">;
