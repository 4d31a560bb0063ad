#file = #llvm.di_file<"a.c" in "/src">
#unit = #llvm.di_compile_unit<id = distinct[0]<>, sourceLanguage = DW_LANG_C11, file = #file, producer = "cc", isOptimized = true, emissionKind = Full, nameTableKind = GNU>
#int = #llvm.di_basic_type<tag = DW_TAG_base_type, name = "int", sizeInBits = 32, encoding = DW_ATE_signed>
#bare = #llvm.di_basic_type<name = "bare">
#expression = #llvm.di_expression<[DW_OP_deref, DW_OP_LLVM_fragment(8, 16)]>
#pointer = #llvm.di_derived_type<tag = DW_TAG_pointer_type, name = "p", baseType = #int, sizeInBits = 64, alignInBits = 8, offsetInBits = 4, dwarfAddressSpace = 0, extraData = #bare>
#range = #llvm.di_subrange<count = 4, stride = #expression>
#array = #llvm.di_composite_type<recId = distinct[1]<>, tag = DW_TAG_array_type, name = "t", file = #file, line = 2, scope = #unit, baseType = #pointer, flags = Vector, sizeInBits = 256, alignInBits = 64, rank = #expression, elements = #range>
#signature = #llvm.di_subroutine_type<callingConvention = DW_CC_normal, types = #llvm.di_null_type, #array>
#space = #llvm.di_namespace<name = "n", scope = #unit, exportSymbols = true>
#import = #llvm.di_imported_entity<tag = DW_TAG_imported_module, scope = #unit, entity = #space, file = #file, line = 3, name = "i", elements = #int>
#function = #llvm.di_subprogram<id = distinct[2]<>, compileUnit = #unit, scope = #space, name = "f", linkageName = "_f", file = #file, line = 4, scopeLine = 5, subprogramFlags = "Definition|Optimized", type = #signature, retainedNodes = #import>
#block = #llvm.di_lexical_block<scope = #function, file = #file, line = 6, column = 7>
#part = #llvm.di_lexical_block_file<scope = #block, file = #file, discriminator = 8>
#local = #llvm.di_local_variable<scope = #part, name = "x", file = #file, line = 9, arg = 1, alignInBits = 32, type = #int, flags = Artificial>
#label = #llvm.di_label<scope = #block, name = "l", file = #file, line = 10>
#variable = #llvm.di_global_variable<scope = #unit, name = "g", linkageName = "_g", file = #file, line = 11, type = #int, isDefined = true, alignInBits = 16>
#global = #llvm.di_global_variable_expression<var = #variable, expr = <>>
#loop = #llvm.loop_annotation<disableNonforced = false, unroll = <count = 4 : i32>, mustProgress = true, startLoc = loc(fused<#function>["a.c":1:2]), parallelAccesses = #llvm.access_group<id = distinct[3]<>>>

module attributes {x.all = [#local, #label, #global, #loop, #llvm.di_subroutine_type<>, #llvm.di_derived_type<tag = DW_TAG_member>]} {
  llvm.func @f(%x: i32, %p: !llvm.ptr) {
    %sum = llvm.add %x, %x overflow<nsw, nuw> : i32
    %q = llvm.getelementptr inbounds %p[%sum] : (!llvm.ptr, i32) -> !llvm.ptr, i8
    llvm.return
  }
}
