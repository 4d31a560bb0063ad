// Passes, with their options and statistics.

#ifndef BROGUE_PASS_BASE
#define BROGUE_PASS_BASE

class Option<string varName, string arg, string valueType, string default, string desc, string additionalFlags = ""> {
  string argument = arg;
  string description = desc;
  string type = valueType;
  string defaultValue = default;
  string cppName = varName;
  string additionalOptFlags = additionalFlags;
}
class ListOption<string varName, string arg, string valueType, string desc, string additionalFlags = "">
    : Option<varName, arg, valueType, "", desc, additionalFlags>;

class Statistic<string varName, string statName, string desc> {
  string name = statName;
  string description = desc;
  string cppName = varName;
}

class PassBase<string passArg, string base> {
  string argument = passArg;
  string summary = "";
  string description = "";
  list<Option> options = [];
  list<Statistic> statistics = [];
  list<string> dependentDialects = [];
  string baseClass = base;
  code constructor = "";
}
class Pass<string passArg, string operation = ""> : PassBase<passArg, "::mlir::OperationPass<" # operation # ">">;
class InterfacePass<string passArg, string interface> : PassBase<passArg, "::mlir::InterfacePass<" # interface # ">">;
class FunctionPass<string passArg> : PassBase<passArg, "::mlir::FunctionPass">;  // Up to MLIR 14.

#endif
