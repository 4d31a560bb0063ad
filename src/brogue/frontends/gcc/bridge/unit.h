// What Python may ask about the whole unit: its call graph, its functions and its structs.

static void add_callees(cgraph_node *node, Array &callees, int &indirect) {
  std::vector<cgraph_edge *> calls;
  for (cgraph_edge *call = node->callees; call; call = call->next_callee) calls.push_back(call);
  for (auto at = calls.rbegin(); at != calls.rend(); ++at) {
    if ((*at)->inline_failed) callees.add(symbol_of((*at)->callee->decl));
    else add_callees((*at)->callee, callees, indirect);
  }
  for (cgraph_edge *call = node->indirect_calls; call; call = call->next_callee) indirect++;
}

static std::vector<cgraph_node *> nodes_in_order() {
  std::vector<cgraph_node *> nodes;
  cgraph_node *node;
  FOR_EACH_FUNCTION(node)
    if (!node->inlined_to) nodes.push_back(node);
  std::stable_sort(nodes.begin(), nodes.end(), [](cgraph_node *a, cgraph_node *b) { return a->order < b->order; });
  return nodes;
}

static Array call_graph() {
  Array graph;
  for (cgraph_node *node : nodes_in_order()) {
    Array callees;
    int indirect = 0;
    if (node->definition) add_callees(node, callees, indirect);
    Object op;
    op.set("id", node->get_uid()).set("symbolName", symbol_of(node->decl)).set("order", node->order);
    op.flag("definition", node->definition).flag("addressTaken", node->address_taken);
    op.flag("declaredInline", DECL_DECLARED_INLINE_P(node->decl));
    if (!callees.items.empty()) op.set("callees", callees);
    if (indirect) op.set("indirectCalls", indirect);
    graph.add(Array().add(op).add(position_of(DECL_SOURCE_LOCATION(node->decl))));
  }
  return graph;
}

static std::vector<function *> functions_with_bodies() {
  std::vector<function *> functions;
  for (cgraph_node *node : nodes_in_order()) {
    function *body = DECL_STRUCT_FUNCTION(node->decl);
    if (node->has_gimple_body_p() && body && body->cfg) functions.push_back(body);
  }
  return functions;
}

// The structs that the parser has finished, and the types of variables, which may be instances of templates.
static std::vector<tree> seen_types;

static void note_types_of_variables() {
  varpool_node *global;
  FOR_EACH_VARIABLE(global) seen_types.push_back(TREE_TYPE(global->decl));
  for (function *each : functions_with_bodies()) {
    seen_types.push_back(TREE_TYPE(each->decl));
    for (tree variable : each->local_decls) seen_types.push_back(TREE_TYPE(variable));
  }
}

static location_t location_of_struct(tree type) {
  return TYPE_STUB_DECL(type) ? DECL_SOURCE_LOCATION(TYPE_STUB_DECL(type)) : UNKNOWN_LOCATION;
}

static bool is_users_struct(tree type) {
  if (!RECORD_OR_UNION_TYPE_P(type) || !COMPLETE_TYPE_P(type) || integer_zerop(TYPE_SIZE(type))) return false;
  return location_of_struct(type) > BUILTINS_LOCATION && !in_system_header_at(location_of_struct(type));
}

// Returns their numbers; `descriptions` gets those of all new types.
static std::vector<int> users_structs(Array &descriptions) {
  for (tree type : seen_types)
    if (!RECORD_OR_UNION_TYPE_P(type) || is_users_struct(type)) types.number(type);
  descriptions = types.news();
  std::vector<int> numbers;
  for (size_t number = 0; number < types.all.size(); number++)
    if (is_users_struct(types.all[number])) numbers.push_back(number);
  std::stable_sort(numbers.begin(), numbers.end(), [](int a, int b) {
    return linemap_compare_locations(line_table, location_of_struct(types.all[a]), location_of_struct(types.all[b])) >
           0;
  });
  return numbers;
}
