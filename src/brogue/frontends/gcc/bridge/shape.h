// A function as blocks and edges: GCC's own, or before the cfg pass, those that its labels and jumps imply.

struct Exit {
  int to;
  int flags;
  bool is_special;  // a plugin can neither add nor redirect it
  profile_probability probability = profile_probability::uninitialized();
  edge original = nullptr;
  tree label = NULL_TREE;  // stands for `to`, until all labels are known
};

struct Piece {
  basic_block block = nullptr;
  std::vector<gimple *> statements;
  gimple *control = nullptr;  // the statement that its terminator stands for
  gimple *ender = nullptr;    // the last of `statements`, if it must be the last
  std::vector<Exit> exits;    // the normal ones first
};

struct Shape {
  std::vector<Piece> pieces;
  bool has_cfg = false;
  bool is_nested = false;  // it still has scopes or try statements
};

static bool is_control(gimple *statement) {
  return is_ctrl_stmt(statement) || is_a<geh_dispatch *>(statement) || is_a<gtransaction *>(statement);
}

static Shape shape_of_cfg() {
  Shape shape;
  shape.has_cfg = true;
  std::vector<int> numbers(last_basic_block_for_fn(cfun));
  basic_block block;
  FOR_BB_BETWEEN(block, ENTRY_BLOCK_PTR_FOR_FN(cfun), EXIT_BLOCK_PTR_FOR_FN(cfun), next_bb) {
    numbers[block->index] = shape.pieces.size();
    shape.pieces.emplace_back();
    shape.pieces.back().block = block;
  }
  for (Piece &piece : shape.pieces) {
    block = piece.block;
    auto leave = [&](edge way, bool is_special) {
      piece.exits.push_back({numbers[way->dest->index], way->flags, is_special, way->probability, way});
    };
    for (auto at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) piece.statements.push_back(gsi_stmt(at));
    gimple *last = piece.statements.empty() ? nullptr : piece.statements.back();
    if (last && is_control(last)) {
      piece.control = last;
      piece.statements.pop_back();
    } else if (last && stmt_ends_bb_p(last)) {
      piece.ender = last;
    }
    if (safe_dyn_cast<gcond *>(last)) {
      edge taken, other;
      extract_true_false_edges_from_block(block, &taken, &other);
      leave(taken, false);
      leave(other, false);
    } else if (auto choice = safe_dyn_cast<gswitch *>(last)) {
      for (unsigned i = 0; i < gimple_switch_num_labels(choice); i++) leave(gimple_switch_edge(cfun, choice, i), false);
    } else {
      for (bool special : {false, true})
        for (edge way : block->succs) {
          bool is_normal = !piece.control && (way->flags & (EDGE_FALLTHRU | EDGE_COMPLEX)) == EDGE_FALLTHRU;
          if (is_normal != special && way->dest->index != EXIT_BLOCK) leave(way, special);
        }
    }
  }
  return shape;
}

// The sequences directly inside a statement that GCC has yet to lower.
static std::vector<gimple_seq> sequences_in(gimple *statement) {
  if (auto scope = dyn_cast<gbind *>(statement)) return {gimple_bind_body(scope)};
  if (is_a<gtry *>(statement)) return {gimple_try_eval(statement), gimple_try_cleanup(statement)};
  if (auto handler = dyn_cast<gcatch *>(statement)) return {gimple_catch_handler(handler)};
  if (auto both = dyn_cast<geh_else *>(statement)) return {gimple_eh_else_n_body(both), gimple_eh_else_e_body(both)};
  if (is_a<geh_filter *>(statement)) return {gimple_eh_filter_failure(statement)};
  if (auto atomic = dyn_cast<gtransaction *>(statement))
    if (gimple_transaction_body(atomic)) return {gimple_transaction_body(atomic)};
  if (is_gimple_omp(statement) && gimple_has_substatements(statement) && gimple_omp_body(statement))
    return {gimple_omp_body(statement)};
  return {};
}

class Cutter {
  Shape shape;
  std::unordered_map<tree, int> homes;  // of labels
  std::vector<tree> taken;              // the labels whose address is taken
  std::vector<int> computed;            // the pieces that end in a computed goto

  Piece &current() { return shape.pieces.back(); }
  int next() { return shape.pieces.size(); }
  void fall(bool is_special = false) { current().exits.push_back({next(), EDGE_FALLTHRU, is_special}); }
  void begin() { shape.pieces.emplace_back(); }

  static void jump(Piece &piece, tree label, int flags, bool is_special) {
    if (label) piece.exits.push_back({0, flags, is_special, profile_probability::uninitialized(), nullptr, label});
  }

  static tree landing_pad(gimple *statement) {
    int number = lookup_stmt_eh_lp(statement);
    return number > 0 ? get_eh_landing_pad_from_number(number)->post_landing_pad : NULL_TREE;
  }

  void add_dispatch(geh_dispatch *dispatch) {
    eh_region region = get_eh_region_from_number(gimple_eh_dispatch_region(dispatch));
    bool catches_all = false;
    if (region->type != ERT_TRY) jump(current(), region->u.allowed.label, 0, true);
    for (eh_catch each = region->type == ERT_TRY ? region->u.eh_try.first_catch : nullptr; each;
         each = each->next_catch) {
      jump(current(), each->label, 0, true);
      catches_all |= !each->type_list;
    }
    if (!catches_all) fall(true);
  }

  void add_control(gimple *statement) {
    Piece &piece = current();
    piece.control = statement;
    if (auto test = dyn_cast<gcond *>(statement)) {
      jump(piece, gimple_cond_true_label(test), EDGE_TRUE_VALUE, false);
      jump(piece, gimple_cond_false_label(test), EDGE_FALSE_VALUE, false);
    } else if (auto choice = dyn_cast<gswitch *>(statement)) {
      for (unsigned i = 0; i < gimple_switch_num_labels(choice); i++)
        jump(piece, CASE_LABEL(gimple_switch_label(choice, i)), 0, false);
    } else if (computed_goto_p(statement)) {
      computed.push_back(next() - 1);
    } else if (is_a<ggoto *>(statement)) {
      jump(piece, gimple_goto_dest(statement), EDGE_FALLTHRU, false);
    } else if (auto dispatch = dyn_cast<geh_dispatch *>(statement)) {
      add_dispatch(dispatch);
    } else if (auto atomic = dyn_cast<gtransaction *>(statement)) {
      for (auto label : {gimple_transaction_label_norm, gimple_transaction_label_uninst, gimple_transaction_label_over})
        jump(piece, label(atomic), 0, true);
      fall(true);
    } else {
      jump(piece, landing_pad(statement), EDGE_EH, true);
    }
    begin();
  }

  void add_try(gtry *statement) {
    if (gimple_try_kind(statement) == GIMPLE_TRY_FINALLY) {
      add(gimple_try_eval(statement));
      add(gimple_try_cleanup(statement));
      return;
    }
    int start = next() - 1;
    fall();
    begin();
    add(gimple_try_eval(statement));
    int end = next() - 1;
    shape.pieces[start].exits.push_back({next(), EDGE_EH, true});
    begin();
    gimple_seq handlers = gimple_try_cleanup(statement);
    add(handlers);
    if (handlers && is_a<gcatch *>(handlers)) fall();
    shape.pieces[end].exits.push_back({next(), EDGE_FALLTHRU, false});
    begin();
  }

  void add_label(glabel *statement) {
    if (!current().statements.empty() && !is_a<glabel *>(current().statements.back())) {
      fall();
      begin();
    }
    tree label = gimple_label_label(statement);
    homes[label] = next() - 1;
    if (FORCED_LABEL(label) || DECL_NONLOCAL(label)) taken.push_back(label);
    current().statements.push_back(statement);
  }

  void add_plain(gimple *statement) {
    current().statements.push_back(statement);
    auto assembly = dyn_cast<gasm *>(statement);
    unsigned labels = assembly ? gimple_asm_nlabels(assembly) : 0;
    // The end of an OpenMP region must stay reachable.
    bool stops = is_gimple_call(statement) && gimple_call_noreturn_p(statement) && !flag_openmp && !flag_openacc;
    if (!stops && !labels && !landing_pad(statement)) return;
    current().ender = statement;
    if (!stops) fall();
    for (unsigned i = 0; i < labels; i++) jump(current(), TREE_VALUE(gimple_asm_label_op(assembly, i)), 0, true);
    jump(current(), landing_pad(statement), EDGE_EH, true);
    begin();
  }

  void add(gimple_seq sequence) {
    for (gimple *statement = sequence; statement; statement = statement->next) {
      std::vector<gimple_seq> inner = sequences_in(statement);
      shape.is_nested |= !inner.empty();
      if (auto label = dyn_cast<glabel *>(statement)) add_label(label);
      else if (is_control(statement)) add_control(statement);
      else add_plain(statement);
      if (auto attempt = dyn_cast<gtry *>(statement)) add_try(attempt);
      else
        for (gimple_seq each : inner) add(each);
    }
  }

public:
  Shape cut(gimple_seq body) {
    begin();
    fall();
    begin();
    add(body);
    for (tree label : taken) {
      if (computed.empty() || DECL_NONLOCAL(label)) jump(shape.pieces[0], label, EDGE_ABNORMAL, true);
      for (int source : computed) jump(shape.pieces[source], label, EDGE_ABNORMAL, true);
    }
    for (Piece &piece : shape.pieces) {
      // A jump out of a nested function has no target here.
      auto is_foreign = [&](const Exit &exit) { return exit.label && !homes.count(exit.label); };
      piece.exits.erase(std::remove_if(piece.exits.begin(), piece.exits.end(), is_foreign), piece.exits.end());
      for (Exit &exit : piece.exits)
        if (exit.label) exit.to = homes[exit.label];
    }
    return shape;
  }
};

static Shape current_shape() {
  return cfun->curr_properties & PROP_cfg ? shape_of_cfg() : Cutter().cut(gimple_body(cfun->decl));
}
