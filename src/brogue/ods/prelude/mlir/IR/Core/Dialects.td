// Dialects, and the small tools that every kind of definition shares.

def ins;
def outs;

class Deprecated<string reason> { string odsDeprecated = reason; }
class CppDeprecated<string reason> { string odsCppDeprecated = reason; }
class StrFunc<string r> { string result = r; }
class CArg<string ty, string value = ""> {
  string type = ty;
  string defaultValue = value;
}

class firstCharToUpper<string str> {
  string ret = !if(!empty(str), "", !toupper(!substr(str, 0, 1)) # !substr(str, 1));
}
class snakeCaseToCamelCase<string str> {
  // A character is raised if an underscore, or nothing, stands before it.
  string ret = !subst("_", "", !interleave(!foreach(at, !range(!size(str)),
      !if(!eq(!substr("_" # str, at, 1), "_"), !toupper(!substr(str, at, 1)), !substr(str, at, 1))), ""));
}

// Settings for C++ generation in MLIR 14 to 17. They change nothing in the IR.
defvar kEmitAccessorPrefix_Raw = 0;
defvar kEmitAccessorPrefix_Prefixed = 1;
defvar kEmitAccessorPrefix_Both = 2;
class EmitFolderBase;
def kEmitRawAttributesFolder : EmitFolderBase;
def kEmitFoldAdaptorFolder : EmitFolderBase;

class Dialect {
  string name = ?;
  string cppNamespace = name;
  string summary = ?;
  string description = ?;
  list<string> dependentDialects = [];
  dag discardableAttrs = (ins);

  bit isExtensible = false;
  bit usePropertiesForAttributes = true;
  bit useStrictPropertiesInAssemblyFormat = false;  // Later than MLIR 22. brogue accepts it, and is never strict.
  bit useDefaultTypePrinterParser = false;
  bit useDefaultAttributePrinterParser = false;

  // What the dialect does in C++.
  bit hasOperationAttrVerify = false;
  bit hasRegionArgAttrVerify = false;
  bit hasRegionResultAttrVerify = false;
  bit hasCanonicalizer = false;
  bit hasConstantMaterializer = false;
  bit hasOperationInterfaceFallback = false;
  bit hasNonDefaultDestructor = false;
  code extraClassDeclaration = "";

  int emitAccessorPrefix = kEmitAccessorPrefix_Prefixed;
  EmitFolderBase useFoldAPI = kEmitFoldAdaptorFolder;
}
