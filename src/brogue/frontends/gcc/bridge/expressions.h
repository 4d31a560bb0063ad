// Describes operands as ops of the Plugin dialect.

// What an id stands for. Ids count from 1 in each run of a hook.
struct Handle {
  tree expression;
  gimple *statement;
};

// A function that Python has been given.
struct Body {
  function *owner;
  int first_id;
  Shape shape;
  std::vector<Handle> handles;

  bool has(int id) const { return id >= first_id && id - first_id < int(handles.size()); }
  const Handle &operator[](int id) const { return handles.at(id - first_id); }
};

static int next_id = 1;

// An op, with the names that its properties have in the dialect.
struct Op : Object {
  const char *name;
  int id = 0;
  std::vector<int> results, operands, successors;
  explicit Op(const char *name) : name(name) {}
};

// A form is an op's name and its properties but the id. Few differ, so each is described once in a unit.
static std::unordered_map<std::string, int> form_numbers;

static std::string name_of_value(tree name) {
  tree variable = SSA_NAME_IDENTIFIER(name);
  return variable ? IDENTIFIER_POINTER(variable) + ("_" + json(SSA_NAME_VERSION(name))) : "";
}

class ExpressionWriter {
protected:
  Body &body;
  std::vector<int> value_types;  // for each id; -1 if it is no value
  std::unordered_map<tree, int> shared;
  std::vector<tree> names;  // the SSA names, in order of first mention
  Array entry;              // the ops of the entry block
  Array *out = &entry;
  Array positions, forms;
  std::string key;
  std::unordered_map<location_t, int> position_numbers;
  int position = 0;

  explicit ExpressionWriter(Body &body) : body(body) {}

  int new_id(tree expression, gimple *statement = nullptr) {
    body.handles.push_back({expression, statement});
    value_types.push_back(expression ? types.number(type_of(expression)) : -1);
    return next_id++;
  }

  static tree type_of(tree expression) {
    return CODE_CONTAINS_STRUCT(TREE_CODE(expression), TS_TYPED) ? TREE_TYPE(expression) : void_type_node;
  }

  int position_number(location_t location) {
    auto found = position_numbers.emplace(LOCATION_LOCUS(location), position_numbers.size());
    if (found.second) positions.add(position_of(location));
    return found.first->second;
  }

  void write(const Op &op, Array &block, int where) {
    key.assign(op.name).append(op.entries.items);
    auto form = form_numbers.try_emplace(key, form_numbers.size());
    if (form.second) forms.add(Array().add(op.name).add<Object>(op));
    block.add(form.first->second).add(op.id).add(where);
    block.add_counted(op.results).add_counted(op.operands).add_counted(op.successors);
  }

  int define(Op &op, tree expression, Array &block) {
    int id = new_id(expression);
    op.id = id;
    op.results.push_back(id);
    write(op, block, &block == &entry ? 0 : position);
    return id;
  }

  static const char *kind_of(tree decl) {
    switch (TREE_CODE(decl)) {
    case PARM_DECL: return "parameter";
    case RESULT_DECL: return "result";
    case FUNCTION_DECL: return "function";
    case LABEL_DECL: return "label";
    default: return is_global_var(decl) || TREE_CODE(decl) == CONST_DECL ? "global" : "local";
    }
  }

  Op declaration(tree decl) {
    bool is_field = TREE_CODE(decl) == FIELD_DECL;
    bool is_symbol = VAR_OR_FUNCTION_DECL_P(decl) && (is_global_var(decl) || !VAR_P(decl));
    bool is_register = !is_field && is_gimple_reg(decl);
    Op op(is_field ? "field" : "decl");
    op.set("symName", is_symbol ? symbol_of(decl) : name_of(decl)).set("uid", DECL_UID(decl));
    op.flag("addressable", TREE_ADDRESSABLE(decl) && !is_register).flag("readOnly", TREE_READONLY(decl));
    op.flag("volatile", TREE_THIS_VOLATILE(decl) && TREE_CODE(decl) != FUNCTION_DECL);
    if (!TREE_USED(decl) && !is_field) op.set("used", false);
    if (!is_field) {
      op.set("kind", kind_of(decl)).flag("register", is_register);
    } else if (has_fixed_position(decl)) {
      op.set("fieldOffset", int_bit_position(decl) / BITS_PER_UNIT);
      if (int rest = int_bit_position(decl) % BITS_PER_UNIT) op.set("fieldBitOffset", rest);
    }
    return op;
  }

  Op placeholder(tree expression) {
    bool is_pointer = POINTER_TYPE_P(type_of(expression));
    Op op(is_pointer ? "pointer" : "palceholder");
    op.set("opCode", get_tree_code_name(TREE_CODE(expression)));
    op.flag("pointerReadOnly", is_pointer && TYPE_READONLY(TREE_TYPE(TREE_TYPE(expression))));
    return op;
  }

  Op constant(tree value) {
    tree type = TREE_TYPE(value);
    Op op("constant value");
    if (TREE_CODE(value) == INTEGER_CST && (INTEGRAL_TYPE_P(type) || POINTER_TYPE_P(type)) && !is_bit_precise(type)) {
      op.raw("init", wide_json(wi::to_widest(value))).set("of", types.number(type));
    } else if (TREE_CODE(value) == REAL_CST && (TYPE_MODE(type) == SFmode || TYPE_MODE(type) == DFmode) &&
               real_isfinite(TREE_REAL_CST_PTR(value))) {
      char digits[64];
      real_to_hexadecimal(digits, TREE_REAL_CST_PTR(value), sizeof digits, 0, true);
      op.set("init", digits).set("of", types.number(type)).set("defCode", "RealCST");
    } else if (TREE_CODE(value) == STRING_CST && type && TREE_CODE(type) == ARRAY_TYPE) {
      op.name = "string";
      op.raw("str", quoted(TREE_STRING_POINTER(value), TREE_STRING_LENGTH(value)));
    } else if (TREE_CODE(value) == VECTOR_CST && VECTOR_CST_NELTS(value).is_constant()) {
      op.name = "vector";
      for (unsigned i = 0; i < VECTOR_CST_NELTS(value).to_constant(); i++)
        op.operands.push_back(operand(VECTOR_CST_ELT(value, i)));
      op.set("len", int(op.operands.size()));
    } else {
      return placeholder(value);
    }
    return op;
  }

  Op compound(tree expression) {
    Op op("constructor");
    if (TREE_CODE(expression) == CONSTRUCTOR) {
      for (unsigned i = 0; i < CONSTRUCTOR_NELTS(expression); i++)
        op.operands.push_back(operand(CONSTRUCTOR_ELT(expression, i)->value));
      op.set("len", CONSTRUCTOR_NELTS(expression)).flag("clobber", TREE_CLOBBER_P(expression));
      return op;
    }
    switch (TREE_CODE(expression)) {
    case ADDR_EXPR: op.name = "address"; break;
    case MEM_REF: op.name = "MemRef"; break;
    case COMPONENT_REF: op.name = "component"; break;
    case ARRAY_REF: op.name = "array ref"; break;
    default: op = placeholder(expression);
    }
    for (int i = 0; i < TREE_OPERAND_LENGTH(expression); i++)
      if (tree part = TREE_OPERAND(expression, i)) op.operands.push_back(operand(part));
    if (op.name == std::string("component") || op.name == std::string("array ref") || TREE_CODE(expression) == MEM_REF)
      op.flag("readOnly", TREE_READONLY(expression));
    op.flag("volatile", REFERENCE_CLASS_P(expression) && TREE_THIS_VOLATILE(expression));
    return op;
  }

  // The id of an operand. Constants, declarations and fixed addresses are written once, in the entry block.
  int operand(tree expression) {
    auto known = shared.find(expression);
    if (known != shared.end()) return known->second;
    if (TREE_CODE(expression) == SSA_NAME) {
      names.push_back(expression);
      return shared[expression] = new_id(expression);
    }
    bool is_leaf = DECL_P(expression) || CONSTANT_CLASS_P(expression);
    bool is_fixed = is_leaf || (TREE_CODE(expression) == ADDR_EXPR && is_fixed_place(TREE_OPERAND(expression, 0)));
    Array *outer = out;
    if (is_fixed) out = &entry;
    Op op = DECL_P(expression) ? declaration(expression) : is_leaf ? constant(expression) : compound(expression);
    int id = define(op, expression, *out);
    out = outer;
    if (is_fixed) shared[expression] = id;
    return id;
  }

  static bool is_fixed_place(tree place) {
    if (DECL_P(place) || CONSTANT_CLASS_P(place)) return true;
    for (int i = 0; i < TREE_OPERAND_LENGTH(place); i++)
      if (TREE_OPERAND(place, i) && !is_fixed_place(TREE_OPERAND(place, i))) return false;
    return EXPR_P(place);
  }
};
