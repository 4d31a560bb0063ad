// Tells whether an edit may falsify what GCC has concluded across functions: that a function is pure, which memory it
// touches, that a static variable never changes, that a parameter is always the same.
//
// All that a function does to the world outside it is summed up as a set, before and after the edit. Only something
// new in that set can falsify a conclusion.

static bool draws_conclusions = false;
static std::set<unsigned> uncalled;  // the functions that nothing in the unit has relied on

static void note_callers() {
  cgraph_node *node;
  FOR_EACH_DEFINED_FUNCTION(node) {
    draws_conclusions |= opt_for_fn(node->decl, optimize) != 0;
    bool is_used = node->callers || node->address_taken || node->has_aliases_p();
    if (!is_used || lookup_attribute("noipa", DECL_ATTRIBUTES(node->decl))) uncalled.insert(DECL_UID(node->decl));
  }
}

static bool is_relied_on(tree function) { return !uncalled.count(DECL_UID(function)); }

static bool is_reasoned_about(tree symbol) {
  return !TREE_PUBLIC(symbol) && !(VAR_P(symbol) && DECL_PRESERVE_P(symbol));
}

class OutsideEffects {
  std::map<std::string, bool> effects;  // for each, whether it concerns another symbol that GCC reasons about

  // The parameter or variable that a pointer is computed from.
  static std::string origin_of(tree pointer) {
    while (TREE_CODE(pointer) == SSA_NAME && !SSA_NAME_IS_DEFAULT_DEF(pointer)) {
      auto source = safe_dyn_cast<gassign *>(SSA_NAME_DEF_STMT(pointer));
      if (!source || gimple_assign_load_p(source)) return "?";
      pointer = gimple_assign_rhs1(source);
      if (TREE_CODE(pointer) != ADDR_EXPR) continue;
      pointer = get_base_address(TREE_OPERAND(pointer, 0));
      if (TREE_CODE(pointer) == MEM_REF) pointer = TREE_OPERAND(pointer, 0);
    }
    if (TREE_CODE(pointer) == SSA_NAME && SSA_NAME_VAR(pointer)) pointer = SSA_NAME_VAR(pointer);
    return DECL_P(pointer) ? std::to_string(DECL_UID(pointer)) : "?";
  }

  static std::string number(poly_int64 value) { return std::to_string(constant_lower_bound(value)) + " "; }

  void add_access(const std::string &kind, tree place) {
    poly_int64 offset, size, extent;
    bool is_reversed;
    tree base = get_ref_base_and_extent(place, &offset, &size, &extent, &is_reversed);
    if (DECL_P(base)) {
      if (VAR_P(base) && is_global_var(base))
        effects[kind + number(DECL_UID(base)) + number(offset) + number(extent)] = is_reasoned_about(base);
    } else if (TREE_CODE(base) == MEM_REF || TREE_CODE(base) == TARGET_MEM_REF) {
      tree pointer = TREE_OPERAND(base, 0);
      std::string effect = kind + "*" + origin_of(pointer) + " " + number(get_alias_set(place));
      if (TREE_CODE(pointer) == SSA_NAME && SSA_NAME_IS_DEFAULT_DEF(pointer))
        effect += number(offset + mem_ref_offset(base).force_shwi() * BITS_PER_UNIT) + number(extent);
      effects[effect] = false;
    }
  }

  void add_call(gcall *call) {
    tree callee = gimple_call_fndecl(call);
    bool is_in_unit = callee && (!DECL_EXTERNAL(callee) || !TREE_PUBLIC(callee));
    if (!is_in_unit && (gimple_call_flags(call) & ECF_CONST)) return;
    std::string effect = "call " + number(callee ? DECL_UID(callee) : 0);
    for (unsigned i = 0; i < gimple_call_num_args(call); i++)
      effect += number(iterative_hash_expr(gimple_call_arg(call, i), 0));
    effects[effect] = is_in_unit && is_relied_on(callee);
  }

  void add_escape(const std::string &kind, tree value) {
    effects[kind + (value && POINTER_TYPE_P(TREE_TYPE(value)) ? origin_of(value) : "")] = false;
  }

  static bool on_load(gimple *, tree, tree place, void *self) {
    static_cast<OutsideEffects *>(self)->add_access("read ", place);
    return false;
  }

  static bool on_store(gimple *, tree, tree place, void *self) {
    static_cast<OutsideEffects *>(self)->add_access("write ", place);
    return false;
  }

  static bool on_address(gimple *, tree place, tree, void *self) {
    tree base = get_base_address(place);
    if (base && VAR_OR_FUNCTION_DECL_P(base) && is_global_var(base))
      static_cast<OutsideEffects *>(self)->effects["address " + number(DECL_UID(base))] = is_reasoned_about(base);
    return false;
  }

  void add(gimple *statement) {
    if (is_gimple_debug(statement) || gimple_clobber_p(statement)) return;
    walk_stmt_load_store_addr_ops(statement, this, on_load, on_store, on_address);
    if (gimple_has_volatile_ops(statement)) effects["volatile"] = false;
    if (auto call = dyn_cast<gcall *>(statement)) add_call(call);
    else if (auto assembly = dyn_cast<gasm *>(statement)) effects[gimple_asm_string(assembly)] = false;
    else if (auto end = dyn_cast<greturn *>(statement)) add_escape("return ", gimple_return_retval(end));
    else if (gimple_store_p(statement) && POINTER_TYPE_P(TREE_TYPE(gimple_get_lhs(statement))))
      add_escape("store ", gimple_assign_rhs1(statement));
  }

public:
  // Those of the current function.
  OutsideEffects() {
    basic_block block;
    FOR_EACH_BB_FN(block, cfun)
      for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) add(gsi_stmt(at));
  }

  bool may_falsify(const OutsideEffects &before) const {
    for (auto &effect : effects)
      if ((is_relied_on(cfun->decl) || effect.second) && !before.effects.count(effect.first)) return true;
    return false;
  }
};
