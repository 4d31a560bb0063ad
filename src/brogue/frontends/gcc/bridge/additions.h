// Adds variables and functions to the unit, and declares functions in it.

class Adder : Builder {
  // One that no source can have, since it holds a dot.
  static tree private_symbol(std::string name) {
    static int count = 0;
    std::replace_if(name.begin(), name.end(), [](char each) { return !ISALNUM(each); }, '_');
    return get_identifier(("brogue." + name + "." + json(count++)).c_str());
  }

  // GCC must keep it and conclude nothing about it, since any later edit may use it.
  static tree new_static(tree_code code, const std::string &name, tree type) {
    tree symbol = private_symbol(name), decl = build_decl(BUILTINS_LOCATION, code, symbol, type);
    SET_DECL_ASSEMBLER_NAME(decl, symbol);
    TREE_STATIC(decl) = TREE_USED(decl) = DECL_ARTIFICIAL(decl) = DECL_IGNORED_P(decl) = DECL_PRESERVE_P(decl) = true;
    added_symbols.push_back(decl);
    return decl;
  }

  tree read_initial(tree type) {
    switch (words.letter()) {
    case 'n': return fold_convert(type, read_operand());
    case '[': {
      vec<constructor_elt, va_gc> *elements = nullptr;
      for (int count = words.number(), i = 0; i < count; i++)
        CONSTRUCTOR_APPEND_ELT(elements, size_int(i), read_initial(TREE_TYPE(type)));
      tree all = build_constructor(type, elements);
      TREE_STATIC(all) = true;
      return all;
    }
    default: return NULL_TREE;
    }
  }

public:
  Adder(Body &none, Words &words) : Builder(none, words) {}

  tree add_variable() {
    std::string name = words.text();
    tree type = types.read(words);
    if (!COMPLETE_TYPE_P(type) || FUNC_OR_METHOD_TYPE_P(type) || !valid_constant_size_p(TYPE_SIZE_UNIT(type)) ||
        TREE_ADDRESSABLE(type))
      fail("the variable '" + name + "' needs a type of fixed size that can be copied");
    tree variable = new_static(VAR_DECL, name, type);
    TREE_ADDRESSABLE(variable) = true;
    DECL_INITIAL(variable) = read_initial(type);
    varpool_node::add(variable);
    if (symtab->state == IPA) varpool_node::get(variable)->analyze();  // GCC does that in the states around this one
    return variable;
  }

  // It is empty, and has been through the passes that come before IPA.
  tree add_function() {
    tree decl = new_static(FUNCTION_DECL, words.text(), build_function_type_list(void_type_node, NULL_TREE));
    std::string runs = words.word();
    DECL_STATIC_CONSTRUCTOR(decl) = runs == "at_start";
    DECL_STATIC_DESTRUCTOR(decl) = runs == "at_exit";
    DECL_EXTERNAL(decl) = TREE_PUBLIC(decl) = false;
    DECL_RESULT(decl) = build_decl(BUILTINS_LOCATION, RESULT_DECL, NULL_TREE, void_type_node);
    DECL_ARTIFICIAL(DECL_RESULT(decl)) = DECL_IGNORED_P(DECL_RESULT(decl)) = true;
    DECL_INITIAL(decl) = make_node(BLOCK);
    TREE_USED(DECL_INITIAL(decl)) = true;
    DECL_CONTEXT(DECL_RESULT(decl)) = BLOCK_SUPERCONTEXT(DECL_INITIAL(decl)) = decl;
    DECL_SAVED_TREE(decl) = build1(RETURN_EXPR, void_type_node, NULL_TREE);
    push_struct_function(decl);
    cfun->function_end_locus = BUILTINS_LOCATION;
    pop_cfun();
    gimplify_function_tree(decl);
    cgraph_node::add_new_function(decl, false);
    symtab->process_new_functions();
    // Lowering found that an empty function throws nothing, which need not stay true.
    TREE_NOTHROW(decl) = false;
    return decl;
  }

  void declare_function() {
    std::string name = words.text();
    tree type = types.read(words), decl = symbol(name, type);
    if (!useless_type_conversion_p(TREE_TYPE(decl), type))
      refuse("the function '" + name + "' is already declared, with another type", DECL_SOURCE_LOCATION(decl));
    if (DECL_EXTERNAL(decl)) added_symbols.push_back(decl);
  }
};
