// Reads a script of edits into blocks and edges, and makes those obey the rules of GIMPLE that the dialect relaxes.

struct Route {
  int to;
  const Exit *origin;  // the exit that it stands for, if any
  bool is_special;
  std::vector<tree> arguments;
};

struct Draft {
  const Piece *origin = nullptr;       // the block that it stands for, if any
  const Piece *leaves_like = nullptr;  // the block that its terminator came from
  int unroll = -1;                     // -1 leaves its loop's hints as they are
  bool dont_vectorize = false;
  std::vector<tree> phis;
  std::vector<gimple *> statements;  // without labels
  gimple *control = nullptr;
  std::vector<Route> routes;
  basic_block block = nullptr;
};

class Drafter : protected Builder {
protected:
  std::vector<Draft> drafts;
  std::vector<int> order;

  Drafter(Body &body, Words &words) : Builder(body, words) {}

  gimple *origin_of(gimple *statement) { return origins.count(statement) ? origins[statement] : statement; }

  const Piece *read_piece() {
    int address = words.number();
    return address < 0 ? nullptr : &body.shape.pieces.at(address);
  }

  void read_draft(Draft &draft) {
    preceding = &draft.statements;
    draft.origin = read_piece();
    draft.unroll = words.number();
    draft.dont_vectorize = words.number();
    for (int count = words.number(); count > 0; count--) draft.phis.push_back(read_operand());
    for (int count = words.number(); count > 0; count--) {
      gimple *statement = read_statement();
      draft.statements.push_back(statement);
    }
    draft.control = read_statement();
    draft.leaves_like = read_piece();
    for (int count = words.number(); count > 0; count--) {
      int to = words.number(), slot = words.number();
      Route route{to, slot < 0 ? nullptr : &draft.leaves_like->exits.at(slot), false, {}};
      route.is_special = route.origin && route.origin->is_special;
      for (int passed = words.number(); passed > 0; passed--) route.arguments.push_back(read_value());
      draft.routes.push_back(route);
    }
  }

  // It comes after `anchor` in the layout.
  int add_draft(int anchor) {
    drafts.emplace_back();
    order.insert(std::find(order.begin(), order.end(), anchor) + 1, drafts.size() - 1);
    return drafts.size() - 1;
  }

  static bool pass_the_same(const Route &one, const Route &other) {
    for (size_t i = 0; i < one.arguments.size(); i++)
      if (!operand_equal_p(one.arguments[i], other.arguments[i])) return false;
    return true;
  }

  // Two blocks have one edge between them at most.
  void separate_routes(int number) {
    std::map<int, size_t> firsts;
    for (size_t i = drafts[number].routes.size(); i-- > 0;) {  // the special ones, which cannot move, come last
      Route route = drafts[number].routes[i];
      auto first = firsts.emplace(route.to, i);
      bool is_case = safe_dyn_cast<gswitch *>(drafts[number].control);
      if (first.second || route.is_special) continue;
      if (is_case && pass_the_same(route, drafts[number].routes[first.first->second])) continue;
      int between = add_draft(number);
      drafts[between].routes = {{route.to, nullptr, false, route.arguments}};
      drafts[number].routes[i].to = between;
      drafts[number].routes[i].arguments.clear();
    }
  }

  // Before the ssa pass there are no phis. Each gets two variables, so that all can be assigned at once.
  void replace_phis() {
    std::map<int, std::vector<tree>> carriers;
    for (size_t number = 0; number < drafts.size(); number++) {
      Draft &draft = drafts[number];
      for (tree name : draft.phis) {
        carriers[number].push_back(new_register(TREE_TYPE(name)));
        draft.statements.insert(draft.statements.begin(), gimple_build_assign(name, carriers[number].back()));
      }
      draft.phis.clear();
    }
    for (Draft &draft : drafts)
      for (Route &route : draft.routes) {
        if (route.is_special && !route.arguments.empty())
          fail("before the ssa pass, a special edge cannot pass values");
        for (size_t i = 0; i < route.arguments.size(); i++)
          draft.statements.push_back(gimple_build_assign(carriers[route.to][i], route.arguments[i]));
        route.arguments.clear();
      }
  }

  // The statement that takes the block's special edges: the one that had them, or else a call in its place.
  gimple *find_ender(const Draft &draft, const std::unordered_set<gimple *> &originals) {
    gimple *old = draft.leaves_like ? draft.leaves_like->ender : nullptr, *heir = nullptr;
    for (gimple *statement : draft.statements) {
      if (origin_of(statement) == old) return statement;
      if (is_gimple_call(statement) && !originals.count(origin_of(statement))) heir = statement;
    }
    if (!old || !heir || !stmt_could_throw_p(cfun, heir)) return nullptr;
    return maybe_duplicate_eh_stmt(heir, old) ? heir : nullptr;
  }

  // Drops the special edges that nothing can take any more.
  void prune_routes(Draft &draft, gimple *ender) {
    if (!draft.leaves_like || !draft.leaves_like->ender) return;
    auto is_dead = [&](const Route &route) {
      if (!route.is_special || !ender) return route.is_special;
      if (route.origin->flags & EDGE_EH) return lookup_stmt_eh_lp(ender) <= 0;
      return origin_of(ender) != draft.leaves_like->ender;
    };
    draft.routes.erase(std::remove_if(draft.routes.begin(), draft.routes.end(), is_dead), draft.routes.end());
  }

  static bool never_returns(gimple *statement) {
    auto call = dyn_cast<gcall *>(statement);
    return call && gimple_call_noreturn_p(call) && gimple_call_ctrl_altering_p(call);
  }

  // What follows a statement that must end its block moves to a block of its own.
  void end_block_after(int number, gimple *ender) {
    for (size_t i = 0; i < drafts[number].statements.size(); i++) {
      gimple *statement = drafts[number].statements[i];
      if (statement != ender && !never_returns(statement)) continue;
      bool has_normal = !drafts[number].routes.empty() && !drafts[number].routes[0].is_special;
      bool is_last = i + 1 == drafts[number].statements.size() && !drafts[number].control;
      if (is_last && !(has_normal && never_returns(statement))) return;
      if (is_gimple_omp(statement))
        refuse("nothing can follow an OpenMP directive in its block", gimple_location(statement));
      int added = add_draft(number);
      Draft &first = drafts[number], &rest = drafts[added];
      rest.statements.assign(first.statements.begin() + i + 1, first.statements.end());
      first.statements.resize(i + 1);
      std::swap(rest.control, first.control);
      std::vector<Route> routes = std::move(first.routes);
      first.routes.clear();
      if (!never_returns(statement)) first.routes.push_back({added, nullptr, false, {}});
      for (Route &route : routes) (route.is_special && statement == ender ? first : rest).routes.push_back(route);
      return end_block_after(added, statement == ender ? nullptr : ender);
    }
  }

  static bool stops(const std::vector<gimple *> &statements) {
    auto is_stop = [](gimple *each) { return is_gimple_call(each) && gimple_call_noreturn_p(each); };
    return std::any_of(statements.begin(), statements.end(), is_stop);
  }

  // GCC would let control run off the end of such a block, into whatever code comes next.
  void refuse_dead_ends() {
    std::vector<bool> seen(drafts.size());
    for (std::vector<int> pending{0}; !pending.empty();) {
      const Draft &draft = drafts[pending.back()];
      pending.pop_back();
      bool goes_on = !stops(draft.statements), has_way_on = draft.control;
      for (const Route &route : draft.routes) {
        has_way_on |= !route.is_special || !(route.origin->flags & EDGE_COMPLEX);
        if (seen[route.to] || !(goes_on || route.is_special)) continue;
        seen[route.to] = true;
        pending.push_back(route.to);
      }
      const Piece *old = draft.leaves_like;
      bool is_gccs_own = old && !stops(old->statements) && (old->exits.empty() || old->exits[0].is_special);
      if (!goes_on || has_way_on || is_gccs_own) continue;
      const std::vector<gimple *> &near = old ? old->statements : draft.statements;
      refuse("a block has no successor, but ends with neither a 'Plugin.ret' nor a call that does not return",
             near.empty() ? UNKNOWN_LOCATION : gimple_location(near.back()));
    }
  }

  void read_drafts() {
    read_fresh_names();
    drafts.resize(words.number());
    for (size_t number = 0; number < drafts.size(); number++) {
      read_draft(drafts[number]);
      order.push_back(number);
    }
    refuse_dead_ends();
    size_t count = drafts.size();
    for (size_t number = 0; number < count; number++) separate_routes(number);
    if (!gimple_in_ssa_p(cfun)) replace_phis();
    std::unordered_set<gimple *> originals;
    for (const Piece &piece : body.shape.pieces) originals.insert(piece.statements.begin(), piece.statements.end());
    for (size_t number = 0; number < count; number++) {
      gimple *ender = find_ender(drafts[number], originals);
      prune_routes(drafts[number], ender);
      if (body.shape.has_cfg) end_block_after(number, ender);
    }
  }

  std::unordered_set<gimple *> statements_in_drafts() {
    std::unordered_set<gimple *> all;
    for (Draft &draft : drafts) {
      all.insert(draft.statements.begin(), draft.statements.end());
      all.insert(draft.control);
    }
    return all;
  }

  // Points a switch at its targets, whose labels `label_of` gives.
  template <typename Labeller> void label_cases(Draft &draft, Labeller label_of) {
    auto choice = safe_dyn_cast<gswitch *>(draft.control);
    if (!choice || (draft.leaves_like && choice == draft.leaves_like->control)) return;
    auto_vec<tree> cases;
    for (unsigned i = 0; i < draft.routes.size(); i++) {
      CASE_LABEL(gimple_switch_label(choice, i)) = label_of(draft.routes[i].to);
      if (i > 0) cases.safe_push(gimple_switch_label(choice, i));
    }
    sort_case_labels(cases);
    for (unsigned i = 0; i < cases.length(); i++) gimple_switch_set_label(choice, i + 1, cases[i]);
  }
};

// Makes a statement a sequence of its own. `gsi_remove` would also rewrite the debug statements that mention it.
static gimple *detached(gimple *statement) {
  statement->next = nullptr;
  statement->prev = statement;
  return statement;
}
