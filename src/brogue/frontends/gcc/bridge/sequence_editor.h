// Applies a script of edits to a function that has no cfg yet.

class SequenceEditor : Drafter {
  std::vector<std::vector<gimple *>> labels;  // of each draft

  tree label_of(int number) {
    if (labels[number].empty()) labels[number].push_back(gimple_build_label(placeholder_label()));
    return gimple_label_label(as_a<glabel *>(labels[number].back()));
  }

  // Completes a draft's last statements; `next` is the draft that follows it.
  void add_jumps(Draft &draft, int next) {
    label_cases(draft, [&](int number) { return label_of(number); });
    if (auto test = safe_dyn_cast<gcond *>(draft.control)) {
      gimple_cond_set_true_label(test, label_of(draft.routes[0].to));
      gimple_cond_set_false_label(test, label_of(draft.routes[1].to));
    }
    bool is_goto = draft.control && simple_goto_p(draft.control);
    if (is_goto) gimple_goto_set_dest(as_a<ggoto *>(draft.control), label_of(draft.routes[0].to));
    if (draft.control) draft.statements.push_back(draft.control);
    bool goes_on = false;
    for (Route &route : draft.routes) {
      if (is_goto || !(route.is_special ? route.origin->flags & EDGE_FALLTHRU : !draft.control)) continue;
      goes_on = true;
      if (route.to != next) draft.statements.push_back(gimple_build_goto(label_of(route.to)));
    }
    gimple *last = draft.statements.empty() ? nullptr : draft.statements.back();
    if (!goes_on && !draft.control && (!last || gimple_stmt_may_fallthru(last)))
      draft.statements.push_back(gimple_build_call(builtin_decl_explicit(BUILT_IN_UNREACHABLE), 0));
  }

  // The tables of exception regions and of computed gotos may still name the labels of erased blocks.
  void keep_erased_labels() {
    std::unordered_set<const Piece *> kept;
    for (Draft &draft : drafts) kept.insert(draft.origin);
    for (const Piece &piece : body.shape.pieces)
      if (!kept.count(&piece) && !piece.statements.empty() && is_a<glabel *>(piece.statements[0])) {
        int number = add_draft(order.back());
        drafts[number].origin = &piece;
      }
  }

public:
  SequenceEditor(Body &body, Words &words) : Drafter(body, words) {}

  void apply() {
    read_drafts();
    keep_erased_labels();
    labels.resize(drafts.size());
    for (size_t number = 0; number < drafts.size(); number++) {
      if (drafts[number].unroll >= 0) fail("a loop can be given hints only after the cfg pass");
      if (drafts[number].origin)
        for (gimple *statement : drafts[number].origin->statements)
          if (is_a<glabel *>(statement)) labels[number].push_back(statement);
    }
    std::unordered_set<gimple *> kept = statements_in_drafts();
    for (const Piece &piece : body.shape.pieces) {
      for (gimple *statement : piece.statements)
        if (!kept.count(statement)) remove_stmt_from_eh_lp(statement);
      if (piece.control && !kept.count(piece.control)) remove_stmt_from_eh_lp(piece.control);
    }
    for (size_t at = 0; at < order.size(); at++)
      add_jumps(drafts[order[at]], at + 1 < order.size() ? order[at + 1] : -1);
    gimple_seq sequence = nullptr;
    for (int number : order)
      for (auto *list : {&labels[number], &drafts[number].statements})
        for (gimple *statement : *list) gimple_seq_add_stmt_without_update(&sequence, detached(statement));
    gimple_set_body(cfun->decl, sequence);
    verify_gimple_in_seq(sequence);
  }
};
