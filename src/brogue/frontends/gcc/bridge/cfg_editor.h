// Applies a script of edits to a function that has a cfg, and puts right all that GCC had worked out about it.

class CfgEditor : Drafter {
  const bool in_ssa = gimple_in_ssa_p(cfun);
  std::vector<tree> old_names;              // the SSA names that statements and phis defined
  std::vector<std::pair<tree, int>> moved;  // an SSA name, and the index of the block that it was defined in
  std::unordered_set<basic_block> new_blocks;
  std::unordered_map<gimple *, std::vector<gimple *>> after_tail_calls;  // for those that the source demands

  // GCC works the virtual operands out anew.
  void drop_virtual_phis(basic_block block) {
    if (gphi *phi = get_virtual_phi(block)) {
      mark_virtual_phi_result_for_renaming(phi);
      gimple_stmt_iterator at = gsi_for_stmt(phi);
      remove_phi_node(&at, true);
    }
  }

  void discard(gimple *statement) {
    ssa_op_iter at;
    tree name;
    if (in_ssa) {
      FOR_EACH_SSA_TREE_OPERAND(name, statement, at, SSA_OP_ALL_DEFS) old_names.push_back(name);
      if (gimple_vdef(statement)) mark_virtual_operand_for_renaming(gimple_vdef(statement));
      delink_stmt_imm_use(statement);
    } else if (gimple_get_lhs(statement) && TREE_CODE(gimple_get_lhs(statement)) == SSA_NAME) {
      old_names.push_back(gimple_get_lhs(statement));
    }
    remove_stmt_from_eh_lp(statement);
    gimple_remove_stmt_histograms(cfun, statement);
    gimple_set_bb(statement, nullptr);
  }

  // Leaves each block its labels and the phis that stay.
  void empty_blocks() {
    std::unordered_set<gimple *> kept = statements_in_drafts();
    std::unordered_set<tree> kept_phis;
    for (Draft &draft : drafts) kept_phis.insert(draft.phis.begin(), draft.phis.end());
    for (size_t address = 1; address < body.shape.pieces.size(); address++) {
      const Piece &piece = body.shape.pieces[address];
      drop_virtual_phis(piece.block);
      for (gphi *phi : phis_of(piece.block))
        if (!kept_phis.count(gimple_phi_result(phi))) {
          old_names.push_back(gimple_phi_result(phi));
          gimple_stmt_iterator at = gsi_for_stmt(phi);
          remove_phi_node(&at, false);
          SSA_NAME_DEF_STMT(old_names.back()) = gimple_build_nop();
        }
      gimple_seq labels = nullptr;
      for (gimple *statement : piece.statements) {
        if (is_a<glabel *>(statement)) gimple_seq_add_stmt_without_update(&labels, detached(statement));
        else if (!kept.count(statement)) discard(statement);
      }
      if (piece.control && !kept.count(piece.control)) discard(piece.control);
      set_bb_seq(piece.block, labels);
    }
  }

  void make_blocks() {
    // GCC's entry block holds nothing and has one edge, so more than that goes in a block after it.
    Draft &entry = drafts[0];
    if (!entry.statements.empty() || entry.control || entry.routes.size() != 1 || !entry.routes[0].arguments.empty()) {
      int first = add_draft(0);
      std::swap(drafts[0], drafts[first]);
      std::swap(drafts[0].origin, drafts[first].origin);
      drafts[0].routes = {{first, nullptr, false, {}}};
    }
    basic_block previous = nullptr;
    for (int number : order) {
      Draft &draft = drafts[number];
      draft.block = draft.origin ? draft.origin->block : create_empty_bb(previous);
      if (!draft.origin) {
        new_blocks.insert(draft.block);
        if (current_loops) add_bb_to_loop(draft.block, current_loops->tree_root);
      } else if (previous && draft.block->prev_bb != previous) {
        unlink_block(draft.block);
        link_block(draft.block, previous);
      }
      previous = draft.block;
    }
  }

  void note_moves() {
    std::unordered_map<gimple *, basic_block> homes;
    for (const Piece &piece : body.shape.pieces)
      for (gimple *statement : piece.statements) homes[statement] = piece.block;
    for (Draft &draft : drafts)
      for (gimple *statement : draft.statements) {
        auto home = homes.find(origin_of(statement));
        if (home == homes.end() || home->second == draft.block || !is_gimple_assign(statement)) continue;
        tree name = gimple_assign_lhs(statement);
        if (TREE_CODE(name) == SSA_NAME) moved.push_back({name, home->second->index});
      }
  }

  // GCC takes a variable to live from a mention of it to its clobber, and lets others have its stack slot in between.
  // An address that is computed somewhere else now may be used after a clobber, with no new mention.
  void prolong_lives() {
    std::unordered_set<tree> addressed;
    for (Draft &draft : drafts)
      for (gimple *statement : draft.statements) {
        if (!is_gimple_assign(statement) || gimple_bb(origin_of(statement)) == draft.block) continue;
        for (unsigned i = 1; i < gimple_num_ops(statement); i++)
          if (TREE_CODE(gimple_op(statement, i)) == ADDR_EXPR)
            addressed.insert(get_base_address(TREE_OPERAND(gimple_op(statement, i), 0)));
      }
    auto ends_one = [&](gimple *each) { return gimple_clobber_p(each) && addressed.count(gimple_assign_lhs(each)); };
    for (Draft &draft : drafts) {
      auto &statements = draft.statements;
      statements.erase(std::remove_if(statements.begin(), statements.end(), ends_one), statements.end());
    }
  }

  static int flags_of(const Draft &draft, size_t index) {
    const Route &route = draft.routes[index];
    if (route.is_special) return route.origin->flags;
    if (safe_dyn_cast<gcond *>(draft.control)) return index == 0 ? EDGE_TRUE_VALUE : EDGE_FALSE_VALUE;
    return draft.control ? 0 : EDGE_FALLTHRU;
  }

  void make_edges(Draft &draft) {
    std::map<int, size_t> wanted;  // by the index of the target
    for (size_t i = draft.routes.size(); i-- > 0;) wanted[drafts[draft.routes[i].to].block->index] = i;
    gimple *last = draft.control || draft.statements.empty() ? draft.control : draft.statements.back();
    bool returns = last && (is_a<greturn *>(last) || gimple_call_builtin_p(last, BUILT_IN_RETURN));
    for (int i = EDGE_COUNT(draft.block->succs); i-- > 0;) {
      edge way = EDGE_SUCC(draft.block, i);
      if (way->dest->index == EXIT_BLOCK ? !returns : !wanted.count(way->dest->index)) remove_edge(way);
    }
    if (returns && !find_edge(draft.block, EXIT_BLOCK_PTR_FOR_FN(cfun)))
      make_single_succ_edge(draft.block, EXIT_BLOCK_PTR_FOR_FN(cfun), 0);
    int normal = 0;
    for (auto &each : wanted) normal += !draft.routes[each.second].is_special;
    for (auto &each : wanted) {
      const Route &route = draft.routes[each.second];
      basic_block target = drafts[route.to].block;
      edge way = find_edge(draft.block, target);
      if (!way) way = unchecked_make_edge(draft.block, target, 0);
      way->flags = flags_of(draft, each.second) | (way->flags & (EDGE_DFS_BACK | EDGE_EXECUTABLE));
      bool is_alone = !route.is_special && normal == 1;
      way->probability = route.origin && !is_alone ? route.origin->probability : profile_probability::always();
      if (!route.origin && normal > 1) way->probability = profile_probability::guessed_always().apply_scale(1, normal);
    }
  }

  void pass_arguments(const Draft &draft) {
    for (const Route &route : draft.routes) {
      const Draft &target = drafts[route.to];
      edge way = find_edge(draft.block, target.block);
      for (size_t i = 0; i < target.phis.size(); i++) {
        gphi *phi = as_a<gphi *>(SSA_NAME_DEF_STMT(target.phis[i]));
        tree value = route.arguments[i], old = PHI_ARG_DEF_FROM_EDGE(phi, way);
        if (old && operand_equal_p(old, value)) continue;
        bool is_shared = TREE_CODE(value) == SSA_NAME && SSA_NAME_OCCURS_IN_ABNORMAL_PHI(value);
        if (way->flags & EDGE_ABNORMAL && !(is_shared && SSA_NAME_OCCURS_IN_ABNORMAL_PHI(target.phis[i])))
          fail("the values that an abnormal edge passes cannot be changed");
        add_phi_arg(phi, value, way, UNKNOWN_LOCATION);
      }
    }
  }

  void fill(Draft &draft) {
    for (tree name : draft.phis)
      if (!safe_dyn_cast<gphi *>(SSA_NAME_DEF_STMT(name))) create_phi_node(name, draft.block);
    label_cases(draft, [&](int number) { return gimple_block_label(drafts[number].block); });
    if (draft.control) draft.statements.push_back(draft.control);
    for (gimple *statement : draft.statements) {
      gimple_stmt_iterator end = gsi_last_bb(draft.block);
      gsi_insert_after(&end, detached(statement), GSI_NEW_STMT);
    }
  }

  void delete_erased_blocks() {
    std::unordered_set<basic_block> kept;
    for (Draft &draft : drafts) kept.insert(draft.block);
    for (const Piece &piece : body.shape.pieces)
      if (!kept.count(piece.block)) delete_basic_block(piece.block);
  }

  template <typename Test> static void reset_debug_uses(Test is_unavailable) {
    basic_block block;
    FOR_EACH_BB_FN(block, cfun) {
      std::unordered_set<gimple *> earlier;
      for (auto at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
        gimple *statement = gsi_stmt(at);
        ssa_op_iter operands;
        tree name;
        bool is_stale = false;
        if (gimple_debug_bind_p(statement))
          FOR_EACH_SSA_TREE_OPERAND(name, statement, operands, SSA_OP_USE) {
            gimple *source = SSA_NAME_DEF_STMT(name);
            if (SSA_NAME_IS_DEFAULT_DEF(name)) continue;
            bool is_local = gimple_bb(source) == block;
            is_stale |= is_local ? !is_a<gphi *>(source) && !earlier.count(source) : is_unavailable(source, block);
          }
        if (is_stale) {
          gimple_debug_bind_reset_value(statement);
          update_stmt(statement);
        }
        earlier.insert(statement);
      }
    }
  }

  void release_dead_names() {
    if (in_ssa) reset_debug_uses([](gimple *source, basic_block) { return !gimple_bb(source); });
    for (tree name : old_names)
      if (TREE_CODE(name) == SSA_NAME && !gimple_bb(SSA_NAME_DEF_STMT(name))) release_ssa_name(name);
  }

  // A statement that now runs where it did not must not overflow there.
  void define_overflows() {
    for (auto &each : moved) {
      if (SSA_NAME_IN_FREE_LIST(each.first)) continue;
      gimple *statement = SSA_NAME_DEF_STMT(each.first);
      basic_block home = BASIC_BLOCK_FOR_FN(cfun, each.second);
      tree type = TREE_TYPE(each.first);
      if (home && dominated_by_p(CDI_DOMINATORS, gimple_bb(statement), home)) continue;
      if (INTEGRAL_TYPE_P(type) && TYPE_OVERFLOW_UNDEFINED(type) &&
          arith_code_with_undefined_signed_overflow(gimple_assign_rhs_code(statement)))
        define_overflow(statement);
    }
  }

  // Those that do work, up to the next choice of ways.
  static std::vector<gimple *> statements_after(gimple *start) {
    std::vector<gimple *> found;
    std::unordered_set<basic_block> seen;
    gimple_stmt_iterator at = gsi_for_stmt(start);
    for (gsi_next(&at); seen.insert(gsi_bb(at)).second; at = gsi_start_bb(single_succ(gsi_bb(at)))) {
      for (; !gsi_end_p(at); gsi_next(&at))
        if (!is_gimple_debug(gsi_stmt(at)) && !is_a<glabel *>(gsi_stmt(at))) found.push_back(gsi_stmt(at));
      if (!single_succ_p(gsi_bb(at))) break;
    }
    return found;
  }

  void note_required_tail_calls() {
    for (const Piece &piece : body.shape.pieces)
      for (gimple *statement : piece.statements)
        if (auto call = dyn_cast<gcall *>(statement))
          if (gimple_call_must_tail_p(call) && gimple_call_tail_p(call))
            after_tail_calls[call] = statements_after(call);
  }

  // Any edit can change what values are; only new or changed statements can change what pointers point to.
  void forget_facts(bool only_moves) {
    unsigned i;
    tree name;
    FOR_EACH_SSA_NAME(i, name, cfun) {
      if (SSA_NAME_IS_DEFAULT_DEF(name) || virtual_operand_p(name)) continue;
      reset_flow_sensitive_info(name);
      if (!only_moves && POINTER_TYPE_P(TREE_TYPE(name)) && SSA_NAME_PTR_INFO(name))
        pt_solution_reset(&SSA_NAME_PTR_INFO(name)->pt);
    }
    if (!only_moves) {
      pt_solution_reset(&cfun->gimple_df->escaped);
      cfun->gimple_df->ipa_pta = false;
    }
    basic_block block;
    FOR_EACH_BB_FN(block, cfun)
      for (auto at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
        if (auto call = dyn_cast<gcall *>(gsi_stmt(at))) {
          if (!only_moves) gimple_call_reset_alias_info(call);
          auto required = after_tail_calls.find(origin_of(call));
          if (required == after_tail_calls.end()) gimple_call_set_tail(call, false);  // or GCC drops what follows it
          else if (required->second != statements_after(call))
            refuse("what follows a 'musttail' call cannot change this late", gimple_location(call));
        }
  }

  void count_new_blocks() {
    std::vector<int> indices(n_basic_blocks_for_fn(cfun));
    indices.resize(pre_and_rev_post_order_compute(nullptr, indices.data(), false));
    for (int index : indices) {
      basic_block block = BASIC_BLOCK_FOR_FN(cfun, index);
      if (!new_blocks.count(block)) continue;
      for (edge way : block->preds)
        if (way->count().initialized_p())
          block->count = block->count.initialized_p() ? block->count + way->count() : way->count();
    }
  }

  void repair_loops(const std::vector<std::pair<int, const Draft *>> &hinted) {
    fix_loop_structure(nullptr);
    if (in_ssa && loops_state_satisfies_p(LOOP_CLOSED_SSA)) rewrite_into_loop_closed_ssa(nullptr, TODO_update_ssa);
    if (scev_initialized_p()) scev_reset();
    for (class loop *loop : loops_list(cfun, 0)) loop->any_upper_bound = loop->any_likely_upper_bound = false;
    for (auto &each : hinted) {
      basic_block header = BASIC_BLOCK_FOR_FN(cfun, each.first);
      if (!header) continue;
      if (header->loop_father->header != header) refuse("a 'Plugin.loop' op stands in a block that heads no loop");
      header->loop_father->unroll = each.second->unroll;
      header->loop_father->dont_vectorize = each.second->dont_vectorize;
      cfun->has_unroll |= each.second->unroll > 0;
    }
  }

  void verify() {
    verify_gimple_in_cfg(cfun, false);
    if (in_ssa) verify_ssa(true, true);
    verify_flow_info();
    if (current_loops) verify_loop_structure();
  }

public:
  CfgEditor(Body &body, Words &words) : Drafter(body, words) {}

  void apply(bool only_moves) {
    bool had_dominators = dom_info_available_p(CDI_DOMINATORS);
    note_required_tail_calls();
    read_drafts();
    location = UNKNOWN_LOCATION;
    free_dominance_info(CDI_DOMINATORS);
    free_dominance_info(CDI_POST_DOMINATORS);
    if (current_loops) {
      free_numbers_of_iterations_estimates(cfun);
      loops_state_set(LOOPS_NEED_FIXUP);
    }
    make_blocks();
    note_moves();
    prolong_lives();
    empty_blocks();
    std::vector<std::pair<int, const Draft *>> hinted;
    for (Draft &draft : drafts) {
      make_edges(draft);
      if (draft.unroll >= 0) hinted.push_back({draft.block->index, &draft});
    }
    for (Draft &draft : drafts) fill(draft);
    for (Draft &draft : drafts) pass_arguments(draft);
    delete_erased_blocks();
    release_dead_names();
    delete_unreachable_blocks();
    maybe_remove_unreachable_handlers();
    calculate_dominance_info(CDI_DOMINATORS);
    count_new_blocks();
    if (in_ssa) {
      reset_debug_uses(
          [](gimple *source, basic_block at) { return !dominated_by_p(CDI_DOMINATORS, at, gimple_bb(source)); });
      forget_facts(only_moves);
      define_overflows();
      mark_virtual_operands_for_renaming(cfun);
      update_ssa(TODO_update_ssa_only_virtuals);
    }
    if (current_loops) repair_loops(hinted);
    verify();
    if (!had_dominators && !(current_loops && loops_state_satisfies_p(LOOPS_HAVE_PREHEADERS)))
      free_dominance_info(CDI_DOMINATORS);
  }
};
