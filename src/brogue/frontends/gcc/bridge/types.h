// Types and names. Each type is described to Python once in a unit, and then known by its number.
//
// Reading must leave no trace in the object file, so nothing here makes a declaration or has a name mangled.

static const char *name_of(tree decl) { return DECL_NAME(decl) ? IDENTIFIER_POINTER(DECL_NAME(decl)) : ""; }

static const char *source_name(tree function) {
  return DECL_NAME(function) ? lang_hooks.decl_printable_name(function, 1) : "";
}

static const char *symbol_of(tree decl) {
  if (!DECL_ASSEMBLER_NAME_SET_P(decl)) return TREE_CODE(decl) == FUNCTION_DECL ? source_name(decl) : name_of(decl);
  const char *name = IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME_RAW(decl));
  return name + (*name == '*');
}

// The declaration that names a type: its tag, or else a typedef.
static tree naming_of(tree type) {
  tree found = NULL_TREE;
  for (tree variant = TYPE_MAIN_VARIANT(type); variant; variant = TYPE_NEXT_VARIANT(variant))
    if (TYPE_NAME(variant) && TYPE_IDENTIFIER(variant) && !IDENTIFIER_ANON_P(TYPE_IDENTIFIER(variant))) {
      found = TYPE_IDENTIFIER(variant);
      if (variant == TYPE_MAIN_VARIANT(type)) break;
    }
  return found;
}

static std::string size_json(tree size) { return size && tree_fits_shwi_p(size) ? json(tree_to_shwi(size)) : "null"; }

static bool has_fixed_position(tree field) {
  return DECL_FIELD_OFFSET(field) && tree_fits_shwi_p(DECL_FIELD_OFFSET(field));
}

static tree in_space(tree type, addr_space_t space) {
  return space ? build_qualified_type(type, ENCODE_QUAL_ADDR_SPACE(space)) : type;
}

class Types {
  std::unordered_map<tree, int> numbers;
  std::map<std::string, int> names;
  size_t described = 0;

  Array describe_struct(tree type) {
    tree naming = naming_of(type);
    std::string name = naming ? IDENTIFIER_POINTER(naming) : "(anonymous)";
    if (int earlier = names[name]++) name += "." + std::to_string(earlier);
    Array record = Array().add("struct").add(name);
    if (!COMPLETE_TYPE_P(type)) return record;
    Array members;
    for (tree field = TYPE_FIELDS(type); field; field = DECL_CHAIN(field)) {
      if (TREE_CODE(field) != FIELD_DECL || TREE_TYPE(field) == error_mark_node) continue;
      Array member = Array().add(name_of(field)).add(number(TREE_TYPE(field)));
      member.raw(has_fixed_position(field) ? json(int_bit_position(field)) : "null").raw(size_json(DECL_SIZE(field)));
      member.add(DECL_ALIGN(field)).add(DECL_BIT_FIELD_TYPE(field) != NULL_TREE).add(bool(DECL_ARTIFICIAL(field)));
      members.add(member);
    }
    return record.add(members)
        .raw(size_json(TYPE_SIZE(type)))
        .add(TYPE_ALIGN(type))
        .add(TREE_CODE(type) != RECORD_TYPE);
  }

  Array describe_array(tree type) {
    Array record = Array().add("array").add(number(TREE_TYPE(type)));
    tree domain = TYPE_DOMAIN(type), last = domain ? TYPE_MAX_VALUE(domain) : NULL_TREE;
    bool is_known = last && tree_fits_shwi_p(last) && tree_to_shwi(last) >= 0 && tree_to_shwi(last) < HOST_WIDE_INT_MAX;
    return is_known ? record.add(tree_to_shwi(last) + 1) : record.raw("null");
  }

  Array describe_function(tree type) {
    std::vector<int> parameters;
    tree link = TYPE_ARG_TYPES(type);
    for (; link && !VOID_TYPE_P(TREE_VALUE(link)); link = TREE_CHAIN(link))
      parameters.push_back(number(TREE_VALUE(link)));
    return Array().add("function").add(number(TREE_TYPE(type))).add(parameters).add(link == NULL_TREE);
  }

  Array describe(tree type) {
    Array record;
    if (is_bit_precise(type)) {  // calls pass it otherwise than an integer of its width, so it cannot pose as one
      std::string name = "_BitInt(" + json(int(TYPE_PRECISION(type))) + ")";
      return record.add("undef").add(TYPE_UNSIGNED(type) ? "unsigned " + name : name);
    }
    switch (TREE_CODE(type)) {
    case INTEGER_TYPE:
    case ENUMERAL_TYPE:
      if (TYPE_PRECISION(type) == 0) break;
      return record.add("integer").add(int(TYPE_PRECISION(type))).add(!TYPE_UNSIGNED(type));
    case BOOLEAN_TYPE: return record.add("boolean").add(int(TYPE_PRECISION(type))).add(!TYPE_UNSIGNED(type));
    case REAL_TYPE:
      if (DECIMAL_FLOAT_TYPE_P(type) || REAL_MODE_FORMAT(TYPE_MODE(type)) == &arm_bfloat_half_format) break;
      return record.add("float").add(int(TYPE_PRECISION(type)));
    case POINTER_TYPE:
    case REFERENCE_TYPE:
      record.add("pointer").add(number(TREE_TYPE(type))).add(bool(TYPE_READONLY(TREE_TYPE(type))));
      return record.add(int(TYPE_ADDR_SPACE(TREE_TYPE(type))));
    case VECTOR_TYPE:
      if (!TYPE_VECTOR_SUBPARTS(type).is_constant()) break;
      return record.add("vector").add(number(TREE_TYPE(type))).add(int(TYPE_VECTOR_SUBPARTS(type).to_constant()));
    case ARRAY_TYPE: return describe_array(type);
    case FUNCTION_TYPE:
    case METHOD_TYPE: return describe_function(type);
    case RECORD_TYPE:
    case UNION_TYPE:
    case QUAL_UNION_TYPE: return describe_struct(type);
    case VOID_TYPE: return record.add("void");
    default: break;
    }
    return record.add("undef").add(std::string(get_tree_code_name(TREE_CODE(type))) + " " +
                                   GET_MODE_NAME(TYPE_MODE(type)));
  }

public:
  std::vector<tree> all;

  // The variants of a type share a number.
  int number(tree type) {
    type = TYPE_MAIN_VARIANT(type ? type : void_type_node);
    if (RECORD_OR_UNION_TYPE_P(type) && TYPE_CANONICAL(type) && !canonical_types_merge_structs())
      type = TYPE_MAIN_VARIANT(TYPE_CANONICAL(type));
    auto entry = numbers.emplace(type, all.size());
    if (entry.second) all.push_back(type);
    return entry.first->second;
  }

  // The descriptions that Python does not have yet.
  Array news() {
    Array descriptions;
    while (described < all.size()) descriptions.add(describe(all[described++]));
    return descriptions;
  }

  tree read(Words &words) {
    switch (words.letter()) {
    case 't': return all.at(words.number());
    case 'i': {
      unsigned width = words.number();
      bool is_unsigned = !words.number();
      for (int kind : {itk_signed_char, itk_short, itk_int, itk_long, itk_long_long})
        if (TYPE_PRECISION(integer_types[kind]) == width) return integer_types[kind + is_unsigned];
      if (width > MAX_FIXED_MODE_SIZE) refuse("this target has no integer of " + json(width) + " bits");
      return build_nonstandard_integer_type(width, is_unsigned);
    }
    case 'f': {
      unsigned width = words.number();
      for (tree type :
           {float_type_node, double_type_node, long_double_type_node, float128_type_node, float16_type_node})
        if (type && TYPE_PRECISION(type) == width) return type;
      refuse("this target has no float of " + json(width) + " bits");
    }
    case 'b': return boolean_type_node;
    case 'p': {
      tree target = read(words);
      return build_pointer_type(in_space(target, words.number()));
    }
    case 'a': {
      tree element = read(words);
      return build_array_type_nelts(element, words.bits());
    }
    case 'V': {
      tree element = read(words);
      int length = words.bits();
      if (!pow2p_hwi(length)) refuse("the length of a vector must be a power of two");
      return build_vector_type(element, length);
    }
    case 'F': {
      tree result = read(words);
      std::vector<tree> parameters(words.number());
      for (tree &parameter : parameters) parameter = read(words);
      auto build = words.number() ? build_varargs_function_type_array : build_function_type_array;
      return build(result, parameters.size(), parameters.data());
    }
    default: return void_type_node;
    }
  }
};

static Types types;
