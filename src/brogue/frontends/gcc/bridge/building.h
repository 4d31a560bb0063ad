// Makes the operands and statements that a script of edits spells out. `edits.py` has the grammar.

// What plugins have added or declared. The unit's table forgets a declaration that nothing uses yet.
static std::vector<tree> added_symbols;

class Builder {
protected:
  Body &body;
  Words &words;
  std::vector<tree> fresh;                         // the new SSA names and variables
  std::unordered_map<gimple *, gimple *> origins;  // of changed statements and of copies
  std::vector<gimple *> *preceding = nullptr;      // where helper statements go
  location_t location = UNKNOWN_LOCATION;

  Builder(Body &body, Words &words) : body(body), words(words) {}

  [[noreturn]] void fail(const std::string &reason) { refuse(reason, location); }

  static tree new_register(tree type, const std::string &name = "") {
    if (!gimple_in_ssa_p(cfun)) return create_tmp_reg(type, name.empty() ? nullptr : name.c_str());
    return name.empty() ? make_ssa_name(type) : make_temp_ssa_name(type, nullptr, name.c_str());
  }

  void read_fresh_names() {
    for (int count = words.number(); count > 0; count--) {
      char kind = words.letter();
      tree type = types.read(words);
      std::string name = words.text();
      if (!COMPLETE_TYPE_P(type) || !tree_fits_uhwi_p(TYPE_SIZE(type)) || TREE_ADDRESSABLE(type))
        fail("a new variable needs a type of fixed size that can be copied");
      if (kind == 'v') {
        fresh.push_back(new_register(type, name));
        continue;
      }
      tree variable = create_tmp_var(type, name.empty() ? nullptr : name.c_str());
      if (kind == 'l') TREE_ADDRESSABLE(variable) = true;
      fresh.push_back(kind == 'u' && gimple_in_ssa_p(cfun) ? get_or_create_ssa_default_def(cfun, variable) : variable);
    }
  }

  // An address that is only the base of a MemRef leaves its variable unaliased; any other use takes it.
  static tree taken(tree value) {
    if (value && TREE_CODE(value) == ADDR_EXPR) mark_addressable(TREE_OPERAND(value, 0));
    return value;
  }

  // An address that varies is an expression to the dialect, but needs a statement of its own here.
  tree in_register(tree expression) {
    gimple *copy = gimple_build_assign(new_register(TREE_TYPE(expression)), taken(expression));
    gimple_set_location(copy, location);
    preceding->push_back(copy);
    return gimple_assign_lhs(copy);
  }

  tree as_value(tree expression) {
    bool is_computed = expression && is_gimple_reg_type(TREE_TYPE(expression)) && !is_gimple_val(expression);
    return is_computed && !COMPARISON_CLASS_P(expression) ? in_register(expression) : taken(expression);
  }

  tree as_base(tree pointer) { return is_gimple_mem_ref_addr(pointer) ? pointer : in_register(pointer); }

  tree read_value() { return as_value(read_operand()); }

  tree read_integer(tree type) {
    HOST_WIDE_INT halves[2] = {HOST_WIDE_INT(words.bits()), HOST_WIDE_INT(words.bits())};
    return wide_int_to_tree(type, wide_int::from(wide_int::from_array(halves, 2, 128), TYPE_PRECISION(type), SIGNED));
  }

  // GCC's front ends refuse these, so its later passes and its checks do not expect them.
  void require_address(tree place) {
    auto spelled = [](tree decl) { return std::string(name_of(decl)); };
    if (TREE_CODE(place) == WITH_SIZE_EXPR) fail("cannot take the address of a place together with its size");
    if (!AGGREGATE_TYPE_P(TREE_TYPE(place)) && reverse_storage_order_for_component_p(place))
      fail("cannot take the address of a scalar with reverse storage order");
    for (; handled_component_p(place); place = TREE_OPERAND(place, 0)) {
      if (TREE_CODE(place) == BIT_FIELD_REF && !(multiple_p(bit_field_offset(place), BITS_PER_UNIT) &&
                                                 multiple_p(bit_field_size(place), BITS_PER_UNIT)))
        fail("cannot take the address of bits that are not whole bytes");
      tree field = TREE_CODE(place) == COMPONENT_REF ? TREE_OPERAND(place, 1) : NULL_TREE;
      if (field && DECL_BIT_FIELD_TYPE(field))
        fail("cannot take the address of the bit field '" + spelled(field) + "'");
    }
    if (VAR_P(place) && DECL_HARD_REGISTER(place))
      fail("cannot take the address of the register variable '" + spelled(place) + "'");
  }

  tree with_flags_set(tree address) {
    require_address(TREE_OPERAND(address, 0));
    recompute_tree_invariant_for_addr_expr(address);
    return address;
  }

  // One of GCC's expressions, with other operands.
  tree read_variant() {
    tree copy = copy_node(body[words.number()].expression);
    for (int i = 0; i < TREE_OPERAND_LENGTH(copy); i++) {
      tree old = TREE_OPERAND(copy, i);
      if (!old) continue;
      tree part = read_operand();
      // The type of an offset says what the access may alias.
      if (i > 0 && TREE_CODE(old) == INTEGER_CST && TREE_CODE(part) == INTEGER_CST && POINTER_TYPE_P(TREE_TYPE(old)))
        part = fold_convert(TREE_TYPE(old), part);
      bool is_base = i == 0 && (TREE_CODE(copy) == MEM_REF || TREE_CODE(copy) == TARGET_MEM_REF);
      if (is_base && !operand_equal_p(old, part)) MR_DEPENDENCE_CLIQUE(copy) = MR_DEPENDENCE_BASE(copy) = 0;
      TREE_OPERAND(copy, i) = is_base ? as_base(part) : TREE_CODE(part) == ADDR_EXPR ? as_value(part) : part;
    }
    return TREE_CODE(copy) == ADDR_EXPR ? with_flags_set(copy) : copy;
  }

  tree read_component() {
    tree base = read_operand(), field = read_operand();
    if (TREE_CODE(field) == IDENTIFIER_NODE) {
      tree name = field;
      for (field = TYPE_FIELDS(TREE_TYPE(base)); field; field = DECL_CHAIN(field))
        if (TREE_CODE(field) == FIELD_DECL && DECL_NAME(field) == name) break;
    }
    bool is_member = field && (types.number(DECL_CONTEXT(field)) == types.number(TREE_TYPE(base)) ||
                               types_compatible_p(DECL_CONTEXT(field), TREE_TYPE(base)));
    if (!is_member || !has_fixed_position(field))
      fail("a component names a field that its struct does not have at a fixed place");
    tree component = build3(COMPONENT_REF, TREE_TYPE(field), base, field, NULL_TREE);
    if (TREE_THIS_VOLATILE(field)) TREE_THIS_VOLATILE(component) = TREE_SIDE_EFFECTS(component) = true;
    return component;
  }

  tree read_elements(bool is_constant) {
    tree type = types.read(words);
    vec<constructor_elt, va_gc> *elements = nullptr;
    for (int count = words.number(); count > 0; count--) CONSTRUCTOR_APPEND_ELT(elements, NULL_TREE, read_value());
    return is_constant ? build_vector_from_ctor(type, elements) : build_constructor(type, elements);
  }

  // Until GCC mangles them, overloads share a name.
  tree only_named(const std::string &name, tree_code code, const std::vector<tree> &decls) {
    tree found = NULL_TREE;
    for (tree decl : decls) {
      if (!decl || TREE_CODE(decl) != code || (VAR_P(decl) && !is_global_var(decl))) continue;
      if (name != symbol_of(decl)) continue;
      if (DECL_ASSEMBLER_NAME_SET_P(decl)) return decl;
      if (found && found != decl) fail("'" + name + "' names several things; clone an op that has the right one");
      found = decl;
    }
    return found;
  }

  // What the function itself mentions comes first: around the cfg pass, the unit's table may not have it yet.
  tree find_symbol(const std::string &name, tree_code code) {
    std::vector<tree> mentioned, listed;
    for (const Handle &each : body.handles) {
      auto call = safe_dyn_cast<gcall *>(each.statement);
      mentioned.push_back(call ? gimple_call_fndecl(call) : each.expression);
    }
    if (tree found = only_named(name, code, mentioned)) return found;
    if (tree found = only_named(name, code, added_symbols)) return found;
    symtab_node *node;
    FOR_EACH_SYMBOL(node) {
      auto function = dyn_cast<cgraph_node *>(node);
      if (!function || !function->inlined_to) listed.push_back(node->decl);
    }
    if (tree found = only_named(name, code, listed)) return found;
    for (int i = 0; code == FUNCTION_DECL && i < END_BUILTINS; i++)
      if (tree builtin = builtin_decl_explicit(built_in_function(i)))
        if (name == name_of(builtin) || (builtin_decl_implicit_p(built_in_function(i)) && name == symbol_of(builtin)))
          return builtin;
    return NULL_TREE;
  }

  // One that the unit does not know is left to the linker.
  tree symbol(const std::string &name, tree type) {
    bool is_function = FUNC_OR_METHOD_TYPE_P(type);
    if (tree known = find_symbol(name, is_function ? FUNCTION_DECL : VAR_DECL)) return known;
    if (name.rfind("__builtin_", 0) == 0) fail("GCC has no built-in function '" + name + "'");
    tree identifier = get_identifier(name.c_str());
    tree decl =
        is_function ? build_fn_decl(name.c_str(), type) : build_decl(UNKNOWN_LOCATION, VAR_DECL, identifier, type);
    DECL_EXTERNAL(decl) = TREE_PUBLIC(decl) = TREE_USED(decl) = true;
    SET_DECL_ASSEMBLER_NAME(decl, identifier);
    if (is_function) cgraph_node::get_create(decl);
    else varpool_node::get_create(decl);
    return decl;
  }

  tree read_operand() {
    switch (words.letter()) {
    case 'h': return unshare_expr(body[words.number()].expression);
    case 'n': return fresh.at(words.number());
    case 'x': return read_variant();
    case 'i': return read_integer(types.read(words));
    case 'r': {
      tree type = types.read(words);
      REAL_VALUE_TYPE value;
      real_from_string3(&value, words.word().c_str(), TYPE_MODE(type));
      return build_real(type, value);
    }
    case 's': {
      std::string text = words.text();
      tree literal = build_string(text.size(), text.data());
      TREE_TYPE(literal) = build_array_type_nelts(char_type_node, text.size());
      TREE_READONLY(literal) = TREE_STATIC(literal) = true;
      return literal;
    }
    case 'g': {
      tree type = types.read(words);
      std::string name = words.text();
      tree decl = symbol(name, type);
      if (VAR_P(decl) && !types_compatible_p(TREE_TYPE(decl), type)) fail("the global '" + name + "' has another type");
      return decl;
    }
    case 'f': return get_identifier(words.text().c_str());
    case 'm': {
      tree type = types.read(words);
      unsigned align = words.number();
      tree base = as_base(read_operand());
      addr_space_t space = TYPE_ADDR_SPACE(TREE_TYPE(TREE_TYPE(base)));
      tree offset = fold_convert(build_pointer_type(in_space(char_type_node, space)), read_operand());
      return build2(MEM_REF, build_aligned_type(in_space(type, space), align), base, offset);
    }
    case 'c': return read_component();
    case 'a': {
      tree base = read_operand();
      return build4(ARRAY_REF, TREE_TYPE(TREE_TYPE(base)), base, read_value(), NULL_TREE, NULL_TREE);
    }
    case '&': {
      tree type = types.read(words);
      tree place = read_operand();
      if (TYPE_ADDR_SPACE(TREE_TYPE(place)) != TYPE_ADDR_SPACE(TREE_TYPE(type)))
        fail("cannot take the address of a place in another address space than the pointer's");
      return with_flags_set(build1(ADDR_EXPR, type, place));
    }
    case '!': {
      tree place = read_operand();
      TREE_THIS_VOLATILE(place) = TREE_SIDE_EFFECTS(place) = true;
      return place;
    }
    case 'V': return read_elements(true);
    case 'K': return read_elements(false);
    case 'k': return build_clobber(types.read(words));
    default: return NULL_TREE;
    }
  }

  tree_code read_code() {
    std::string name = words.text();
    for (auto &each : expression_codes)
      if (name == each.name) return each.code;
    for (int code = 0; code < MAX_TREE_CODES; code++)
      if (name == get_tree_code_name(tree_code(code))) return tree_code(code);
    if (name != "Copy") fail("GCC has no operation '" + name + "'");
    return ERROR_MARK;
  }

  gimple *read_assignment() {
    tree_code code = read_code();
    tree target = read_operand(), inputs[3] = {};
    unsigned count = words.number();
    for (unsigned i = 0; i < count; i++) inputs[i] = read_operand();
    if (code == ERROR_MARK) {
      bool is_direct = is_gimple_reg(target) || (TREE_CODE(inputs[0]) == CONSTRUCTOR && !CONSTRUCTOR_NELTS(inputs[0]));
      return gimple_build_assign(target, is_direct ? taken(inputs[0]) : as_value(inputs[0]));
    }
    if (get_gimple_rhs_num_ops(code) != count || get_gimple_rhs_class(code) == GIMPLE_SINGLE_RHS)
      fail(std::string("'") + get_tree_code_name(code) + "' is no operation with " + json(count) + " operands");
    for (tree &input : inputs) input = as_value(input);
    return gimple_build_assign(target, code, inputs[0], inputs[1], inputs[2]);
  }

  // GCC's own checks pass over the arguments of a call.
  void check_arguments(gcall *call, gcall *origin) {
    tree type = gimple_call_fntype(call), link = TYPE_ARG_TYPES(type);
    unsigned count = gimple_call_num_args(call), i = 0;
    std::string callee = gimple_call_fndecl(call) ? symbol_of(gimple_call_fndecl(call)) : "a pointer";
    for (; link && !VOID_TYPE_P(TREE_VALUE(link)) && i < count; link = TREE_CHAIN(link), i++) {
      tree wanted = TREE_VALUE(link), given = TREE_TYPE(gimple_call_arg(call, i));
      if (origin && i < gimple_call_num_args(origin)) wanted = TREE_TYPE(gimple_call_arg(origin, i));
      bool is_promoted = INTEGRAL_TYPE_P(wanted) && TYPE_PRECISION(wanted) < TYPE_PRECISION(integer_type_node) &&
                         useless_type_conversion_p(integer_type_node, given);
      bool is_by_address = TREE_ADDRESSABLE(wanted) && POINTER_TYPE_P(given);
      if (!useless_type_conversion_p(wanted, given) && !is_promoted && !is_by_address)
        fail("argument #" + json(i) + " of the call to " + callee + " has the wrong type");
    }
    if (link && (i < count || !VOID_TYPE_P(TREE_VALUE(link))) && !(origin && gimple_call_num_args(origin) == count))
      fail("the call to " + callee + " has the wrong number of arguments");
    bool needs_promotion = !origin && stdarg_p(type) && !lookup_attribute("type generic", TYPE_ATTRIBUTES(type));
    for (; needs_promotion && i < count; i++) {
      tree given = TYPE_MAIN_VARIANT(TREE_TYPE(gimple_call_arg(call, i)));
      bool is_narrow = INTEGRAL_TYPE_P(given) && TYPE_PRECISION(given) < TYPE_PRECISION(integer_type_node);
      if (is_narrow || given == float_type_node)
        fail("argument #" + json(i) + " of the call to " + callee + " goes to its '...', so it must be converted to " +
             (is_narrow ? "an int" : "a double"));
    }
    tree target = gimple_call_lhs(call);
    if (target && !useless_type_conversion_p(TREE_TYPE(target), TREE_TYPE(type)) &&
        !(origin && gimple_call_lhs(origin)))
      fail("the result of the call to " + callee + " has the wrong type");
  }

  gimple *read_call(gcall *origin) {
    tree target = read_operand(), chain = read_value();
    auto_vec<tree> arguments, parameters;
    for (int count = words.number(); count > 0; count--) {
      tree argument = read_operand();
      arguments.safe_push(TREE_CODE(argument) == WITH_SIZE_EXPR ? argument : as_value(argument));
      parameters.safe_push(TREE_TYPE(arguments.last()));
    }
    char kind = words.letter();
    gcall *call;
    if (kind == '=' && gimple_call_internal_p(origin)) {
      call = gimple_build_call_internal_vec(gimple_call_internal_fn(origin), arguments);
    } else if (kind == '=') {
      call = gimple_build_call_vec(unshare_expr(gimple_call_fn(origin)), arguments);
    } else if (kind == 'I') {
      std::string name = words.text();
      if (lookup_internal_fn(name.c_str()) == IFN_LAST) fail("GCC has no internal function '" + name + "'");
      call = gimple_build_call_internal_vec(lookup_internal_fn(name.c_str()), arguments);
    } else if (kind == 'g') {
      tree result = target ? TREE_TYPE(target) : void_type_node;
      tree type = build_function_type_array(result, parameters.length(), parameters.address());
      call = gimple_build_call_vec(symbol(words.text(), type), arguments);
    } else {
      tree pointer = read_operand();
      if (TREE_CODE(pointer) != OBJ_TYPE_REF) pointer = as_value(pointer);
      if (!FUNC_OR_METHOD_TYPE_P(TREE_TYPE(TREE_TYPE(pointer)))) fail("a call needs a pointer to a function");
      call = gimple_build_call_vec(pointer, arguments);
    }
    bool is_same_callee =
        kind == '=' || (kind == '*' && origin && !gimple_call_fndecl(origin) && gimple_call_fn(origin));
    if (is_same_callee) {
      gimple_call_copy_flags(call, origin);
      if (!gimple_call_internal_p(call)) gimple_call_set_fntype(call, gimple_call_fntype(origin));
    } else {
      gimple_call_set_ctrl_altering(call,
                                    gimple_call_noreturn_p(call) || (origin && gimple_call_ctrl_altering_p(origin)));
      notice_special_calls(call);
    }
    if (gimple_call_flags(call) & ECF_RETURNS_TWICE && !is_same_callee) fail("a new call cannot return twice");
    if (target && gimple_call_noreturn_p(call) && !is_same_callee) fail("a call that does not return has no result");
    gimple_call_set_lhs(call, target);
    gimple_call_set_chain(call, chain);
    if (!gimple_call_internal_p(call)) check_arguments(call, is_same_callee ? origin : nullptr);
    return call;
  }

  tree read_c_string() {
    std::string text = words.text();
    return build_string(text.size() + 1, text.c_str());
  }

  gimple *read_assembly(gasm *origin) {
    std::string text = words.text();
    bool is_volatile = words.number();
    vec<tree, va_gc> *outputs = nullptr, *inputs = nullptr, *clobbers = nullptr, *labels = nullptr;
    for (auto list : {&outputs, &inputs})
      for (int count = words.number(); count > 0; count--) {
        tree constraint = read_c_string(), value = read_operand();
        if (TREE_CODE(value) == ADDR_EXPR) value = as_value(value);
        vec_safe_push(*list, build_tree_list(build_tree_list(NULL_TREE, constraint), value));
      }
    for (int count = words.number(); count > 0; count--)
      vec_safe_push(clobbers, build_tree_list(NULL_TREE, read_c_string()));
    for (unsigned i = 0; origin && i < gimple_asm_nlabels(origin); i++)
      vec_safe_push(labels, copy_node(gimple_asm_label_op(origin, i)));
    gasm *statement = gimple_build_asm_vec(text.c_str(), inputs, outputs, clobbers, labels);
    gimple_asm_set_volatile(statement, is_volatile || !outputs);
    gimple_asm_set_basic(statement, origin && gimple_asm_basic_p(origin) && !inputs && !outputs);
    gimple_asm_set_inline(statement, origin && gimple_asm_inline_p(origin));
    for (tree output : outputs)
      if (TREE_CODE(TREE_VALUE(output)) == SSA_NAME) SSA_NAME_DEF_STMT(TREE_VALUE(output)) = statement;
    return statement;
  }

  // Its labels are filled in once the blocks exist.
  gimple *read_switch() {
    tree index = read_value();
    auto_vec<tree> cases;
    for (int count = words.number(); count > 0; count--) {
      tree low = read_integer(TREE_TYPE(index)), high = read_integer(TREE_TYPE(index));
      cases.safe_push(build_case_label(low, tree_int_cst_equal(low, high) ? NULL_TREE : high, placeholder_label()));
    }
    return gimple_build_switch(index, build_case_label(NULL_TREE, NULL_TREE, placeholder_label()), cases);
  }

  static tree placeholder_label() { return create_artificial_label(UNKNOWN_LOCATION); }

  gimple *read_new(char kind, gimple *origin) {
    switch (kind) {
    case 'a': return read_assignment();
    case 'c': return read_call(safe_dyn_cast<gcall *>(origin));
    case 's': return read_assembly(safe_dyn_cast<gasm *>(origin));
    case '0': return gimple_build_nop();
    case 'S': return read_switch();
    case 'R': return gimple_build_return(as_returned(read_operand()));
    case 'G': return gimple_build_goto(read_value());
    case 'C': {
      tree_code code = read_code();
      tree left = read_value(), right = read_value();
      return gimple_build_cond(code, left, right, NULL_TREE, NULL_TREE);
    }
    default: return gimple_copy(origin);
    }
  }

  tree as_returned(tree value) { return value && TREE_CODE(value) == RESULT_DECL ? value : as_value(value); }

  // Null for none.
  gimple *read_statement() {
    char kind = words.letter();
    if (kind == '-') return nullptr;
    int origin_id = words.number();
    gimple *origin = origin_id ? body[origin_id].statement : nullptr;
    if (kind == 'k') {
      location = gimple_location(origin);
      return origin;
    }
    if (int beside = words.number()) location = gimple_location(body[beside].statement);
    gimple *statement = read_new(kind, origin);
    gimple_set_location(statement, location);
    if (gimple_has_mem_ops(statement)) {
      gimple_set_vuse(statement, NULL_TREE);
      gimple_set_vdef(statement, NULL_TREE);
    }
    if (origin) {
      origins[statement] = origin;
      copy_warning(statement, origin);
      maybe_duplicate_eh_stmt(statement, origin);
    }
    return statement;
  }
};
