// What has changed in GCC's interfaces since version 12. The rest of the bridge is the same for every version.

#if GCCPLUGIN_VERSION_MAJOR >= 16
using Diagnostics = diagnostics::context;
#else
using Diagnostics = diagnostic_context;
#endif

static void handle_internal_errors(void (*handler)(Diagnostics *, const char *, va_list *)) {
#if GCCPLUGIN_VERSION_MAJOR >= 16
  global_dc->set_internal_error_callback(handler);
#elif GCCPLUGIN_VERSION_MAJOR >= 14
  global_dc->m_internal_error = handler;
#else
  global_dc->internal_error = handler;
#endif
}

// Makes signed arithmetic unsigned, in its place.
static void define_overflow(gimple *statement) {
#if GCCPLUGIN_VERSION_MAJOR >= 16
  gimple_stmt_iterator at = gsi_for_stmt(statement);
  rewrite_to_defined_unconditional(&at);
#elif GCCPLUGIN_VERSION_MAJOR >= 14
  gimple_stmt_iterator at = gsi_for_stmt(statement);
  rewrite_to_defined_overflow(&at);
#else
  rewrite_to_defined_overflow(statement, true);
#endif
}

#if GCCPLUGIN_VERSION_MAJOR < 15
static bool gimple_asm_basic_p(const gasm *statement) { return gimple_asm_input_p(statement); }
static void gimple_asm_set_basic(gasm *statement, bool is_basic) { gimple_asm_set_input(statement, is_basic); }
#endif

// A `_BitInt`, which may be of any width.
static bool is_bit_precise(tree type) {
#if GCCPLUGIN_VERSION_MAJOR >= 14
  return TREE_CODE(type) == BITINT_TYPE;
#else
  return false;
#endif
}

// Whether GCC has noted the range of what a function returns, for its callers to rely on.
static bool has_return_range(tree function) {
#if GCCPLUGIN_VERSION_MAJOR >= 14
  AnyRange range;
  return ipa_return_value_range(range, function);
#else
  return false;
#endif
}

// Under the rules of C23, structs that only look alike share a canonical type, which may have another name or none.
static bool canonical_types_merge_structs() { return GCCPLUGIN_VERSION_MAJOR >= 14 && lang_GNU_C(); }
