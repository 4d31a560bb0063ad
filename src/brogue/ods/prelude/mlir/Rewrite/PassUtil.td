// Options that passes made of rewrite rules share.

#ifndef BROGUE_PASS_UTIL
#define BROGUE_PASS_UTIL

include "mlir/Pass/PassBase.td"

def RewritePassUtils {
  list<Option> options = [
    ListOption<"disabledPatterns", "disable-patterns", "std::string", "Skip the rules with these labels">,
    ListOption<"enabledPatterns", "enable-patterns", "std::string", "Use only the rules with these labels">
  ];
}

#endif
