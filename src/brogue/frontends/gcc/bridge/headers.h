// The headers of the standard library and of GCC, in an order that GCC accepts.

#include <algorithm>
#include <charconv>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "gcc-plugin.h"
#include "plugin-version.h"

#include "backend.h"
#include "tree.h"
#include "gimple.h"
#include "cfghooks.h"
#include "tree-pass.h"
#include "ssa.h"
#include "cgraph.h"
#include "diagnostic.h"
#include "alias.h"
#include "attribs.h"
#include "fold-const.h"
#include "stor-layout.h"
#include "cfganal.h"
#include "cfgcleanup.h"
#include "cfgloop.h"
#include "context.h"
#include "except.h"
#include "gimple-iterator.h"
#include "gimple-fold.h"
#include "gimple-low.h"
#include "gimple-walk.h"
#include "gimplify.h"
#include "internal-fn.h"
#include "langhooks.h"
#include "opts.h"
#include "pass_manager.h"
#include "toplev.h"
#include "tree-cfg.h"
#include "tree-dfa.h"
#include "tree-eh.h"
#include "tree-into-ssa.h"
#include "tree-scalar-evolution.h"
#include "tree-ssa.h"
#include "tree-ssa-loop-manip.h"
#include "tree-ssa-loop-niter.h"
#include "tree-vector-builder.h"
#include "value-prof.h"

// ipa-prop.h declares this too, but needs several more headers, which would slow the build.
#if GCCPLUGIN_VERSION_MAJOR >= 14
#if GCCPLUGIN_VERSION_MAJOR >= 15
using AnyRange = value_range;
#else
using AnyRange = Value_Range;
#endif
bool ipa_return_value_range(AnyRange &range, tree decl);
#endif
