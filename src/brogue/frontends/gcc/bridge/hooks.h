// Puts Python's hooks into GCC's pipeline.

static std::vector<int> before_ipa, after_ipa, at_end;

// No number: the pass has no dump file, and leaves those of the others their names.
static const pass_data hook_data = {GIMPLE_PASS, "*brogue", OPTGROUP_NONE, TV_PLUGIN_RUN, 0, 0, 0, 0, 0};

class HookPass : public gimple_opt_pass {
  int number;
  Stage stage;

public:
  HookPass(int number, Stage stage) : gimple_opt_pass(hook_data, g), number(number), stage(stage) {
    static_pass_number = -1;
  }

  unsigned execute(function *owner) override {
    if (!seen_error()) run_hook(number, owner, stage);
    return 0;
  }
};

// Looks for the passes of one name. GCC's `register_pass` cannot tell their instances apart once it has numbered them.
struct Placer {
  int number;
  bool is_after;
  std::string name;
  int instance;  // from 1; 0 for each
  int found = 0;
  Stage stage;
  bool is_late = false;

  // The name of a pass that has no dump file starts with a star.
  bool matches(const opt_pass *pass) { return pass->name && name == pass->name + (pass->name[0] == '*'); }

  void search(opt_pass **link, bool in_late_passes) {
    for (; *link; link = &(*link)->next) {
      opt_pass *pass = *link;
      bool is_wanted = pass->type == GIMPLE_PASS && matches(pass) && (++found == instance || !instance);
      is_late |= is_wanted && in_late_passes;
      if (is_wanted && !is_after) link = &insert(link)->next;
      std::string passing = pass->name ? pass->name : "";
      if (passing == "*build_cgraph_edges" || passing == "*rebuild_cgraph_edges") stage.has_call_edges = true;
      if (passing == "*remove_cgraph_callee_edges") stage.has_call_edges = false;
      if (passing == "local-pure-const") stage.has_conclusions = true;
      search(&pass->sub, in_late_passes);
      if (!is_wanted || !is_after) continue;
      while (pass->next && pass->next->name == hook_data.name) pass = *(link = &pass->next);
      insert(link = &pass->next);
    }
  }

  opt_pass *insert(opt_pass **link) {
    opt_pass *pass = new HookPass(number, stage);
    pass->next = *link;
    return *link = pass;
  }

  void place() {
    gcc::pass_manager *passes = g->get_passes();
    search(&passes->all_lowering_passes, false);
    search(&passes->all_small_ipa_passes, false);
    search(&passes->all_passes, true);
    if (!found) refuse("GCC has no pass on GIMPLE named '" + name + "'");
    if (instance > found)
      refuse("GCC runs the pass '" + name + "' only " + json(found) + " time" + (found > 1 ? "s" : ""));
    if (is_late && flag_generate_lto && !flag_fat_lto_objects)
      warning_at(UNKNOWN_LOCATION, 0, "with %<-flto%>, the pass %qs runs at link time, without the plugin",
                 name.c_str());
  }
};

// This waits until the first pass, so that Python starts while GCC parses.
static void meet_python() {
  static bool have_met = false;
  if (have_met) return;
  have_met = true;
  Object unit = Object().set("name", main_input_filename).set("is_big_endian", bool(BYTES_BIG_ENDIAN));
  // The line break ends any message that a killed compiler left unfinished.
  send("\n" + json(Array().add("unit").add(unit.set("pointer_width", int(POINTER_SIZE))).raw("[]")));
  Words words;
  if (words.word() != "hooks") give_up();
  for (int count = words.number(), number = 0; number < count; number++) {
    Placer placer{number, bool(words.number()), words.text(), words.number()};
    if (placer.name == "ipa") (placer.is_after ? after_ipa : before_ipa).push_back(number);
    else if (placer.name.empty()) at_end.push_back(number);
    else placer.place();
  }
}

static void run_unit_hooks(const std::vector<int> &numbers) {
  for (int number : numbers)
    if (!seen_error()) run_hook(number, nullptr, Stage{true, false});
}

static void on_ipa_start(void *, void *) {
  meet_python();
  note_types_of_variables();
  run_unit_hooks(before_ipa);
  note_callers();
  last_call_graph = json(call_graph());
}

static void on_unit_end(void *, void *) {
  meet_python();
  run_unit_hooks(at_end);
}

static void on_type(void *data, void *) {
  tree type = tree(data);
  if (type && RECORD_OR_UNION_TYPE_P(type) && is_users_struct(type)) seen_types.push_back(type);
}

static void on_marking(void *, void *) {
  for (auto *kept : {&seen_types, &types.all, &added_symbols})
    for (tree each : *kept) gt_ggc_mx_lang_tree_node(each);
  for (auto &body : bodies)
    for (const Handle &each : body->handles) gt_ggc_mx_lang_tree_node(each.expression);
}

static void register_callbacks(const char *name) {
  register_callback(name, PLUGIN_OVERRIDE_GATE, [](void *, void *) { meet_python(); }, nullptr);
  register_callback(name, PLUGIN_ALL_IPA_PASSES_START, on_ipa_start, nullptr);
  register_callback(name, PLUGIN_ALL_IPA_PASSES_END, [](void *, void *) { run_unit_hooks(after_ipa); }, nullptr);
  register_callback(name, PLUGIN_FINISH_UNIT, on_unit_end, nullptr);
  register_callback(name, PLUGIN_FINISH_TYPE, on_type, nullptr);
  register_callback(name, PLUGIN_GGC_MARKING, on_marking, nullptr);
}

// GCC records its options in debug information and for -flto, and the object must not depend on these.
static void hide_own_options(const char *own_name) {
  for (unsigned i = 0; i < save_decoded_options_count; i++) {
    cl_decoded_option &option = save_decoded_options[i];
    bool is_plugin = option.opt_index == OPT_fplugin_ || option.opt_index == OPT_fplugin_arg_;
    bool is_implied = option.opt_index == OPT_iplugindir_;
    if (is_implied || (is_plugin && strstr(option.arg, own_name))) option.opt_index = OPT_SPECIAL_ignore;
  }
}
