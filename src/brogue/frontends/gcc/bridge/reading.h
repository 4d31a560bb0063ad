// Describes the current function to Python, as ops of the Plugin dialect.

static const struct {
  const char *name;
  tree_code code;
} expression_codes[] = {
    {"Plus", PLUS_EXPR},
    {"Minus", MINUS_EXPR},
    {"Mult", MULT_EXPR},
    {"PtrPlus", POINTER_PLUS_EXPR},
    {"Min", MIN_EXPR},
    {"Max", MAX_EXPR},
    {"BitIOR", BIT_IOR_EXPR},
    {"BitXOR", BIT_XOR_EXPR},
    {"BitAND", BIT_AND_EXPR},
    {"Lshift", LSHIFT_EXPR},
    {"Rshift", RSHIFT_EXPR},
    {"Nop", NOP_EXPR},
    {"Nop", CONVERT_EXPR},
    {"Div", TRUNC_DIV_EXPR},
    {"Mod", TRUNC_MOD_EXPR},
    {"ExactDiv", EXACT_DIV_EXPR},
    {"RealDiv", RDIV_EXPR},
    {"Negate", NEGATE_EXPR},
    {"BitNOT", BIT_NOT_EXPR},
    {"Abs", ABS_EXPR},
    {"FloatToInt", FIX_TRUNC_EXPR},
    {"IntToFloat", FLOAT_EXPR},
    {"PtrDiff", POINTER_DIFF_EXPR},
    {"Lrotate", LROTATE_EXPR},
    {"Rrotate", RROTATE_EXPR},
    {"Select", COND_EXPR},
    {"Lt", LT_EXPR},
    {"Le", LE_EXPR},
    {"Gt", GT_EXPR},
    {"Ge", GE_EXPR},
    {"Eq", EQ_EXPR},
    {"Ne", NE_EXPR},
};

static std::vector<gphi *> phis_of(basic_block block) {
  std::vector<gphi *> phis;
  if (block && block->index != ENTRY_BLOCK)
    for (auto at = gsi_start_phis(block); !gsi_end_p(at); gsi_next(&at))
      if (!virtual_operand_p(gimple_phi_result(at.phi()))) phis.push_back(at.phi());
  return phis;
}

static const char *constraint_of(tree operand) { return TREE_STRING_POINTER(TREE_VALUE(TREE_PURPOSE(operand))); }

class FunctionWriter : ExpressionWriter {
  std::unordered_map<gimple *, int> statement_ids;
  std::unordered_map<class loop *, int> loop_ids;
  std::unordered_set<tree> defined, declared;

  int id_of(gimple *statement) {
    auto known = statement_ids.find(statement);
    return known != statement_ids.end() ? known->second : statement_ids[statement] = new_id(NULL_TREE, statement);
  }

  int id_of(class loop *loop) { return loop_ids.count(loop) ? loop_ids[loop] : loop_ids[loop] = new_id(NULL_TREE); }

  std::vector<int> ids_in(gimple_seq sequence) {
    std::vector<int> ids;
    for (gimple *statement = sequence; statement; statement = statement->next) ids.push_back(id_of(statement));
    return ids;
  }

  // Returns how many operands it added.
  int use(Op &op, tree expression) {
    if (expression) op.operands.push_back(operand(expression));
    return expression != NULL_TREE;
  }

  // Returns how many operands it added: an SSA name is a result.
  int assign_to(Op &op, tree target, bool is_named = true) {
    if (!target || TREE_CODE(target) != SSA_NAME) return use(op, target);
    op.results.push_back(operand(target));
    defined.insert(target);
    if (is_named && SSA_NAME_IDENTIFIER(target)) op.set("ssaName", name_of_value(target));
    return 0;
  }

  Op assignment(gassign *statement) {
    Op op("assign");
    tree_code code = gimple_assign_rhs_code(statement);
    const char *name = gimple_assign_single_p(statement) ? "Copy" : nullptr;
    for (auto &each : expression_codes)
      if (each.code == code) name = each.name;
    op.set("exprCode", name ? name : "UNDEF").flag("mayTrap", gimple_could_trap_p(statement));
    if (!name) op.set("opCode", get_tree_code_name(code));
    int inputs = 0;
    for (unsigned i = 1; i < gimple_num_ops(statement); i++) inputs += use(op, gimple_op(statement, i));
    op.set("operandSegmentSizes", std::vector<int>{inputs, assign_to(op, gimple_assign_lhs(statement))});
    return op;
  }

  Op call(gcall *statement) {
    Op op("call");
    tree callee = gimple_call_fndecl(statement);
    if (callee) op.set("callee", symbol_of(callee));
    if (gimple_call_internal_p(statement)) op.set("internal", internal_fn_name(gimple_call_internal_fn(statement)));
    int flags = gimple_call_flags(statement), inputs = 0;
    if (flags & (ECF_LOOPING_CONST_OR_PURE | ECF_NORETURN)) flags &= ~(ECF_CONST | ECF_PURE);
    op.flag("const", flags & ECF_CONST).flag("pure", flags & ECF_PURE).flag("noReturn", flags & ECF_NORETURN);
    for (unsigned i = 0; i < gimple_call_num_args(statement); i++) inputs += use(op, gimple_call_arg(statement, i));
    op.set("operandSegmentSizes",
           std::vector<int>{inputs, use(op, callee ? NULL_TREE : gimple_call_fn(statement)),
                            use(op, gimple_call_chain(statement)), assign_to(op, gimple_call_lhs(statement))});
    return op;
  }

  Op assembly(gasm *statement) {
    Op op("asm");
    Array constraints, clobbers, in_place;
    int inputs = gimple_asm_ninputs(statement), outputs = gimple_asm_noutputs(statement), places = 0;
    for (int i = 0; i < inputs; i++) use(op, TREE_VALUE(gimple_asm_input_op(statement, i)));
    for (int i = 0; i < outputs; i++) {
      int added = assign_to(op, TREE_VALUE(gimple_asm_output_op(statement, i)), false);
      places += added;
      in_place.add(added);
      constraints.add(constraint_of(gimple_asm_output_op(statement, i)));
    }
    for (int i = 0; i < inputs; i++) constraints.add(constraint_of(gimple_asm_input_op(statement, i)));
    for (unsigned i = 0; i < gimple_asm_nclobbers(statement); i++)
      clobbers.add(TREE_STRING_POINTER(TREE_VALUE(gimple_asm_clobber_op(statement, i))));
    op.set("statement", gimple_asm_string(statement)).flag("volatile", gimple_asm_volatile_p(statement));
    if (inputs + outputs) op.set("constraints", constraints);
    if (gimple_asm_nclobbers(statement)) op.set("clobbers", clobbers);
    if (places) op.set("inPlace", in_place);
    op.set("nInputs", inputs).set("nOutputs", outputs).set("nClobbers", gimple_asm_nclobbers(statement));
    op.set("operandSegmentSizes", std::vector<int>{inputs, places});
    return op;
  }

  Op scope(gbind *statement) {
    Op op("Bind"), list("list"), block("block");
    for (tree each = gimple_bind_vars(statement); each; each = DECL_CHAIN(each))
      if (VAR_P(each)) list.operands.push_back(operand(each));
    block.operands = {define(list, void_node, *out)};
    tree lexical = gimple_bind_block(statement);
    if (lexical && shared.count(BLOCK_SUPERCONTEXT(lexical)) && TREE_CODE(BLOCK_SUPERCONTEXT(lexical)) == BLOCK)
      block.set("supercontext", shared[BLOCK_SUPERCONTEXT(lexical)]);
    op.operands = {block.operands[0], define(block, void_node, *out)};
    if (lexical) shared[lexical] = op.operands[1];
    op.set("body", ids_in(gimple_bind_body(statement)));
    return op;
  }

  Op marker(gimple *statement) {
    Op op(is_gimple_debug(statement) ? "debug" : gimple_nop_p(statement) ? "nop" : "label");
    if (auto label = dyn_cast<glabel *>(statement)) use(op, gimple_label_label(label));
    return op;
  }

  Op work(gimple *statement) {
    if (auto found = dyn_cast<gassign *>(statement)) return assignment(found);
    if (auto found = dyn_cast<gcall *>(statement)) return call(found);
    if (auto found = dyn_cast<gasm *>(statement)) return assembly(found);
    if (auto found = dyn_cast<gbind *>(statement)) return scope(found);
    Op op("statement_base");
    std::vector<gimple_seq> inner = sequences_in(statement);
    if (is_a<gtry *>(statement)) {
      op.name = "try";
      op.set("eval", ids_in(inner[0])).set("cleanup", ids_in(inner[1])).set("kind", int(gimple_try_kind(statement)));
    } else if (auto handler = dyn_cast<gcatch *>(statement)) {
      op.name = "catch";
      std::vector<int> caught;
      tree listed = gimple_catch_types(handler);
      for (; listed && TREE_CODE(listed) == TREE_LIST; listed = TREE_CHAIN(listed))
        caught.push_back(types.number(TREE_VALUE(listed)));
      if (listed) caught.push_back(types.number(listed));
      op.set("handler", ids_in(inner[0])).set("types", caught);
    } else if (is_a<geh_else *>(statement)) {
      op.name = "eh_else";
      op.set("nBody", ids_in(inner[0])).set("eBody", ids_in(inner[1]));
    } else if (auto guard = dyn_cast<geh_mnt *>(statement)) {
      op.name = "eh_mnt";
      use(op, gimple_eh_must_not_throw_fndecl(guard));
    } else {
      op.set("opCode", gimple_code_name[gimple_code(statement)]);
    }
    return op;
  }

  static bool has_abnormal_name(gimple *statement) {
    ssa_op_iter at;
    tree name;
    if (gimple_in_ssa_p(cfun))
      FOR_EACH_SSA_TREE_OPERAND(name, statement, at, SSA_OP_USE | SSA_OP_DEF)
        if (SSA_NAME_OCCURS_IN_ABNORMAL_PHI(name)) return true;
    return false;
  }

  void write_statement(gimple *statement, const Piece &piece) {
    position = position_number(gimple_location(statement));
    bool is_marker = is_gimple_debug(statement) || gimple_nop_p(statement) || is_a<glabel *>(statement);
    Op op = is_marker ? marker(statement) : work(statement);
    if (!is_marker) {
      op.flag("endsBlock", statement == piece.ender).flag("pinned", has_abnormal_name(statement));
      op.flag("mayThrow", stmt_could_throw_p(cfun, statement));
    }
    op.id = id_of(statement);
    write(op, *out, position);
  }

  void describe_switch(Op &op, gswitch *statement) {
    tree type = TREE_TYPE(gimple_switch_index(statement));
    auto value = [&](tree bound) {
      return wide_json(wi::ext(wi::to_widest(bound), TYPE_PRECISION(type), TYPE_SIGN(type)));
    };
    Array lows, highs;
    for (unsigned i = 1; i < gimple_switch_num_labels(statement); i++) {
      tree label = gimple_switch_label(statement, i);
      lows.raw(value(CASE_LOW(label)));
      highs.raw(value(CASE_HIGH(label) ? CASE_HIGH(label) : CASE_LOW(label)));
    }
    op.set("caseLows", lows).set("caseHighs", highs).set("defaultaddr", op.successors[0]);
    op.set("caseaddrs", std::vector<int>(op.successors.begin() + 1, op.successors.end()));
    use(op, gimple_switch_index(statement));
  }

  void describe_control(Op &op, gimple *statement) {
    const std::vector<int> &to = op.successors;
    if (is_a<gcond *>(statement)) {
      std::string code = get_tree_code_name(gimple_cond_code(statement));
      op.name = "condition";
      op.set("condCode", code.substr(0, code.find('_'))).set("tbaddr", to.at(0)).set("fbaddr", to.at(1));
      use(op, gimple_cond_lhs(statement));
      use(op, gimple_cond_rhs(statement));
    } else if (auto choice = dyn_cast<gswitch *>(statement)) {
      op.name = "switch";
      describe_switch(op, choice);
    } else if (is_a<ggoto *>(statement)) {
      if (to.empty() && !computed_goto_p(statement)) return;
      op.name = "goto";
      int passed = op.operands.size();
      if (!to.empty()) op.set("successaddr", to[0]);
      tree address = computed_goto_p(statement) ? gimple_goto_dest(statement) : NULL_TREE;
      op.set("operandSegmentSizes", std::vector<int>{passed, use(op, address)});
    } else if (auto resume = dyn_cast<gresx *>(statement)) {
      op.name = "resx";
      op.set("region", gimple_resx_region(resume));
    } else if (auto dispatch = dyn_cast<geh_dispatch *>(statement)) {
      op.name = "dispatch";
      op.set("region", gimple_eh_dispatch_region(dispatch)).set("ehHandlersaddrs", to);
    } else if (auto atomic = dyn_cast<gtransaction *>(statement)) {
      op.name = "transaction";
      op.set("stmtaddr", ids_in(gimple_transaction_body(atomic)));
      if (!to.empty()) op.set("fallthroughaddr", to.front());
      if (gimple_transaction_label_over(atomic) && to.size() > 1) op.set("abortaddr", to.back());
    }
  }

  Op terminator(const Piece &piece, int address) {
    Op op("fallthrough");
    op.set("address", address);
    if (piece.control) {
      position = position_number(gimple_location(piece.control));
      op.id = id_of(piece.control);
    }
    if (auto leaving = safe_dyn_cast<greturn *>(piece.control)) {
      op.name = "ret";
      use(op, gimple_return_retval(leaving));
      return op;
    }
    std::vector<int> sizes;
    Array kinds;
    for (const Exit &exit : piece.exits) {
      std::vector<gphi *> phis = phis_of(body.shape.pieces[exit.to].block);
      for (gphi *phi : phis) use(op, PHI_ARG_DEF_FROM_EDGE(phi, exit.original));
      sizes.push_back(phis.size());
      op.successors.push_back(exit.to);
      if (exit.is_special) kinds.add(exit.flags & EDGE_EH ? "eh" : exit.flags & EDGE_ABNORMAL ? "abnormal" : "other");
    }
    op.set("passedSizes", sizes);
    if (!kinds.items.empty()) op.set("edgeKinds", kinds);
    if (piece.control) describe_control(op, piece.control);
    else if (!piece.exits.empty() && !piece.exits[0].is_special) op.set("destaddr", piece.exits[0].to);
    return op;
  }

  // Returns the ids of the block's arguments.
  std::vector<int> write_heading(basic_block block) {
    std::vector<int> arguments;
    for (gphi *phi : phis_of(block)) {
      Op op("phi");
      arguments.push_back(new_id(gimple_phi_result(phi)));
      op.operands.push_back(arguments.back());
      assign_to(op, gimple_phi_result(phi));
      op.id = id_of(phi);
      op.set("capacity", gimple_phi_capacity(phi)).set("nArgs", gimple_phi_num_args(phi));
      write(op, *out, position);
    }
    class loop *loop = block && current_loops ? block->loop_father : nullptr;
    if (loop && loop->header == block && loop_outer(loop)) {
      Op op("loop");
      op.id = id_of(loop);
      op.set("index", loop->num).set("numBlock", loop->num_nodes);
      if (loop->inner) op.set("innerLoopId", id_of(loop->inner));
      if (loop_depth(loop) > 1) op.set("outerLoopId", id_of(loop_outer(loop)));
      if (loop->unroll) op.set("unroll", int(loop->unroll));
      op.flag("dontVectorize", loop->dont_vectorize);
      write(op, *out, position);
    }
    return arguments;
  }

  void declare(tree variable) {
    if (!(VAR_P(variable) || TREE_CODE(variable) == PARM_DECL) || !DECL_NAME(variable)) return;
    if (VAR_P(variable) && (DECL_ARTIFICIAL(variable) || DECL_EXTERNAL(variable))) return;
    if (!declared.insert(variable).second) return;
    Op op("declaration");
    op.id = new_id(NULL_TREE);
    op.set("symName", name_of(variable)).set("type", types.number(TREE_TYPE(variable)));
    if (DECL_SIZE(variable) && tree_fits_shwi_p(DECL_SIZE(variable)))
      op.raw("typeWidth", size_json(DECL_SIZE(variable)));
    op.flag("parameter", !VAR_P(variable)).flag("static", TREE_STATIC(variable));
    write(op, entry, position_number(DECL_SOURCE_LOCATION(variable)));
  }

  void declare_scopes(tree scope) {
    for (; scope && TREE_CODE(scope) == BLOCK; scope = BLOCK_CHAIN(scope)) {
      if (inlined_function_outer_scope_p(scope) && scope != DECL_INITIAL(cfun->decl)) continue;
      for (tree each = BLOCK_VARS(scope); each; each = DECL_CHAIN(each)) declare(each);
      declare_scopes(BLOCK_SUBBLOCKS(scope));
    }
  }

  void write_undefined_names() {
    for (tree name : names) {
      if (defined.count(name)) continue;
      Op op("SSA");
      op.results.push_back(shared[name]);
      op.id = shared[name];
      op.set("version", SSA_NAME_VERSION(name));
      if (SSA_NAME_IDENTIFIER(name)) op.set("ssaName", name_of_value(name));
      if (tree variable = SSA_NAME_VAR(name)) {
        op.set("nameVarId", DECL_UID(variable));
        if (!VAR_P(variable) && SSA_NAME_IS_DEFAULT_DEF(name)) op.set("ssaParmDecl", DECL_UID(variable));
      }
      write(op, entry, 0);
    }
  }

public:
  explicit FunctionWriter(Body &body) : ExpressionWriter(body) {}

  Object describe() {
    tree decl = cfun->decl;
    body = {cfun, next_id, current_shape(), {}};
    position_number(DECL_SOURCE_LOCATION(decl));
    Op function("function");
    function.set("id", new_id(NULL_TREE)).set("funcName", source_name(decl)).set("type", types.number(TREE_TYPE(decl)));
    function.set("symbolName", symbol_of(decl)).flag("declaredInline", DECL_DECLARED_INLINE_P(decl));
    function.flag("inSystemHeader", DECL_IN_SYSTEM_HEADER(decl));
    for (tree parameter = DECL_ARGUMENTS(decl); parameter; parameter = DECL_CHAIN(parameter)) declare(parameter);
    declare_scopes(DECL_INITIAL(decl));

    const std::vector<Piece> &pieces = body.shape.pieces;
    Array later;
    for (size_t address = 1; address < pieces.size(); address++) {
      const Piece &piece = pieces[address];
      Array ops;
      out = &ops;
      std::vector<int> arguments = write_heading(piece.block);
      for (gimple *statement : piece.statements) write_statement(statement, piece);
      Op last = terminator(piece, address);
      write(last, ops, position);
      later.add(Array().add_counted(arguments).raw(ops.items));
    }
    out = &entry;
    Op start = terminator(pieces[0], 0);
    write_undefined_names();
    write(start, entry, 0);
    Array blocks = Array().add(Array().add(0).raw(entry.items)).raw(later.items);
    Object message = Object().set("first", body.first_id).set("values", value_types).set("positions", positions);
    return message.set("forms", forms)
        .set<Object>("function", function)
        .set("blocks", blocks)
        .set("nested", body.shape.is_nested);
  }
};
