// The GCC plugin that `brogue cc` builds: it gives functions to Python, and applies the edits that come back.
// It is one translation unit, since GCC's headers take most of the time to compile.

#include "headers.h"

namespace brogue {

#include "versions.h"

#include "wire.h"

#include "types.h"

#include "shape.h"

#include "expressions.h"

#include "reading.h"

#include "unit.h"

#include "building.h"

#include "additions.h"
#include "drafts.h"

#include "cfg_editor.h"
#include "sequence_editor.h"

#include "conclusions.h"

#include "serving.h"

#include "hooks.h"

}  // namespace brogue

int plugin_is_GPL_compatible;

int plugin_init(plugin_name_args *plugin, plugin_gcc_version *version) {
  using namespace brogue;
  // Not GCC's own check, which also compares the options to `configure`: conda rewrites the paths in the header's.
  if (strcmp(version->basever, gcc_version.basever) || strcmp(version->datestamp, gcc_version.datestamp)) return 1;
  hide_own_options(plugin->base_name);
  if (!lang_GNU_C() && !lang_GNU_CXX()) return 0;  // at link time, several processes would share the pipes
  if (plugin->argc != 1 || sscanf(plugin->argv[0].value, "%d,%d", &from_python, &to_python) != 2) return 1;
  register_callbacks(plugin->base_name);
  return 0;
}
