// Answers Python's requests while a hook runs.

static std::vector<std::unique_ptr<Body>> bodies;  // those that the hook has been given
static std::string last_call_graph = "[]";         // from before IPA; GCC takes it apart as it emits the functions

struct InFunction {
  bool is_other;
  explicit InFunction(function *body) : is_other(body != cfun) {
    if (is_other) push_cfun(body);
  }
  ~InFunction() {
    if (is_other) pop_cfun();
  }
};

static Object describe_function(function *owner) {
  InFunction scope(owner);
  bodies.emplace_back(new Body);
  return FunctionWriter(*bodies.back()).describe();
}

// Each message tells Python of the types that it needs.
static void send_message(const char *kind, const std::string &content, Array descriptions = Array()) {
  Array more = types.news();
  if (!more.items.empty()) descriptions.raw(more.items);
  send(json(Array().add(kind).raw(content).add(descriptions)));
}

static Body &body_with(int id) {
  for (auto &body : bodies)
    if (body->has(id)) return *body;
  refuse("no function has the id " + json(id));
}

// In the place of GCC's plea for a bug report, which would send users to the wrong people.
static void on_internal_error(Diagnostics *, const char *format, va_list *arguments) {
  char text[256];
  vsnprintf(text, sizeof text, format, *arguments);
  fprintf(stderr, "brogue: error: GCC failed on code that a plugin changed: %s\n", text);
  if (cfun && current_pass)
    fprintf(stderr, "note: in '%s', at the pass '%s'\n", function_name(cfun), current_pass->name);
  give_up();
}

// What GCC keeps or has done at the place of a hook.
struct Stage {
  bool has_call_edges = false;   // of the call graph
  bool has_conclusions = false;  // about a function, which its callers may have used
};

// Returns whether GCC's conclusions across functions are sure to hold still.
static bool apply_edits(Words &words, Stage stage) {
  Body &body = body_with(words.number());
  InFunction scope(body.owner);
  handle_internal_errors(on_internal_error);
  std::unique_ptr<OutsideEffects> before(stage.has_conclusions && draws_conclusions ? new OutsideEffects : nullptr);
  bool only_moves = words.number();
  if (body.shape.has_cfg) CfgEditor(body, words).apply(only_moves);
  else SequenceEditor(body, words).apply();
  if (stage.has_call_edges) cgraph_edge::rebuild_edges();
  // The range of the result is noted before the other conclusions, and any new computation may widen it.
  if (!only_moves && is_relied_on(cfun->decl) && has_return_range(cfun->decl)) return false;
  return !before || !OutsideEffects().may_falsify(*before);
}

static bool answer_alias(Words &words, bool of_statement) {
  int first = words.number();
  Body &body = body_with(first);
  InFunction scope(body.owner);
  tree place = body[words.number()].expression;
  if (of_statement) return stmt_may_clobber_ref_p(body[first].statement, place);
  return refs_may_alias_p(body[first].expression, place);
}

static std::string answer_addition(const std::string &request, Words &words) {
  handle_internal_errors(on_internal_error);
  Body none{};
  Adder adder(none, words);
  if (request == "variable") return json(symbol_of(adder.add_variable()));
  if (request == "function") return json(describe_function(DECL_STRUCT_FUNCTION(adder.add_function())));
  adder.declare_function();
  return "null";
}

static void run_hook(int number, function *owner, Stage stage) {
  static bool is_running = false;
  if (is_running) return;  // a function that a hook adds goes through the first passes at once
  is_running = true;
  Array call = Array().add(number);
  if (owner) call.add(describe_function(owner));
  send_message("hook", json(call));
  for (;;) {
    Words words;
    std::string request = words.word();
    if (request == "done") break;
    if (request == "edit") {
      send_message("answer", json(apply_edits(words, stage)));
    } else if (request == "alias" || request == "clobber") {
      send_message("answer", json(answer_alias(words, request == "clobber")));
    } else if (request == "graph") {
      send_message("answer", symtab->state >= EXPANSION ? last_call_graph : json(call_graph()));
    } else if (request == "functions") {
      Array all;
      for (function *each : functions_with_bodies()) all.add(describe_function(each));
      send_message("answer", json(all));
    } else if (request == "variable" || request == "function" || request == "declare") {
      send_message("answer", answer_addition(request, words));
    } else if (request == "structs") {
      Array descriptions;
      std::string numbers = json(users_structs(descriptions));
      send_message("answer", numbers, descriptions);
    } else {
      give_up();
    }
  }
  bodies.clear();
  next_id = 1;
  is_running = false;
}
