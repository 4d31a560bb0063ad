"""SPIR-V 1.6.4, written by `tools/spirv_grammar.py`. See `grammar`.

A line is `names;number;version;capabilities;extensions;operands`. An operand is `Kind`, then `?` or `*`, then `:name`.
"""

# Made from the grammar files of SPIRV-Headers, which come with this notice:
#
# Copyright: 2014-2024 The Khronos Group Inc.
# License: MIT
#
# MODIFICATIONS TO THIS FILE MAY MEAN IT NO LONGER ACCURATELY REFLECTS
# KHRONOS STANDARDS. THE UNMODIFIED, NORMATIVE VERSIONS OF KHRONOS
# SPECIFICATIONS AND HEADER INFORMATION ARE LOCATED AT
# https://www.khronos.org/registry/

# ruff: noqa: E501

INSTRUCTIONS = {
    "": """\
OpNop;0;1.0;;;
OpUndef;1;1.0;;;IdResultType IdResult
OpSourceContinued;2;1.0;;;LiteralString:continued_source
OpSource;3;1.0;;;SourceLanguage LiteralInteger:version IdRef?:file LiteralString?:source
OpSourceExtension;4;1.0;;;LiteralString:extension
OpName;5;1.0;;;IdRef:target LiteralString:name
OpMemberName;6;1.0;;;IdRef:type LiteralInteger:member LiteralString:name
OpString;7;1.0;;;IdResult LiteralString:string
OpLine;8;1.0;;;IdRef:file LiteralInteger:line LiteralInteger:column
OpExtension;10;1.0;;;LiteralString:name
OpExtInstImport;11;1.0;;;IdResult LiteralString:name
OpExtInst;12;1.0;;;IdResultType IdResult IdRef:set LiteralExtInstInteger:instruction IdRef*:operand_1
OpMemoryModel;14;1.0;;;AddressingModel MemoryModel
OpEntryPoint;15;1.0;;;ExecutionModel IdRef:entry_point LiteralString:name IdRef*:interface
OpExecutionMode;16;1.0;;;IdRef:entry_point ExecutionMode:mode
OpCapability;17;1.0;;;Capability:capability
OpTypeVoid;19;1.0;;;IdResult
OpTypeBool;20;1.0;;;IdResult
OpTypeInt;21;1.0;;;IdResult LiteralInteger:width LiteralInteger:signedness
OpTypeFloat;22;1.0;;;IdResult LiteralInteger:width FPEncoding?:floating_point_encoding
OpTypeVector;23;1.0;;;IdResult IdRef:component_type LiteralInteger:component_count
OpTypeMatrix;24;1.0;Matrix;;IdResult IdRef:column_type LiteralInteger:column_count
OpTypeImage;25;1.0;;;IdResult IdRef:sampled_type Dim LiteralInteger:depth LiteralInteger:arrayed LiteralInteger:ms LiteralInteger:sampled ImageFormat AccessQualifier?
OpTypeSampler;26;1.0;;;IdResult
OpTypeSampledImage;27;1.0;;;IdResult IdRef:image_type
OpTypeArray;28;1.0;;;IdResult IdRef:element_type IdRef:length
OpTypeRuntimeArray;29;1.0;Shader;;IdResult IdRef:element_type
OpTypeStruct;30;1.0;;;IdResult IdRef*:member_0_type
OpTypeOpaque;31;1.0;Kernel;;IdResult LiteralString:the_name_of_the_opaque_type
OpTypePointer;32;1.0;;;IdResult StorageClass IdRef:type
OpTypeFunction;33;1.0;;;IdResult IdRef:return_type IdRef*:parameter_0_type
OpTypeEvent;34;1.0;Kernel;;IdResult
OpTypeDeviceEvent;35;1.0;DeviceEnqueue;;IdResult
OpTypeReserveId;36;1.0;Pipes;;IdResult
OpTypeQueue;37;1.0;DeviceEnqueue;;IdResult
OpTypePipe;38;1.0;Pipes;;IdResult AccessQualifier:qualifier
OpTypeForwardPointer;39;1.0;Addresses PhysicalStorageBufferAddresses;;IdRef:pointer_type StorageClass
OpConstantTrue;41;1.0;;;IdResultType IdResult
OpConstantFalse;42;1.0;;;IdResultType IdResult
OpConstant;43;1.0;;;IdResultType IdResult LiteralContextDependentNumber:value
OpConstantComposite;44;1.0;;;IdResultType IdResult IdRef*:constituents
OpConstantSampler;45;1.0;LiteralSampler;;IdResultType IdResult SamplerAddressingMode LiteralInteger:param SamplerFilterMode
OpConstantNull;46;1.0;;;IdResultType IdResult
OpSpecConstantTrue;48;1.0;;;IdResultType IdResult
OpSpecConstantFalse;49;1.0;;;IdResultType IdResult
OpSpecConstant;50;1.0;;;IdResultType IdResult LiteralContextDependentNumber:value
OpSpecConstantComposite;51;1.0;;;IdResultType IdResult IdRef*:constituents
OpSpecConstantOp;52;1.0;;;IdResultType IdResult LiteralSpecConstantOpInteger:opcode
OpFunction;54;1.0;;;IdResultType IdResult FunctionControl IdRef:function_type
OpFunctionParameter;55;1.0;;;IdResultType IdResult
OpFunctionEnd;56;1.0;;;
OpFunctionCall;57;1.0;;;IdResultType IdResult IdRef:function IdRef*:argument_0
OpVariable;59;1.0;;;IdResultType IdResult StorageClass IdRef?:initializer
OpImageTexelPointer;60;1.0;;;IdResultType IdResult IdRef:image IdRef:coordinate IdRef:sample
OpLoad;61;1.0;;;IdResultType IdResult IdRef:pointer MemoryAccess?
OpStore;62;1.0;;;IdRef:pointer IdRef:object MemoryAccess?
OpCopyMemory;63;1.0;;;IdRef:target IdRef:source MemoryAccess? MemoryAccess?
OpCopyMemorySized;64;1.0;Addresses UntypedPointersKHR;;IdRef:target IdRef:source IdRef:size MemoryAccess? MemoryAccess?
OpAccessChain;65;1.0;;;IdResultType IdResult IdRef:base IdRef*:indexes
OpInBoundsAccessChain;66;1.0;;;IdResultType IdResult IdRef:base IdRef*:indexes
OpPtrAccessChain;67;1.0;Addresses VariablePointers VariablePointersStorageBuffer PhysicalStorageBufferAddresses;;IdResultType IdResult IdRef:base IdRef:element IdRef*:indexes
OpArrayLength;68;1.0;Shader;;IdResultType IdResult IdRef:structure LiteralInteger:array_member
OpGenericPtrMemSemantics;69;1.0;Kernel;;IdResultType IdResult IdRef:pointer
OpInBoundsPtrAccessChain;70;1.0;Addresses;;IdResultType IdResult IdRef:base IdRef:element IdRef*:indexes
OpDecorate;71;1.0;;;IdRef:target Decoration
OpMemberDecorate;72;1.0;;;IdRef:structure_type LiteralInteger:member Decoration
OpDecorationGroup;73;1.0;;;IdResult
OpGroupDecorate;74;1.0;;;IdRef:decoration_group IdRef*:targets
OpGroupMemberDecorate;75;1.0;;;IdRef:decoration_group PairIdRefLiteralInteger*:targets
OpVectorExtractDynamic;77;1.0;;;IdResultType IdResult IdRef:vector IdRef:index
OpVectorInsertDynamic;78;1.0;;;IdResultType IdResult IdRef:vector IdRef:component IdRef:index
OpVectorShuffle;79;1.0;;;IdResultType IdResult IdRef:vector_1 IdRef:vector_2 LiteralInteger*:components
OpCompositeConstruct;80;1.0;;;IdResultType IdResult IdRef*:constituents
OpCompositeExtract;81;1.0;;;IdResultType IdResult IdRef:composite LiteralInteger*:indexes
OpCompositeInsert;82;1.0;;;IdResultType IdResult IdRef:object IdRef:composite LiteralInteger*:indexes
OpCopyObject;83;1.0;;;IdResultType IdResult IdRef:operand
OpTranspose;84;1.0;Matrix;;IdResultType IdResult IdRef:matrix
OpSampledImage;86;1.0;;;IdResultType IdResult IdRef:image IdRef:sampler
OpImageSampleImplicitLod;87;1.0;Shader;;IdResultType IdResult IdRef:sampled_image IdRef:coordinate ImageOperands?
OpImageSampleExplicitLod;88;1.0;;;IdResultType IdResult IdRef:sampled_image IdRef:coordinate ImageOperands
OpImageSampleDrefImplicitLod;89;1.0;Shader;;IdResultType IdResult IdRef:sampled_image IdRef:coordinate IdRef:d_ref ImageOperands?
OpImageSampleDrefExplicitLod;90;1.0;Shader;;IdResultType IdResult IdRef:sampled_image IdRef:coordinate IdRef:d_ref ImageOperands
OpImageSampleProjImplicitLod;91;1.0;Shader;;IdResultType IdResult IdRef:sampled_image IdRef:coordinate ImageOperands?
OpImageSampleProjExplicitLod;92;1.0;Shader;;IdResultType IdResult IdRef:sampled_image IdRef:coordinate ImageOperands
OpImageSampleProjDrefImplicitLod;93;1.0;Shader;;IdResultType IdResult IdRef:sampled_image IdRef:coordinate IdRef:d_ref ImageOperands?
OpImageSampleProjDrefExplicitLod;94;1.0;Shader;;IdResultType IdResult IdRef:sampled_image IdRef:coordinate IdRef:d_ref ImageOperands
OpImageFetch;95;1.0;;;IdResultType IdResult IdRef:image IdRef:coordinate ImageOperands?
OpImageGather;96;1.0;Shader;;IdResultType IdResult IdRef:sampled_image IdRef:coordinate IdRef:component ImageOperands?
OpImageDrefGather;97;1.0;Shader;;IdResultType IdResult IdRef:sampled_image IdRef:coordinate IdRef:d_ref ImageOperands?
OpImageRead;98;1.0;;;IdResultType IdResult IdRef:image IdRef:coordinate ImageOperands?
OpImageWrite;99;1.0;;;IdRef:image IdRef:coordinate IdRef:texel ImageOperands?
OpImage;100;1.0;;;IdResultType IdResult IdRef:sampled_image
OpImageQueryFormat;101;1.0;Kernel;;IdResultType IdResult IdRef:image
OpImageQueryOrder;102;1.0;Kernel;;IdResultType IdResult IdRef:image
OpImageQuerySizeLod;103;1.0;Kernel ImageQuery;;IdResultType IdResult IdRef:image IdRef:level_of_detail
OpImageQuerySize;104;1.0;Kernel ImageQuery;;IdResultType IdResult IdRef:image
OpImageQueryLod;105;1.0;ImageQuery;;IdResultType IdResult IdRef:sampled_image IdRef:coordinate
OpImageQueryLevels;106;1.0;Kernel ImageQuery;;IdResultType IdResult IdRef:image
OpImageQuerySamples;107;1.0;Kernel ImageQuery;;IdResultType IdResult IdRef:image
OpConvertFToU;109;1.0;;;IdResultType IdResult IdRef:float_value
OpConvertFToS;110;1.0;;;IdResultType IdResult IdRef:float_value
OpConvertSToF;111;1.0;;;IdResultType IdResult IdRef:signed_value
OpConvertUToF;112;1.0;;;IdResultType IdResult IdRef:unsigned_value
OpUConvert;113;1.0;;;IdResultType IdResult IdRef:unsigned_value
OpSConvert;114;1.0;;;IdResultType IdResult IdRef:signed_value
OpFConvert;115;1.0;;;IdResultType IdResult IdRef:float_value
OpQuantizeToF16;116;1.0;Shader;;IdResultType IdResult IdRef:value
OpConvertPtrToU;117;1.0;Addresses PhysicalStorageBufferAddresses;;IdResultType IdResult IdRef:pointer
OpSatConvertSToU;118;1.0;Kernel;;IdResultType IdResult IdRef:signed_value
OpSatConvertUToS;119;1.0;Kernel;;IdResultType IdResult IdRef:unsigned_value
OpConvertUToPtr;120;1.0;Addresses PhysicalStorageBufferAddresses;;IdResultType IdResult IdRef:integer_value
OpPtrCastToGeneric;121;1.0;Kernel;;IdResultType IdResult IdRef:pointer
OpGenericCastToPtr;122;1.0;Kernel;;IdResultType IdResult IdRef:pointer
OpGenericCastToPtrExplicit;123;1.0;Kernel;;IdResultType IdResult IdRef:pointer StorageClass:storage
OpBitcast;124;1.0;;;IdResultType IdResult IdRef:operand
OpSNegate;126;1.0;;;IdResultType IdResult IdRef:operand
OpFNegate;127;1.0;;;IdResultType IdResult IdRef:operand
OpIAdd;128;1.0;;;IdResultType IdResult IdRef:operand_1 IdRef:operand_2
OpFAdd;129;1.0;;;IdResultType IdResult IdRef:operand_1 IdRef:operand_2
OpISub;130;1.0;;;IdResultType IdResult IdRef:operand_1 IdRef:operand_2
OpFSub;131;1.0;;;IdResultType IdResult IdRef:operand_1 IdRef:operand_2
OpIMul;132;1.0;;;IdResultType IdResult IdRef:operand_1 IdRef:operand_2
OpFMul;133;1.0;;;IdResultType IdResult IdRef:operand_1 IdRef:operand_2
OpUDiv;134;1.0;;;IdResultType IdResult IdRef:operand_1 IdRef:operand_2
OpSDiv;135;1.0;;;IdResultType IdResult IdRef:operand_1 IdRef:operand_2
OpFDiv;136;1.0;;;IdResultType IdResult IdRef:operand_1 IdRef:operand_2
OpUMod;137;1.0;;;IdResultType IdResult IdRef:operand_1 IdRef:operand_2
OpSRem;138;1.0;;;IdResultType IdResult IdRef:operand_1 IdRef:operand_2
OpSMod;139;1.0;;;IdResultType IdResult IdRef:operand_1 IdRef:operand_2
OpFRem;140;1.0;;;IdResultType IdResult IdRef:operand_1 IdRef:operand_2
OpFMod;141;1.0;;;IdResultType IdResult IdRef:operand_1 IdRef:operand_2
OpVectorTimesScalar;142;1.0;;;IdResultType IdResult IdRef:vector IdRef:scalar
OpMatrixTimesScalar;143;1.0;Matrix;;IdResultType IdResult IdRef:matrix IdRef:scalar
OpVectorTimesMatrix;144;1.0;Matrix;;IdResultType IdResult IdRef:vector IdRef:matrix
OpMatrixTimesVector;145;1.0;Matrix;;IdResultType IdResult IdRef:matrix IdRef:vector
OpMatrixTimesMatrix;146;1.0;Matrix;;IdResultType IdResult IdRef:leftmatrix IdRef:rightmatrix
OpOuterProduct;147;1.0;Matrix;;IdResultType IdResult IdRef:vector_1 IdRef:vector_2
OpDot;148;1.0;;;IdResultType IdResult IdRef:vector_1 IdRef:vector_2
OpIAddCarry;149;1.0;;;IdResultType IdResult IdRef:operand_1 IdRef:operand_2
OpISubBorrow;150;1.0;;;IdResultType IdResult IdRef:operand_1 IdRef:operand_2
OpUMulExtended;151;1.0;;;IdResultType IdResult IdRef:operand_1 IdRef:operand_2
OpSMulExtended;152;1.0;;;IdResultType IdResult IdRef:operand_1 IdRef:operand_2
OpAny;154;1.0;;;IdResultType IdResult IdRef:vector
OpAll;155;1.0;;;IdResultType IdResult IdRef:vector
OpIsNan;156;1.0;;;IdResultType IdResult IdRef:x
OpIsInf;157;1.0;;;IdResultType IdResult IdRef:x
OpIsFinite;158;1.0;Kernel;;IdResultType IdResult IdRef:x
OpIsNormal;159;1.0;Kernel;;IdResultType IdResult IdRef:x
OpSignBitSet;160;1.0;Kernel;;IdResultType IdResult IdRef:x
OpLessOrGreater;161;1.0-1.5;Kernel;;IdResultType IdResult IdRef:x IdRef:y
OpOrdered;162;1.0;Kernel;;IdResultType IdResult IdRef:x IdRef:y
OpUnordered;163;1.0;Kernel;;IdResultType IdResult IdRef:x IdRef:y
OpLogicalEqual;164;1.0;;;IdResultType IdResult IdRef:operand_1 IdRef:operand_2
OpLogicalNotEqual;165;1.0;;;IdResultType IdResult IdRef:operand_1 IdRef:operand_2
OpLogicalOr;166;1.0;;;IdResultType IdResult IdRef:operand_1 IdRef:operand_2
OpLogicalAnd;167;1.0;;;IdResultType IdResult IdRef:operand_1 IdRef:operand_2
OpLogicalNot;168;1.0;;;IdResultType IdResult IdRef:operand
OpSelect;169;1.0;;;IdResultType IdResult IdRef:condition IdRef:object_1 IdRef:object_2
OpIEqual;170;1.0;;;IdResultType IdResult IdRef:operand_1 IdRef:operand_2
OpINotEqual;171;1.0;;;IdResultType IdResult IdRef:operand_1 IdRef:operand_2
OpUGreaterThan;172;1.0;;;IdResultType IdResult IdRef:operand_1 IdRef:operand_2
OpSGreaterThan;173;1.0;;;IdResultType IdResult IdRef:operand_1 IdRef:operand_2
OpUGreaterThanEqual;174;1.0;;;IdResultType IdResult IdRef:operand_1 IdRef:operand_2
OpSGreaterThanEqual;175;1.0;;;IdResultType IdResult IdRef:operand_1 IdRef:operand_2
OpULessThan;176;1.0;;;IdResultType IdResult IdRef:operand_1 IdRef:operand_2
OpSLessThan;177;1.0;;;IdResultType IdResult IdRef:operand_1 IdRef:operand_2
OpULessThanEqual;178;1.0;;;IdResultType IdResult IdRef:operand_1 IdRef:operand_2
OpSLessThanEqual;179;1.0;;;IdResultType IdResult IdRef:operand_1 IdRef:operand_2
OpFOrdEqual;180;1.0;;;IdResultType IdResult IdRef:operand_1 IdRef:operand_2
OpFUnordEqual;181;1.0;;;IdResultType IdResult IdRef:operand_1 IdRef:operand_2
OpFOrdNotEqual;182;1.0;;;IdResultType IdResult IdRef:operand_1 IdRef:operand_2
OpFUnordNotEqual;183;1.0;;;IdResultType IdResult IdRef:operand_1 IdRef:operand_2
OpFOrdLessThan;184;1.0;;;IdResultType IdResult IdRef:operand_1 IdRef:operand_2
OpFUnordLessThan;185;1.0;;;IdResultType IdResult IdRef:operand_1 IdRef:operand_2
OpFOrdGreaterThan;186;1.0;;;IdResultType IdResult IdRef:operand_1 IdRef:operand_2
OpFUnordGreaterThan;187;1.0;;;IdResultType IdResult IdRef:operand_1 IdRef:operand_2
OpFOrdLessThanEqual;188;1.0;;;IdResultType IdResult IdRef:operand_1 IdRef:operand_2
OpFUnordLessThanEqual;189;1.0;;;IdResultType IdResult IdRef:operand_1 IdRef:operand_2
OpFOrdGreaterThanEqual;190;1.0;;;IdResultType IdResult IdRef:operand_1 IdRef:operand_2
OpFUnordGreaterThanEqual;191;1.0;;;IdResultType IdResult IdRef:operand_1 IdRef:operand_2
OpShiftRightLogical;194;1.0;;;IdResultType IdResult IdRef:base IdRef:shift
OpShiftRightArithmetic;195;1.0;;;IdResultType IdResult IdRef:base IdRef:shift
OpShiftLeftLogical;196;1.0;;;IdResultType IdResult IdRef:base IdRef:shift
OpBitwiseOr;197;1.0;;;IdResultType IdResult IdRef:operand_1 IdRef:operand_2
OpBitwiseXor;198;1.0;;;IdResultType IdResult IdRef:operand_1 IdRef:operand_2
OpBitwiseAnd;199;1.0;;;IdResultType IdResult IdRef:operand_1 IdRef:operand_2
OpNot;200;1.0;;;IdResultType IdResult IdRef:operand
OpBitFieldInsert;201;1.0;Shader BitInstructions;;IdResultType IdResult IdRef:base IdRef:insert IdRef:offset IdRef:count
OpBitFieldSExtract;202;1.0;Shader BitInstructions;;IdResultType IdResult IdRef:base IdRef:offset IdRef:count
OpBitFieldUExtract;203;1.0;Shader BitInstructions;;IdResultType IdResult IdRef:base IdRef:offset IdRef:count
OpBitReverse;204;1.0;Shader BitInstructions;;IdResultType IdResult IdRef:base
OpBitCount;205;1.0;;;IdResultType IdResult IdRef:base
OpDPdx;207;1.0;Shader;;IdResultType IdResult IdRef:p
OpDPdy;208;1.0;Shader;;IdResultType IdResult IdRef:p
OpFwidth;209;1.0;Shader;;IdResultType IdResult IdRef:p
OpDPdxFine;210;1.0;DerivativeControl;;IdResultType IdResult IdRef:p
OpDPdyFine;211;1.0;DerivativeControl;;IdResultType IdResult IdRef:p
OpFwidthFine;212;1.0;DerivativeControl;;IdResultType IdResult IdRef:p
OpDPdxCoarse;213;1.0;DerivativeControl;;IdResultType IdResult IdRef:p
OpDPdyCoarse;214;1.0;DerivativeControl;;IdResultType IdResult IdRef:p
OpFwidthCoarse;215;1.0;DerivativeControl;;IdResultType IdResult IdRef:p
OpEmitVertex;218;1.0;Geometry;;
OpEndPrimitive;219;1.0;Geometry;;
OpEmitStreamVertex;220;1.0;GeometryStreams;;IdRef:stream
OpEndStreamPrimitive;221;1.0;GeometryStreams;;IdRef:stream
OpControlBarrier;224;1.0;;;IdScope:execution IdScope:memory IdMemorySemantics:semantics
OpMemoryBarrier;225;1.0;;;IdScope:memory IdMemorySemantics:semantics
OpAtomicLoad;227;1.0;;;IdResultType IdResult IdRef:pointer IdScope:memory IdMemorySemantics:semantics
OpAtomicStore;228;1.0;;;IdRef:pointer IdScope:memory IdMemorySemantics:semantics IdRef:value
OpAtomicExchange;229;1.0;;;IdResultType IdResult IdRef:pointer IdScope:memory IdMemorySemantics:semantics IdRef:value
OpAtomicCompareExchange;230;1.0;;;IdResultType IdResult IdRef:pointer IdScope:memory IdMemorySemantics:equal IdMemorySemantics:unequal IdRef:value IdRef:comparator
OpAtomicCompareExchangeWeak;231;1.0-1.3;Kernel;;IdResultType IdResult IdRef:pointer IdScope:memory IdMemorySemantics:equal IdMemorySemantics:unequal IdRef:value IdRef:comparator
OpAtomicIIncrement;232;1.0;;;IdResultType IdResult IdRef:pointer IdScope:memory IdMemorySemantics:semantics
OpAtomicIDecrement;233;1.0;;;IdResultType IdResult IdRef:pointer IdScope:memory IdMemorySemantics:semantics
OpAtomicIAdd;234;1.0;;;IdResultType IdResult IdRef:pointer IdScope:memory IdMemorySemantics:semantics IdRef:value
OpAtomicISub;235;1.0;;;IdResultType IdResult IdRef:pointer IdScope:memory IdMemorySemantics:semantics IdRef:value
OpAtomicSMin;236;1.0;;;IdResultType IdResult IdRef:pointer IdScope:memory IdMemorySemantics:semantics IdRef:value
OpAtomicUMin;237;1.0;;;IdResultType IdResult IdRef:pointer IdScope:memory IdMemorySemantics:semantics IdRef:value
OpAtomicSMax;238;1.0;;;IdResultType IdResult IdRef:pointer IdScope:memory IdMemorySemantics:semantics IdRef:value
OpAtomicUMax;239;1.0;;;IdResultType IdResult IdRef:pointer IdScope:memory IdMemorySemantics:semantics IdRef:value
OpAtomicAnd;240;1.0;;;IdResultType IdResult IdRef:pointer IdScope:memory IdMemorySemantics:semantics IdRef:value
OpAtomicOr;241;1.0;;;IdResultType IdResult IdRef:pointer IdScope:memory IdMemorySemantics:semantics IdRef:value
OpAtomicXor;242;1.0;;;IdResultType IdResult IdRef:pointer IdScope:memory IdMemorySemantics:semantics IdRef:value
OpPhi;245;1.0;;;IdResultType IdResult PairIdRefIdRef*:variable
OpLoopMerge;246;1.0;;;IdRef:merge_block IdRef:continue_target LoopControl
OpSelectionMerge;247;1.0;;;IdRef:merge_block SelectionControl
OpLabel;248;1.0;;;IdResult
OpBranch;249;1.0;;;IdRef:target_label
OpBranchConditional;250;1.0;;;IdRef:condition IdRef:true_label IdRef:false_label LiteralInteger*:branch_weights
OpSwitch;251;1.0;;;IdRef:selector IdRef:default PairLiteralIntegerIdRef*:target
OpKill;252;1.0;Shader;;
OpReturn;253;1.0;;;
OpReturnValue;254;1.0;;;IdRef:value
OpUnreachable;255;1.0;;;
OpLifetimeStart;256;1.0;Kernel;;IdRef:pointer LiteralInteger:size
OpLifetimeStop;257;1.0;Kernel;;IdRef:pointer LiteralInteger:size
OpGroupAsyncCopy;259;1.0;Kernel;;IdResultType IdResult IdScope:execution IdRef:destination IdRef:source IdRef:num_elements IdRef:stride IdRef:event
OpGroupWaitEvents;260;1.0;Kernel;;IdScope:execution IdRef:num_events IdRef:events_list
OpGroupAll;261;1.0;Groups;;IdResultType IdResult IdScope:execution IdRef:predicate
OpGroupAny;262;1.0;Groups;;IdResultType IdResult IdScope:execution IdRef:predicate
OpGroupBroadcast;263;1.0;Groups;;IdResultType IdResult IdScope:execution IdRef:value IdRef:localid
OpGroupIAdd;264;1.0;Groups;;IdResultType IdResult IdScope:execution GroupOperation:operation IdRef:x
OpGroupFAdd;265;1.0;Groups;;IdResultType IdResult IdScope:execution GroupOperation:operation IdRef:x
OpGroupFMin;266;1.0;Groups;;IdResultType IdResult IdScope:execution GroupOperation:operation IdRef:x
OpGroupUMin;267;1.0;Groups;;IdResultType IdResult IdScope:execution GroupOperation:operation IdRef:x
OpGroupSMin;268;1.0;Groups;;IdResultType IdResult IdScope:execution GroupOperation:operation IdRef:x
OpGroupFMax;269;1.0;Groups;;IdResultType IdResult IdScope:execution GroupOperation:operation IdRef:x
OpGroupUMax;270;1.0;Groups;;IdResultType IdResult IdScope:execution GroupOperation:operation IdRef:x
OpGroupSMax;271;1.0;Groups;;IdResultType IdResult IdScope:execution GroupOperation:operation IdRef:x
OpReadPipe;274;1.0;Pipes;;IdResultType IdResult IdRef:pipe IdRef:pointer IdRef:packet_size IdRef:packet_alignment
OpWritePipe;275;1.0;Pipes;;IdResultType IdResult IdRef:pipe IdRef:pointer IdRef:packet_size IdRef:packet_alignment
OpReservedReadPipe;276;1.0;Pipes;;IdResultType IdResult IdRef:pipe IdRef:reserve_id IdRef:index IdRef:pointer IdRef:packet_size IdRef:packet_alignment
OpReservedWritePipe;277;1.0;Pipes;;IdResultType IdResult IdRef:pipe IdRef:reserve_id IdRef:index IdRef:pointer IdRef:packet_size IdRef:packet_alignment
OpReserveReadPipePackets;278;1.0;Pipes;;IdResultType IdResult IdRef:pipe IdRef:num_packets IdRef:packet_size IdRef:packet_alignment
OpReserveWritePipePackets;279;1.0;Pipes;;IdResultType IdResult IdRef:pipe IdRef:num_packets IdRef:packet_size IdRef:packet_alignment
OpCommitReadPipe;280;1.0;Pipes;;IdRef:pipe IdRef:reserve_id IdRef:packet_size IdRef:packet_alignment
OpCommitWritePipe;281;1.0;Pipes;;IdRef:pipe IdRef:reserve_id IdRef:packet_size IdRef:packet_alignment
OpIsValidReserveId;282;1.0;Pipes;;IdResultType IdResult IdRef:reserve_id
OpGetNumPipePackets;283;1.0;Pipes;;IdResultType IdResult IdRef:pipe IdRef:packet_size IdRef:packet_alignment
OpGetMaxPipePackets;284;1.0;Pipes;;IdResultType IdResult IdRef:pipe IdRef:packet_size IdRef:packet_alignment
OpGroupReserveReadPipePackets;285;1.0;Pipes;;IdResultType IdResult IdScope:execution IdRef:pipe IdRef:num_packets IdRef:packet_size IdRef:packet_alignment
OpGroupReserveWritePipePackets;286;1.0;Pipes;;IdResultType IdResult IdScope:execution IdRef:pipe IdRef:num_packets IdRef:packet_size IdRef:packet_alignment
OpGroupCommitReadPipe;287;1.0;Pipes;;IdScope:execution IdRef:pipe IdRef:reserve_id IdRef:packet_size IdRef:packet_alignment
OpGroupCommitWritePipe;288;1.0;Pipes;;IdScope:execution IdRef:pipe IdRef:reserve_id IdRef:packet_size IdRef:packet_alignment
OpEnqueueMarker;291;1.0;DeviceEnqueue;;IdResultType IdResult IdRef:queue IdRef:num_events IdRef:wait_events IdRef:ret_event
OpEnqueueKernel;292;1.0;DeviceEnqueue;;IdResultType IdResult IdRef:queue IdRef:flags IdRef:nd_range IdRef:num_events IdRef:wait_events IdRef:ret_event IdRef:invoke IdRef:param IdRef:param_size IdRef:param_align IdRef*:local_size
OpGetKernelNDrangeSubGroupCount;293;1.0;DeviceEnqueue;;IdResultType IdResult IdRef:nd_range IdRef:invoke IdRef:param IdRef:param_size IdRef:param_align
OpGetKernelNDrangeMaxSubGroupSize;294;1.0;DeviceEnqueue;;IdResultType IdResult IdRef:nd_range IdRef:invoke IdRef:param IdRef:param_size IdRef:param_align
OpGetKernelWorkGroupSize;295;1.0;DeviceEnqueue;;IdResultType IdResult IdRef:invoke IdRef:param IdRef:param_size IdRef:param_align
OpGetKernelPreferredWorkGroupSizeMultiple;296;1.0;DeviceEnqueue;;IdResultType IdResult IdRef:invoke IdRef:param IdRef:param_size IdRef:param_align
OpRetainEvent;297;1.0;DeviceEnqueue;;IdRef:event
OpReleaseEvent;298;1.0;DeviceEnqueue;;IdRef:event
OpCreateUserEvent;299;1.0;DeviceEnqueue;;IdResultType IdResult
OpIsValidEvent;300;1.0;DeviceEnqueue;;IdResultType IdResult IdRef:event
OpSetUserEventStatus;301;1.0;DeviceEnqueue;;IdRef:event IdRef:status
OpCaptureEventProfilingInfo;302;1.0;DeviceEnqueue;;IdRef:event IdRef:profiling_info IdRef:value
OpGetDefaultQueue;303;1.0;DeviceEnqueue;;IdResultType IdResult
OpBuildNDRange;304;1.0;DeviceEnqueue;;IdResultType IdResult IdRef:globalworksize IdRef:localworksize IdRef:globalworkoffset
OpImageSparseSampleImplicitLod;305;1.0;SparseResidency;;IdResultType IdResult IdRef:sampled_image IdRef:coordinate ImageOperands?
OpImageSparseSampleExplicitLod;306;1.0;SparseResidency;;IdResultType IdResult IdRef:sampled_image IdRef:coordinate ImageOperands
OpImageSparseSampleDrefImplicitLod;307;1.0;SparseResidency;;IdResultType IdResult IdRef:sampled_image IdRef:coordinate IdRef:d_ref ImageOperands?
OpImageSparseSampleDrefExplicitLod;308;1.0;SparseResidency;;IdResultType IdResult IdRef:sampled_image IdRef:coordinate IdRef:d_ref ImageOperands
OpImageSparseSampleProjImplicitLod;309;;SparseResidency;;IdResultType IdResult IdRef:sampled_image IdRef:coordinate ImageOperands?
OpImageSparseSampleProjExplicitLod;310;;SparseResidency;;IdResultType IdResult IdRef:sampled_image IdRef:coordinate ImageOperands
OpImageSparseSampleProjDrefImplicitLod;311;;SparseResidency;;IdResultType IdResult IdRef:sampled_image IdRef:coordinate IdRef:d_ref ImageOperands?
OpImageSparseSampleProjDrefExplicitLod;312;;SparseResidency;;IdResultType IdResult IdRef:sampled_image IdRef:coordinate IdRef:d_ref ImageOperands
OpImageSparseFetch;313;1.0;SparseResidency;;IdResultType IdResult IdRef:image IdRef:coordinate ImageOperands?
OpImageSparseGather;314;1.0;SparseResidency;;IdResultType IdResult IdRef:sampled_image IdRef:coordinate IdRef:component ImageOperands?
OpImageSparseDrefGather;315;1.0;SparseResidency;;IdResultType IdResult IdRef:sampled_image IdRef:coordinate IdRef:d_ref ImageOperands?
OpImageSparseTexelsResident;316;1.0;SparseResidency;;IdResultType IdResult IdRef:resident_code
OpNoLine;317;1.0;;;
OpAtomicFlagTestAndSet;318;1.0;Kernel;;IdResultType IdResult IdRef:pointer IdScope:memory IdMemorySemantics:semantics
OpAtomicFlagClear;319;1.0;Kernel;;IdRef:pointer IdScope:memory IdMemorySemantics:semantics
OpImageSparseRead;320;1.0;SparseResidency;;IdResultType IdResult IdRef:image IdRef:coordinate ImageOperands?
OpSizeOf;321;1.1;Addresses;;IdResultType IdResult IdRef:pointer
OpTypePipeStorage;322;1.1;PipeStorage;;IdResult
OpConstantPipeStorage;323;1.1;PipeStorage;;IdResultType IdResult LiteralInteger:packet_size LiteralInteger:packet_alignment LiteralInteger:capacity
OpCreatePipeFromPipeStorage;324;1.1;PipeStorage;;IdResultType IdResult IdRef:pipe_storage
OpGetKernelLocalSizeForSubgroupCount;325;1.1;SubgroupDispatch;;IdResultType IdResult IdRef:subgroup_count IdRef:invoke IdRef:param IdRef:param_size IdRef:param_align
OpGetKernelMaxNumSubgroups;326;1.1;SubgroupDispatch;;IdResultType IdResult IdRef:invoke IdRef:param IdRef:param_size IdRef:param_align
OpTypeNamedBarrier;327;1.1;NamedBarrier;;IdResult
OpNamedBarrierInitialize;328;1.1;NamedBarrier;;IdResultType IdResult IdRef:subgroup_count
OpMemoryNamedBarrier;329;1.1;NamedBarrier;;IdRef:named_barrier IdScope:memory IdMemorySemantics:semantics
OpModuleProcessed;330;1.1;;;LiteralString:process
OpExecutionModeId;331;1.2;;;IdRef:entry_point ExecutionMode:mode
OpDecorateId;332;1.2;;SPV_GOOGLE_hlsl_functionality1;IdRef:target Decoration
OpGroupNonUniformElect;333;1.3;GroupNonUniform;;IdResultType IdResult IdScope:execution
OpGroupNonUniformAll;334;1.3;GroupNonUniformVote;;IdResultType IdResult IdScope:execution IdRef:predicate
OpGroupNonUniformAny;335;1.3;GroupNonUniformVote;;IdResultType IdResult IdScope:execution IdRef:predicate
OpGroupNonUniformAllEqual;336;1.3;GroupNonUniformVote;;IdResultType IdResult IdScope:execution IdRef:value
OpGroupNonUniformBroadcast;337;1.3;GroupNonUniformBallot;;IdResultType IdResult IdScope:execution IdRef:value IdRef:invocation_id
OpGroupNonUniformBroadcastFirst;338;1.3;GroupNonUniformBallot;;IdResultType IdResult IdScope:execution IdRef:value
OpGroupNonUniformBallot;339;1.3;GroupNonUniformBallot;;IdResultType IdResult IdScope:execution IdRef:predicate
OpGroupNonUniformInverseBallot;340;1.3;GroupNonUniformBallot;;IdResultType IdResult IdScope:execution IdRef:value
OpGroupNonUniformBallotBitExtract;341;1.3;GroupNonUniformBallot;;IdResultType IdResult IdScope:execution IdRef:value IdRef:index
OpGroupNonUniformBallotBitCount;342;1.3;GroupNonUniformBallot;;IdResultType IdResult IdScope:execution GroupOperation:operation IdRef:value
OpGroupNonUniformBallotFindLSB;343;1.3;GroupNonUniformBallot;;IdResultType IdResult IdScope:execution IdRef:value
OpGroupNonUniformBallotFindMSB;344;1.3;GroupNonUniformBallot;;IdResultType IdResult IdScope:execution IdRef:value
OpGroupNonUniformShuffle;345;1.3;GroupNonUniformShuffle;;IdResultType IdResult IdScope:execution IdRef:value IdRef:invocation_id
OpGroupNonUniformShuffleXor;346;1.3;GroupNonUniformShuffle;;IdResultType IdResult IdScope:execution IdRef:value IdRef:mask
OpGroupNonUniformShuffleUp;347;1.3;GroupNonUniformShuffleRelative;;IdResultType IdResult IdScope:execution IdRef:value IdRef:delta
OpGroupNonUniformShuffleDown;348;1.3;GroupNonUniformShuffleRelative;;IdResultType IdResult IdScope:execution IdRef:value IdRef:delta
OpGroupNonUniformIAdd;349;1.3;GroupNonUniformArithmetic GroupNonUniformClustered GroupNonUniformPartitionedEXT;;IdResultType IdResult IdScope:execution GroupOperation:operation IdRef:value IdRef?:clustersize
OpGroupNonUniformFAdd;350;1.3;GroupNonUniformArithmetic GroupNonUniformClustered GroupNonUniformPartitionedEXT;;IdResultType IdResult IdScope:execution GroupOperation:operation IdRef:value IdRef?:clustersize
OpGroupNonUniformIMul;351;1.3;GroupNonUniformArithmetic GroupNonUniformClustered GroupNonUniformPartitionedEXT;;IdResultType IdResult IdScope:execution GroupOperation:operation IdRef:value IdRef?:clustersize
OpGroupNonUniformFMul;352;1.3;GroupNonUniformArithmetic GroupNonUniformClustered GroupNonUniformPartitionedEXT;;IdResultType IdResult IdScope:execution GroupOperation:operation IdRef:value IdRef?:clustersize
OpGroupNonUniformSMin;353;1.3;GroupNonUniformArithmetic GroupNonUniformClustered GroupNonUniformPartitionedEXT;;IdResultType IdResult IdScope:execution GroupOperation:operation IdRef:value IdRef?:clustersize
OpGroupNonUniformUMin;354;1.3;GroupNonUniformArithmetic GroupNonUniformClustered GroupNonUniformPartitionedEXT;;IdResultType IdResult IdScope:execution GroupOperation:operation IdRef:value IdRef?:clustersize
OpGroupNonUniformFMin;355;1.3;GroupNonUniformArithmetic GroupNonUniformClustered GroupNonUniformPartitionedEXT;;IdResultType IdResult IdScope:execution GroupOperation:operation IdRef:value IdRef?:clustersize
OpGroupNonUniformSMax;356;1.3;GroupNonUniformArithmetic GroupNonUniformClustered GroupNonUniformPartitionedEXT;;IdResultType IdResult IdScope:execution GroupOperation:operation IdRef:value IdRef?:clustersize
OpGroupNonUniformUMax;357;1.3;GroupNonUniformArithmetic GroupNonUniformClustered GroupNonUniformPartitionedEXT;;IdResultType IdResult IdScope:execution GroupOperation:operation IdRef:value IdRef?:clustersize
OpGroupNonUniformFMax;358;1.3;GroupNonUniformArithmetic GroupNonUniformClustered GroupNonUniformPartitionedEXT;;IdResultType IdResult IdScope:execution GroupOperation:operation IdRef:value IdRef?:clustersize
OpGroupNonUniformBitwiseAnd;359;1.3;GroupNonUniformArithmetic GroupNonUniformClustered GroupNonUniformPartitionedEXT;;IdResultType IdResult IdScope:execution GroupOperation:operation IdRef:value IdRef?:clustersize
OpGroupNonUniformBitwiseOr;360;1.3;GroupNonUniformArithmetic GroupNonUniformClustered GroupNonUniformPartitionedEXT;;IdResultType IdResult IdScope:execution GroupOperation:operation IdRef:value IdRef?:clustersize
OpGroupNonUniformBitwiseXor;361;1.3;GroupNonUniformArithmetic GroupNonUniformClustered GroupNonUniformPartitionedEXT;;IdResultType IdResult IdScope:execution GroupOperation:operation IdRef:value IdRef?:clustersize
OpGroupNonUniformLogicalAnd;362;1.3;GroupNonUniformArithmetic GroupNonUniformClustered GroupNonUniformPartitionedEXT;;IdResultType IdResult IdScope:execution GroupOperation:operation IdRef:value IdRef?:clustersize
OpGroupNonUniformLogicalOr;363;1.3;GroupNonUniformArithmetic GroupNonUniformClustered GroupNonUniformPartitionedEXT;;IdResultType IdResult IdScope:execution GroupOperation:operation IdRef:value IdRef?:clustersize
OpGroupNonUniformLogicalXor;364;1.3;GroupNonUniformArithmetic GroupNonUniformClustered GroupNonUniformPartitionedEXT;;IdResultType IdResult IdScope:execution GroupOperation:operation IdRef:value IdRef?:clustersize
OpGroupNonUniformQuadBroadcast;365;1.3;GroupNonUniformQuad;;IdResultType IdResult IdScope:execution IdRef:value IdRef:index
OpGroupNonUniformQuadSwap;366;1.3;GroupNonUniformQuad;;IdResultType IdResult IdScope:execution IdRef:value IdRef:direction
OpCopyLogical;400;1.4;;;IdResultType IdResult IdRef:operand
OpPtrEqual;401;1.4;;;IdResultType IdResult IdRef:operand_1 IdRef:operand_2
OpPtrNotEqual;402;1.4;;;IdResultType IdResult IdRef:operand_1 IdRef:operand_2
OpPtrDiff;403;1.4;Addresses VariablePointers VariablePointersStorageBuffer;;IdResultType IdResult IdRef:operand_1 IdRef:operand_2
OpColorAttachmentReadEXT;4160;;TileImageColorReadAccessEXT;;IdResultType IdResult IdRef:attachment IdRef?:sample
OpDepthAttachmentReadEXT;4161;;TileImageDepthReadAccessEXT;;IdResultType IdResult IdRef?:sample
OpStencilAttachmentReadEXT;4162;;TileImageStencilReadAccessEXT;;IdResultType IdResult IdRef?:sample
OpTypeTensorARM;4163;;TensorsARM;;IdResult IdRef:element_type IdRef?:rank IdRef?:shape
OpTensorReadARM;4164;;TensorsARM;;IdResultType IdResult IdRef:tensor IdRef:coordinates TensorOperands?
OpTensorWriteARM;4165;;TensorsARM;;IdRef:tensor IdRef:coordinates IdRef:object TensorOperands?
OpTensorQuerySizeARM;4166;;TensorsARM;;IdResultType IdResult IdRef:tensor IdRef:dimension
OpGraphConstantARM;4181;;GraphARM;;IdResultType IdResult LiteralInteger:graphconstantid
OpGraphEntryPointARM;4182;;GraphARM;;IdRef:graph LiteralString:name IdRef*:interface
OpGraphARM;4183;;GraphARM;;IdResultType IdResult
OpGraphInputARM;4184;;GraphARM;;IdResultType IdResult IdRef:inputindex IdRef*:elementindex
OpGraphSetOutputARM;4185;;GraphARM;;IdRef:value IdRef:outputindex IdRef*:elementindex
OpGraphEndARM;4186;;GraphARM;;
OpTypeGraphARM;4190;;GraphARM;;IdResult LiteralInteger:numinputs IdRef*:inouttypes
OpTerminateInvocation;4416;1.6;Shader;SPV_KHR_terminate_invocation;
OpTypeUntypedPointerKHR;4417;;UntypedPointersKHR;;IdResult StorageClass
OpUntypedVariableKHR;4418;;UntypedPointersKHR;;IdResultType IdResult StorageClass IdRef?:data_type IdRef?:initializer
OpUntypedAccessChainKHR;4419;;UntypedPointersKHR;;IdResultType IdResult IdRef:base_type IdRef:base IdRef*:indexes
OpUntypedInBoundsAccessChainKHR;4420;;UntypedPointersKHR;;IdResultType IdResult IdRef:base_type IdRef:base IdRef*:indexes
OpSubgroupBallotKHR;4421;;SubgroupBallotKHR;SPV_KHR_shader_ballot;IdResultType IdResult IdRef:predicate
OpSubgroupFirstInvocationKHR;4422;;SubgroupBallotKHR;SPV_KHR_shader_ballot;IdResultType IdResult IdRef:value
OpUntypedPtrAccessChainKHR;4423;;UntypedPointersKHR;;IdResultType IdResult IdRef:base_type IdRef:base IdRef:element IdRef*:indexes
OpUntypedInBoundsPtrAccessChainKHR;4424;;UntypedPointersKHR;;IdResultType IdResult IdRef:base_type IdRef:base IdRef:element IdRef*:indexes
OpUntypedArrayLengthKHR;4425;;UntypedPointersKHR;;IdResultType IdResult IdRef:structure IdRef:pointer LiteralInteger:array_member
OpUntypedPrefetchKHR;4426;;UntypedPointersKHR;;IdRef:pointer_type IdRef:num_bytes IdRef?:rw IdRef?:locality IdRef?:cache_type
OpFmaKHR;4427;;FMAKHR;;IdResultType IdResult IdRef:operand_1 IdRef:operand_2 IdRef:operand_3
OpSubgroupAllKHR;4428;;SubgroupVoteKHR;SPV_KHR_subgroup_vote;IdResultType IdResult IdRef:predicate
OpSubgroupAnyKHR;4429;;SubgroupVoteKHR;SPV_KHR_subgroup_vote;IdResultType IdResult IdRef:predicate
OpSubgroupAllEqualKHR;4430;;SubgroupVoteKHR;SPV_KHR_subgroup_vote;IdResultType IdResult IdRef:predicate
OpGroupNonUniformRotateKHR;4431;;GroupNonUniformRotateKHR;;IdResultType IdResult IdScope:execution IdRef:value IdRef:delta IdRef?:clustersize
OpSubgroupReadInvocationKHR;4432;;SubgroupBallotKHR;SPV_KHR_shader_ballot;IdResultType IdResult IdRef:value IdRef:index
OpExtInstWithForwardRefsKHR;4433;;;SPV_KHR_relaxed_extended_instruction;IdResultType IdResult IdRef:set LiteralExtInstInteger:instruction IdRef*:operand_1
OpUntypedGroupAsyncCopyKHR;4434;;UntypedPointersKHR;;IdResultType IdResult IdRef:execution IdRef:destination IdRef:source IdRef:element_num_bytes IdRef:num_elements IdRef:stride IdRef:event MemoryAccess?:destination_memory_operands MemoryAccess?:source_memory_operands
OpTraceRayKHR;4445;;RayTracingKHR;SPV_KHR_ray_tracing;IdRef:accel IdRef:ray_flags IdRef:cull_mask IdRef:sbt_offset IdRef:sbt_stride IdRef:miss_index IdRef:ray_origin IdRef:ray_tmin IdRef:ray_direction IdRef:ray_tmax IdRef:payload
OpExecuteCallableKHR;4446;;RayTracingKHR;SPV_KHR_ray_tracing;IdRef:sbt_index IdRef:callable_data
OpConvertUToAccelerationStructureKHR;4447;;RayTracingKHR RayQueryKHR;SPV_KHR_ray_tracing SPV_KHR_ray_query;IdResultType IdResult IdRef:accel
OpIgnoreIntersectionKHR;4448;;RayTracingKHR;SPV_KHR_ray_tracing;
OpTerminateRayKHR;4449;;RayTracingKHR;SPV_KHR_ray_tracing;
OpSDot OpSDotKHR;4450;1.6;DotProduct;SPV_KHR_integer_dot_product;IdResultType IdResult IdRef:vector_1 IdRef:vector_2 PackedVectorFormat?:packed_vector_format
OpUDot OpUDotKHR;4451;1.6;DotProduct;SPV_KHR_integer_dot_product;IdResultType IdResult IdRef:vector_1 IdRef:vector_2 PackedVectorFormat?:packed_vector_format
OpSUDot OpSUDotKHR;4452;1.6;DotProduct;SPV_KHR_integer_dot_product;IdResultType IdResult IdRef:vector_1 IdRef:vector_2 PackedVectorFormat?:packed_vector_format
OpSDotAccSat OpSDotAccSatKHR;4453;1.6;DotProduct;SPV_KHR_integer_dot_product;IdResultType IdResult IdRef:vector_1 IdRef:vector_2 IdRef:accumulator PackedVectorFormat?:packed_vector_format
OpUDotAccSat OpUDotAccSatKHR;4454;1.6;DotProduct;SPV_KHR_integer_dot_product;IdResultType IdResult IdRef:vector_1 IdRef:vector_2 IdRef:accumulator PackedVectorFormat?:packed_vector_format
OpSUDotAccSat OpSUDotAccSatKHR;4455;1.6;DotProduct;SPV_KHR_integer_dot_product;IdResultType IdResult IdRef:vector_1 IdRef:vector_2 IdRef:accumulator PackedVectorFormat?:packed_vector_format
OpTypeCooperativeMatrixKHR;4456;;CooperativeMatrixKHR;;IdResult IdRef:component_type IdScope:scope IdRef:rows IdRef:columns IdRef:use
OpCooperativeMatrixLoadKHR;4457;;CooperativeMatrixKHR;;IdResultType IdResult IdRef:pointer IdRef:memorylayout IdRef?:stride MemoryAccess?:memory_operand
OpCooperativeMatrixStoreKHR;4458;;CooperativeMatrixKHR;;IdRef:pointer IdRef:object IdRef:memorylayout IdRef?:stride MemoryAccess?:memory_operand
OpCooperativeMatrixMulAddKHR;4459;;CooperativeMatrixKHR;;IdResultType IdResult IdRef:a IdRef:b IdRef:c CooperativeMatrixOperands?:cooperative_matrix_operands
OpCooperativeMatrixLengthKHR;4460;;CooperativeMatrixKHR;;IdResultType IdResult IdRef:type
OpConstantCompositeReplicateEXT;4461;;ReplicatedCompositesEXT;;IdResultType IdResult IdRef:value
OpSpecConstantCompositeReplicateEXT;4462;;ReplicatedCompositesEXT;;IdResultType IdResult IdRef:value
OpCompositeConstructReplicateEXT;4463;;ReplicatedCompositesEXT;;IdResultType IdResult IdRef:value
OpTypeRayQueryKHR;4472;;RayQueryKHR;SPV_KHR_ray_query;IdResult
OpRayQueryInitializeKHR;4473;;RayQueryKHR;SPV_KHR_ray_query;IdRef:rayquery IdRef:accel IdRef:rayflags IdRef:cullmask IdRef:rayorigin IdRef:raytmin IdRef:raydirection IdRef:raytmax
OpRayQueryTerminateKHR;4474;;RayQueryKHR;SPV_KHR_ray_query;IdRef:rayquery
OpRayQueryGenerateIntersectionKHR;4475;;RayQueryKHR;SPV_KHR_ray_query;IdRef:rayquery IdRef:hitt
OpRayQueryConfirmIntersectionKHR;4476;;RayQueryKHR;SPV_KHR_ray_query;IdRef:rayquery
OpRayQueryProceedKHR;4477;;RayQueryKHR;SPV_KHR_ray_query;IdResultType IdResult IdRef:rayquery
OpRayQueryGetIntersectionTypeKHR;4479;;RayQueryKHR;SPV_KHR_ray_query;IdResultType IdResult IdRef:rayquery IdRef:intersection
OpImageSampleWeightedQCOM;4480;;TextureSampleWeightedQCOM;;IdResultType IdResult IdRef:texture IdRef:coordinates IdRef:weights
OpImageBoxFilterQCOM;4481;;TextureBoxFilterQCOM;;IdResultType IdResult IdRef:texture IdRef:coordinates IdRef:box_size
OpImageBlockMatchSSDQCOM;4482;;TextureBlockMatchQCOM;;IdResultType IdResult IdRef:target IdRef:target_coordinates IdRef:reference IdRef:reference_coordinates IdRef:block_size
OpImageBlockMatchSADQCOM;4483;;TextureBlockMatchQCOM;;IdResultType IdResult IdRef:target IdRef:target_coordinates IdRef:reference IdRef:reference_coordinates IdRef:block_size
OpBitCastArrayQCOM;4497;;CooperativeMatrixConversionQCOM;;IdResultType IdResult IdRef:source_array
OpImageBlockMatchWindowSSDQCOM;4500;;TextureBlockMatch2QCOM;;IdResultType IdResult IdRef:target_sampled_image IdRef:target_coordinates IdRef:reference_sampled_image IdRef:reference_coordinates IdRef:block_size
OpImageBlockMatchWindowSADQCOM;4501;;TextureBlockMatch2QCOM;;IdResultType IdResult IdRef:target_sampled_image IdRef:target_coordinates IdRef:reference_sampled_image IdRef:reference_coordinates IdRef:block_size
OpImageBlockMatchGatherSSDQCOM;4502;;TextureBlockMatch2QCOM;;IdResultType IdResult IdRef:target_sampled_image IdRef:target_coordinates IdRef:reference_sampled_image IdRef:reference_coordinates IdRef:block_size
OpImageBlockMatchGatherSADQCOM;4503;;TextureBlockMatch2QCOM;;IdResultType IdResult IdRef:target_sampled_image IdRef:target_coordinates IdRef:reference_sampled_image IdRef:reference_coordinates IdRef:block_size
OpCompositeConstructCoopMatQCOM;4540;;CooperativeMatrixConversionQCOM;;IdResultType IdResult IdRef:source_array
OpCompositeExtractCoopMatQCOM;4541;;CooperativeMatrixConversionQCOM;;IdResultType IdResult IdRef:source_cooperative_matrix
OpExtractSubArrayQCOM;4542;;CooperativeMatrixConversionQCOM;;IdResultType IdResult IdRef:source_array IdRef:index
OpGroupIAddNonUniformAMD;5000;;Groups;SPV_AMD_shader_ballot;IdResultType IdResult IdScope:execution GroupOperation:operation IdRef:x
OpGroupFAddNonUniformAMD;5001;;Groups;SPV_AMD_shader_ballot;IdResultType IdResult IdScope:execution GroupOperation:operation IdRef:x
OpGroupFMinNonUniformAMD;5002;;Groups;SPV_AMD_shader_ballot;IdResultType IdResult IdScope:execution GroupOperation:operation IdRef:x
OpGroupUMinNonUniformAMD;5003;;Groups;SPV_AMD_shader_ballot;IdResultType IdResult IdScope:execution GroupOperation:operation IdRef:x
OpGroupSMinNonUniformAMD;5004;;Groups;SPV_AMD_shader_ballot;IdResultType IdResult IdScope:execution GroupOperation:operation IdRef:x
OpGroupFMaxNonUniformAMD;5005;;Groups;SPV_AMD_shader_ballot;IdResultType IdResult IdScope:execution GroupOperation:operation IdRef:x
OpGroupUMaxNonUniformAMD;5006;;Groups;SPV_AMD_shader_ballot;IdResultType IdResult IdScope:execution GroupOperation:operation IdRef:x
OpGroupSMaxNonUniformAMD;5007;;Groups;SPV_AMD_shader_ballot;IdResultType IdResult IdScope:execution GroupOperation:operation IdRef:x
OpFragmentMaskFetchAMD;5011;;FragmentMaskAMD;SPV_AMD_shader_fragment_mask;IdResultType IdResult IdRef:image IdRef:coordinate
OpFragmentFetchAMD;5012;;FragmentMaskAMD;SPV_AMD_shader_fragment_mask;IdResultType IdResult IdRef:image IdRef:coordinate IdRef:fragment_index
OpReadClockKHR;5056;;ShaderClockKHR;;IdResultType IdResult IdScope:scope
OpAllocateNodePayloadsAMDX;5074;;ShaderEnqueueAMDX;;IdResultType IdResult IdScope:visibility IdRef:payload_count IdRef:node_index
OpEnqueueNodePayloadsAMDX;5075;;ShaderEnqueueAMDX;;IdRef:payload_array
OpTypeNodePayloadArrayAMDX;5076;;ShaderEnqueueAMDX;;IdResult IdRef:payload_type
OpFinishWritingNodePayloadAMDX;5078;;ShaderEnqueueAMDX;;IdResultType IdResult IdRef:payload
OpNodePayloadArrayLengthAMDX;5090;;ShaderEnqueueAMDX;;IdResultType IdResult IdRef:payload_array
OpIsNodePayloadValidAMDX;5101;;ShaderEnqueueAMDX;;IdResultType IdResult IdRef:payload_type IdRef:node_index
OpConstantStringAMDX;5103;;ShaderEnqueueAMDX;;IdResult LiteralString:literal_string
OpSpecConstantStringAMDX;5104;;ShaderEnqueueAMDX;;IdResult LiteralString:literal_string
OpGroupNonUniformQuadAllKHR;5110;;QuadControlKHR;;IdResultType IdResult IdRef:predicate
OpGroupNonUniformQuadAnyKHR;5111;;QuadControlKHR;;IdResultType IdResult IdRef:predicate
OpTypeBufferEXT;5115;;DescriptorHeapEXT;;IdResult StorageClass
OpBufferPointerEXT;5119;;DescriptorHeapEXT;;IdResultType IdResult IdRef:buffer
OpAbortKHR;5121;;AbortKHR;;IdRef:message_type IdRef:message
OpUntypedImageTexelPointerEXT;5126;;DescriptorHeapEXT;;IdResultType IdResult IdRef:imagetype IdRef:image IdRef:coordinate IdRef:sample
OpMemberDecorateIdEXT;5127;;DescriptorHeapEXT;;IdRef:structure_type LiteralInteger:member Decoration
OpConstantSizeOfEXT;5129;;DescriptorHeapEXT;;IdResultType IdResult IdRef:type
OpConstantDataKHR;5147;;ConstantDataKHR;;IdResultType IdResult LiteralInteger*:data
OpSpecConstantDataKHR;5148;;ConstantDataKHR;;IdResultType IdResult LiteralInteger*:data
OpPoisonKHR;5158;;PoisonFreezeKHR;;IdResultType IdResult
OpFreezeKHR;5159;;PoisonFreezeKHR;;IdResultType IdResult IdRef:value
OpHitObjectRecordHitMotionNV;5249;;ShaderInvocationReorderNV RayTracingMotionBlurNV;;IdRef:hit_object IdRef:acceleration_structure IdRef:instanceid IdRef:primitiveid IdRef:geometryindex IdRef:hit_kind IdRef:sbt_record_offset IdRef:sbt_record_stride IdRef:origin IdRef:tmin IdRef:direction IdRef:tmax IdRef:current_time IdRef:hitobject_attributes
OpHitObjectRecordHitWithIndexMotionNV;5250;;ShaderInvocationReorderNV RayTracingMotionBlurNV;;IdRef:hit_object IdRef:acceleration_structure IdRef:instanceid IdRef:primitiveid IdRef:geometryindex IdRef:hit_kind IdRef:sbt_record_index IdRef:origin IdRef:tmin IdRef:direction IdRef:tmax IdRef:current_time IdRef:hitobject_attributes
OpHitObjectRecordMissMotionNV;5251;;ShaderInvocationReorderNV RayTracingMotionBlurNV;;IdRef:hit_object IdRef:sbt_index IdRef:origin IdRef:tmin IdRef:direction IdRef:tmax IdRef:current_time
OpHitObjectGetWorldToObjectNV;5252;;ShaderInvocationReorderNV;;IdResultType IdResult IdRef:hit_object
OpHitObjectGetObjectToWorldNV;5253;;ShaderInvocationReorderNV;;IdResultType IdResult IdRef:hit_object
OpHitObjectGetObjectRayDirectionNV;5254;;ShaderInvocationReorderNV;;IdResultType IdResult IdRef:hit_object
OpHitObjectGetObjectRayOriginNV;5255;;ShaderInvocationReorderNV;;IdResultType IdResult IdRef:hit_object
OpHitObjectTraceRayMotionNV;5256;;ShaderInvocationReorderNV RayTracingMotionBlurNV;;IdRef:hit_object IdRef:acceleration_structure IdRef:rayflags IdRef:cullmask IdRef:sbt_record_offset IdRef:sbt_record_stride IdRef:miss_index IdRef:origin IdRef:tmin IdRef:direction IdRef:tmax IdRef:time IdRef:payload
OpHitObjectGetShaderRecordBufferHandleNV;5257;;ShaderInvocationReorderNV;;IdResultType IdResult IdRef:hit_object
OpHitObjectGetShaderBindingTableRecordIndexNV;5258;;ShaderInvocationReorderNV;;IdResultType IdResult IdRef:hit_object
OpHitObjectRecordEmptyNV;5259;;ShaderInvocationReorderNV;;IdRef:hit_object
OpHitObjectTraceRayNV;5260;;ShaderInvocationReorderNV;;IdRef:hit_object IdRef:acceleration_structure IdRef:rayflags IdRef:cullmask IdRef:sbt_record_offset IdRef:sbt_record_stride IdRef:miss_index IdRef:origin IdRef:tmin IdRef:direction IdRef:tmax IdRef:payload
OpHitObjectRecordHitNV;5261;;ShaderInvocationReorderNV;;IdRef:hit_object IdRef:acceleration_structure IdRef:instanceid IdRef:primitiveid IdRef:geometryindex IdRef:hit_kind IdRef:sbt_record_offset IdRef:sbt_record_stride IdRef:origin IdRef:tmin IdRef:direction IdRef:tmax IdRef:hitobject_attributes
OpHitObjectRecordHitWithIndexNV;5262;;ShaderInvocationReorderNV;;IdRef:hit_object IdRef:acceleration_structure IdRef:instanceid IdRef:primitiveid IdRef:geometryindex IdRef:hit_kind IdRef:sbt_record_index IdRef:origin IdRef:tmin IdRef:direction IdRef:tmax IdRef:hitobject_attributes
OpHitObjectRecordMissNV;5263;;ShaderInvocationReorderNV;;IdRef:hit_object IdRef:sbt_index IdRef:origin IdRef:tmin IdRef:direction IdRef:tmax
OpHitObjectExecuteShaderNV;5264;;ShaderInvocationReorderNV;;IdRef:hit_object IdRef:payload
OpHitObjectGetCurrentTimeNV;5265;;ShaderInvocationReorderNV;;IdResultType IdResult IdRef:hit_object
OpHitObjectGetAttributesNV;5266;;ShaderInvocationReorderNV;;IdRef:hit_object IdRef:hit_object_attribute
OpHitObjectGetHitKindNV;5267;;ShaderInvocationReorderNV;;IdResultType IdResult IdRef:hit_object
OpHitObjectGetPrimitiveIndexNV;5268;;ShaderInvocationReorderNV;;IdResultType IdResult IdRef:hit_object
OpHitObjectGetGeometryIndexNV;5269;;ShaderInvocationReorderNV;;IdResultType IdResult IdRef:hit_object
OpHitObjectGetInstanceIdNV;5270;;ShaderInvocationReorderNV;;IdResultType IdResult IdRef:hit_object
OpHitObjectGetInstanceCustomIndexNV;5271;;ShaderInvocationReorderNV;;IdResultType IdResult IdRef:hit_object
OpHitObjectGetWorldRayDirectionNV;5272;;ShaderInvocationReorderNV;;IdResultType IdResult IdRef:hit_object
OpHitObjectGetWorldRayOriginNV;5273;;ShaderInvocationReorderNV;;IdResultType IdResult IdRef:hit_object
OpHitObjectGetRayTMaxNV;5274;;ShaderInvocationReorderNV;;IdResultType IdResult IdRef:hit_object
OpHitObjectGetRayTMinNV;5275;;ShaderInvocationReorderNV;;IdResultType IdResult IdRef:hit_object
OpHitObjectIsEmptyNV;5276;;ShaderInvocationReorderNV;;IdResultType IdResult IdRef:hit_object
OpHitObjectIsHitNV;5277;;ShaderInvocationReorderNV;;IdResultType IdResult IdRef:hit_object
OpHitObjectIsMissNV;5278;;ShaderInvocationReorderNV;;IdResultType IdResult IdRef:hit_object
OpReorderThreadWithHitObjectNV;5279;;ShaderInvocationReorderNV;;IdRef:hit_object IdRef?:hint IdRef?:bits
OpReorderThreadWithHintNV;5280;;ShaderInvocationReorderNV;;IdRef:hint IdRef:bits
OpTypeHitObjectNV;5281;;ShaderInvocationReorderNV;;IdResult
OpImageSampleFootprintNV;5283;;ImageFootprintNV;SPV_NV_shader_image_footprint;IdResultType IdResult IdRef:sampled_image IdRef:coordinate IdRef:granularity IdRef:coarse ImageOperands?
OpTypeVectorIdEXT OpTypeCooperativeVectorNV;5288;;CooperativeVectorNV LongVectorEXT;;IdResult IdRef:component_type IdRef:component_count
OpCooperativeVectorMatrixMulNV;5289;;CooperativeVectorNV;;IdResultType IdResult IdRef:input IdRef:inputinterpretation IdRef:matrix IdRef:matrixoffset IdRef:matrixinterpretation IdRef:m IdRef:k IdRef:memorylayout IdRef:transpose IdRef?:matrixstride CooperativeMatrixOperands?
OpCooperativeVectorOuterProductAccumulateNV;5290;;CooperativeVectorTrainingNV;;IdRef:pointer IdRef:offset IdRef:a IdRef:b IdRef:memorylayout IdRef:matrixinterpretation IdRef?:matrixstride
OpCooperativeVectorReduceSumAccumulateNV;5291;;CooperativeVectorTrainingNV;;IdRef:pointer IdRef:offset IdRef:v
OpCooperativeVectorMatrixMulAddNV;5292;;CooperativeVectorNV;;IdResultType IdResult IdRef:input IdRef:inputinterpretation IdRef:matrix IdRef:matrixoffset IdRef:matrixinterpretation IdRef:bias IdRef:biasoffset IdRef:biasinterpretation IdRef:m IdRef:k IdRef:memorylayout IdRef:transpose IdRef?:matrixstride CooperativeMatrixOperands?
OpCooperativeMatrixConvertNV;5293;;CooperativeMatrixConversionsNV;;IdResultType IdResult IdRef:matrix
OpEmitMeshTasksEXT;5294;;MeshShadingEXT;;IdRef:group_count_x IdRef:group_count_y IdRef:group_count_z IdRef?:payload
OpSetMeshOutputsEXT;5295;;MeshShadingEXT;;IdRef:vertex_count IdRef:primitive_count
OpGroupNonUniformPartitionEXT OpGroupNonUniformPartitionNV;5296;;GroupNonUniformPartitionedEXT;;IdResultType IdResult IdRef:value
OpWritePackedPrimitiveIndices4x8NV;5299;;MeshShadingNV;SPV_NV_mesh_shader;IdRef:index_offset IdRef:packed_indices
OpFetchMicroTriangleVertexPositionNV;5300;;DisplacementMicromapNV;;IdResultType IdResult IdRef:accel IdRef:instance_id IdRef:geometry_index IdRef:primitive_index IdRef:barycentric
OpFetchMicroTriangleVertexBarycentricNV;5301;;DisplacementMicromapNV;;IdResultType IdResult IdRef:accel IdRef:instance_id IdRef:geometry_index IdRef:primitive_index IdRef:barycentric
OpCooperativeVectorLoadNV;5302;;CooperativeVectorNV;;IdResultType IdResult IdRef:pointer IdRef:offset MemoryAccess?
OpCooperativeVectorStoreNV;5303;;CooperativeVectorNV;;IdRef:pointer IdRef:offset IdRef:object MemoryAccess?
OpHitObjectRecordFromQueryEXT;5304;;ShaderInvocationReorderEXT;;IdRef:hit_object IdRef:ray_query IdRef:sbt_record_index IdRef:hit_object_attributes
OpHitObjectRecordMissEXT;5305;;ShaderInvocationReorderEXT;;IdRef:hit_object IdRef:ray_flags IdRef:miss_index IdRef:ray_origin IdRef:ray_tmin IdRef:ray_direction IdRef:ray_tmax
OpHitObjectRecordMissMotionEXT;5306;;ShaderInvocationReorderEXT RayTracingMotionBlurNV;;IdRef:hit_object IdRef:ray_flags IdRef:miss_index IdRef:ray_origin IdRef:ray_tmin IdRef:ray_direction IdRef:ray_tmax IdRef:current_time
OpHitObjectGetIntersectionTriangleVertexPositionsEXT;5307;;ShaderInvocationReorderEXT;;IdResultType IdResult IdRef:hit_object
OpHitObjectGetRayFlagsEXT;5308;;ShaderInvocationReorderEXT;;IdResultType IdResult IdRef:hit_object
OpHitObjectSetShaderBindingTableRecordIndexEXT;5309;;ShaderInvocationReorderEXT;;IdRef:hit_object IdRef:sbt_record_index
OpHitObjectReorderExecuteShaderEXT;5310;;ShaderInvocationReorderEXT;;IdRef:hit_object IdRef:payload IdRef?:hint IdRef?:bits
OpHitObjectTraceReorderExecuteEXT;5311;;ShaderInvocationReorderEXT;;IdRef:hit_object IdRef:acceleration_structure IdRef:ray_flags IdRef:cull_mask IdRef:sbt_offset IdRef:sbt_stride IdRef:miss_index IdRef:ray_origin IdRef:ray_tmin IdRef:ray_direction IdRef:ray_tmax IdRef:payload IdRef?:hint IdRef?:bits
OpHitObjectTraceMotionReorderExecuteEXT;5312;;ShaderInvocationReorderEXT RayTracingMotionBlurNV;;IdRef:hit_object IdRef:acceleration_structure IdRef:ray_flags IdRef:cull_mask IdRef:sbt_offset IdRef:sbt_stride IdRef:miss_index IdRef:ray_origin IdRef:ray_tmin IdRef:ray_direction IdRef:ray_tmax IdRef:current_time IdRef:payload IdRef?:hint IdRef?:bits
OpTypeHitObjectEXT;5313;;ShaderInvocationReorderEXT;;IdResult
OpReorderThreadWithHintEXT;5314;;ShaderInvocationReorderEXT;;IdRef:hint IdRef:bits
OpReorderThreadWithHitObjectEXT;5315;;ShaderInvocationReorderEXT;;IdRef:hit_object IdRef?:hint IdRef?:bits
OpHitObjectTraceRayEXT;5316;;ShaderInvocationReorderEXT;;IdRef:hit_object IdRef:acceleration_structure IdRef:ray_flags IdRef:cull_mask IdRef:sbt_offset IdRef:sbt_stride IdRef:miss_index IdRef:ray_origin IdRef:ray_tmin IdRef:ray_direction IdRef:ray_tmax IdRef:payload
OpHitObjectTraceRayMotionEXT;5317;;ShaderInvocationReorderEXT RayTracingMotionBlurNV;;IdRef:hit_object IdRef:acceleration_structure IdRef:ray_flags IdRef:cull_mask IdRef:sbt_offset IdRef:sbt_stride IdRef:miss_index IdRef:ray_origin IdRef:ray_tmin IdRef:ray_direction IdRef:ray_tmax IdRef:current_time IdRef:payload
OpHitObjectRecordEmptyEXT;5318;;ShaderInvocationReorderEXT;;IdRef:hit_object
OpHitObjectExecuteShaderEXT;5319;;ShaderInvocationReorderEXT;;IdRef:hit_object IdRef:payload
OpHitObjectGetCurrentTimeEXT;5320;;ShaderInvocationReorderEXT RayTracingMotionBlurNV;;IdResultType IdResult IdRef:hit_object
OpHitObjectGetAttributesEXT;5321;;ShaderInvocationReorderEXT;;IdRef:hit_object IdRef:hit_object_attribute
OpHitObjectGetHitKindEXT;5322;;ShaderInvocationReorderEXT;;IdResultType IdResult IdRef:hit_object
OpHitObjectGetPrimitiveIndexEXT;5323;;ShaderInvocationReorderEXT;;IdResultType IdResult IdRef:hit_object
OpHitObjectGetGeometryIndexEXT;5324;;ShaderInvocationReorderEXT;;IdResultType IdResult IdRef:hit_object
OpHitObjectGetInstanceIdEXT;5325;;ShaderInvocationReorderEXT;;IdResultType IdResult IdRef:hit_object
OpHitObjectGetInstanceCustomIndexEXT;5326;;ShaderInvocationReorderEXT;;IdResultType IdResult IdRef:hit_object
OpHitObjectGetObjectRayOriginEXT;5327;;ShaderInvocationReorderEXT;;IdResultType IdResult IdRef:hit_object
OpHitObjectGetObjectRayDirectionEXT;5328;;ShaderInvocationReorderEXT;;IdResultType IdResult IdRef:hit_object
OpHitObjectGetWorldRayDirectionEXT;5329;;ShaderInvocationReorderEXT;;IdResultType IdResult IdRef:hit_object
OpHitObjectGetWorldRayOriginEXT;5330;;ShaderInvocationReorderEXT;;IdResultType IdResult IdRef:hit_object
OpHitObjectGetObjectToWorldEXT;5331;;ShaderInvocationReorderEXT;;IdResultType IdResult IdRef:hit_object
OpHitObjectGetWorldToObjectEXT;5332;;ShaderInvocationReorderEXT;;IdResultType IdResult IdRef:hit_object
OpHitObjectGetRayTMaxEXT;5333;;ShaderInvocationReorderEXT;;IdResultType IdResult IdRef:hit_object
OpReportIntersectionKHR OpReportIntersectionNV;5334;;RayTracingNV RayTracingKHR;SPV_NV_ray_tracing SPV_KHR_ray_tracing;IdResultType IdResult IdRef:hit IdRef:hitkind
OpIgnoreIntersectionNV;5335;;RayTracingNV;SPV_NV_ray_tracing;
OpTerminateRayNV;5336;;RayTracingNV;SPV_NV_ray_tracing;
OpTraceNV;5337;;RayTracingNV;SPV_NV_ray_tracing;IdRef:accel IdRef:ray_flags IdRef:cull_mask IdRef:sbt_offset IdRef:sbt_stride IdRef:miss_index IdRef:ray_origin IdRef:ray_tmin IdRef:ray_direction IdRef:ray_tmax IdRef:payloadid
OpTraceMotionNV;5338;;RayTracingMotionBlurNV;SPV_NV_ray_tracing_motion_blur;IdRef:accel IdRef:ray_flags IdRef:cull_mask IdRef:sbt_offset IdRef:sbt_stride IdRef:miss_index IdRef:ray_origin IdRef:ray_tmin IdRef:ray_direction IdRef:ray_tmax IdRef:time IdRef:payloadid
OpTraceRayMotionNV;5339;;RayTracingMotionBlurNV;SPV_NV_ray_tracing_motion_blur;IdRef:accel IdRef:ray_flags IdRef:cull_mask IdRef:sbt_offset IdRef:sbt_stride IdRef:miss_index IdRef:ray_origin IdRef:ray_tmin IdRef:ray_direction IdRef:ray_tmax IdRef:time IdRef:payload
OpRayQueryGetIntersectionTriangleVertexPositionsKHR;5340;;RayQueryPositionFetchKHR;;IdResultType IdResult IdRef:rayquery IdRef:intersection
OpTypeAccelerationStructureKHR OpTypeAccelerationStructureNV;5341;;RayTracingNV RayTracingKHR RayQueryKHR DisplacementMicromapNV;SPV_NV_ray_tracing SPV_KHR_ray_tracing SPV_KHR_ray_query SPV_NV_displacement_micromap;IdResult
OpExecuteCallableNV;5344;;RayTracingNV;SPV_NV_ray_tracing;IdRef:sbt_index IdRef:callable_dataid
OpRayQueryGetIntersectionClusterIdNV OpRayQueryGetClusterIdNV;5345;;RayTracingClusterAccelerationStructureNV;;IdResultType IdResult IdRef:rayquery IdRef:intersection
OpHitObjectGetClusterIdNV;5346;;RayTracingClusterAccelerationStructureNV;;IdResultType IdResult IdRef:hit_object
OpHitObjectGetRayTMinEXT;5347;;ShaderInvocationReorderEXT;;IdResultType IdResult IdRef:hit_object
OpHitObjectGetShaderBindingTableRecordIndexEXT;5348;;ShaderInvocationReorderEXT;;IdResultType IdResult IdRef:hit_object
OpHitObjectGetShaderRecordBufferHandleEXT;5349;;ShaderInvocationReorderEXT;;IdResultType IdResult IdRef:hit_object
OpHitObjectIsEmptyEXT;5350;;ShaderInvocationReorderEXT;;IdResultType IdResult IdRef:hit_object
OpHitObjectIsHitEXT;5351;;ShaderInvocationReorderEXT;;IdResultType IdResult IdRef:hit_object
OpHitObjectIsMissEXT;5352;;ShaderInvocationReorderEXT;;IdResultType IdResult IdRef:hit_object
OpTypeCooperativeMatrixNV;5358;;CooperativeMatrixNV;SPV_NV_cooperative_matrix;IdResult IdRef:component_type IdScope:execution IdRef:rows IdRef:columns
OpCooperativeMatrixLoadNV;5359;;CooperativeMatrixNV;SPV_NV_cooperative_matrix;IdResultType IdResult IdRef:pointer IdRef:stride IdRef:column_major MemoryAccess?
OpCooperativeMatrixStoreNV;5360;;CooperativeMatrixNV;SPV_NV_cooperative_matrix;IdRef:pointer IdRef:object IdRef:stride IdRef:column_major MemoryAccess?
OpCooperativeMatrixMulAddNV;5361;;CooperativeMatrixNV;SPV_NV_cooperative_matrix;IdResultType IdResult IdRef:a IdRef:b IdRef:c
OpCooperativeMatrixLengthNV;5362;;CooperativeMatrixNV;SPV_NV_cooperative_matrix;IdResultType IdResult IdRef:type
OpBeginInvocationInterlockEXT;5364;;FragmentShaderSampleInterlockEXT FragmentShaderPixelInterlockEXT FragmentShaderShadingRateInterlockEXT;SPV_EXT_fragment_shader_interlock;
OpEndInvocationInterlockEXT;5365;;FragmentShaderSampleInterlockEXT FragmentShaderPixelInterlockEXT FragmentShaderShadingRateInterlockEXT;SPV_EXT_fragment_shader_interlock;
OpCooperativeMatrixReduceNV;5366;;CooperativeMatrixReductionsNV;;IdResultType IdResult IdRef:matrix CooperativeMatrixReduce:reduce IdRef:combinefunc
OpCooperativeMatrixLoadTensorNV;5367;;CooperativeMatrixTensorAddressingNV;;IdResultType IdResult IdRef:pointer IdRef:object IdRef:tensorlayout MemoryAccess:memory_operand TensorAddressingOperands:tensor_addressing_operands
OpCooperativeMatrixStoreTensorNV;5368;;CooperativeMatrixTensorAddressingNV;;IdRef:pointer IdRef:object IdRef:tensorlayout MemoryAccess:memory_operand TensorAddressingOperands:tensor_addressing_operands
OpCooperativeMatrixPerElementOpNV;5369;;CooperativeMatrixPerElementOperationsNV;;IdResultType IdResult IdRef:matrix IdRef:func IdRef*:operands
OpTypeTensorLayoutNV;5370;;TensorAddressingNV;;IdResult IdRef:dim IdRef:clampmode
OpTypeTensorViewNV;5371;;TensorAddressingNV;;IdResult IdRef:dim IdRef:hasdimensions IdRef*:p
OpCreateTensorLayoutNV;5372;;TensorAddressingNV;;IdResultType IdResult
OpTensorLayoutSetDimensionNV;5373;;TensorAddressingNV;;IdResultType IdResult IdRef:tensorlayout IdRef*:dim
OpTensorLayoutSetStrideNV;5374;;TensorAddressingNV;;IdResultType IdResult IdRef:tensorlayout IdRef*:stride
OpTensorLayoutSliceNV;5375;;TensorAddressingNV;;IdResultType IdResult IdRef:tensorlayout IdRef*:operands
OpTensorLayoutSetClampValueNV;5376;;TensorAddressingNV;;IdResultType IdResult IdRef:tensorlayout IdRef:value
OpCreateTensorViewNV;5377;;TensorAddressingNV;;IdResultType IdResult
OpTensorViewSetDimensionNV;5378;;TensorAddressingNV;;IdResultType IdResult IdRef:tensorview IdRef*:dim
OpTensorViewSetStrideNV;5379;;TensorAddressingNV;;IdResultType IdResult IdRef:tensorview IdRef*:stride
OpDemoteToHelperInvocation OpDemoteToHelperInvocationEXT;5380;1.6;DemoteToHelperInvocation;;
OpIsHelperInvocationEXT;5381;;DemoteToHelperInvocation;SPV_EXT_demote_to_helper_invocation;IdResultType IdResult
OpTensorViewSetClipNV;5382;;TensorAddressingNV;;IdResultType IdResult IdRef:tensorview IdRef:cliprowoffset IdRef:cliprowspan IdRef:clipcoloffset IdRef:clipcolspan
OpTensorLayoutSetBlockSizeNV;5384;;TensorAddressingNV;;IdResultType IdResult IdRef:tensorlayout IdRef*:blocksize
OpCooperativeMatrixTransposeNV;5390;;CooperativeMatrixConversionsNV;;IdResultType IdResult IdRef:matrix
OpConvertUToImageNV;5391;;BindlessTextureNV;;IdResultType IdResult IdRef:operand
OpConvertUToSamplerNV;5392;;BindlessTextureNV;;IdResultType IdResult IdRef:operand
OpConvertImageToUNV;5393;;BindlessTextureNV;;IdResultType IdResult IdRef:operand
OpConvertSamplerToUNV;5394;;BindlessTextureNV;;IdResultType IdResult IdRef:operand
OpConvertUToSampledImageNV;5395;;BindlessTextureNV;;IdResultType IdResult IdRef:operand
OpConvertSampledImageToUNV;5396;;BindlessTextureNV;;IdResultType IdResult IdRef:operand
OpSamplerImageAddressingModeNV;5397;;BindlessTextureNV;;LiteralInteger:bit_width
OpRawAccessChainNV;5398;;RawAccessChainsNV;;IdResultType IdResult IdRef:base IdRef:byte_stride IdRef:element_index IdRef:byte_offset RawAccessChainOperands?
OpRayQueryGetIntersectionSpherePositionNV;5427;;RayTracingSpheresGeometryNV;;IdResultType IdResult IdRef:rayquery IdRef:intersection
OpRayQueryGetIntersectionSphereRadiusNV;5428;;RayTracingSpheresGeometryNV;;IdResultType IdResult IdRef:rayquery IdRef:intersection
OpRayQueryGetIntersectionLSSPositionsNV;5429;;RayTracingLinearSweptSpheresGeometryNV;;IdResultType IdResult IdRef:rayquery IdRef:intersection
OpRayQueryGetIntersectionLSSRadiiNV;5430;;RayTracingLinearSweptSpheresGeometryNV;;IdResultType IdResult IdRef:rayquery IdRef:intersection
OpRayQueryGetIntersectionLSSHitValueNV;5431;;RayTracingLinearSweptSpheresGeometryNV;;IdResultType IdResult IdRef:rayquery IdRef:intersection
OpHitObjectGetSpherePositionNV;5432;;RayTracingSpheresGeometryNV;;IdResultType IdResult IdRef:hit_object
OpHitObjectGetSphereRadiusNV;5433;;RayTracingSpheresGeometryNV;;IdResultType IdResult IdRef:hit_object
OpHitObjectGetLSSPositionsNV;5434;;RayTracingLinearSweptSpheresGeometryNV;;IdResultType IdResult IdRef:hit_object
OpHitObjectGetLSSRadiiNV;5435;;RayTracingLinearSweptSpheresGeometryNV;;IdResultType IdResult IdRef:hit_object
OpHitObjectIsSphereHitNV;5436;;RayTracingSpheresGeometryNV;;IdResultType IdResult IdRef:hit_object
OpHitObjectIsLSSHitNV;5437;;RayTracingLinearSweptSpheresGeometryNV;;IdResultType IdResult IdRef:hit_object
OpRayQueryIsSphereHitNV;5438;;RayTracingSpheresGeometryNV;;IdResultType IdResult IdRef:rayquery IdRef:intersection
OpRayQueryIsLSSHitNV;5439;;RayTracingLinearSweptSpheresGeometryNV;;IdResultType IdResult IdRef:rayquery IdRef:intersection
OpSubgroupShuffleINTEL;5571;;SubgroupShuffleINTEL;;IdResultType IdResult IdRef:data IdRef:invocationid
OpSubgroupShuffleDownINTEL;5572;;SubgroupShuffleINTEL;;IdResultType IdResult IdRef:current IdRef:next IdRef:delta
OpSubgroupShuffleUpINTEL;5573;;SubgroupShuffleINTEL;;IdResultType IdResult IdRef:previous IdRef:current IdRef:delta
OpSubgroupShuffleXorINTEL;5574;;SubgroupShuffleINTEL;;IdResultType IdResult IdRef:data IdRef:value
OpSubgroupBlockReadINTEL;5575;;SubgroupBufferBlockIOINTEL;;IdResultType IdResult IdRef:ptr
OpSubgroupBlockWriteINTEL;5576;;SubgroupBufferBlockIOINTEL;;IdRef:ptr IdRef:data
OpSubgroupImageBlockReadINTEL;5577;;SubgroupImageBlockIOINTEL;;IdResultType IdResult IdRef:image IdRef:coordinate
OpSubgroupImageBlockWriteINTEL;5578;;SubgroupImageBlockIOINTEL;;IdRef:image IdRef:coordinate IdRef:data
OpSubgroupImageMediaBlockReadINTEL;5580;;SubgroupImageMediaBlockIOINTEL;;IdResultType IdResult IdRef:image IdRef:coordinate IdRef:width IdRef:height
OpSubgroupImageMediaBlockWriteINTEL;5581;;SubgroupImageMediaBlockIOINTEL;;IdRef:image IdRef:coordinate IdRef:width IdRef:height IdRef:data
OpUCountLeadingZerosINTEL;5585;;IntegerFunctions2INTEL;;IdResultType IdResult IdRef:operand
OpUCountTrailingZerosINTEL;5586;;IntegerFunctions2INTEL;;IdResultType IdResult IdRef:operand
OpAbsISubINTEL;5587;;IntegerFunctions2INTEL;;IdResultType IdResult IdRef:operand_1 IdRef:operand_2
OpAbsUSubINTEL;5588;;IntegerFunctions2INTEL;;IdResultType IdResult IdRef:operand_1 IdRef:operand_2
OpIAddSatINTEL;5589;;IntegerFunctions2INTEL;;IdResultType IdResult IdRef:operand_1 IdRef:operand_2
OpUAddSatINTEL;5590;;IntegerFunctions2INTEL;;IdResultType IdResult IdRef:operand_1 IdRef:operand_2
OpIAverageINTEL;5591;;IntegerFunctions2INTEL;;IdResultType IdResult IdRef:operand_1 IdRef:operand_2
OpUAverageINTEL;5592;;IntegerFunctions2INTEL;;IdResultType IdResult IdRef:operand_1 IdRef:operand_2
OpIAverageRoundedINTEL;5593;;IntegerFunctions2INTEL;;IdResultType IdResult IdRef:operand_1 IdRef:operand_2
OpUAverageRoundedINTEL;5594;;IntegerFunctions2INTEL;;IdResultType IdResult IdRef:operand_1 IdRef:operand_2
OpISubSatINTEL;5595;;IntegerFunctions2INTEL;;IdResultType IdResult IdRef:operand_1 IdRef:operand_2
OpUSubSatINTEL;5596;;IntegerFunctions2INTEL;;IdResultType IdResult IdRef:operand_1 IdRef:operand_2
OpIMul32x16INTEL;5597;;IntegerFunctions2INTEL;;IdResultType IdResult IdRef:operand_1 IdRef:operand_2
OpUMul32x16INTEL;5598;;IntegerFunctions2INTEL;;IdResultType IdResult IdRef:operand_1 IdRef:operand_2
OpConstantFunctionPointerINTEL;5600;;FunctionPointersINTEL;SPV_INTEL_function_pointers;IdResultType IdResult IdRef:function
OpFunctionPointerCallINTEL;5601;;FunctionPointersINTEL;SPV_INTEL_function_pointers;IdResultType IdResult IdRef*:operand_1
OpAsmTargetINTEL;5609;;AsmINTEL;;IdResult LiteralString:asm_target
OpAsmINTEL;5610;;AsmINTEL;;IdResultType IdResult IdRef:asm_type IdRef:target LiteralString:asm_instructions LiteralString:constraints
OpAsmCallINTEL;5611;;AsmINTEL;;IdResultType IdResult IdRef:asm IdRef*:argument
OpAtomicFMinEXT;5614;;AtomicFloat16MinMaxEXT AtomicFloat32MinMaxEXT AtomicFloat64MinMaxEXT AtomicFloat16VectorNV;;IdResultType IdResult IdRef:pointer IdScope:memory IdMemorySemantics:semantics IdRef:value
OpAtomicFMaxEXT;5615;;AtomicFloat16MinMaxEXT AtomicFloat32MinMaxEXT AtomicFloat64MinMaxEXT AtomicFloat16VectorNV;;IdResultType IdResult IdRef:pointer IdScope:memory IdMemorySemantics:semantics IdRef:value
OpAssumeTrueKHR;5630;;ExpectAssumeKHR;SPV_KHR_expect_assume;IdRef:condition
OpExpectKHR;5631;;ExpectAssumeKHR;SPV_KHR_expect_assume;IdResultType IdResult IdRef:value IdRef:expectedvalue
OpDecorateString OpDecorateStringGOOGLE;5632;1.4;;SPV_GOOGLE_decorate_string SPV_GOOGLE_hlsl_functionality1;IdRef:target Decoration
OpMemberDecorateString OpMemberDecorateStringGOOGLE;5633;1.4;;SPV_GOOGLE_decorate_string SPV_GOOGLE_hlsl_functionality1;IdRef:struct_type LiteralInteger:member Decoration
OpVmeImageINTEL;5699;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:image_type IdRef:sampler
OpTypeVmeImageINTEL;5700;;SubgroupAvcMotionEstimationINTEL;;IdResult IdRef:image_type
OpTypeAvcImePayloadINTEL;5701;;SubgroupAvcMotionEstimationINTEL;;IdResult
OpTypeAvcRefPayloadINTEL;5702;;SubgroupAvcMotionEstimationINTEL;;IdResult
OpTypeAvcSicPayloadINTEL;5703;;SubgroupAvcMotionEstimationINTEL;;IdResult
OpTypeAvcMcePayloadINTEL;5704;;SubgroupAvcMotionEstimationINTEL;;IdResult
OpTypeAvcMceResultINTEL;5705;;SubgroupAvcMotionEstimationINTEL;;IdResult
OpTypeAvcImeResultINTEL;5706;;SubgroupAvcMotionEstimationINTEL;;IdResult
OpTypeAvcImeResultSingleReferenceStreamoutINTEL;5707;;SubgroupAvcMotionEstimationINTEL;;IdResult
OpTypeAvcImeResultDualReferenceStreamoutINTEL;5708;;SubgroupAvcMotionEstimationINTEL;;IdResult
OpTypeAvcImeSingleReferenceStreaminINTEL;5709;;SubgroupAvcMotionEstimationINTEL;;IdResult
OpTypeAvcImeDualReferenceStreaminINTEL;5710;;SubgroupAvcMotionEstimationINTEL;;IdResult
OpTypeAvcRefResultINTEL;5711;;SubgroupAvcMotionEstimationINTEL;;IdResult
OpTypeAvcSicResultINTEL;5712;;SubgroupAvcMotionEstimationINTEL;;IdResult
OpSubgroupAvcMceGetDefaultInterBaseMultiReferencePenaltyINTEL;5713;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:slice_type IdRef:qp
OpSubgroupAvcMceSetInterBaseMultiReferencePenaltyINTEL;5714;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:reference_base_penalty IdRef:payload
OpSubgroupAvcMceGetDefaultInterShapePenaltyINTEL;5715;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:slice_type IdRef:qp
OpSubgroupAvcMceSetInterShapePenaltyINTEL;5716;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:packed_shape_penalty IdRef:payload
OpSubgroupAvcMceGetDefaultInterDirectionPenaltyINTEL;5717;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:slice_type IdRef:qp
OpSubgroupAvcMceSetInterDirectionPenaltyINTEL;5718;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:direction_cost IdRef:payload
OpSubgroupAvcMceGetDefaultIntraLumaShapePenaltyINTEL;5719;;SubgroupAvcMotionEstimationINTEL SubgroupAvcMotionEstimationIntraINTEL;;IdResultType IdResult IdRef:slice_type IdRef:qp
OpSubgroupAvcMceGetDefaultInterMotionVectorCostTableINTEL;5720;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:slice_type IdRef:qp
OpSubgroupAvcMceGetDefaultHighPenaltyCostTableINTEL;5721;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult
OpSubgroupAvcMceGetDefaultMediumPenaltyCostTableINTEL;5722;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult
OpSubgroupAvcMceGetDefaultLowPenaltyCostTableINTEL;5723;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult
OpSubgroupAvcMceSetMotionVectorCostFunctionINTEL;5724;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:packed_cost_center_delta IdRef:packed_cost_table IdRef:cost_precision IdRef:payload
OpSubgroupAvcMceGetDefaultIntraLumaModePenaltyINTEL;5725;;SubgroupAvcMotionEstimationINTEL SubgroupAvcMotionEstimationIntraINTEL;;IdResultType IdResult IdRef:slice_type IdRef:qp
OpSubgroupAvcMceGetDefaultNonDcLumaIntraPenaltyINTEL;5726;;SubgroupAvcMotionEstimationINTEL SubgroupAvcMotionEstimationIntraINTEL;;IdResultType IdResult
OpSubgroupAvcMceGetDefaultIntraChromaModeBasePenaltyINTEL;5727;;SubgroupAvcMotionEstimationINTEL SubgroupAvcMotionEstimationChromaINTEL;;IdResultType IdResult
OpSubgroupAvcMceSetAcOnlyHaarINTEL;5728;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:payload
OpSubgroupAvcMceSetSourceInterlacedFieldPolarityINTEL;5729;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:source_field_polarity IdRef:payload
OpSubgroupAvcMceSetSingleReferenceInterlacedFieldPolarityINTEL;5730;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:reference_field_polarity IdRef:payload
OpSubgroupAvcMceSetDualReferenceInterlacedFieldPolaritiesINTEL;5731;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:forward_reference_field_polarity IdRef:backward_reference_field_polarity IdRef:payload
OpSubgroupAvcMceConvertToImePayloadINTEL;5732;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:payload
OpSubgroupAvcMceConvertToImeResultINTEL;5733;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:payload
OpSubgroupAvcMceConvertToRefPayloadINTEL;5734;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:payload
OpSubgroupAvcMceConvertToRefResultINTEL;5735;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:payload
OpSubgroupAvcMceConvertToSicPayloadINTEL;5736;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:payload
OpSubgroupAvcMceConvertToSicResultINTEL;5737;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:payload
OpSubgroupAvcMceGetMotionVectorsINTEL;5738;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:payload
OpSubgroupAvcMceGetInterDistortionsINTEL;5739;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:payload
OpSubgroupAvcMceGetBestInterDistortionsINTEL;5740;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:payload
OpSubgroupAvcMceGetInterMajorShapeINTEL;5741;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:payload
OpSubgroupAvcMceGetInterMinorShapeINTEL;5742;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:payload
OpSubgroupAvcMceGetInterDirectionsINTEL;5743;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:payload
OpSubgroupAvcMceGetInterMotionVectorCountINTEL;5744;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:payload
OpSubgroupAvcMceGetInterReferenceIdsINTEL;5745;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:payload
OpSubgroupAvcMceGetInterReferenceInterlacedFieldPolaritiesINTEL;5746;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:packed_reference_ids IdRef:packed_reference_parameter_field_polarities IdRef:payload
OpSubgroupAvcImeInitializeINTEL;5747;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:src_coord IdRef:partition_mask IdRef:sad_adjustment
OpSubgroupAvcImeSetSingleReferenceINTEL;5748;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:ref_offset IdRef:search_window_config IdRef:payload
OpSubgroupAvcImeSetDualReferenceINTEL;5749;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:fwd_ref_offset IdRef:bwd_ref_offset IdRef:search_window_config IdRef:payload
OpSubgroupAvcImeRefWindowSizeINTEL;5750;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:search_window_config IdRef:dual_ref
OpSubgroupAvcImeAdjustRefOffsetINTEL;5751;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:ref_offset IdRef:src_coord IdRef:ref_window_size IdRef:image_size
OpSubgroupAvcImeConvertToMcePayloadINTEL;5752;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:payload
OpSubgroupAvcImeSetMaxMotionVectorCountINTEL;5753;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:max_motion_vector_count IdRef:payload
OpSubgroupAvcImeSetUnidirectionalMixDisableINTEL;5754;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:payload
OpSubgroupAvcImeSetEarlySearchTerminationThresholdINTEL;5755;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:threshold IdRef:payload
OpSubgroupAvcImeSetWeightedSadINTEL;5756;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:packed_sad_weights IdRef:payload
OpSubgroupAvcImeEvaluateWithSingleReferenceINTEL;5757;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:src_image IdRef:ref_image IdRef:payload
OpSubgroupAvcImeEvaluateWithDualReferenceINTEL;5758;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:src_image IdRef:fwd_ref_image IdRef:bwd_ref_image IdRef:payload
OpSubgroupAvcImeEvaluateWithSingleReferenceStreaminINTEL;5759;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:src_image IdRef:ref_image IdRef:payload IdRef:streamin_components
OpSubgroupAvcImeEvaluateWithDualReferenceStreaminINTEL;5760;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:src_image IdRef:fwd_ref_image IdRef:bwd_ref_image IdRef:payload IdRef:streamin_components
OpSubgroupAvcImeEvaluateWithSingleReferenceStreamoutINTEL;5761;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:src_image IdRef:ref_image IdRef:payload
OpSubgroupAvcImeEvaluateWithDualReferenceStreamoutINTEL;5762;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:src_image IdRef:fwd_ref_image IdRef:bwd_ref_image IdRef:payload
OpSubgroupAvcImeEvaluateWithSingleReferenceStreaminoutINTEL;5763;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:src_image IdRef:ref_image IdRef:payload IdRef:streamin_components
OpSubgroupAvcImeEvaluateWithDualReferenceStreaminoutINTEL;5764;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:src_image IdRef:fwd_ref_image IdRef:bwd_ref_image IdRef:payload IdRef:streamin_components
OpSubgroupAvcImeConvertToMceResultINTEL;5765;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:payload
OpSubgroupAvcImeGetSingleReferenceStreaminINTEL;5766;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:payload
OpSubgroupAvcImeGetDualReferenceStreaminINTEL;5767;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:payload
OpSubgroupAvcImeStripSingleReferenceStreamoutINTEL;5768;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:payload
OpSubgroupAvcImeStripDualReferenceStreamoutINTEL;5769;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:payload
OpSubgroupAvcImeGetStreamoutSingleReferenceMajorShapeMotionVectorsINTEL;5770;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:payload IdRef:major_shape
OpSubgroupAvcImeGetStreamoutSingleReferenceMajorShapeDistortionsINTEL;5771;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:payload IdRef:major_shape
OpSubgroupAvcImeGetStreamoutSingleReferenceMajorShapeReferenceIdsINTEL;5772;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:payload IdRef:major_shape
OpSubgroupAvcImeGetStreamoutDualReferenceMajorShapeMotionVectorsINTEL;5773;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:payload IdRef:major_shape IdRef:direction
OpSubgroupAvcImeGetStreamoutDualReferenceMajorShapeDistortionsINTEL;5774;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:payload IdRef:major_shape IdRef:direction
OpSubgroupAvcImeGetStreamoutDualReferenceMajorShapeReferenceIdsINTEL;5775;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:payload IdRef:major_shape IdRef:direction
OpSubgroupAvcImeGetBorderReachedINTEL;5776;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:image_select IdRef:payload
OpSubgroupAvcImeGetTruncatedSearchIndicationINTEL;5777;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:payload
OpSubgroupAvcImeGetUnidirectionalEarlySearchTerminationINTEL;5778;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:payload
OpSubgroupAvcImeGetWeightingPatternMinimumMotionVectorINTEL;5779;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:payload
OpSubgroupAvcImeGetWeightingPatternMinimumDistortionINTEL;5780;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:payload
OpSubgroupAvcFmeInitializeINTEL;5781;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:src_coord IdRef:motion_vectors IdRef:major_shapes IdRef:minor_shapes IdRef:direction IdRef:pixel_resolution IdRef:sad_adjustment
OpSubgroupAvcBmeInitializeINTEL;5782;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:src_coord IdRef:motion_vectors IdRef:major_shapes IdRef:minor_shapes IdRef:direction IdRef:pixel_resolution IdRef:bidirectional_weight IdRef:sad_adjustment
OpSubgroupAvcRefConvertToMcePayloadINTEL;5783;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:payload
OpSubgroupAvcRefSetBidirectionalMixDisableINTEL;5784;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:payload
OpSubgroupAvcRefSetBilinearFilterEnableINTEL;5785;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:payload
OpSubgroupAvcRefEvaluateWithSingleReferenceINTEL;5786;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:src_image IdRef:ref_image IdRef:payload
OpSubgroupAvcRefEvaluateWithDualReferenceINTEL;5787;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:src_image IdRef:fwd_ref_image IdRef:bwd_ref_image IdRef:payload
OpSubgroupAvcRefEvaluateWithMultiReferenceINTEL;5788;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:src_image IdRef:packed_reference_ids IdRef:payload
OpSubgroupAvcRefEvaluateWithMultiReferenceInterlacedINTEL;5789;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:src_image IdRef:packed_reference_ids IdRef:packed_reference_field_polarities IdRef:payload
OpSubgroupAvcRefConvertToMceResultINTEL;5790;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:payload
OpSubgroupAvcSicInitializeINTEL;5791;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:src_coord
OpSubgroupAvcSicConfigureSkcINTEL;5792;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:skip_block_partition_type IdRef:skip_motion_vector_mask IdRef:motion_vectors IdRef:bidirectional_weight IdRef:sad_adjustment IdRef:payload
OpSubgroupAvcSicConfigureIpeLumaINTEL;5793;;SubgroupAvcMotionEstimationINTEL SubgroupAvcMotionEstimationIntraINTEL;;IdResultType IdResult IdRef:luma_intra_partition_mask IdRef:intra_neighbour_availabilty IdRef:left_edge_luma_pixels IdRef:upper_left_corner_luma_pixel IdRef:upper_edge_luma_pixels IdRef:upper_right_edge_luma_pixels IdRef:sad_adjustment IdRef:payload
OpSubgroupAvcSicConfigureIpeLumaChromaINTEL;5794;;SubgroupAvcMotionEstimationINTEL SubgroupAvcMotionEstimationChromaINTEL;;IdResultType IdResult IdRef:luma_intra_partition_mask IdRef:intra_neighbour_availabilty IdRef:left_edge_luma_pixels IdRef:upper_left_corner_luma_pixel IdRef:upper_edge_luma_pixels IdRef:upper_right_edge_luma_pixels IdRef:left_edge_chroma_pixels IdRef:upper_left_corner_chroma_pixel IdRef:upper_edge_chroma_pixels IdRef:sad_adjustment IdRef:payload
OpSubgroupAvcSicGetMotionVectorMaskINTEL;5795;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:skip_block_partition_type IdRef:direction
OpSubgroupAvcSicConvertToMcePayloadINTEL;5796;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:payload
OpSubgroupAvcSicSetIntraLumaShapePenaltyINTEL;5797;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:packed_shape_penalty IdRef:payload
OpSubgroupAvcSicSetIntraLumaModeCostFunctionINTEL;5798;;SubgroupAvcMotionEstimationINTEL SubgroupAvcMotionEstimationIntraINTEL;;IdResultType IdResult IdRef:luma_mode_penalty IdRef:luma_packed_neighbor_modes IdRef:luma_packed_non_dc_penalty IdRef:payload
OpSubgroupAvcSicSetIntraChromaModeCostFunctionINTEL;5799;;SubgroupAvcMotionEstimationINTEL SubgroupAvcMotionEstimationChromaINTEL;;IdResultType IdResult IdRef:chroma_mode_base_penalty IdRef:payload
OpSubgroupAvcSicSetBilinearFilterEnableINTEL;5800;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:payload
OpSubgroupAvcSicSetSkcForwardTransformEnableINTEL;5801;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:packed_sad_coefficients IdRef:payload
OpSubgroupAvcSicSetBlockBasedRawSkipSadINTEL;5802;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:block_based_skip_type IdRef:payload
OpSubgroupAvcSicEvaluateIpeINTEL;5803;;SubgroupAvcMotionEstimationINTEL SubgroupAvcMotionEstimationIntraINTEL;;IdResultType IdResult IdRef:src_image IdRef:payload
OpSubgroupAvcSicEvaluateWithSingleReferenceINTEL;5804;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:src_image IdRef:ref_image IdRef:payload
OpSubgroupAvcSicEvaluateWithDualReferenceINTEL;5805;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:src_image IdRef:fwd_ref_image IdRef:bwd_ref_image IdRef:payload
OpSubgroupAvcSicEvaluateWithMultiReferenceINTEL;5806;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:src_image IdRef:packed_reference_ids IdRef:payload
OpSubgroupAvcSicEvaluateWithMultiReferenceInterlacedINTEL;5807;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:src_image IdRef:packed_reference_ids IdRef:packed_reference_field_polarities IdRef:payload
OpSubgroupAvcSicConvertToMceResultINTEL;5808;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:payload
OpSubgroupAvcSicGetIpeLumaShapeINTEL;5809;;SubgroupAvcMotionEstimationINTEL SubgroupAvcMotionEstimationIntraINTEL;;IdResultType IdResult IdRef:payload
OpSubgroupAvcSicGetBestIpeLumaDistortionINTEL;5810;;SubgroupAvcMotionEstimationINTEL SubgroupAvcMotionEstimationIntraINTEL;;IdResultType IdResult IdRef:payload
OpSubgroupAvcSicGetBestIpeChromaDistortionINTEL;5811;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:payload
OpSubgroupAvcSicGetPackedIpeLumaModesINTEL;5812;;SubgroupAvcMotionEstimationINTEL SubgroupAvcMotionEstimationIntraINTEL;;IdResultType IdResult IdRef:payload
OpSubgroupAvcSicGetIpeChromaModeINTEL;5813;;SubgroupAvcMotionEstimationINTEL SubgroupAvcMotionEstimationChromaINTEL;;IdResultType IdResult IdRef:payload
OpSubgroupAvcSicGetPackedSkcLumaCountThresholdINTEL;5814;;SubgroupAvcMotionEstimationINTEL SubgroupAvcMotionEstimationIntraINTEL;;IdResultType IdResult IdRef:payload
OpSubgroupAvcSicGetPackedSkcLumaSumThresholdINTEL;5815;;SubgroupAvcMotionEstimationINTEL SubgroupAvcMotionEstimationIntraINTEL;;IdResultType IdResult IdRef:payload
OpSubgroupAvcSicGetInterRawSadsINTEL;5816;;SubgroupAvcMotionEstimationINTEL;;IdResultType IdResult IdRef:payload
OpVariableLengthArrayINTEL;5818;;VariableLengthArrayINTEL;;IdResultType IdResult IdRef:length
OpSaveMemoryINTEL;5819;;VariableLengthArrayINTEL;;IdResultType IdResult
OpRestoreMemoryINTEL;5820;;VariableLengthArrayINTEL;;IdRef:ptr
OpArbitraryFloatSinCosPiALTERA OpArbitraryFloatSinCosPiINTEL;5840;;ArbitraryPrecisionFloatingPointALTERA;;IdResultType IdResult IdRef:a LiteralInteger:ma LiteralInteger:mresult LiteralInteger:subnormal LiteralInteger:rounding LiteralInteger:roundingaccuracy
OpArbitraryFloatCastALTERA OpArbitraryFloatCastINTEL;5841;;ArbitraryPrecisionFloatingPointALTERA;;IdResultType IdResult IdRef:a LiteralInteger:ma LiteralInteger:mresult LiteralInteger:subnormal LiteralInteger:rounding LiteralInteger:accuracy
OpArbitraryFloatCastFromIntALTERA OpArbitraryFloatCastFromIntINTEL;5842;;ArbitraryPrecisionFloatingPointALTERA;;IdResultType IdResult IdRef:a LiteralInteger:mresult LiteralInteger:fromsign LiteralInteger:subnormal LiteralInteger:rounding LiteralInteger:accuracy
OpArbitraryFloatCastToIntALTERA OpArbitraryFloatCastToIntINTEL;5843;;ArbitraryPrecisionFloatingPointALTERA;;IdResultType IdResult IdRef:a LiteralInteger:ma LiteralInteger:tosign LiteralInteger:subnormal LiteralInteger:rounding LiteralInteger:accuracy
OpArbitraryFloatAddALTERA OpArbitraryFloatAddINTEL;5846;;ArbitraryPrecisionFloatingPointALTERA;;IdResultType IdResult IdRef:a LiteralInteger:ma IdRef:b LiteralInteger:mb LiteralInteger:mresult LiteralInteger:subnormal LiteralInteger:rounding LiteralInteger:accuracy
OpArbitraryFloatSubALTERA OpArbitraryFloatSubINTEL;5847;;ArbitraryPrecisionFloatingPointALTERA;;IdResultType IdResult IdRef:a LiteralInteger:ma IdRef:b LiteralInteger:mb LiteralInteger:mresult LiteralInteger:subnormal LiteralInteger:rounding LiteralInteger:accuracy
OpArbitraryFloatMulALTERA OpArbitraryFloatMulINTEL;5848;;ArbitraryPrecisionFloatingPointALTERA;;IdResultType IdResult IdRef:a LiteralInteger:ma IdRef:b LiteralInteger:mb LiteralInteger:mresult LiteralInteger:subnormal LiteralInteger:rounding LiteralInteger:accuracy
OpArbitraryFloatDivALTERA OpArbitraryFloatDivINTEL;5849;;ArbitraryPrecisionFloatingPointALTERA;;IdResultType IdResult IdRef:a LiteralInteger:ma IdRef:b LiteralInteger:mb LiteralInteger:mresult LiteralInteger:subnormal LiteralInteger:rounding LiteralInteger:accuracy
OpArbitraryFloatGTALTERA OpArbitraryFloatGTINTEL;5850;;ArbitraryPrecisionFloatingPointALTERA;;IdResultType IdResult IdRef:a LiteralInteger:ma IdRef:b LiteralInteger:mb
OpArbitraryFloatGEALTERA OpArbitraryFloatGEINTEL;5851;;ArbitraryPrecisionFloatingPointALTERA;;IdResultType IdResult IdRef:a LiteralInteger:ma IdRef:b LiteralInteger:mb
OpArbitraryFloatLTALTERA OpArbitraryFloatLTINTEL;5852;;ArbitraryPrecisionFloatingPointALTERA;;IdResultType IdResult IdRef:a LiteralInteger:ma IdRef:b LiteralInteger:mb
OpArbitraryFloatLEALTERA OpArbitraryFloatLEINTEL;5853;;ArbitraryPrecisionFloatingPointALTERA;;IdResultType IdResult IdRef:a LiteralInteger:ma IdRef:b LiteralInteger:mb
OpArbitraryFloatEQALTERA OpArbitraryFloatEQINTEL;5854;;ArbitraryPrecisionFloatingPointALTERA;;IdResultType IdResult IdRef:a LiteralInteger:ma IdRef:b LiteralInteger:mb
OpArbitraryFloatRecipALTERA OpArbitraryFloatRecipINTEL;5855;;ArbitraryPrecisionFloatingPointALTERA;;IdResultType IdResult IdRef:a LiteralInteger:ma LiteralInteger:mresult LiteralInteger:subnormal LiteralInteger:rounding LiteralInteger:accuracy
OpArbitraryFloatRSqrtALTERA OpArbitraryFloatRSqrtINTEL;5856;;ArbitraryPrecisionFloatingPointALTERA;;IdResultType IdResult IdRef:a LiteralInteger:ma LiteralInteger:mresult LiteralInteger:subnormal LiteralInteger:rounding LiteralInteger:accuracy
OpArbitraryFloatCbrtALTERA OpArbitraryFloatCbrtINTEL;5857;;ArbitraryPrecisionFloatingPointALTERA;;IdResultType IdResult IdRef:a LiteralInteger:ma LiteralInteger:mresult LiteralInteger:subnormal LiteralInteger:rounding LiteralInteger:accuracy
OpArbitraryFloatHypotALTERA OpArbitraryFloatHypotINTEL;5858;;ArbitraryPrecisionFloatingPointALTERA;;IdResultType IdResult IdRef:a LiteralInteger:ma IdRef:b LiteralInteger:mb LiteralInteger:mresult LiteralInteger:subnormal LiteralInteger:rounding LiteralInteger:accuracy
OpArbitraryFloatSqrtALTERA OpArbitraryFloatSqrtINTEL;5859;;ArbitraryPrecisionFloatingPointALTERA;;IdResultType IdResult IdRef:a LiteralInteger:ma LiteralInteger:mresult LiteralInteger:subnormal LiteralInteger:rounding LiteralInteger:accuracy
OpArbitraryFloatLogINTEL;5860;;ArbitraryPrecisionFloatingPointALTERA;;IdResultType IdResult IdRef:a LiteralInteger:ma LiteralInteger:mresult LiteralInteger:subnormal LiteralInteger:rounding LiteralInteger:accuracy
OpArbitraryFloatLog2INTEL;5861;;ArbitraryPrecisionFloatingPointALTERA;;IdResultType IdResult IdRef:a LiteralInteger:ma LiteralInteger:mresult LiteralInteger:subnormal LiteralInteger:rounding LiteralInteger:accuracy
OpArbitraryFloatLog10INTEL;5862;;ArbitraryPrecisionFloatingPointALTERA;;IdResultType IdResult IdRef:a LiteralInteger:ma LiteralInteger:mresult LiteralInteger:subnormal LiteralInteger:rounding LiteralInteger:accuracy
OpArbitraryFloatLog1pINTEL;5863;;ArbitraryPrecisionFloatingPointALTERA;;IdResultType IdResult IdRef:a LiteralInteger:ma LiteralInteger:mresult LiteralInteger:subnormal LiteralInteger:rounding LiteralInteger:accuracy
OpArbitraryFloatExpINTEL;5864;;ArbitraryPrecisionFloatingPointALTERA;;IdResultType IdResult IdRef:a LiteralInteger:ma LiteralInteger:mresult LiteralInteger:subnormal LiteralInteger:rounding LiteralInteger:accuracy
OpArbitraryFloatExp2INTEL;5865;;ArbitraryPrecisionFloatingPointALTERA;;IdResultType IdResult IdRef:a LiteralInteger:ma LiteralInteger:mresult LiteralInteger:subnormal LiteralInteger:rounding LiteralInteger:accuracy
OpArbitraryFloatExp10INTEL;5866;;ArbitraryPrecisionFloatingPointALTERA;;IdResultType IdResult IdRef:a LiteralInteger:ma LiteralInteger:mresult LiteralInteger:subnormal LiteralInteger:rounding LiteralInteger:accuracy
OpArbitraryFloatExpm1INTEL;5867;;ArbitraryPrecisionFloatingPointALTERA;;IdResultType IdResult IdRef:a LiteralInteger:ma LiteralInteger:mresult LiteralInteger:subnormal LiteralInteger:rounding LiteralInteger:accuracy
OpArbitraryFloatSinINTEL;5868;;ArbitraryPrecisionFloatingPointALTERA;;IdResultType IdResult IdRef:a LiteralInteger:ma LiteralInteger:mresult LiteralInteger:subnormal LiteralInteger:rounding LiteralInteger:accuracy
OpArbitraryFloatCosINTEL;5869;;ArbitraryPrecisionFloatingPointALTERA;;IdResultType IdResult IdRef:a LiteralInteger:ma LiteralInteger:mresult LiteralInteger:subnormal LiteralInteger:rounding LiteralInteger:accuracy
OpArbitraryFloatSinCosINTEL;5870;;ArbitraryPrecisionFloatingPointALTERA;;IdResultType IdResult IdRef:a LiteralInteger:ma LiteralInteger:mresult LiteralInteger:subnormal LiteralInteger:rounding LiteralInteger:accuracy
OpArbitraryFloatSinPiINTEL;5871;;ArbitraryPrecisionFloatingPointALTERA;;IdResultType IdResult IdRef:a LiteralInteger:ma LiteralInteger:mresult LiteralInteger:subnormal LiteralInteger:rounding LiteralInteger:accuracy
OpArbitraryFloatCosPiINTEL;5872;;ArbitraryPrecisionFloatingPointALTERA;;IdResultType IdResult IdRef:a LiteralInteger:ma LiteralInteger:mresult LiteralInteger:subnormal LiteralInteger:rounding LiteralInteger:accuracy
OpArbitraryFloatASinINTEL;5873;;ArbitraryPrecisionFloatingPointALTERA;;IdResultType IdResult IdRef:a LiteralInteger:ma LiteralInteger:mresult LiteralInteger:subnormal LiteralInteger:rounding LiteralInteger:accuracy
OpArbitraryFloatASinPiINTEL;5874;;ArbitraryPrecisionFloatingPointALTERA;;IdResultType IdResult IdRef:a LiteralInteger:ma LiteralInteger:mresult LiteralInteger:subnormal LiteralInteger:rounding LiteralInteger:accuracy
OpArbitraryFloatACosINTEL;5875;;ArbitraryPrecisionFloatingPointALTERA;;IdResultType IdResult IdRef:a LiteralInteger:m1 LiteralInteger:mout LiteralInteger:enablesubnormals LiteralInteger:roundingmode LiteralInteger:roundingaccuracy
OpArbitraryFloatACosPiINTEL;5876;;ArbitraryPrecisionFloatingPointALTERA;;IdResultType IdResult IdRef:a LiteralInteger:ma LiteralInteger:mresult LiteralInteger:subnormal LiteralInteger:rounding LiteralInteger:accuracy
OpArbitraryFloatATanINTEL;5877;;ArbitraryPrecisionFloatingPointALTERA;;IdResultType IdResult IdRef:a LiteralInteger:ma LiteralInteger:mresult LiteralInteger:subnormal LiteralInteger:rounding LiteralInteger:accuracy
OpArbitraryFloatATanPiINTEL;5878;;ArbitraryPrecisionFloatingPointALTERA;;IdResultType IdResult IdRef:a LiteralInteger:ma LiteralInteger:mresult LiteralInteger:subnormal LiteralInteger:rounding LiteralInteger:accuracy
OpArbitraryFloatATan2INTEL;5879;;ArbitraryPrecisionFloatingPointALTERA;;IdResultType IdResult IdRef:a LiteralInteger:ma IdRef:b LiteralInteger:mb LiteralInteger:mresult LiteralInteger:subnormal LiteralInteger:rounding LiteralInteger:accuracy
OpArbitraryFloatPowINTEL;5880;;ArbitraryPrecisionFloatingPointALTERA;;IdResultType IdResult IdRef:a LiteralInteger:ma IdRef:b LiteralInteger:mb LiteralInteger:mresult LiteralInteger:subnormal LiteralInteger:rounding LiteralInteger:accuracy
OpArbitraryFloatPowRINTEL;5881;;ArbitraryPrecisionFloatingPointALTERA;;IdResultType IdResult IdRef:a LiteralInteger:ma IdRef:b LiteralInteger:mb LiteralInteger:mresult LiteralInteger:subnormal LiteralInteger:rounding LiteralInteger:accuracy
OpArbitraryFloatPowNINTEL;5882;;ArbitraryPrecisionFloatingPointALTERA;;IdResultType IdResult IdRef:a LiteralInteger:ma IdRef:b LiteralInteger:signofb LiteralInteger:mresult LiteralInteger:subnormal LiteralInteger:rounding LiteralInteger:accuracy
OpLoopControlINTEL;5887;;UnstructuredLoopControlsINTEL;SPV_INTEL_unstructured_loop_controls;LiteralInteger*:loop_control_parameters
OpAliasDomainDeclINTEL;5911;;MemoryAccessAliasingINTEL;SPV_INTEL_memory_access_aliasing;IdResult IdRef?:name
OpAliasScopeDeclINTEL;5912;;MemoryAccessAliasingINTEL;SPV_INTEL_memory_access_aliasing;IdResult IdRef:alias_domain IdRef?:name
OpAliasScopeListDeclINTEL;5913;;MemoryAccessAliasingINTEL;SPV_INTEL_memory_access_aliasing;IdResult IdRef*:aliasscope_1
OpFixedSqrtALTERA OpFixedSqrtINTEL;5923;;ArbitraryPrecisionFixedPointALTERA;;IdResultType IdResult IdRef:input LiteralInteger:s LiteralInteger:i LiteralInteger:ri LiteralInteger:q LiteralInteger:o
OpFixedRecipALTERA OpFixedRecipINTEL;5924;;ArbitraryPrecisionFixedPointALTERA;;IdResultType IdResult IdRef:input LiteralInteger:s LiteralInteger:i LiteralInteger:ri LiteralInteger:q LiteralInteger:o
OpFixedRsqrtALTERA OpFixedRsqrtINTEL;5925;;ArbitraryPrecisionFixedPointALTERA;;IdResultType IdResult IdRef:input LiteralInteger:s LiteralInteger:i LiteralInteger:ri LiteralInteger:q LiteralInteger:o
OpFixedSinALTERA OpFixedSinINTEL;5926;;ArbitraryPrecisionFixedPointALTERA;;IdResultType IdResult IdRef:input LiteralInteger:s LiteralInteger:i LiteralInteger:ri LiteralInteger:q LiteralInteger:o
OpFixedCosALTERA OpFixedCosINTEL;5927;;ArbitraryPrecisionFixedPointALTERA;;IdResultType IdResult IdRef:input LiteralInteger:s LiteralInteger:i LiteralInteger:ri LiteralInteger:q LiteralInteger:o
OpFixedSinCosALTERA OpFixedSinCosINTEL;5928;;ArbitraryPrecisionFixedPointALTERA;;IdResultType IdResult IdRef:input LiteralInteger:s LiteralInteger:i LiteralInteger:ri LiteralInteger:q LiteralInteger:o
OpFixedSinPiALTERA OpFixedSinPiINTEL;5929;;ArbitraryPrecisionFixedPointALTERA;;IdResultType IdResult IdRef:input LiteralInteger:s LiteralInteger:i LiteralInteger:ri LiteralInteger:q LiteralInteger:o
OpFixedCosPiALTERA OpFixedCosPiINTEL;5930;;ArbitraryPrecisionFixedPointALTERA;;IdResultType IdResult IdRef:input LiteralInteger:s LiteralInteger:i LiteralInteger:ri LiteralInteger:q LiteralInteger:o
OpFixedSinCosPiALTERA OpFixedSinCosPiINTEL;5931;;ArbitraryPrecisionFixedPointALTERA;;IdResultType IdResult IdRef:input LiteralInteger:s LiteralInteger:i LiteralInteger:ri LiteralInteger:q LiteralInteger:o
OpFixedLogALTERA OpFixedLogINTEL;5932;;ArbitraryPrecisionFixedPointALTERA;;IdResultType IdResult IdRef:input LiteralInteger:s LiteralInteger:i LiteralInteger:ri LiteralInteger:q LiteralInteger:o
OpFixedExpALTERA OpFixedExpINTEL;5933;;ArbitraryPrecisionFixedPointALTERA;;IdResultType IdResult IdRef:input LiteralInteger:s LiteralInteger:i LiteralInteger:ri LiteralInteger:q LiteralInteger:o
OpPtrCastToCrossWorkgroupALTERA OpPtrCastToCrossWorkgroupINTEL;5934;;USMStorageClassesALTERA;;IdResultType IdResult IdRef:pointer
OpCrossWorkgroupCastToPtrALTERA OpCrossWorkgroupCastToPtrINTEL;5938;;USMStorageClassesALTERA;;IdResultType IdResult IdRef:pointer
OpReadPipeBlockingALTERA OpReadPipeBlockingINTEL;5946;;BlockingPipesALTERA;;IdRef:pipe IdRef:pointer IdRef:packet_size IdRef:packet_alignment
OpWritePipeBlockingALTERA OpWritePipeBlockingINTEL;5947;;BlockingPipesALTERA;;IdRef:pipe IdRef:pointer IdRef:packet_size IdRef:packet_alignment
OpFPGARegALTERA OpFPGARegINTEL;5949;;FPGARegALTERA;;IdResultType IdResult IdRef:input
OpRayQueryGetRayTMinKHR;6016;;RayQueryKHR;SPV_KHR_ray_query;IdResultType IdResult IdRef:rayquery
OpRayQueryGetRayFlagsKHR;6017;;RayQueryKHR;SPV_KHR_ray_query;IdResultType IdResult IdRef:rayquery
OpRayQueryGetIntersectionTKHR;6018;;RayQueryKHR;SPV_KHR_ray_query;IdResultType IdResult IdRef:rayquery IdRef:intersection
OpRayQueryGetIntersectionInstanceCustomIndexKHR;6019;;RayQueryKHR;SPV_KHR_ray_query;IdResultType IdResult IdRef:rayquery IdRef:intersection
OpRayQueryGetIntersectionInstanceIdKHR;6020;;RayQueryKHR;SPV_KHR_ray_query;IdResultType IdResult IdRef:rayquery IdRef:intersection
OpRayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR;6021;;RayQueryKHR;SPV_KHR_ray_query;IdResultType IdResult IdRef:rayquery IdRef:intersection
OpRayQueryGetIntersectionGeometryIndexKHR;6022;;RayQueryKHR;SPV_KHR_ray_query;IdResultType IdResult IdRef:rayquery IdRef:intersection
OpRayQueryGetIntersectionPrimitiveIndexKHR;6023;;RayQueryKHR;SPV_KHR_ray_query;IdResultType IdResult IdRef:rayquery IdRef:intersection
OpRayQueryGetIntersectionBarycentricsKHR;6024;;RayQueryKHR;SPV_KHR_ray_query;IdResultType IdResult IdRef:rayquery IdRef:intersection
OpRayQueryGetIntersectionFrontFaceKHR;6025;;RayQueryKHR;SPV_KHR_ray_query;IdResultType IdResult IdRef:rayquery IdRef:intersection
OpRayQueryGetIntersectionCandidateAABBOpaqueKHR;6026;;RayQueryKHR;SPV_KHR_ray_query;IdResultType IdResult IdRef:rayquery
OpRayQueryGetIntersectionObjectRayDirectionKHR;6027;;RayQueryKHR;SPV_KHR_ray_query;IdResultType IdResult IdRef:rayquery IdRef:intersection
OpRayQueryGetIntersectionObjectRayOriginKHR;6028;;RayQueryKHR;SPV_KHR_ray_query;IdResultType IdResult IdRef:rayquery IdRef:intersection
OpRayQueryGetWorldRayDirectionKHR;6029;;RayQueryKHR;SPV_KHR_ray_query;IdResultType IdResult IdRef:rayquery
OpRayQueryGetWorldRayOriginKHR;6030;;RayQueryKHR;SPV_KHR_ray_query;IdResultType IdResult IdRef:rayquery
OpRayQueryGetIntersectionObjectToWorldKHR;6031;;RayQueryKHR;SPV_KHR_ray_query;IdResultType IdResult IdRef:rayquery IdRef:intersection
OpRayQueryGetIntersectionWorldToObjectKHR;6032;;RayQueryKHR;SPV_KHR_ray_query;IdResultType IdResult IdRef:rayquery IdRef:intersection
OpAtomicFAddEXT;6035;;AtomicFloat16AddEXT AtomicFloat32AddEXT AtomicFloat64AddEXT AtomicFloat16VectorNV;SPV_EXT_shader_atomic_float_add;IdResultType IdResult IdRef:pointer IdScope:memory IdMemorySemantics:semantics IdRef:value
OpTypeBufferSurfaceINTEL;6086;;VectorComputeINTEL;;IdResult AccessQualifier:accessqualifier
OpTypeStructContinuedINTEL;6090;;LongCompositesINTEL;;IdRef*:member_0_type
OpConstantCompositeContinuedINTEL;6091;;LongCompositesINTEL;;IdRef*:constituents
OpSpecConstantCompositeContinuedINTEL;6092;;LongCompositesINTEL;;IdRef*:constituents
OpCompositeConstructContinuedINTEL;6096;;LongCompositesINTEL;;IdResultType IdResult IdRef*:constituents
OpConvertFToBF16INTEL;6116;;BFloat16ConversionINTEL;;IdResultType IdResult IdRef:float_value
OpConvertBF16ToFINTEL;6117;;BFloat16ConversionINTEL;;IdResultType IdResult IdRef:bfloat16_value
OpControlBarrierArriveINTEL;6142;;SplitBarrierINTEL;;IdScope:execution IdScope:memory IdMemorySemantics:semantics
OpControlBarrierWaitINTEL;6143;;SplitBarrierINTEL;;IdScope:execution IdScope:memory IdMemorySemantics:semantics
OpArithmeticFenceEXT;6145;;ArithmeticFenceEXT;;IdResultType IdResult IdRef:target
OpTaskSequenceCreateALTERA OpTaskSequenceCreateINTEL;6163;;TaskSequenceALTERA;;IdResultType IdResult IdRef:function LiteralInteger:pipelined LiteralInteger:usestallenableclusters LiteralInteger:getcapacity LiteralInteger:asynccapacity
OpTaskSequenceAsyncALTERA OpTaskSequenceAsyncINTEL;6164;;TaskSequenceALTERA;;IdRef:sequence IdRef*:arguments
OpTaskSequenceGetALTERA OpTaskSequenceGetINTEL;6165;;TaskSequenceALTERA;;IdResultType IdResult IdRef:sequence
OpTaskSequenceReleaseALTERA OpTaskSequenceReleaseINTEL;6166;;TaskSequenceALTERA;;IdRef:sequence
OpTypeTaskSequenceALTERA OpTypeTaskSequenceINTEL;6199;;TaskSequenceALTERA;;IdResult
OpSubgroupBlockPrefetchINTEL;6221;;SubgroupBufferPrefetchINTEL;;IdRef:ptr IdRef:numbytes MemoryAccess?
OpSubgroup2DBlockLoadINTEL;6231;;Subgroup2DBlockIOINTEL;;IdRef:element_size IdRef:block_width IdRef:block_height IdRef:block_count IdRef:src_base_pointer IdRef:memory_width IdRef:memory_height IdRef:memory_pitch IdRef:coordinate IdRef:dst_pointer
OpSubgroup2DBlockLoadTransformINTEL;6232;;Subgroup2DBlockTransformINTEL;;IdRef:element_size IdRef:block_width IdRef:block_height IdRef:block_count IdRef:src_base_pointer IdRef:memory_width IdRef:memory_height IdRef:memory_pitch IdRef:coordinate IdRef:dst_pointer
OpSubgroup2DBlockLoadTransposeINTEL;6233;;Subgroup2DBlockTransposeINTEL;;IdRef:element_size IdRef:block_width IdRef:block_height IdRef:block_count IdRef:src_base_pointer IdRef:memory_width IdRef:memory_height IdRef:memory_pitch IdRef:coordinate IdRef:dst_pointer
OpSubgroup2DBlockPrefetchINTEL;6234;;Subgroup2DBlockIOINTEL;;IdRef:element_size IdRef:block_width IdRef:block_height IdRef:block_count IdRef:src_base_pointer IdRef:memory_width IdRef:memory_height IdRef:memory_pitch IdRef:coordinate
OpSubgroup2DBlockStoreINTEL;6235;;Subgroup2DBlockIOINTEL;;IdRef:element_size IdRef:block_width IdRef:block_height IdRef:block_count IdRef:src_pointer IdRef:dst_base_pointer IdRef:memory_width IdRef:memory_height IdRef:memory_pitch IdRef:coordinate
OpSubgroupMatrixMultiplyAccumulateINTEL;6237;;SubgroupMatrixMultiplyAccumulateINTEL;;IdResultType IdResult IdRef:k_dim IdRef:matrix_a IdRef:matrix_b IdRef:matrix_c MatrixMultiplyAccumulateOperands?
OpBitwiseFunctionINTEL;6242;;TernaryBitwiseFunctionINTEL;;IdResultType IdResult IdRef:a IdRef:b IdRef:c IdRef:lutindex
OpUntypedVariableLengthArrayINTEL;6244;;UntypedVariableLengthArrayINTEL;;IdResultType IdResult IdRef:element_type IdRef:length
OpConditionalExtensionINTEL;6248;;SpecConditionalINTEL;;IdRef:condition LiteralString:name
OpConditionalEntryPointINTEL;6249;;SpecConditionalINTEL;;IdRef:condition ExecutionModel IdRef:entry_point LiteralString:name IdRef*:interface
OpConditionalCapabilityINTEL;6250;;SpecConditionalINTEL;;IdRef:condition Capability:capability
OpSpecConstantTargetINTEL;6251;;FunctionVariantsINTEL;;IdResultType IdResult LiteralInteger:target LiteralInteger*:features
OpSpecConstantArchitectureINTEL;6252;;FunctionVariantsINTEL;;IdResultType IdResult LiteralInteger:category LiteralInteger:family LiteralInteger:opcode LiteralInteger:architecture
OpSpecConstantCapabilitiesINTEL;6253;;FunctionVariantsINTEL;;IdResultType IdResult Capability*:capabilities
OpConditionalCopyObjectINTEL;6254;;SpecConditionalINTEL;;IdResultType IdResult IdRef*:condition_0
OpGroupIMulKHR;6401;;GroupUniformArithmeticKHR;;IdResultType IdResult IdScope:execution GroupOperation:operation IdRef:x
OpGroupFMulKHR;6402;;GroupUniformArithmeticKHR;;IdResultType IdResult IdScope:execution GroupOperation:operation IdRef:x
OpGroupBitwiseAndKHR;6403;;GroupUniformArithmeticKHR;;IdResultType IdResult IdScope:execution GroupOperation:operation IdRef:x
OpGroupBitwiseOrKHR;6404;;GroupUniformArithmeticKHR;;IdResultType IdResult IdScope:execution GroupOperation:operation IdRef:x
OpGroupBitwiseXorKHR;6405;;GroupUniformArithmeticKHR;;IdResultType IdResult IdScope:execution GroupOperation:operation IdRef:x
OpGroupLogicalAndKHR;6406;;GroupUniformArithmeticKHR;;IdResultType IdResult IdScope:execution GroupOperation:operation IdRef:x
OpGroupLogicalOrKHR;6407;;GroupUniformArithmeticKHR;;IdResultType IdResult IdScope:execution GroupOperation:operation IdRef:x
OpGroupLogicalXorKHR;6408;;GroupUniformArithmeticKHR;;IdResultType IdResult IdScope:execution GroupOperation:operation IdRef:x
OpRoundFToTF32INTEL;6426;;TensorFloat32RoundingINTEL;;IdResultType IdResult IdRef:float_value
OpMaskedGatherINTEL;6428;;MaskedGatherScatterINTEL;;IdResultType IdResult IdRef:ptrvector LiteralInteger:alignment IdRef:mask IdRef:fillempty
OpMaskedScatterINTEL;6429;;MaskedGatherScatterINTEL;;IdRef:inputvector IdRef:ptrvector LiteralInteger:alignment IdRef:mask
OpConvertHandleToImageINTEL;6529;;BindlessImagesINTEL;;IdResultType IdResult IdRef:operand
OpConvertHandleToSamplerINTEL;6530;;BindlessImagesINTEL;;IdResultType IdResult IdRef:operand
OpConvertHandleToSampledImageINTEL;6531;;BindlessImagesINTEL;;IdResultType IdResult IdRef:operand
OpFDot2MixAcc32VALVE;6916;;DotProductFloat16AccFloat32VALVE DotProductBFloat16AccVALVE;;IdResultType IdResult IdRef:vector_1 IdRef:vector_2 IdRef:accumulator
OpFDot2MixAcc16VALVE;6917;;DotProductFloat16AccFloat16VALVE DotProductBFloat16AccVALVE;;IdResultType IdResult IdRef:vector_1 IdRef:vector_2 IdRef:accumulator
OpFDot4MixAcc32VALVE;6918;;DotProductFloat8AccFloat32VALVE;;IdResultType IdResult IdRef:vector_1 IdRef:vector_2 IdRef:accumulator
OpCooperativeMatrixLoadCheckedINTEL;6193;;CooperativeMatrixCheckedInstructionsINTEL;;IdResultType IdResult IdRef:pointer IdRef:x_offset IdRef:y_offset IdRef:layout IdRef:height IdRef:width IdRef?:stride MemoryAccess?
OpCooperativeMatrixStoreCheckedINTEL;6194;;CooperativeMatrixCheckedInstructionsINTEL;;IdRef:pointer IdRef:x_offset IdRef:y_offset IdRef:object IdRef:layout IdRef:height IdRef:width IdRef?:stride MemoryAccess?
OpCooperativeMatrixConstructCheckedINTEL;6195;;CooperativeMatrixCheckedInstructionsINTEL;;IdResultType IdResult IdRef:x_offset IdRef:y_offset IdRef:height IdRef:width IdRef:value
OpPredicatedLoadINTEL;6258;;PredicatedIOINTEL;;IdResultType IdResult IdRef:pointer IdRef:predicate IdRef:default_value MemoryAccess?
OpPredicatedStoreINTEL;6259;;PredicatedIOINTEL;;IdRef:pointer IdRef:object IdRef:predicate MemoryAccess?
OpCooperativeMatrixPrefetchINTEL;6449;;CooperativeMatrixPrefetchINTEL;;IdRef:pointer IdRef:rows IdRef:columns LiteralInteger IdRef:layout IdRef?:stride MemoryAccess?
OpCooperativeMatrixGetElementCoordINTEL;6440;;CooperativeMatrixInvocationInstructionsINTEL;;IdResultType IdResult IdRef:matrix IdRef:index
""",
    "GLSL.std.450": """\
Round;1;1.0;;;IdRef:x
RoundEven;2;1.0;;;IdRef:x
Trunc;3;1.0;;;IdRef:x
FAbs;4;1.0;;;IdRef:x
SAbs;5;1.0;;;IdRef:x
FSign;6;1.0;;;IdRef:x
SSign;7;1.0;;;IdRef:x
Floor;8;1.0;;;IdRef:x
Ceil;9;1.0;;;IdRef:x
Fract;10;1.0;;;IdRef:x
Radians;11;1.0;;;IdRef:degrees
Degrees;12;1.0;;;IdRef:radians
Sin;13;1.0;;;IdRef:x
Cos;14;1.0;;;IdRef:x
Tan;15;1.0;;;IdRef:x
Asin;16;1.0;;;IdRef:x
Acos;17;1.0;;;IdRef:x
Atan;18;1.0;;;IdRef:y_over_x
Sinh;19;1.0;;;IdRef:x
Cosh;20;1.0;;;IdRef:x
Tanh;21;1.0;;;IdRef:x
Asinh;22;1.0;;;IdRef:x
Acosh;23;1.0;;;IdRef:x
Atanh;24;1.0;;;IdRef:x
Atan2;25;1.0;;;IdRef:y IdRef:x
Pow;26;1.0;;;IdRef:x IdRef:y
Exp;27;1.0;;;IdRef:x
Log;28;1.0;;;IdRef:x
Exp2;29;1.0;;;IdRef:x
Log2;30;1.0;;;IdRef:x
Sqrt;31;1.0;;;IdRef:x
InverseSqrt;32;1.0;;;IdRef:x
Determinant;33;1.0;;;IdRef:x
MatrixInverse;34;1.0;;;IdRef:x
Modf;35;1.0;;;IdRef:x IdRef:i
ModfStruct;36;1.0;;;IdRef:x
FMin;37;1.0;;;IdRef:x IdRef:y
UMin;38;1.0;;;IdRef:x IdRef:y
SMin;39;1.0;;;IdRef:x IdRef:y
FMax;40;1.0;;;IdRef:x IdRef:y
UMax;41;1.0;;;IdRef:x IdRef:y
SMax;42;1.0;;;IdRef:x IdRef:y
FClamp;43;1.0;;;IdRef:x IdRef:minval IdRef:maxval
UClamp;44;1.0;;;IdRef:x IdRef:minval IdRef:maxval
SClamp;45;1.0;;;IdRef:x IdRef:minval IdRef:maxval
FMix;46;1.0;;;IdRef:x IdRef:y IdRef:a
IMix;47;1.0;;;IdRef:x IdRef:y IdRef:a
Step;48;1.0;;;IdRef:edge IdRef:x
SmoothStep;49;1.0;;;IdRef:edge0 IdRef:edge1 IdRef:x
Fma;50;1.0;;;IdRef:a IdRef:b IdRef:c
Frexp;51;1.0;;;IdRef:x IdRef:exp
FrexpStruct;52;1.0;;;IdRef:x
Ldexp;53;1.0;;;IdRef:x IdRef:exp
PackSnorm4x8;54;1.0;;;IdRef:v
PackUnorm4x8;55;1.0;;;IdRef:v
PackSnorm2x16;56;1.0;;;IdRef:v
PackUnorm2x16;57;1.0;;;IdRef:v
PackHalf2x16;58;1.0;;;IdRef:v
PackDouble2x32;59;1.0;Float64;;IdRef:v
UnpackSnorm2x16;60;1.0;;;IdRef:p
UnpackUnorm2x16;61;1.0;;;IdRef:p
UnpackHalf2x16;62;1.0;;;IdRef:v
UnpackSnorm4x8;63;1.0;;;IdRef:p
UnpackUnorm4x8;64;1.0;;;IdRef:p
UnpackDouble2x32;65;1.0;Float64;;IdRef:v
Length;66;1.0;;;IdRef:x
Distance;67;1.0;;;IdRef:p0 IdRef:p1
Cross;68;1.0;;;IdRef:x IdRef:y
Normalize;69;1.0;;;IdRef:x
FaceForward;70;1.0;;;IdRef:n IdRef:i IdRef:nref
Reflect;71;1.0;;;IdRef:i IdRef:n
Refract;72;1.0;;;IdRef:i IdRef:n IdRef:eta
FindILsb;73;1.0;;;IdRef:value
FindSMsb;74;1.0;;;IdRef:value
FindUMsb;75;1.0;;;IdRef:value
InterpolateAtCentroid;76;1.0;InterpolationFunction;;IdRef:interpolant
InterpolateAtSample;77;1.0;InterpolationFunction;;IdRef:interpolant IdRef:sample
InterpolateAtOffset;78;1.0;InterpolationFunction;;IdRef:interpolant IdRef:offset
NMin;79;1.0;;;IdRef:x IdRef:y
NMax;80;1.0;;;IdRef:x IdRef:y
NClamp;81;1.0;;;IdRef:x IdRef:minval IdRef:maxval
""",
    "OpenCL.std": """\
acos;0;1.0;;;IdRef:x
acosh;1;1.0;;;IdRef:x
acospi;2;1.0;;;IdRef:x
asin;3;1.0;;;IdRef:x
asinh;4;1.0;;;IdRef:x
asinpi;5;1.0;;;IdRef:x
atan;6;1.0;;;IdRef:x
atan2;7;1.0;;;IdRef:y IdRef:x
atanh;8;1.0;;;IdRef:x
atanpi;9;1.0;;;IdRef:x
atan2pi;10;1.0;;;IdRef:y IdRef:x
cbrt;11;1.0;;;IdRef:x
ceil;12;1.0;;;IdRef:x
copysign;13;1.0;;;IdRef:x IdRef:y
cos;14;1.0;;;IdRef:x
cosh;15;1.0;;;IdRef:x
cospi;16;1.0;;;IdRef:x
erfc;17;1.0;;;IdRef:x
erf;18;1.0;;;IdRef:x
exp;19;1.0;;;IdRef:x
exp2;20;1.0;;;IdRef:x
exp10;21;1.0;;;IdRef:x
expm1;22;1.0;;;IdRef:x
fabs;23;1.0;;;IdRef:x
fdim;24;1.0;;;IdRef:x IdRef:y
floor;25;1.0;;;IdRef:x
fma;26;1.0;;;IdRef:a IdRef:b IdRef:c
fmax;27;1.0;;;IdRef:x IdRef:y
fmin;28;1.0;;;IdRef:x IdRef:y
fmod;29;1.0;;;IdRef:x IdRef:y
fract;30;1.0;;;IdRef:x IdRef:ptr
frexp;31;1.0;;;IdRef:x IdRef:exp
hypot;32;1.0;;;IdRef:x IdRef:y
ilogb;33;1.0;;;IdRef:x
ldexp;34;1.0;;;IdRef:x IdRef:k
lgamma;35;1.0;;;IdRef:x
lgamma_r;36;1.0;;;IdRef:x IdRef:signp
log;37;1.0;;;IdRef:x
log2;38;1.0;;;IdRef:x
log10;39;1.0;;;IdRef:x
log1p;40;1.0;;;IdRef:x
logb;41;1.0;;;IdRef:x
mad;42;1.0;;;IdRef:a IdRef:b IdRef:c
maxmag;43;1.0;;;IdRef:x IdRef:y
minmag;44;1.0;;;IdRef:x IdRef:y
modf;45;1.0;;;IdRef:x IdRef:iptr
nan;46;1.0;;;IdRef:nancode
nextafter;47;1.0;;;IdRef:x IdRef:y
pow;48;1.0;;;IdRef:x IdRef:y
pown;49;1.0;;;IdRef:x IdRef:y
powr;50;1.0;;;IdRef:x IdRef:y
remainder;51;1.0;;;IdRef:x IdRef:y
remquo;52;1.0;;;IdRef:x IdRef:y IdRef:quo
rint;53;1.0;;;IdRef:x
rootn;54;1.0;;;IdRef:x IdRef:y
round;55;1.0;;;IdRef:x
rsqrt;56;1.0;;;IdRef:x
sin;57;1.0;;;IdRef:x
sincos;58;1.0;;;IdRef:x IdRef:cosval
sinh;59;1.0;;;IdRef:x
sinpi;60;1.0;;;IdRef:x
sqrt;61;1.0;;;IdRef:x
tan;62;1.0;;;IdRef:x
tanh;63;1.0;;;IdRef:x
tanpi;64;1.0;;;IdRef:x
tgamma;65;1.0;;;IdRef:x
trunc;66;1.0;;;IdRef:x
half_cos;67;1.0;;;IdRef:x
half_divide;68;1.0;;;IdRef:x IdRef:y
half_exp;69;1.0;;;IdRef:x
half_exp2;70;1.0;;;IdRef:x
half_exp10;71;1.0;;;IdRef:x
half_log;72;1.0;;;IdRef:x
half_log2;73;1.0;;;IdRef:x
half_log10;74;1.0;;;IdRef:x
half_powr;75;1.0;;;IdRef:x IdRef:y
half_recip;76;1.0;;;IdRef:x
half_rsqrt;77;1.0;;;IdRef:x
half_sin;78;1.0;;;IdRef:x
half_sqrt;79;1.0;;;IdRef:x
half_tan;80;1.0;;;IdRef:x
native_cos;81;1.0;;;IdRef:x
native_divide;82;1.0;;;IdRef:x IdRef:y
native_exp;83;1.0;;;IdRef:x
native_exp2;84;1.0;;;IdRef:x
native_exp10;85;1.0;;;IdRef:x
native_log;86;1.0;;;IdRef:x
native_log2;87;1.0;;;IdRef:x
native_log10;88;1.0;;;IdRef:x
native_powr;89;1.0;;;IdRef:x IdRef:y
native_recip;90;1.0;;;IdRef:x
native_rsqrt;91;1.0;;;IdRef:x
native_sin;92;1.0;;;IdRef:x
native_sqrt;93;1.0;;;IdRef:x
native_tan;94;1.0;;;IdRef:x
fclamp;95;1.0;;;IdRef:x IdRef:minval IdRef:maxval
degrees;96;1.0;;;IdRef:radians
fmax_common;97;1.0;;;IdRef:x IdRef:y
fmin_common;98;1.0;;;IdRef:x IdRef:y
mix;99;1.0;;;IdRef:x IdRef:y IdRef:a
radians;100;1.0;;;IdRef:degrees
step;101;1.0;;;IdRef:edge IdRef:x
smoothstep;102;1.0;;;IdRef:edge0 IdRef:edge1 IdRef:x
sign;103;1.0;;;IdRef:x
cross;104;1.0;;;IdRef:p0 IdRef:p1
distance;105;1.0;;;IdRef:p0 IdRef:p1
length;106;1.0;;;IdRef:p
normalize;107;1.0;;;IdRef:p
fast_distance;108;1.0;;;IdRef:p0 IdRef:p1
fast_length;109;1.0;;;IdRef:p
fast_normalize;110;1.0;;;IdRef:p
s_abs;141;1.0;;;IdRef:x
s_abs_diff;142;1.0;;;IdRef:x IdRef:y
s_add_sat;143;1.0;;;IdRef:x IdRef:y
u_add_sat;144;1.0;;;IdRef:x IdRef:y
s_hadd;145;1.0;;;IdRef:x IdRef:y
u_hadd;146;1.0;;;IdRef:x IdRef:y
s_rhadd;147;1.0;;;IdRef:x IdRef:y
u_rhadd;148;1.0;;;IdRef:x IdRef:y
s_clamp;149;1.0;;;IdRef:x IdRef:minval IdRef:maxval
u_clamp;150;1.0;;;IdRef:x IdRef:minval IdRef:maxval
clz;151;1.0;;;IdRef:x
ctz;152;1.0;;;IdRef:x
s_mad_hi;153;1.0;;;IdRef:a IdRef:b IdRef:c
u_mad_sat;154;1.0;;;IdRef:x IdRef:y IdRef:z
s_mad_sat;155;1.0;;;IdRef:x IdRef:y IdRef:z
s_max;156;1.0;;;IdRef:x IdRef:y
u_max;157;1.0;;;IdRef:x IdRef:y
s_min;158;1.0;;;IdRef:x IdRef:y
u_min;159;1.0;;;IdRef:x IdRef:y
s_mul_hi;160;1.0;;;IdRef:x IdRef:y
rotate;161;1.0;;;IdRef:v IdRef:i
s_sub_sat;162;1.0;;;IdRef:x IdRef:y
u_sub_sat;163;1.0;;;IdRef:x IdRef:y
u_upsample;164;1.0;;;IdRef:hi IdRef:lo
s_upsample;165;1.0;;;IdRef:hi IdRef:lo
popcount;166;1.0;;;IdRef:x
s_mad24;167;1.0;;;IdRef:x IdRef:y IdRef:z
u_mad24;168;1.0;;;IdRef:x IdRef:y IdRef:z
s_mul24;169;1.0;;;IdRef:x IdRef:y
u_mul24;170;1.0;;;IdRef:x IdRef:y
vloadn;171;1.0;;;IdRef:offset IdRef:p LiteralInteger:n
vstoren;172;1.0;;;IdRef:data IdRef:offset IdRef:p
vload_half;173;1.0;;;IdRef:offset IdRef:p
vload_halfn;174;1.0;;;IdRef:offset IdRef:p LiteralInteger:n
vstore_half;175;1.0;;;IdRef:data IdRef:offset IdRef:p
vstore_half_r;176;1.0;;;IdRef:data IdRef:offset IdRef:p FPRoundingMode:mode
vstore_halfn;177;1.0;;;IdRef:data IdRef:offset IdRef:p
vstore_halfn_r;178;1.0;;;IdRef:data IdRef:offset IdRef:p FPRoundingMode:mode
vloada_halfn;179;1.0;;;IdRef:offset IdRef:p LiteralInteger:n
vstorea_halfn;180;1.0;;;IdRef:data IdRef:offset IdRef:p
vstorea_halfn_r;181;1.0;;;IdRef:data IdRef:offset IdRef:p FPRoundingMode:mode
shuffle;182;1.0;;;IdRef:x IdRef:shuffle_mask
shuffle2;183;1.0;;;IdRef:x IdRef:y IdRef:shuffle_mask
printf;184;1.0;;;IdRef:format IdRef*:additional_arguments
prefetch;185;1.0;;;IdRef:ptr IdRef:num_elements
bitselect;186;1.0;;;IdRef:a IdRef:b IdRef:c
select;187;1.0;;;IdRef:a IdRef:b IdRef:c
u_abs;201;1.0;;;IdRef:x
u_abs_diff;202;1.0;;;IdRef:x IdRef:y
u_mul_hi;203;1.0;;;IdRef:x IdRef:y
u_mad_hi;204;1.0;;;IdRef:a IdRef:b IdRef:c
""",
}

VALUE_ENUMS = {
    "SourceLanguage": """\
Unknown;0;1.0;;;
ESSL;1;1.0;;;
GLSL;2;1.0;;;
OpenCL_C;3;1.0;;;
OpenCL_CPP;4;1.0;;;
HLSL;5;1.0;;;
CPP_for_OpenCL;6;1.0;;;
SYCL;7;1.0;;;
HERO_C;8;1.0;;;
NZSL;9;1.0;;;
WGSL;10;1.0;;;
Slang;11;1.0;;;
Zig;12;1.0;;;
Rust;13;1.0;;;
""",
    "ExecutionModel": """\
Vertex;0;1.0;Shader;;
TessellationControl;1;1.0;Tessellation;;
TessellationEvaluation;2;1.0;Tessellation;;
Geometry;3;1.0;Geometry;;
Fragment;4;1.0;Shader;;
GLCompute;5;1.0;Shader;;
Kernel;6;1.0;Kernel;;
TaskNV;5267;;MeshShadingNV;;
MeshNV;5268;;MeshShadingNV;;
RayGenerationKHR RayGenerationNV;5313;;RayTracingNV RayTracingKHR;;
IntersectionKHR IntersectionNV;5314;;RayTracingNV RayTracingKHR;;
AnyHitKHR AnyHitNV;5315;;RayTracingNV RayTracingKHR;;
ClosestHitKHR ClosestHitNV;5316;;RayTracingNV RayTracingKHR;;
MissKHR MissNV;5317;;RayTracingNV RayTracingKHR;;
CallableKHR CallableNV;5318;;RayTracingNV RayTracingKHR;;
TaskEXT;5364;;MeshShadingEXT;;
MeshEXT;5365;;MeshShadingEXT;;
""",
    "AddressingModel": """\
Logical;0;1.0;;;
Physical32;1;1.0;Addresses;;
Physical64;2;1.0;Addresses;;
PhysicalStorageBuffer64 PhysicalStorageBuffer64EXT;5348;1.5;PhysicalStorageBufferAddresses;SPV_EXT_physical_storage_buffer SPV_KHR_physical_storage_buffer;
""",
    "MemoryModel": """\
Simple;0;1.0;Shader;;
GLSL450;1;1.0;Shader;;
OpenCL;2;1.0;Kernel;;
Vulkan VulkanKHR;3;1.5;VulkanMemoryModel;SPV_KHR_vulkan_memory_model;
""",
    "ExecutionMode": """\
Invocations;0;1.0;Geometry;;LiteralInteger:number_of_invocation
SpacingEqual;1;1.0;Tessellation;;
SpacingFractionalEven;2;1.0;Tessellation;;
SpacingFractionalOdd;3;1.0;Tessellation;;
VertexOrderCw;4;1.0;Tessellation;;
VertexOrderCcw;5;1.0;Tessellation;;
PixelCenterInteger;6;1.0;Shader;;
OriginUpperLeft;7;1.0;Shader;;
OriginLowerLeft;8;1.0;Shader;;
EarlyFragmentTests;9;1.0;Shader;;
PointMode;10;1.0;Tessellation;;
Xfb;11;1.0;TransformFeedback;;
DepthReplacing;12;1.0;Shader;;
DepthGreater;14;1.0;Shader;;
DepthLess;15;1.0;Shader;;
DepthUnchanged;16;1.0;Shader;;
LocalSize;17;1.0;;;LiteralInteger:x_size LiteralInteger:y_size LiteralInteger:z_size
LocalSizeHint;18;1.0;Kernel;;LiteralInteger:x_size LiteralInteger:y_size LiteralInteger:z_size
InputPoints;19;1.0;Geometry;;
InputLines;20;1.0;Geometry;;
InputLinesAdjacency;21;1.0;Geometry;;
Triangles;22;1.0;Geometry Tessellation;;
InputTrianglesAdjacency;23;1.0;Geometry;;
Quads;24;1.0;Tessellation;;
Isolines;25;1.0;Tessellation;;
OutputVertices;26;1.0;Geometry Tessellation MeshShadingNV MeshShadingEXT;;LiteralInteger:vertex_count
OutputPoints;27;1.0;Geometry MeshShadingNV MeshShadingEXT;;
OutputLineStrip;28;1.0;Geometry;;
OutputTriangleStrip;29;1.0;Geometry;;
VecTypeHint;30;1.0;Kernel;;LiteralInteger:vector_type
ContractionOff;31;1.0;Kernel;;
Initializer;33;1.1;Kernel;;
Finalizer;34;1.1;Kernel;;
SubgroupSize;35;1.1;SubgroupDispatch;;LiteralInteger:subgroup_size
SubgroupsPerWorkgroup;36;1.1;SubgroupDispatch;;LiteralInteger:subgroups_per_workgroup
SubgroupsPerWorkgroupId;37;1.2;SubgroupDispatch;;IdRef:subgroups_per_workgroup
LocalSizeId;38;1.2;;;IdRef:x_size IdRef:y_size IdRef:z_size
LocalSizeHintId;39;1.2;Kernel;;IdRef:x_size_hint IdRef:y_size_hint IdRef:z_size_hint
NonCoherentColorAttachmentReadEXT;4169;;TileImageColorReadAccessEXT;;
NonCoherentDepthAttachmentReadEXT;4170;;TileImageDepthReadAccessEXT;;
NonCoherentStencilAttachmentReadEXT;4171;;TileImageStencilReadAccessEXT;;
SubgroupUniformControlFlowKHR;4421;;Shader;SPV_KHR_subgroup_uniform_control_flow;
PostDepthCoverage;4446;;SampleMaskPostDepthCoverage;SPV_KHR_post_depth_coverage;
DenormPreserve;4459;1.4;DenormPreserve;SPV_KHR_float_controls;LiteralInteger:target_width
DenormFlushToZero;4460;1.4;DenormFlushToZero;SPV_KHR_float_controls;LiteralInteger:target_width
SignedZeroInfNanPreserve;4461;1.4;SignedZeroInfNanPreserve;SPV_KHR_float_controls;LiteralInteger:target_width
RoundingModeRTE;4462;1.4;RoundingModeRTE;SPV_KHR_float_controls;LiteralInteger:target_width
RoundingModeRTZ;4463;1.4;RoundingModeRTZ;SPV_KHR_float_controls;LiteralInteger:target_width
NonCoherentTileAttachmentReadQCOM;4489;;TileShadingQCOM;;
TileShadingRateQCOM;4490;;TileShadingQCOM;;LiteralInteger:x_rate LiteralInteger:y_rate LiteralInteger:z_rate
EarlyAndLateFragmentTestsAMD;5017;;Shader;SPV_AMD_shader_early_and_late_fragment_tests;
StencilRefReplacingEXT;5027;;StencilExportEXT;SPV_EXT_shader_stencil_export;
CoalescingAMDX;5069;;ShaderEnqueueAMDX;;
IsApiEntryAMDX;5070;;ShaderEnqueueAMDX;;IdRef:is_entry
MaxNodeRecursionAMDX;5071;;ShaderEnqueueAMDX;;IdRef:number_of_recursions
StaticNumWorkgroupsAMDX;5072;;ShaderEnqueueAMDX;;IdRef:x_size IdRef:y_size IdRef:z_size
ShaderIndexAMDX;5073;;ShaderEnqueueAMDX;;IdRef:shader_index
MaxNumWorkgroupsAMDX;5077;;ShaderEnqueueAMDX;;IdRef:x_size IdRef:y_size IdRef:z_size
StencilRefUnchangedFrontAMD;5079;;StencilExportEXT;SPV_AMD_shader_early_and_late_fragment_tests SPV_EXT_shader_stencil_export;
StencilRefGreaterFrontAMD;5080;;StencilExportEXT;SPV_AMD_shader_early_and_late_fragment_tests SPV_EXT_shader_stencil_export;
StencilRefLessFrontAMD;5081;;StencilExportEXT;SPV_AMD_shader_early_and_late_fragment_tests SPV_EXT_shader_stencil_export;
StencilRefUnchangedBackAMD;5082;;StencilExportEXT;SPV_AMD_shader_early_and_late_fragment_tests SPV_EXT_shader_stencil_export;
StencilRefGreaterBackAMD;5083;;StencilExportEXT;SPV_AMD_shader_early_and_late_fragment_tests SPV_EXT_shader_stencil_export;
StencilRefLessBackAMD;5084;;StencilExportEXT;SPV_AMD_shader_early_and_late_fragment_tests SPV_EXT_shader_stencil_export;
QuadDerivativesKHR;5088;;QuadControlKHR;;
RequireFullQuadsKHR;5089;;QuadControlKHR;;
SharesInputWithAMDX;5102;;ShaderEnqueueAMDX;;IdRef:node_name IdRef:shader_index
ArithmeticPoisonKHR;5157;;PoisonFreezeKHR;;
OutputLinesEXT OutputLinesNV;5269;;MeshShadingNV MeshShadingEXT;SPV_NV_mesh_shader SPV_EXT_mesh_shader;
OutputPrimitivesEXT OutputPrimitivesNV;5270;;MeshShadingNV MeshShadingEXT;SPV_NV_mesh_shader SPV_EXT_mesh_shader;LiteralInteger:primitive_count
DerivativeGroupQuadsKHR DerivativeGroupQuadsNV;5289;;ComputeDerivativeGroupQuadsKHR;SPV_NV_compute_shader_derivatives SPV_KHR_compute_shader_derivatives;
DerivativeGroupLinearKHR DerivativeGroupLinearNV;5290;;ComputeDerivativeGroupLinearKHR;SPV_NV_compute_shader_derivatives SPV_KHR_compute_shader_derivatives;
OutputTrianglesEXT OutputTrianglesNV;5298;;MeshShadingNV MeshShadingEXT;SPV_NV_mesh_shader SPV_EXT_mesh_shader;
PixelInterlockOrderedEXT;5366;;FragmentShaderPixelInterlockEXT;SPV_EXT_fragment_shader_interlock;
PixelInterlockUnorderedEXT;5367;;FragmentShaderPixelInterlockEXT;SPV_EXT_fragment_shader_interlock;
SampleInterlockOrderedEXT;5368;;FragmentShaderSampleInterlockEXT;SPV_EXT_fragment_shader_interlock;
SampleInterlockUnorderedEXT;5369;;FragmentShaderSampleInterlockEXT;SPV_EXT_fragment_shader_interlock;
ShadingRateInterlockOrderedEXT;5370;;FragmentShaderShadingRateInterlockEXT;SPV_EXT_fragment_shader_interlock;
ShadingRateInterlockUnorderedEXT;5371;;FragmentShaderShadingRateInterlockEXT;SPV_EXT_fragment_shader_interlock;
Shader64BitIndexingEXT;5427;;Shader64BitIndexingEXT;;
SharedLocalMemorySizeINTEL;5618;;VectorComputeINTEL;;LiteralInteger:size
RoundingModeRTPINTEL;5620;;RoundToInfinityINTEL;;LiteralInteger:target_width
RoundingModeRTNINTEL;5621;;RoundToInfinityINTEL;;LiteralInteger:target_width
FloatingPointModeALTINTEL;5622;;RoundToInfinityINTEL;;LiteralInteger:target_width
FloatingPointModeIEEEINTEL;5623;;RoundToInfinityINTEL;;LiteralInteger:target_width
MaxWorkgroupSizeINTEL;5893;;KernelAttributesINTEL;SPV_INTEL_kernel_attributes;LiteralInteger:max_x_size LiteralInteger:max_y_size LiteralInteger:max_z_size
MaxWorkDimINTEL;5894;;KernelAttributesINTEL;SPV_INTEL_kernel_attributes;LiteralInteger:max_dimensions
NoGlobalOffsetINTEL;5895;;KernelAttributesINTEL;SPV_INTEL_kernel_attributes;
NumSIMDWorkitemsINTEL;5896;;FPGAKernelAttributesINTEL;SPV_INTEL_kernel_attributes;LiteralInteger:vector_width
SchedulerTargetFmaxMhzINTEL;5903;;FPGAKernelAttributesINTEL;;LiteralInteger:target_fmax
MaximallyReconvergesKHR;6023;;Shader;SPV_KHR_maximal_reconvergence;
FPFastMathDefault;6028;;FloatControls2;;IdRef:target_type IdRef:fast_math_mode
StreamingInterfaceINTEL;6154;;FPGAKernelAttributesINTEL;;LiteralInteger:stallfreereturn
RegisterMapInterfaceINTEL;6160;;FPGAKernelAttributesv2INTEL;;LiteralInteger:waitfordonewrite
NamedBarrierCountINTEL;6417;;VectorComputeINTEL;;LiteralInteger:barrier_count
MaximumRegistersINTEL;6461;;RegisterLimitsINTEL;;LiteralInteger:number_of_registers
MaximumRegistersIdINTEL;6462;;RegisterLimitsINTEL;;IdRef:number_of_registers
NamedMaximumRegistersINTEL;6463;;RegisterLimitsINTEL;;NamedMaximumNumberOfRegisters:named_maximum_number_of_registers
""",
    "StorageClass": """\
UniformConstant;0;1.0;;;
Input;1;1.0;;;
Uniform;2;1.0;Shader;;
Output;3;1.0;Shader;;
Workgroup;4;1.0;;;
CrossWorkgroup;5;1.0;;;
Private;6;1.0;Shader VectorComputeINTEL;;
Function;7;1.0;;;
Generic;8;1.0;GenericPointer;;
PushConstant;9;1.0;Shader;;
AtomicCounter;10;1.0;AtomicStorage;;
Image;11;1.0;;;
StorageBuffer;12;1.3;Shader;SPV_KHR_storage_buffer_storage_class SPV_KHR_variable_pointers;
TileImageEXT;4172;;TileImageColorReadAccessEXT;;
TileAttachmentQCOM;4491;;TileShadingQCOM;;
NodePayloadAMDX;5068;;ShaderEnqueueAMDX;;
CallableDataKHR CallableDataNV;5328;;RayTracingNV RayTracingKHR;SPV_NV_ray_tracing SPV_KHR_ray_tracing;
IncomingCallableDataKHR IncomingCallableDataNV;5329;;RayTracingNV RayTracingKHR;SPV_NV_ray_tracing SPV_KHR_ray_tracing;
RayPayloadKHR RayPayloadNV;5338;;RayTracingNV RayTracingKHR;SPV_NV_ray_tracing SPV_KHR_ray_tracing;
HitAttributeKHR HitAttributeNV;5339;;RayTracingNV RayTracingKHR;SPV_NV_ray_tracing SPV_KHR_ray_tracing;
IncomingRayPayloadKHR IncomingRayPayloadNV;5342;;RayTracingNV RayTracingKHR;SPV_NV_ray_tracing SPV_KHR_ray_tracing;
ShaderRecordBufferKHR ShaderRecordBufferNV;5343;;RayTracingNV RayTracingKHR;SPV_NV_ray_tracing SPV_KHR_ray_tracing;
PhysicalStorageBuffer PhysicalStorageBufferEXT;5349;1.5;PhysicalStorageBufferAddresses;SPV_EXT_physical_storage_buffer SPV_KHR_physical_storage_buffer;
HitObjectAttributeNV;5385;;ShaderInvocationReorderNV;;
TaskPayloadWorkgroupEXT;5402;1.4;MeshShadingEXT;SPV_EXT_mesh_shader;
HitObjectAttributeEXT;5411;;ShaderInvocationReorderEXT;;
CodeSectionINTEL;5605;;FunctionPointersINTEL;SPV_INTEL_function_pointers;
DeviceOnlyALTERA DeviceOnlyINTEL;5936;;USMStorageClassesALTERA;;
HostOnlyALTERA HostOnlyINTEL;5937;;USMStorageClassesALTERA;;
""",
    "Dim": """\
1D;0;1.0;Sampled1D;;
2D;1;1.0;;;
3D;2;1.0;;;
Cube;3;1.0;Shader;;
Rect;4;1.0;SampledRect;;
Buffer;5;1.0;SampledBuffer;;
SubpassData;6;1.0;InputAttachment;;
TileImageDataEXT;4173;;TileImageColorReadAccessEXT;;
""",
    "SamplerAddressingMode": """\
None;0;1.0;;;
ClampToEdge;1;1.0;;;
Clamp;2;1.0;;;
Repeat;3;1.0;;;
RepeatMirrored;4;1.0;;;
""",
    "SamplerFilterMode": """\
Nearest;0;1.0;;;
Linear;1;1.0;;;
""",
    "ImageFormat": """\
Unknown;0;1.0;;;
Rgba32f;1;1.0;Shader;;
Rgba16f;2;1.0;Shader;;
R32f;3;1.0;Shader;;
Rgba8;4;1.0;Shader;;
Rgba8Snorm;5;1.0;Shader;;
Rg32f;6;1.0;StorageImageExtendedFormats;;
Rg16f;7;1.0;StorageImageExtendedFormats;;
R11fG11fB10f;8;1.0;StorageImageExtendedFormats;;
R16f;9;1.0;StorageImageExtendedFormats;;
Rgba16;10;1.0;StorageImageExtendedFormats;;
Rgb10A2;11;1.0;StorageImageExtendedFormats;;
Rg16;12;1.0;StorageImageExtendedFormats;;
Rg8;13;1.0;StorageImageExtendedFormats;;
R16;14;1.0;StorageImageExtendedFormats;;
R8;15;1.0;StorageImageExtendedFormats;;
Rgba16Snorm;16;1.0;StorageImageExtendedFormats;;
Rg16Snorm;17;1.0;StorageImageExtendedFormats;;
Rg8Snorm;18;1.0;StorageImageExtendedFormats;;
R16Snorm;19;1.0;StorageImageExtendedFormats;;
R8Snorm;20;1.0;StorageImageExtendedFormats;;
Rgba32i;21;1.0;Shader;;
Rgba16i;22;1.0;Shader;;
Rgba8i;23;1.0;Shader;;
R32i;24;1.0;Shader;;
Rg32i;25;1.0;StorageImageExtendedFormats;;
Rg16i;26;1.0;StorageImageExtendedFormats;;
Rg8i;27;1.0;StorageImageExtendedFormats;;
R16i;28;1.0;StorageImageExtendedFormats;;
R8i;29;1.0;StorageImageExtendedFormats;;
Rgba32ui;30;1.0;Shader;;
Rgba16ui;31;1.0;Shader;;
Rgba8ui;32;1.0;Shader;;
R32ui;33;1.0;Shader;;
Rgb10a2ui;34;1.0;StorageImageExtendedFormats;;
Rg32ui;35;1.0;StorageImageExtendedFormats;;
Rg16ui;36;1.0;StorageImageExtendedFormats;;
Rg8ui;37;1.0;StorageImageExtendedFormats;;
R16ui;38;1.0;StorageImageExtendedFormats;;
R8ui;39;1.0;StorageImageExtendedFormats;;
R64ui;40;1.0;Int64ImageEXT;;
R64i;41;1.0;Int64ImageEXT;;
""",
    "ImageChannelOrder": """\
R;0;1.0;;;
A;1;1.0;;;
RG;2;1.0;;;
RA;3;1.0;;;
RGB;4;1.0;;;
RGBA;5;1.0;;;
BGRA;6;1.0;;;
ARGB;7;1.0;;;
Intensity;8;1.0;;;
Luminance;9;1.0;;;
Rx;10;1.0;;;
RGx;11;1.0;;;
RGBx;12;1.0;;;
Depth;13;1.0;;;
DepthStencil;14;1.0;;;
sRGB;15;1.0;;;
sRGBx;16;1.0;;;
sRGBA;17;1.0;;;
sBGRA;18;1.0;;;
ABGR;19;1.0;;;
""",
    "ImageChannelDataType": """\
SnormInt8;0;1.0;;;
SnormInt16;1;1.0;;;
UnormInt8;2;1.0;;;
UnormInt16;3;1.0;;;
UnormShort565;4;1.0;;;
UnormShort555;5;1.0;;;
UnormInt101010;6;1.0;;;
SignedInt8;7;1.0;;;
SignedInt16;8;1.0;;;
SignedInt32;9;1.0;;;
UnsignedInt8;10;1.0;;;
UnsignedInt16;11;1.0;;;
UnsignedInt32;12;1.0;;;
HalfFloat;13;1.0;;;
Float;14;1.0;;;
UnormInt24;15;1.0;;;
UnormInt101010_2;16;1.0;;;
UnormInt10X6EXT;17;1.0;;;
UnsignedIntRaw10EXT;19;1.0;;;
UnsignedIntRaw12EXT;20;1.0;;;
UnormInt2_101010EXT;21;1.0;;;
UnsignedInt10X6EXT;22;1.0;;;
UnsignedInt12X4EXT;23;1.0;;;
UnsignedInt14X2EXT;24;1.0;;;
UnormInt12X4EXT;25;1.0;;;
UnormInt14X2EXT;26;1.0;;;
""",
    "FPRoundingMode": """\
RTE;0;1.0;;;
RTZ;1;1.0;;;
RTP;2;1.0;;;
RTN;3;1.0;;;
""",
    "FPDenormMode": """\
Preserve;0;;FunctionFloatControlINTEL;;
FlushToZero;1;;FunctionFloatControlINTEL;;
""",
    "QuantizationModes": """\
TRN;0;;ArbitraryPrecisionFixedPointALTERA;;
TRN_ZERO;1;;ArbitraryPrecisionFixedPointALTERA;;
RND;2;;ArbitraryPrecisionFixedPointALTERA;;
RND_ZERO;3;;ArbitraryPrecisionFixedPointALTERA;;
RND_INF;4;;ArbitraryPrecisionFixedPointALTERA;;
RND_MIN_INF;5;;ArbitraryPrecisionFixedPointALTERA;;
RND_CONV;6;;ArbitraryPrecisionFixedPointALTERA;;
RND_CONV_ODD;7;;ArbitraryPrecisionFixedPointALTERA;;
""",
    "FPOperationMode": """\
IEEE;0;;FunctionFloatControlINTEL;;
ALT;1;;FunctionFloatControlINTEL;;
""",
    "OverflowModes": """\
WRAP;0;;ArbitraryPrecisionFixedPointALTERA;;
SAT;1;;ArbitraryPrecisionFixedPointALTERA;;
SAT_ZERO;2;;ArbitraryPrecisionFixedPointALTERA;;
SAT_SYM;3;;ArbitraryPrecisionFixedPointALTERA;;
""",
    "LinkageType": """\
Export;0;1.0;Linkage;;
Import;1;1.0;Linkage;;
LinkOnceODR;2;;Linkage;SPV_KHR_linkonce_odr;
""",
    "AccessQualifier": """\
ReadOnly;0;1.0;Kernel;;
WriteOnly;1;1.0;Kernel;;
ReadWrite;2;1.0;Kernel;;
""",
    "HostAccessQualifier": """\
NoneINTEL;0;;GlobalVariableHostAccessINTEL;;
ReadINTEL;1;;GlobalVariableHostAccessINTEL;;
WriteINTEL;2;;GlobalVariableHostAccessINTEL;;
ReadWriteINTEL;3;;GlobalVariableHostAccessINTEL;;
""",
    "FunctionParameterAttribute": """\
Zext;0;1.0;Kernel;;
Sext;1;1.0;Kernel;;
ByVal;2;1.0;Kernel;;
Sret;3;1.0;Kernel;;
NoAlias;4;1.0;Kernel;;
NoCapture;5;1.0;Kernel;;
NoWrite;6;1.0;Kernel;;
NoReadWrite;7;1.0;Kernel;;
RuntimeAlignedALTERA RuntimeAlignedINTEL;5940;1.0;RuntimeAlignedAttributeALTERA;;
""",
    "Decoration": """\
RelaxedPrecision;0;1.0;Shader;;
SpecId;1;1.0;Shader Kernel;;LiteralInteger:specialization_constant_id
Block;2;1.0;Shader;;
BufferBlock;3;1.0-1.3;Shader;;
RowMajor;4;1.0;Matrix;;
ColMajor;5;1.0;Matrix;;
ArrayStride;6;1.0;Shader;;LiteralInteger:array_stride
MatrixStride;7;1.0;Matrix;;LiteralInteger:matrix_stride
GLSLShared;8;1.0;Shader;;
GLSLPacked;9;1.0;Shader;;
CPacked;10;1.0;Kernel;;
BuiltIn;11;1.0;;;BuiltIn
NoPerspective;13;1.0;Shader;;
Flat;14;1.0;Shader;;
Patch;15;1.0;Tessellation;;
Centroid;16;1.0;Shader;;
Sample;17;1.0;SampleRateShading;;
Invariant;18;1.0;Shader;;
Restrict;19;1.0;;;
Aliased;20;1.0;;;
Volatile;21;1.0;;;
Constant;22;1.0;Kernel;;
Coherent;23;1.0;;;
NonWritable;24;1.0;;;
NonReadable;25;1.0;;;
Uniform;26;1.0;Shader UniformDecoration;;
UniformId;27;1.4;Shader UniformDecoration;;IdScope:execution
SaturatedConversion;28;1.0;Kernel;;
Stream;29;1.0;GeometryStreams;;LiteralInteger:stream_number
Location;30;1.0;Shader;;LiteralInteger:location
Component;31;1.0;Shader;;LiteralInteger:component
Index;32;1.0;Shader;;LiteralInteger:index
Binding;33;1.0;Shader;;LiteralInteger:binding_point
DescriptorSet;34;1.0;Shader;;LiteralInteger:descriptor_set
Offset;35;1.0;Shader;;LiteralInteger:byte_offset
XfbBuffer;36;1.0;TransformFeedback;;LiteralInteger:xfb_buffer_number
XfbStride;37;1.0;TransformFeedback;;LiteralInteger:xfb_stride
FuncParamAttr;38;1.0;Kernel;;FunctionParameterAttribute:function_parameter_attribute
FPRoundingMode;39;1.0;;;FPRoundingMode:floating_point_rounding_mode
FPFastMathMode;40;1.0;Kernel FloatControls2;;FPFastMathMode:fast_math_mode
LinkageAttributes;41;1.0;Linkage;;LiteralString:name LinkageType:linkage_type
NoContraction;42;1.0;Shader;;
InputAttachmentIndex;43;1.0;InputAttachment;;LiteralInteger:attachment_index
Alignment;44;1.0;Kernel;;LiteralInteger:alignment
MaxByteOffset;45;1.1;Addresses;;LiteralInteger:max_byte_offset
AlignmentId;46;1.2;Kernel;;IdRef:alignment
MaxByteOffsetId;47;1.2;Addresses;;IdRef:max_byte_offset
SaturatedToLargestFloat8NormalConversionEXT;4216;;Float8EXT;;
NoSignedWrap;4469;1.4;;SPV_KHR_no_integer_wrap_decoration;
NoUnsignedWrap;4470;1.4;;SPV_KHR_no_integer_wrap_decoration;
WeightTextureQCOM;4487;;;SPV_QCOM_image_processing;
BlockMatchTextureQCOM;4488;;;SPV_QCOM_image_processing;
BlockMatchSamplerQCOM;4499;;;SPV_QCOM_image_processing2;
ExplicitInterpAMD;4999;;;SPV_AMD_shader_explicit_vertex_parameter;
NodeSharesPayloadLimitsWithAMDX;5019;;ShaderEnqueueAMDX;;IdRef:payload_type
NodeMaxPayloadsAMDX;5020;;ShaderEnqueueAMDX;;IdRef:max_number_of_payloads
TrackFinishWritingAMDX;5078;;ShaderEnqueueAMDX;;
PayloadNodeNameAMDX;5091;;ShaderEnqueueAMDX;;IdRef:node_name
PayloadNodeBaseIndexAMDX;5098;;ShaderEnqueueAMDX;;IdRef:base_index
PayloadNodeSparseArrayAMDX;5099;;ShaderEnqueueAMDX;;
PayloadNodeArraySizeAMDX;5100;;ShaderEnqueueAMDX;;IdRef:array_size
PayloadDispatchIndirectAMDX;5105;;ShaderEnqueueAMDX;;
ArrayStrideIdEXT;5124;;DescriptorHeapEXT;;IdRef:array_stride
OffsetIdEXT;5125;;DescriptorHeapEXT;;IdRef:byte_offset
UTFEncodedKHR;5145;;ConstantDataKHR;;
OverrideCoverageNV;5248;;SampleMaskOverrideCoverageNV;SPV_NV_sample_mask_override_coverage;
PassthroughNV;5250;;GeometryShaderPassthroughNV;SPV_NV_geometry_shader_passthrough;
ViewportRelativeNV;5252;;ShaderViewportMaskNV;;
SecondaryViewportRelativeNV;5256;;ShaderStereoViewNV;SPV_NV_stereo_view_rendering;LiteralInteger:offset
PerPrimitiveEXT PerPrimitiveNV;5271;;MeshShadingNV MeshShadingEXT;SPV_NV_mesh_shader SPV_EXT_mesh_shader;
PerViewNV;5272;;MeshShadingNV;SPV_NV_mesh_shader;
PerTaskNV;5273;;MeshShadingNV;SPV_NV_mesh_shader;
PerVertexKHR PerVertexNV;5285;;FragmentBarycentricKHR;SPV_NV_fragment_shader_barycentric SPV_KHR_fragment_shader_barycentric;
NonUniform NonUniformEXT;5300;1.5;ShaderNonUniform;SPV_EXT_descriptor_indexing;
RestrictPointer RestrictPointerEXT;5355;1.5;PhysicalStorageBufferAddresses;SPV_EXT_physical_storage_buffer SPV_KHR_physical_storage_buffer;
AliasedPointer AliasedPointerEXT;5356;1.5;PhysicalStorageBufferAddresses;SPV_EXT_physical_storage_buffer SPV_KHR_physical_storage_buffer;
MemberOffsetNV;5358;;PushConstantBanksNV;;LiteralInteger:memberoffset
HitObjectShaderRecordBufferNV;5386;;ShaderInvocationReorderNV;;
HitObjectShaderRecordBufferEXT;5389;;ShaderInvocationReorderEXT;;
BankNV;5397;;PushConstantBanksNV;;LiteralInteger:bank
BindlessSamplerNV;5398;;BindlessTextureNV;;
BindlessImageNV;5399;;BindlessTextureNV;;
BoundSamplerNV;5400;;BindlessTextureNV;;
BoundImageNV;5401;;BindlessTextureNV;;
SIMTCallINTEL;5599;;VectorComputeINTEL;;LiteralInteger:n
ReferencedIndirectlyINTEL;5602;;IndirectReferencesINTEL;SPV_INTEL_function_pointers;
ClobberINTEL;5607;;AsmINTEL;;LiteralString:register
SideEffectsINTEL;5608;;AsmINTEL;;
VectorComputeVariableINTEL;5624;;VectorComputeINTEL;;
FuncParamIOKindINTEL;5625;;VectorComputeINTEL;;LiteralInteger:kind
VectorComputeFunctionINTEL;5626;;VectorComputeINTEL;;
StackCallINTEL;5627;;VectorComputeINTEL;;
GlobalVariableOffsetINTEL;5628;;VectorComputeINTEL;;LiteralInteger:offset
CounterBuffer HlslCounterBufferGOOGLE;5634;1.4;;SPV_GOOGLE_hlsl_functionality1;IdRef:counter_buffer
UserSemantic HlslSemanticGOOGLE;5635;1.4;;SPV_GOOGLE_hlsl_functionality1;LiteralString:semantic
UserTypeGOOGLE;5636;;;SPV_GOOGLE_user_type;LiteralString:user_type
FunctionRoundingModeINTEL;5822;;FunctionFloatControlINTEL;;LiteralInteger:target_width FPRoundingMode:fp_rounding_mode
FunctionDenormModeINTEL;5823;;FunctionFloatControlINTEL;;LiteralInteger:target_width FPDenormMode:fp_denorm_mode
RegisterALTERA RegisterINTEL;5825;;FPGAMemoryAttributesALTERA;;
MemoryALTERA MemoryINTEL;5826;;FPGAMemoryAttributesALTERA;;LiteralString:memory_type
NumbanksALTERA NumbanksINTEL;5827;;FPGAMemoryAttributesALTERA;;LiteralInteger:banks
BankwidthALTERA BankwidthINTEL;5828;;FPGAMemoryAttributesALTERA;;LiteralInteger:bank_width
MaxPrivateCopiesALTERA MaxPrivateCopiesINTEL;5829;;FPGAMemoryAttributesALTERA;;LiteralInteger:maximum_copies
SinglepumpALTERA SinglepumpINTEL;5830;;FPGAMemoryAttributesALTERA;;
DoublepumpALTERA DoublepumpINTEL;5831;;FPGAMemoryAttributesALTERA;;
MaxReplicatesALTERA MaxReplicatesINTEL;5832;;FPGAMemoryAttributesALTERA;;LiteralInteger:maximum_replicates
SimpleDualPortALTERA SimpleDualPortINTEL;5833;;FPGAMemoryAttributesALTERA;;
MergeALTERA MergeINTEL;5834;;FPGAMemoryAttributesALTERA;;LiteralString:merge_key LiteralString:merge_type
BankBitsALTERA BankBitsINTEL;5835;;FPGAMemoryAttributesALTERA;;LiteralInteger*:bank_bits
ForcePow2DepthALTERA ForcePow2DepthINTEL;5836;;FPGAMemoryAttributesALTERA;;LiteralInteger:force_key
StridesizeALTERA StridesizeINTEL;5883;;FPGAMemoryAttributesALTERA;;LiteralInteger:stride_size
WordsizeALTERA WordsizeINTEL;5884;;FPGAMemoryAttributesALTERA;;LiteralInteger:word_size
TrueDualPortALTERA TrueDualPortINTEL;5885;;FPGAMemoryAttributesALTERA;;
BurstCoalesceALTERA BurstCoalesceINTEL;5899;;FPGAMemoryAccessesALTERA;;
CacheSizeALTERA CacheSizeINTEL;5900;;FPGAMemoryAccessesALTERA;;LiteralInteger:cache_size_in_bytes
DontStaticallyCoalesceALTERA DontStaticallyCoalesceINTEL;5901;;FPGAMemoryAccessesALTERA;;
PrefetchALTERA PrefetchINTEL;5902;;FPGAMemoryAccessesALTERA;;LiteralInteger:prefetcher_size_in_bytes
StallEnableALTERA StallEnableINTEL;5905;;FPGAClusterAttributesALTERA;;
FuseLoopsInFunctionALTERA FuseLoopsInFunctionINTEL;5907;;LoopFuseALTERA;;
MathOpDSPModeALTERA MathOpDSPModeINTEL;5909;;FPGADSPControlALTERA;;LiteralInteger:mode LiteralInteger:propagate
AliasScopeINTEL;5914;;MemoryAccessAliasingINTEL;;IdRef:aliasing_scopes_list
NoAliasINTEL;5915;;MemoryAccessAliasingINTEL;;IdRef:aliasing_scopes_list
InitiationIntervalALTERA InitiationIntervalINTEL;5917;;FPGAInvocationPipeliningAttributesALTERA;;LiteralInteger:cycles
MaxConcurrencyALTERA MaxConcurrencyINTEL;5918;;FPGAInvocationPipeliningAttributesALTERA;;LiteralInteger:invocations
PipelineEnableALTERA PipelineEnableINTEL;5919;;FPGAInvocationPipeliningAttributesALTERA;;LiteralInteger:enable
BufferLocationALTERA BufferLocationINTEL;5921;;FPGABufferLocationALTERA;;LiteralInteger:buffer_location_id
IOPipeStorageALTERA IOPipeStorageINTEL;5944;;IOPipesALTERA;;LiteralInteger:io_pipe_id
FunctionFloatingPointModeINTEL;6080;;FunctionFloatControlINTEL;;LiteralInteger:target_width FPOperationMode:fp_operation_mode
SingleElementVectorINTEL;6085;;VectorComputeINTEL;;
VectorComputeCallableFunctionINTEL;6087;;VectorComputeINTEL;;
MediaBlockIOINTEL;6140;;VectorComputeINTEL;;
StallFreeALTERA StallFreeINTEL;6151;;FPGAClusterAttributesV2ALTERA;;
FPMaxErrorDecorationINTEL;6170;;FPMaxErrorINTEL;;LiteralFloat:max_error
LatencyControlLabelALTERA LatencyControlLabelINTEL;6172;;FPGALatencyControlALTERA;;LiteralInteger:latency_label
LatencyControlConstraintALTERA LatencyControlConstraintINTEL;6173;;FPGALatencyControlALTERA;;LiteralInteger:relative_to LiteralInteger:control_type LiteralInteger:relative_cycle
ConduitKernelArgumentALTERA ConduitKernelArgumentINTEL;6175;;FPGAArgumentInterfacesALTERA;;
RegisterMapKernelArgumentALTERA RegisterMapKernelArgumentINTEL;6176;;FPGAArgumentInterfacesALTERA;;
MMHostInterfaceAddressWidthALTERA MMHostInterfaceAddressWidthINTEL;6177;;FPGAArgumentInterfacesALTERA;;LiteralInteger:addresswidth
MMHostInterfaceDataWidthALTERA MMHostInterfaceDataWidthINTEL;6178;;FPGAArgumentInterfacesALTERA;;LiteralInteger:datawidth
MMHostInterfaceLatencyALTERA MMHostInterfaceLatencyINTEL;6179;;FPGAArgumentInterfacesALTERA;;LiteralInteger:latency
MMHostInterfaceReadWriteModeALTERA MMHostInterfaceReadWriteModeINTEL;6180;;FPGAArgumentInterfacesALTERA;;AccessQualifier:readwritemode
MMHostInterfaceMaxBurstALTERA MMHostInterfaceMaxBurstINTEL;6181;;FPGAArgumentInterfacesALTERA;;LiteralInteger:maxburstcount
MMHostInterfaceWaitRequestALTERA MMHostInterfaceWaitRequestINTEL;6182;;FPGAArgumentInterfacesALTERA;;LiteralInteger:waitrequest
StableKernelArgumentALTERA StableKernelArgumentINTEL;6183;;FPGAArgumentInterfacesALTERA;;
HostAccessINTEL;6188;;GlobalVariableHostAccessINTEL;;HostAccessQualifier:access LiteralString:name
InitModeALTERA InitModeINTEL;6190;;GlobalVariableFPGADecorationsALTERA;;InitializationModeQualifier:trigger
ImplementInRegisterMapALTERA ImplementInRegisterMapINTEL;6191;;GlobalVariableFPGADecorationsALTERA;;LiteralInteger:value
ConditionalINTEL;6247;;SpecConditionalINTEL;;IdRef:condition
CacheControlLoadINTEL;6442;;CacheControlsINTEL;;LiteralInteger:cache_level LoadCacheControl:cache_control
CacheControlStoreINTEL;6443;;CacheControlsINTEL;;LiteralInteger:cache_level StoreCacheControl:cache_control
""",
    "BuiltIn": """\
Position;0;1.0;Shader;;
PointSize;1;1.0;Shader;;
ClipDistance;3;1.0;ClipDistance;;
CullDistance;4;1.0;CullDistance;;
VertexId;5;1.0;Shader;;
InstanceId;6;1.0;Shader;;
PrimitiveId;7;1.0;Geometry Tessellation RayTracingNV RayTracingKHR MeshShadingNV MeshShadingEXT;;
InvocationId;8;1.0;Geometry Tessellation;;
Layer;9;1.0;Geometry ShaderLayer ShaderViewportIndexLayerEXT MeshShadingNV MeshShadingEXT;;
ViewportIndex;10;1.0;MultiViewport ShaderViewportIndex ShaderViewportIndexLayerEXT MeshShadingNV MeshShadingEXT;;
TessLevelOuter;11;1.0;Tessellation;;
TessLevelInner;12;1.0;Tessellation;;
TessCoord;13;1.0;Tessellation;;
PatchVertices;14;1.0;Tessellation;;
FragCoord;15;1.0;Shader;;
PointCoord;16;1.0;Shader;;
FrontFacing;17;1.0;Shader;;
SampleId;18;1.0;SampleRateShading;;
SamplePosition;19;1.0;SampleRateShading;;
SampleMask;20;1.0;Shader;;
FragDepth;22;1.0;Shader;;
HelperInvocation;23;1.0;Shader;;
NumWorkgroups;24;1.0;;;
WorkgroupSize;25;1.0;;;
WorkgroupId;26;1.0;;;
LocalInvocationId;27;1.0;;;
GlobalInvocationId;28;1.0;;;
LocalInvocationIndex;29;1.0;;;
WorkDim;30;1.0;Kernel;;
GlobalSize;31;1.0;Kernel;;
EnqueuedWorkgroupSize;32;1.0;Kernel;;
GlobalOffset;33;1.0;Kernel;;
GlobalLinearId;34;1.0;Kernel;;
SubgroupSize;36;1.0;Kernel GroupNonUniform SubgroupBallotKHR;;
SubgroupMaxSize;37;1.0;Kernel;;
NumSubgroups;38;1.0;Kernel GroupNonUniform;;
NumEnqueuedSubgroups;39;1.0;Kernel;;
SubgroupId;40;1.0;Kernel GroupNonUniform;;
SubgroupLocalInvocationId;41;1.0;Kernel GroupNonUniform SubgroupBallotKHR;;
VertexIndex;42;1.0;Shader;;
InstanceIndex;43;1.0;Shader;;
CoreIDARM;4160;1.0;CoreBuiltinsARM;;
CoreCountARM;4161;1.0;CoreBuiltinsARM;;
CoreMaxIDARM;4162;1.0;CoreBuiltinsARM;;
WarpIDARM;4163;1.0;CoreBuiltinsARM;;
WarpMaxIDARM;4164;1.0;CoreBuiltinsARM;;
SubgroupEqMask SubgroupEqMaskKHR;4416;1.3;SubgroupBallotKHR GroupNonUniformBallot;SPV_KHR_shader_ballot;
SubgroupGeMask SubgroupGeMaskKHR;4417;1.3;SubgroupBallotKHR GroupNonUniformBallot;SPV_KHR_shader_ballot;
SubgroupGtMask SubgroupGtMaskKHR;4418;1.3;SubgroupBallotKHR GroupNonUniformBallot;SPV_KHR_shader_ballot;
SubgroupLeMask SubgroupLeMaskKHR;4419;1.3;SubgroupBallotKHR GroupNonUniformBallot;SPV_KHR_shader_ballot;
SubgroupLtMask SubgroupLtMaskKHR;4420;1.3;SubgroupBallotKHR GroupNonUniformBallot;SPV_KHR_shader_ballot;
BaseVertex;4424;1.3;DrawParameters;SPV_KHR_shader_draw_parameters;
BaseInstance;4425;1.3;DrawParameters;SPV_KHR_shader_draw_parameters;
DrawIndex;4426;1.3;DrawParameters MeshShadingNV MeshShadingEXT;SPV_KHR_shader_draw_parameters SPV_NV_mesh_shader SPV_EXT_mesh_shader;
PrimitiveShadingRateKHR;4432;;FragmentShadingRateKHR;SPV_KHR_fragment_shading_rate;
DeviceIndex;4438;1.3;DeviceGroup;SPV_KHR_device_group;
ViewIndex;4440;1.3;MultiView;SPV_KHR_multiview;
ShadingRateKHR;4444;;FragmentShadingRateKHR;SPV_KHR_fragment_shading_rate;
TileOffsetQCOM;4492;;TileShadingQCOM;;
TileDimensionQCOM;4493;;TileShadingQCOM;;
TileApronSizeQCOM;4494;;TileShadingQCOM;;
BaryCoordNoPerspAMD;4992;;;SPV_AMD_shader_explicit_vertex_parameter;
BaryCoordNoPerspCentroidAMD;4993;;;SPV_AMD_shader_explicit_vertex_parameter;
BaryCoordNoPerspSampleAMD;4994;;;SPV_AMD_shader_explicit_vertex_parameter;
BaryCoordSmoothAMD;4995;;;SPV_AMD_shader_explicit_vertex_parameter;
BaryCoordSmoothCentroidAMD;4996;;;SPV_AMD_shader_explicit_vertex_parameter;
BaryCoordSmoothSampleAMD;4997;;;SPV_AMD_shader_explicit_vertex_parameter;
BaryCoordPullModelAMD;4998;;;SPV_AMD_shader_explicit_vertex_parameter;
FragStencilRefEXT;5014;;StencilExportEXT;SPV_EXT_shader_stencil_export;
RemainingRecursionLevelsAMDX;5021;;ShaderEnqueueAMDX;;
ShaderIndexAMDX;5073;;ShaderEnqueueAMDX;;
SamplerHeapEXT;5122;;DescriptorHeapEXT;;
ResourceHeapEXT;5123;;DescriptorHeapEXT;;
ViewportMaskNV;5253;;ShaderViewportMaskNV MeshShadingNV;SPV_NV_viewport_array2 SPV_NV_mesh_shader;
SecondaryPositionNV;5257;;ShaderStereoViewNV;SPV_NV_stereo_view_rendering;
SecondaryViewportMaskNV;5258;;ShaderStereoViewNV;SPV_NV_stereo_view_rendering;
PositionPerViewNV;5261;;PerViewAttributesNV MeshShadingNV;SPV_NVX_multiview_per_view_attributes SPV_NV_mesh_shader;
ViewportMaskPerViewNV;5262;;PerViewAttributesNV MeshShadingNV;SPV_NVX_multiview_per_view_attributes SPV_NV_mesh_shader;
FullyCoveredEXT;5264;;FragmentFullyCoveredEXT;SPV_EXT_fragment_fully_covered;
TaskCountNV;5274;;MeshShadingNV;SPV_NV_mesh_shader;
PrimitiveCountNV;5275;;MeshShadingNV;SPV_NV_mesh_shader;
PrimitiveIndicesNV;5276;;MeshShadingNV;SPV_NV_mesh_shader;
ClipDistancePerViewNV;5277;;MeshShadingNV;SPV_NV_mesh_shader;
CullDistancePerViewNV;5278;;MeshShadingNV;SPV_NV_mesh_shader;
LayerPerViewNV;5279;;MeshShadingNV;SPV_NV_mesh_shader;
MeshViewCountNV;5280;;MeshShadingNV;SPV_NV_mesh_shader;
MeshViewIndicesNV;5281;;MeshShadingNV;SPV_NV_mesh_shader;
BaryCoordKHR BaryCoordNV;5286;;FragmentBarycentricKHR;SPV_NV_fragment_shader_barycentric SPV_KHR_fragment_shader_barycentric;
BaryCoordNoPerspKHR BaryCoordNoPerspNV;5287;;FragmentBarycentricKHR;SPV_NV_fragment_shader_barycentric SPV_KHR_fragment_shader_barycentric;
FragSizeEXT FragmentSizeNV;5292;;FragmentDensityEXT;SPV_EXT_fragment_invocation_density SPV_NV_shading_rate;
FragInvocationCountEXT InvocationsPerPixelNV;5293;;FragmentDensityEXT;SPV_EXT_fragment_invocation_density SPV_NV_shading_rate;
PrimitivePointIndicesEXT;5294;;MeshShadingEXT;SPV_EXT_mesh_shader;
PrimitiveLineIndicesEXT;5295;;MeshShadingEXT;SPV_EXT_mesh_shader;
PrimitiveTriangleIndicesEXT;5296;;MeshShadingEXT;SPV_EXT_mesh_shader;
CullPrimitiveEXT;5299;;MeshShadingEXT;SPV_EXT_mesh_shader;
LaunchIdKHR LaunchIdNV;5319;;RayTracingNV RayTracingKHR;SPV_NV_ray_tracing SPV_KHR_ray_tracing;
LaunchSizeKHR LaunchSizeNV;5320;;RayTracingNV RayTracingKHR;SPV_NV_ray_tracing SPV_KHR_ray_tracing;
WorldRayOriginKHR WorldRayOriginNV;5321;;RayTracingNV RayTracingKHR;SPV_NV_ray_tracing SPV_KHR_ray_tracing;
WorldRayDirectionKHR WorldRayDirectionNV;5322;;RayTracingNV RayTracingKHR;SPV_NV_ray_tracing SPV_KHR_ray_tracing;
ObjectRayOriginKHR ObjectRayOriginNV;5323;;RayTracingNV RayTracingKHR;SPV_NV_ray_tracing SPV_KHR_ray_tracing;
ObjectRayDirectionKHR ObjectRayDirectionNV;5324;;RayTracingNV RayTracingKHR;SPV_NV_ray_tracing SPV_KHR_ray_tracing;
RayTminKHR RayTminNV;5325;;RayTracingNV RayTracingKHR;SPV_NV_ray_tracing SPV_KHR_ray_tracing;
RayTmaxKHR RayTmaxNV;5326;;RayTracingNV RayTracingKHR;SPV_NV_ray_tracing SPV_KHR_ray_tracing;
InstanceCustomIndexKHR InstanceCustomIndexNV;5327;;RayTracingNV RayTracingKHR;SPV_NV_ray_tracing SPV_KHR_ray_tracing;
ObjectToWorldKHR ObjectToWorldNV;5330;;RayTracingNV RayTracingKHR;SPV_NV_ray_tracing SPV_KHR_ray_tracing;
WorldToObjectKHR WorldToObjectNV;5331;;RayTracingNV RayTracingKHR;SPV_NV_ray_tracing SPV_KHR_ray_tracing;
HitTNV;5332;;RayTracingNV;SPV_NV_ray_tracing;
HitKindKHR HitKindNV;5333;;RayTracingNV RayTracingKHR;SPV_NV_ray_tracing SPV_KHR_ray_tracing;
CurrentRayTimeNV;5334;;RayTracingMotionBlurNV;SPV_NV_ray_tracing_motion_blur;
HitTriangleVertexPositionsKHR;5335;;RayTracingPositionFetchKHR;;
HitMicroTriangleVertexPositionsNV;5337;;RayTracingDisplacementMicromapNV;;
HitMicroTriangleVertexBarycentricsNV;5344;;RayTracingDisplacementMicromapNV;;
IncomingRayFlagsKHR IncomingRayFlagsNV;5351;;RayTracingNV RayTracingKHR;SPV_NV_ray_tracing SPV_KHR_ray_tracing;
RayGeometryIndexKHR;5352;;RayTracingKHR;SPV_KHR_ray_tracing;
HitIsSphereNV;5359;;RayTracingSpheresGeometryNV;SPV_NV_linear_swept_spheres;
HitIsLSSNV;5360;;RayTracingLinearSweptSpheresGeometryNV;SPV_NV_linear_swept_spheres;
HitSpherePositionNV;5361;;RayTracingSpheresGeometryNV;SPV_NV_linear_swept_spheres;
WarpsPerSMNV;5374;;ShaderSMBuiltinsNV;SPV_NV_shader_sm_builtins;
SMCountNV;5375;;ShaderSMBuiltinsNV;SPV_NV_shader_sm_builtins;
WarpIDNV;5376;;ShaderSMBuiltinsNV;SPV_NV_shader_sm_builtins;
SMIDNV;5377;;ShaderSMBuiltinsNV;SPV_NV_shader_sm_builtins;
HitLSSPositionsNV;5396;;RayTracingLinearSweptSpheresGeometryNV;SPV_NV_linear_swept_spheres;
HitKindFrontFacingMicroTriangleNV;5405;;RayTracingDisplacementMicromapNV;;
HitKindBackFacingMicroTriangleNV;5406;;RayTracingDisplacementMicromapNV;;
HitSphereRadiusNV;5420;;RayTracingSpheresGeometryNV;SPV_NV_linear_swept_spheres;
HitLSSRadiiNV;5421;;RayTracingLinearSweptSpheresGeometryNV;SPV_NV_linear_swept_spheres;
ClusterIDNV;5436;;RayTracingClusterAccelerationStructureNV;SPV_NV_cluster_acceleration_structure;
CullMaskKHR;6021;;RayCullMaskKHR;SPV_KHR_ray_cull_mask;
""",
    "Scope": """\
CrossDevice;0;1.0;;;
Device;1;1.0;;;
Workgroup;2;1.0;;;
Subgroup;3;1.0;;;
Invocation;4;1.0;;;
QueueFamily QueueFamilyKHR;5;1.5;VulkanMemoryModel;;
ShaderCallKHR;6;;RayTracingKHR;;
""",
    "GroupOperation": """\
Reduce;0;1.0;Kernel GroupNonUniformArithmetic GroupNonUniformBallot;;
InclusiveScan;1;1.0;Kernel GroupNonUniformArithmetic GroupNonUniformBallot;;
ExclusiveScan;2;1.0;Kernel GroupNonUniformArithmetic GroupNonUniformBallot;;
ClusteredReduce;3;1.3;GroupNonUniformClustered;;
PartitionedReduceEXT PartitionedReduceNV;6;;GroupNonUniformPartitionedEXT;;
PartitionedInclusiveScanEXT PartitionedInclusiveScanNV;7;;GroupNonUniformPartitionedEXT;;
PartitionedExclusiveScanEXT PartitionedExclusiveScanNV;8;;GroupNonUniformPartitionedEXT;;
""",
    "KernelEnqueueFlags": """\
NoWait;0;1.0;Kernel;;
WaitKernel;1;1.0;Kernel;;
WaitWorkGroup;2;1.0;Kernel;;
""",
    "Capability": """\
Matrix;0;1.0;;;
Shader;1;1.0;Matrix;;
Geometry;2;1.0;Shader;;
Tessellation;3;1.0;Shader;;
Addresses;4;1.0;;;
Linkage;5;1.0;;;
Kernel;6;1.0;;;
Vector16;7;1.0;Kernel;;
Float16Buffer;8;1.0;Kernel;;
Float16;9;1.0;;;
Float64;10;1.0;;;
Int64;11;1.0;;;
Int64Atomics;12;1.0;Int64;;
ImageBasic;13;1.0;Kernel;;
ImageReadWrite;14;1.0;ImageBasic;;
ImageMipmap;15;1.0;ImageBasic;;
Pipes;17;1.0;Kernel;;
Groups;18;1.0;;SPV_AMD_shader_ballot;
DeviceEnqueue;19;1.0;Kernel;;
LiteralSampler;20;1.0;Kernel;;
AtomicStorage;21;1.0;Shader;;
Int16;22;1.0;;;
TessellationPointSize;23;1.0;Tessellation;;
GeometryPointSize;24;1.0;Geometry;;
ImageGatherExtended;25;1.0;Shader;;
StorageImageMultisample;27;1.0;Shader;;
UniformBufferArrayDynamicIndexing;28;1.0;Shader;;
SampledImageArrayDynamicIndexing;29;1.0;Shader;;
StorageBufferArrayDynamicIndexing;30;1.0;Shader;;
StorageImageArrayDynamicIndexing;31;1.0;Shader;;
ClipDistance;32;1.0;Shader;;
CullDistance;33;1.0;Shader;;
ImageCubeArray;34;1.0;SampledCubeArray;;
SampleRateShading;35;1.0;Shader;;
ImageRect;36;1.0;SampledRect;;
SampledRect;37;1.0;Shader;;
GenericPointer;38;1.0;Addresses;;
Int8;39;1.0;;;
InputAttachment;40;1.0;Shader;;
SparseResidency;41;1.0;Shader;;
MinLod;42;1.0;Shader;;
Sampled1D;43;1.0;;;
Image1D;44;1.0;Sampled1D;;
SampledCubeArray;45;1.0;Shader;;
SampledBuffer;46;1.0;;;
ImageBuffer;47;1.0;SampledBuffer;;
ImageMSArray;48;1.0;Shader;;
StorageImageExtendedFormats;49;1.0;Shader;;
ImageQuery;50;1.0;Shader;;
DerivativeControl;51;1.0;Shader;;
InterpolationFunction;52;1.0;Shader;;
TransformFeedback;53;1.0;Shader;;
GeometryStreams;54;1.0;Geometry;;
StorageImageReadWithoutFormat;55;1.0;Shader;;
StorageImageWriteWithoutFormat;56;1.0;Shader;;
MultiViewport;57;1.0;Geometry;;
SubgroupDispatch;58;1.1;DeviceEnqueue;;
NamedBarrier;59;1.1;Kernel;;
PipeStorage;60;1.1;Pipes;;
GroupNonUniform;61;1.3;;;
GroupNonUniformVote;62;1.3;GroupNonUniform;;
GroupNonUniformArithmetic;63;1.3;GroupNonUniform;;
GroupNonUniformBallot;64;1.3;GroupNonUniform;;
GroupNonUniformShuffle;65;1.3;GroupNonUniform;;
GroupNonUniformShuffleRelative;66;1.3;GroupNonUniform;;
GroupNonUniformClustered;67;1.3;GroupNonUniform;;
GroupNonUniformQuad;68;1.3;GroupNonUniform;;
ShaderLayer;69;1.5;;;
ShaderViewportIndex;70;1.5;;;
UniformDecoration;71;1.6;;;
CoreBuiltinsARM;4165;;;SPV_ARM_core_builtins;
TileImageColorReadAccessEXT;4166;;;SPV_EXT_shader_tile_image;
TileImageDepthReadAccessEXT;4167;;;SPV_EXT_shader_tile_image;
TileImageStencilReadAccessEXT;4168;;;SPV_EXT_shader_tile_image;
TensorsARM;4174;;;SPV_ARM_tensors;
StorageTensorArrayDynamicIndexingARM;4175;;;SPV_ARM_tensors;
StorageTensorArrayNonUniformIndexingARM;4176;;;SPV_ARM_tensors;
GraphARM;4191;;;SPV_ARM_graph;
CooperativeMatrixLayoutsARM;4201;;;SPV_ARM_cooperative_matrix_layouts;
Float8EXT;4212;;;SPV_EXT_float8;
Float8CooperativeMatrixEXT;4213;;Float8EXT CooperativeMatrixKHR;SPV_EXT_float8;
FragmentShadingRateKHR;4422;;Shader;SPV_KHR_fragment_shading_rate;
SubgroupBallotKHR;4423;;;SPV_KHR_shader_ballot;
DrawParameters;4427;1.3;Shader;SPV_KHR_shader_draw_parameters;
WorkgroupMemoryExplicitLayoutKHR;4428;;Shader;SPV_KHR_workgroup_memory_explicit_layout;
WorkgroupMemoryExplicitLayout8BitAccessKHR;4429;;WorkgroupMemoryExplicitLayoutKHR;SPV_KHR_workgroup_memory_explicit_layout;
WorkgroupMemoryExplicitLayout16BitAccessKHR;4430;;WorkgroupMemoryExplicitLayoutKHR;SPV_KHR_workgroup_memory_explicit_layout;
SubgroupVoteKHR;4431;;;SPV_KHR_subgroup_vote;
StorageBuffer16BitAccess StorageUniformBufferBlock16;4433;1.3;;SPV_KHR_16bit_storage;
UniformAndStorageBuffer16BitAccess StorageUniform16;4434;1.3;StorageBuffer16BitAccess;SPV_KHR_16bit_storage;
StoragePushConstant16;4435;1.3;;SPV_KHR_16bit_storage;
StorageInputOutput16;4436;1.3;;SPV_KHR_16bit_storage;
DeviceGroup;4437;1.3;;SPV_KHR_device_group;
MultiView;4439;1.3;Shader;SPV_KHR_multiview;
VariablePointersStorageBuffer;4441;1.3;Shader;SPV_KHR_variable_pointers;
VariablePointers;4442;1.3;VariablePointersStorageBuffer;SPV_KHR_variable_pointers;
AtomicStorageOps;4445;;AtomicStorage;SPV_KHR_shader_atomic_counter_ops;
SampleMaskPostDepthCoverage;4447;;;SPV_KHR_post_depth_coverage;
StorageBuffer8BitAccess;4448;1.5;;SPV_KHR_8bit_storage;
UniformAndStorageBuffer8BitAccess;4449;1.5;StorageBuffer8BitAccess;SPV_KHR_8bit_storage;
StoragePushConstant8;4450;1.5;;SPV_KHR_8bit_storage;
DenormPreserve;4464;1.4;;SPV_KHR_float_controls;
DenormFlushToZero;4465;1.4;;SPV_KHR_float_controls;
SignedZeroInfNanPreserve;4466;1.4;;SPV_KHR_float_controls;
RoundingModeRTE;4467;1.4;;SPV_KHR_float_controls;
RoundingModeRTZ;4468;1.4;;SPV_KHR_float_controls;
RayQueryProvisionalKHR;4471;;Shader;SPV_KHR_ray_query;
RayQueryKHR;4472;;Shader;SPV_KHR_ray_query;
UntypedPointersKHR;4473;;;SPV_KHR_untyped_pointers;
RayTraversalPrimitiveCullingKHR;4478;;RayQueryKHR RayTracingKHR;SPV_KHR_ray_query SPV_KHR_ray_tracing;
RayTracingKHR;4479;;Shader;SPV_KHR_ray_tracing;
TextureSampleWeightedQCOM;4484;;;SPV_QCOM_image_processing;
TextureBoxFilterQCOM;4485;;;SPV_QCOM_image_processing;
TextureBlockMatchQCOM;4486;;;SPV_QCOM_image_processing;
TileShadingQCOM;4495;;Shader;SPV_QCOM_tile_shading;
CooperativeMatrixConversionQCOM;4496;;CooperativeMatrixKHR;SPV_QCOM_cooperative_matrix_conversion;
TextureBlockMatch2QCOM;4498;;;SPV_QCOM_image_processing2;
Float16ImageAMD;5008;;Shader;SPV_AMD_gpu_shader_half_float_fetch;
ImageGatherBiasLodAMD;5009;;Shader;SPV_AMD_texture_gather_bias_lod;
FragmentMaskAMD;5010;;Shader;SPV_AMD_shader_fragment_mask;
StencilExportEXT;5013;;Shader;SPV_EXT_shader_stencil_export;
ImageReadWriteLodAMD;5015;;Shader;SPV_AMD_shader_image_load_store_lod;
Int64ImageEXT;5016;;Shader;SPV_EXT_shader_image_int64;
ShaderClockKHR;5055;;;SPV_KHR_shader_clock;
ShaderEnqueueAMDX;5067;;Shader;SPV_AMDX_shader_enqueue;
QuadControlKHR;5087;;;SPV_KHR_quad_control;
Int4TypeINTEL;5112;;;SPV_INTEL_int4;
Int4CooperativeMatrixINTEL;5114;;Int4TypeINTEL CooperativeMatrixKHR;SPV_INTEL_int4;
BFloat16TypeKHR;5116;;;SPV_KHR_bfloat16;
BFloat16DotProductKHR;5117;;BFloat16TypeKHR;SPV_KHR_bfloat16;
BFloat16CooperativeMatrixKHR;5118;;BFloat16TypeKHR CooperativeMatrixKHR;SPV_KHR_bfloat16;
AbortKHR;5120;;;SPV_KHR_abort;
DescriptorHeapEXT;5128;;UntypedPointersKHR;SPV_EXT_descriptor_heap;
ConstantDataKHR;5146;;;SPV_KHR_constant_data;
PoisonFreezeKHR;5156;;;SPV_KHR_poison_freeze;
SampleMaskOverrideCoverageNV;5249;;SampleRateShading;SPV_NV_sample_mask_override_coverage;
GeometryShaderPassthroughNV;5251;;Geometry;SPV_NV_geometry_shader_passthrough;
ShaderViewportIndexLayerEXT ShaderViewportIndexLayerNV;5254;;MultiViewport;SPV_EXT_shader_viewport_index_layer SPV_NV_viewport_array2;
ShaderViewportMaskNV;5255;;ShaderViewportIndexLayerEXT;SPV_NV_viewport_array2;
ShaderStereoViewNV;5259;;ShaderViewportMaskNV;SPV_NV_stereo_view_rendering;
PerViewAttributesNV;5260;;MultiView;SPV_NVX_multiview_per_view_attributes;
FragmentFullyCoveredEXT;5265;;Shader;SPV_EXT_fragment_fully_covered;
MeshShadingNV;5266;;Shader;SPV_NV_mesh_shader;
ImageFootprintNV;5282;;;SPV_NV_shader_image_footprint;
MeshShadingEXT;5283;;Shader;SPV_EXT_mesh_shader;
FragmentBarycentricKHR FragmentBarycentricNV;5284;;;SPV_NV_fragment_shader_barycentric SPV_KHR_fragment_shader_barycentric;
ComputeDerivativeGroupQuadsKHR ComputeDerivativeGroupQuadsNV;5288;;Shader;SPV_NV_compute_shader_derivatives SPV_KHR_compute_shader_derivatives;
FragmentDensityEXT ShadingRateNV;5291;;Shader;SPV_EXT_fragment_invocation_density SPV_NV_shading_rate;
GroupNonUniformPartitionedEXT GroupNonUniformPartitionedNV;5297;;;SPV_NV_shader_subgroup_partitioned SPV_EXT_shader_subgroup_partitioned;
ShaderNonUniform ShaderNonUniformEXT;5301;1.5;Shader;SPV_EXT_descriptor_indexing;
RuntimeDescriptorArray RuntimeDescriptorArrayEXT;5302;1.5;Shader;SPV_EXT_descriptor_indexing;
InputAttachmentArrayDynamicIndexing InputAttachmentArrayDynamicIndexingEXT;5303;1.5;InputAttachment;SPV_EXT_descriptor_indexing;
UniformTexelBufferArrayDynamicIndexing UniformTexelBufferArrayDynamicIndexingEXT;5304;1.5;SampledBuffer;SPV_EXT_descriptor_indexing;
StorageTexelBufferArrayDynamicIndexing StorageTexelBufferArrayDynamicIndexingEXT;5305;1.5;ImageBuffer;SPV_EXT_descriptor_indexing;
UniformBufferArrayNonUniformIndexing UniformBufferArrayNonUniformIndexingEXT;5306;1.5;ShaderNonUniform;SPV_EXT_descriptor_indexing;
SampledImageArrayNonUniformIndexing SampledImageArrayNonUniformIndexingEXT;5307;1.5;ShaderNonUniform;SPV_EXT_descriptor_indexing;
StorageBufferArrayNonUniformIndexing StorageBufferArrayNonUniformIndexingEXT;5308;1.5;ShaderNonUniform;SPV_EXT_descriptor_indexing;
StorageImageArrayNonUniformIndexing StorageImageArrayNonUniformIndexingEXT;5309;1.5;ShaderNonUniform;SPV_EXT_descriptor_indexing;
InputAttachmentArrayNonUniformIndexing InputAttachmentArrayNonUniformIndexingEXT;5310;1.5;InputAttachment ShaderNonUniform;SPV_EXT_descriptor_indexing;
UniformTexelBufferArrayNonUniformIndexing UniformTexelBufferArrayNonUniformIndexingEXT;5311;1.5;SampledBuffer ShaderNonUniform;SPV_EXT_descriptor_indexing;
StorageTexelBufferArrayNonUniformIndexing StorageTexelBufferArrayNonUniformIndexingEXT;5312;1.5;ImageBuffer ShaderNonUniform;SPV_EXT_descriptor_indexing;
RayTracingPositionFetchKHR;5336;;Shader;SPV_KHR_ray_tracing_position_fetch;
RayTracingNV;5340;;Shader;SPV_NV_ray_tracing;
RayTracingMotionBlurNV;5341;;Shader;SPV_NV_ray_tracing_motion_blur;
VulkanMemoryModel VulkanMemoryModelKHR;5345;1.5;;SPV_KHR_vulkan_memory_model;
VulkanMemoryModelDeviceScope VulkanMemoryModelDeviceScopeKHR;5346;1.5;;SPV_KHR_vulkan_memory_model;
PhysicalStorageBufferAddresses PhysicalStorageBufferAddressesEXT;5347;1.5;Shader;SPV_EXT_physical_storage_buffer SPV_KHR_physical_storage_buffer;
ComputeDerivativeGroupLinearKHR ComputeDerivativeGroupLinearNV;5350;;Shader;SPV_NV_compute_shader_derivatives SPV_KHR_compute_shader_derivatives;
RayTracingProvisionalKHR;5353;;Shader;SPV_KHR_ray_tracing;
CooperativeMatrixNV;5357;;Shader;SPV_NV_cooperative_matrix;
FragmentShaderSampleInterlockEXT;5363;;Shader;SPV_EXT_fragment_shader_interlock;
FragmentShaderShadingRateInterlockEXT;5372;;Shader;SPV_EXT_fragment_shader_interlock;
ShaderSMBuiltinsNV;5373;;Shader;SPV_NV_shader_sm_builtins;
FragmentShaderPixelInterlockEXT;5378;;Shader;SPV_EXT_fragment_shader_interlock;
DemoteToHelperInvocation DemoteToHelperInvocationEXT;5379;1.6;Shader;SPV_EXT_demote_to_helper_invocation;
DisplacementMicromapNV;5380;;Shader;SPV_NV_displacement_micromap;
RayTracingOpacityMicromapEXT;5381;;Shader;SPV_EXT_opacity_micromap;
ShaderInvocationReorderNV;5383;;RayTracingKHR;SPV_NV_shader_invocation_reorder;
ShaderInvocationReorderEXT;5388;;RayTracingKHR;SPV_EXT_shader_invocation_reorder;
BindlessTextureNV;5390;;;SPV_NV_bindless_texture;
RayQueryPositionFetchKHR;5391;;Shader;SPV_KHR_ray_tracing_position_fetch;
CooperativeVectorNV;5394;;;SPV_NV_cooperative_vector;
AtomicFloat16VectorNV;5404;;;SPV_NV_shader_atomic_fp16_vector;
RayTracingDisplacementMicromapNV;5409;;RayTracingKHR;SPV_NV_displacement_micromap;
RawAccessChainsNV;5414;;;SPV_NV_raw_access_chains;
RayTracingSpheresGeometryNV;5418;;;SPV_NV_linear_swept_spheres;
RayTracingLinearSweptSpheresGeometryNV;5419;;;SPV_NV_linear_swept_spheres;
PushConstantBanksNV;5423;;Shader;SPV_NV_push_constant_bank;
LongVectorEXT;5425;;;SPV_EXT_long_vector;
Shader64BitIndexingEXT;5426;;;SPV_EXT_shader_64bit_indexing;
CooperativeMatrixReductionsNV;5430;;;SPV_NV_cooperative_matrix2;
CooperativeMatrixConversionsNV;5431;;;SPV_NV_cooperative_matrix2;
CooperativeMatrixPerElementOperationsNV;5432;;;SPV_NV_cooperative_matrix2;
CooperativeMatrixTensorAddressingNV;5433;;;SPV_NV_cooperative_matrix2;
CooperativeMatrixBlockLoadsNV;5434;;;SPV_NV_cooperative_matrix2;
CooperativeVectorTrainingNV;5435;;;SPV_NV_cooperative_vector;
RayTracingClusterAccelerationStructureNV;5437;;RayTracingKHR;SPV_NV_cluster_acceleration_structure;
TensorAddressingNV;5439;;;SPV_NV_tensor_addressing;
SubgroupShuffleINTEL;5568;;;SPV_INTEL_subgroups;
SubgroupBufferBlockIOINTEL;5569;;;SPV_INTEL_subgroups;
SubgroupImageBlockIOINTEL;5570;;;SPV_INTEL_subgroups;
SubgroupImageMediaBlockIOINTEL;5579;;;SPV_INTEL_media_block_io;
RoundToInfinityINTEL;5582;;;SPV_INTEL_float_controls2;
FloatingPointModeINTEL;5583;;;SPV_INTEL_float_controls2;
IntegerFunctions2INTEL;5584;;;SPV_INTEL_shader_integer_functions2;
FunctionPointersINTEL;5603;;;SPV_INTEL_function_pointers;
IndirectReferencesINTEL;5604;;;SPV_INTEL_function_pointers;
AsmINTEL;5606;;;SPV_INTEL_inline_assembly;
AtomicFloat32MinMaxEXT;5612;;;SPV_EXT_shader_atomic_float_min_max;
AtomicFloat64MinMaxEXT;5613;;;SPV_EXT_shader_atomic_float_min_max;
AtomicFloat16MinMaxEXT;5616;;;SPV_EXT_shader_atomic_float_min_max;
VectorComputeINTEL;5617;;VectorAnyINTEL;SPV_INTEL_vector_compute;
VectorAnyINTEL;5619;;;SPV_INTEL_vector_compute;
ExpectAssumeKHR;5629;;;SPV_KHR_expect_assume;
SubgroupAvcMotionEstimationINTEL;5696;;;SPV_INTEL_device_side_avc_motion_estimation;
SubgroupAvcMotionEstimationIntraINTEL;5697;;;SPV_INTEL_device_side_avc_motion_estimation;
SubgroupAvcMotionEstimationChromaINTEL;5698;;;SPV_INTEL_device_side_avc_motion_estimation;
VariableLengthArrayINTEL;5817;;;SPV_INTEL_variable_length_array;
FunctionFloatControlINTEL;5821;;;SPV_INTEL_float_controls2;
FPGAMemoryAttributesALTERA FPGAMemoryAttributesINTEL;5824;;;SPV_ALTERA_fpga_memory_attributes SPV_INTEL_fpga_memory_attributes;
FPFastMathModeINTEL;5837;;Kernel;SPV_INTEL_fp_fast_math_mode;
ArbitraryPrecisionIntegersALTERA ArbitraryPrecisionIntegersINTEL;5844;;;SPV_ALTERA_arbitrary_precision_integers SPV_INTEL_arbitrary_precision_integers;
ArbitraryPrecisionFloatingPointALTERA ArbitraryPrecisionFloatingPointINTEL;5845;;;SPV_ALTERA_arbitrary_precision_floating_point SPV_INTEL_arbitrary_precision_floating_point;
UnstructuredLoopControlsINTEL;5886;;;SPV_INTEL_unstructured_loop_controls;
FPGALoopControlsALTERA FPGALoopControlsINTEL;5888;;;SPV_ALTERA_fpga_loop_controls SPV_INTEL_fpga_loop_controls;
KernelAttributesINTEL;5892;;;SPV_INTEL_kernel_attributes;
FPGAKernelAttributesINTEL;5897;;;SPV_INTEL_kernel_attributes;
FPGAMemoryAccessesALTERA FPGAMemoryAccessesINTEL;5898;;;SPV_ALTERA_fpga_memory_accesses SPV_INTEL_fpga_memory_accesses;
FPGAClusterAttributesALTERA FPGAClusterAttributesINTEL;5904;;;SPV_ALTERA_fpga_cluster_attributes SPV_INTEL_fpga_cluster_attributes;
LoopFuseALTERA LoopFuseINTEL;5906;;;SPV_ALTERA_loop_fuse SPV_INTEL_loop_fuse;
FPGADSPControlALTERA FPGADSPControlINTEL;5908;;;SPV_ALTERA_fpga_dsp_control SPV_INTEL_fpga_dsp_control;
MemoryAccessAliasingINTEL;5910;;;SPV_INTEL_memory_access_aliasing;
FPGAInvocationPipeliningAttributesALTERA FPGAInvocationPipeliningAttributesINTEL;5916;;;SPV_ALTERA_fpga_invocation_pipelining_attributes SPV_INTEL_fpga_invocation_pipelining_attributes;
FPGABufferLocationALTERA FPGABufferLocationINTEL;5920;;;SPV_ALTERA_fpga_buffer_location SPV_INTEL_fpga_buffer_location;
ArbitraryPrecisionFixedPointALTERA ArbitraryPrecisionFixedPointINTEL;5922;;;SPV_ALTERA_arbitrary_precision_fixed_point SPV_INTEL_arbitrary_precision_fixed_point;
USMStorageClassesALTERA USMStorageClassesINTEL;5935;;;SPV_ALTERA_usm_storage_classes SPV_INTEL_usm_storage_classes;
RuntimeAlignedAttributeALTERA RuntimeAlignedAttributeINTEL;5939;;;SPV_ALTERA_runtime_aligned SPV_INTEL_runtime_aligned;
IOPipesALTERA IOPipesINTEL;5943;;;SPV_ALTERA_io_pipes SPV_INTEL_io_pipes;
BlockingPipesALTERA BlockingPipesINTEL;5945;;;SPV_ALTERA_blocking_pipes SPV_INTEL_blocking_pipes;
FPGARegALTERA FPGARegINTEL;5948;;;SPV_ALTERA_fpga_reg SPV_INTEL_fpga_reg;
DotProductInputAll DotProductInputAllKHR;6016;1.6;;SPV_KHR_integer_dot_product;
DotProductInput4x8Bit DotProductInput4x8BitKHR;6017;1.6;Int8;SPV_KHR_integer_dot_product;
DotProductInput4x8BitPacked DotProductInput4x8BitPackedKHR;6018;1.6;;SPV_KHR_integer_dot_product;
DotProduct DotProductKHR;6019;1.6;;SPV_KHR_integer_dot_product;
RayCullMaskKHR;6020;;;SPV_KHR_ray_cull_mask;
CooperativeMatrixKHR;6022;;;SPV_KHR_cooperative_matrix;
ReplicatedCompositesEXT;6024;;;SPV_EXT_replicated_composites;
BitInstructions;6025;;;SPV_KHR_bit_instructions;
GroupNonUniformRotateKHR;6026;;GroupNonUniform;SPV_KHR_subgroup_rotate;
FloatControls2;6029;;;SPV_KHR_float_controls2;
FMAKHR;6030;;;SPV_KHR_fma;
AtomicFloat32AddEXT;6033;;;SPV_EXT_shader_atomic_float_add;
AtomicFloat64AddEXT;6034;;;SPV_EXT_shader_atomic_float_add;
LongCompositesINTEL;6089;;;SPV_INTEL_long_composites;
OptNoneEXT OptNoneINTEL;6094;;;SPV_EXT_optnone SPV_INTEL_optnone;
AtomicFloat16AddEXT;6095;;;SPV_EXT_shader_atomic_float16_add;
DebugInfoModuleINTEL;6114;;;SPV_INTEL_debug_module;
BFloat16ConversionINTEL;6115;;;SPV_INTEL_bfloat16_conversion;
SplitBarrierINTEL;6141;;;SPV_INTEL_split_barrier;
ArithmeticFenceEXT;6144;;;SPV_EXT_arithmetic_fence;
FPGAClusterAttributesV2ALTERA FPGAClusterAttributesV2INTEL;6150;;FPGAClusterAttributesALTERA;SPV_ALTERA_fpga_cluster_attributes SPV_INTEL_fpga_cluster_attributes;
FPGAKernelAttributesv2INTEL;6161;;FPGAKernelAttributesINTEL;SPV_INTEL_kernel_attributes;
TaskSequenceALTERA TaskSequenceINTEL;6162;;;SPV_ALTERA_task_sequence SPV_INTEL_task_sequence;
FPMaxErrorINTEL;6169;;;SPV_INTEL_fp_max_error;
FPGALatencyControlALTERA FPGALatencyControlINTEL;6171;;;SPV_ALTERA_fpga_latency_control SPV_INTEL_fpga_latency_control;
FPGAArgumentInterfacesALTERA FPGAArgumentInterfacesINTEL;6174;;;SPV_ALTERA_fpga_argument_interfaces SPV_INTEL_fpga_argument_interfaces;
GlobalVariableHostAccessINTEL;6187;;;SPV_INTEL_global_variable_host_access;
GlobalVariableFPGADecorationsALTERA GlobalVariableFPGADecorationsINTEL;6189;;;SPV_ALTERA_global_variable_fpga_decorations SPV_INTEL_global_variable_fpga_decorations;
SubgroupBufferPrefetchINTEL;6220;;;SPV_INTEL_subgroup_buffer_prefetch;
Subgroup2DBlockIOINTEL;6228;;;SPV_INTEL_2d_block_io;
Subgroup2DBlockTransformINTEL;6229;;Subgroup2DBlockIOINTEL;SPV_INTEL_2d_block_io;
Subgroup2DBlockTransposeINTEL;6230;;Subgroup2DBlockIOINTEL;SPV_INTEL_2d_block_io;
SubgroupMatrixMultiplyAccumulateINTEL;6236;;;SPV_INTEL_subgroup_matrix_multiply_accumulate;
TernaryBitwiseFunctionINTEL;6241;;;SPV_INTEL_ternary_bitwise_function;
UntypedVariableLengthArrayINTEL;6243;;VariableLengthArrayINTEL UntypedPointersKHR;SPV_INTEL_variable_length_array;
SpecConditionalINTEL;6245;;;SPV_INTEL_function_variants;
FunctionVariantsINTEL;6246;;SpecConditionalINTEL;SPV_INTEL_function_variants;
GroupUniformArithmeticKHR;6400;;;SPV_KHR_uniform_group_instructions;
TensorFloat32RoundingINTEL;6425;;;SPV_INTEL_tensor_float32_conversion;
MaskedGatherScatterINTEL;6427;;;SPV_INTEL_masked_gather_scatter;
CacheControlsINTEL;6441;;;SPV_INTEL_cache_controls;
RegisterLimitsINTEL;6460;;;SPV_INTEL_maximum_registers;
BindlessImagesINTEL;6528;;;SPV_INTEL_bindless_images;
DotProductFloat16AccFloat32VALVE;6912;;Float16;SPV_VALVE_mixed_float_dot_product;
DotProductFloat16AccFloat16VALVE;6913;;Float16;SPV_VALVE_mixed_float_dot_product;
DotProductBFloat16AccVALVE;6914;;BFloat16TypeKHR;SPV_VALVE_mixed_float_dot_product;
DotProductFloat8AccFloat32VALVE;6915;;Float8EXT;SPV_VALVE_mixed_float_dot_product;
CooperativeMatrixCheckedInstructionsINTEL;6192;;;SPV_INTEL_joint_matrix;
PredicatedIOINTEL;6257;;;SPV_INTEL_predicated_io;
CooperativeMatrixPrefetchINTEL;6411;;;SPV_INTEL_joint_matrix;
PackedCooperativeMatrixINTEL;6434;;;SPV_INTEL_joint_matrix;
CooperativeMatrixInvocationInstructionsINTEL;6435;;;SPV_INTEL_joint_matrix;
CooperativeMatrixTF32ComponentTypeINTEL;6436;;;SPV_INTEL_joint_matrix;
CooperativeMatrixBFloat16ComponentTypeINTEL;6437;;;SPV_INTEL_joint_matrix;
""",
    "RayQueryIntersection": """\
RayQueryCandidateIntersectionKHR;0;;RayQueryKHR;;
RayQueryCommittedIntersectionKHR;1;;RayQueryKHR;;
""",
    "RayQueryCommittedIntersectionType": """\
RayQueryCommittedIntersectionNoneKHR;0;;RayQueryKHR;;
RayQueryCommittedIntersectionTriangleKHR;1;;RayQueryKHR;;
RayQueryCommittedIntersectionGeneratedKHR;2;;RayQueryKHR;;
""",
    "RayQueryCandidateIntersectionType": """\
RayQueryCandidateIntersectionTriangleKHR;0;;RayQueryKHR;;
RayQueryCandidateIntersectionAABBKHR;1;;RayQueryKHR;;
""",
    "PackedVectorFormat": """\
PackedVectorFormat4x8Bit PackedVectorFormat4x8BitKHR;0;1.6;;SPV_KHR_integer_dot_product;
""",
    "CooperativeMatrixLayout": """\
RowMajorKHR;0;;;;
ColumnMajorKHR;1;;;;
RowBlockedInterleavedARM;4202;;CooperativeMatrixLayoutsARM;;
ColumnBlockedInterleavedARM;4203;;CooperativeMatrixLayoutsARM;;
""",
    "CooperativeMatrixUse": """\
MatrixAKHR;0;;;;
MatrixBKHR;1;;;;
MatrixAccumulatorKHR;2;;;;
""",
    "TensorClampMode": """\
Undefined;0;;;;
Constant;1;;;;
ClampToEdge;2;;;;
Repeat;3;;;;
RepeatMirrored;4;;;;
""",
    "InitializationModeQualifier": """\
InitOnDeviceReprogramALTERA InitOnDeviceReprogramINTEL;0;;GlobalVariableFPGADecorationsALTERA;;
InitOnDeviceResetALTERA InitOnDeviceResetINTEL;1;;GlobalVariableFPGADecorationsALTERA;;
""",
    "LoadCacheControl": """\
UncachedINTEL;0;;CacheControlsINTEL;;
CachedINTEL;1;;CacheControlsINTEL;;
StreamingINTEL;2;;CacheControlsINTEL;;
InvalidateAfterReadINTEL;3;;CacheControlsINTEL;;
ConstCachedINTEL;4;;CacheControlsINTEL;;
""",
    "StoreCacheControl": """\
UncachedINTEL;0;;CacheControlsINTEL;;
WriteThroughINTEL;1;;CacheControlsINTEL;;
WriteBackINTEL;2;;CacheControlsINTEL;;
StreamingINTEL;3;;CacheControlsINTEL;;
""",
    "NamedMaximumNumberOfRegisters": """\
AutoINTEL;0;;RegisterLimitsINTEL;;
""",
    "FPEncoding": """\
BFloat16KHR;0;;BFloat16TypeKHR;;
Float8E4M3EXT;4214;;Float8EXT;;
Float8E5M2EXT;4215;;Float8EXT;;
""",
    "CooperativeVectorMatrixLayout": """\
RowMajorNV;0;;;;
ColumnMajorNV;1;;;;
InferencingOptimalNV;2;;;;
TrainingOptimalNV;3;;;;
""",
    "ComponentType": """\
Float16NV;0;;;;
Float32NV;1;;;;
Float64NV;2;;;;
SignedInt8NV;3;;;;
SignedInt16NV;4;;;;
SignedInt32NV;5;;;;
SignedInt64NV;6;;;;
UnsignedInt8NV;7;;;;
UnsignedInt16NV;8;;;;
UnsignedInt32NV;9;;;;
UnsignedInt64NV;10;;;;
SignedInt8PackedNV;1000491000;;;;
UnsignedInt8PackedNV;1000491001;;;;
FloatE4M3NV;1000491002;;;;
FloatE5M2NV;1000491003;;;;
""",
}

BIT_ENUMS = {
    "ImageOperands": """\
None;0;1.0;;;
Bias;1;1.0;Shader;;IdRef
Lod;2;1.0;;;IdRef
Grad;4;1.0;;;IdRef IdRef
ConstOffset;8;1.0;;;IdRef
Offset;16;1.0;ImageGatherExtended;;IdRef
ConstOffsets;32;1.0;ImageGatherExtended;;IdRef
Sample;64;1.0;;;IdRef
MinLod;128;1.0;MinLod;;IdRef
MakeTexelAvailable MakeTexelAvailableKHR;256;1.5;VulkanMemoryModel;SPV_KHR_vulkan_memory_model;IdScope
MakeTexelVisible MakeTexelVisibleKHR;512;1.5;VulkanMemoryModel;SPV_KHR_vulkan_memory_model;IdScope
NonPrivateTexel NonPrivateTexelKHR;1024;1.5;VulkanMemoryModel;SPV_KHR_vulkan_memory_model;
VolatileTexel VolatileTexelKHR;2048;1.5;VulkanMemoryModel;SPV_KHR_vulkan_memory_model;
SignExtend;4096;1.4;;;
ZeroExtend;8192;1.4;;;
Nontemporal;16384;1.6;;;
Offsets;65536;1.0;;;IdRef
""",
    "FPFastMathMode": """\
None;0;1.0;;;
NotNaN;1;1.0;;;
NotInf;2;1.0;;;
NSZ;4;1.0;;;
AllowRecip;8;1.0;;;
Fast;16;1.0;;;
AllowContract AllowContractFastINTEL;65536;;FloatControls2 FPFastMathModeINTEL;;
AllowReassoc AllowReassocINTEL;131072;;FloatControls2 FPFastMathModeINTEL;;
AllowTransform;262144;;FloatControls2;;
""",
    "SelectionControl": """\
None;0;1.0;;;
Flatten;1;1.0;;;
DontFlatten;2;1.0;;;
""",
    "LoopControl": """\
None;0;1.0;;;
Unroll;1;1.0;;;
DontUnroll;2;1.0;;;
DependencyInfinite;4;1.1;;;
DependencyLength;8;1.1;;;LiteralInteger
MinIterations;16;1.4;;;LiteralInteger
MaxIterations;32;1.4;;;LiteralInteger
IterationMultiple;64;1.4;;;LiteralInteger
PeelCount;128;1.4;;;LiteralInteger
PartialCount;256;1.4;;;LiteralInteger
InitiationIntervalALTERA InitiationIntervalINTEL;65536;;FPGALoopControlsALTERA;;LiteralInteger
MaxConcurrencyALTERA MaxConcurrencyINTEL;131072;;FPGALoopControlsALTERA;;LiteralInteger
DependencyArrayALTERA DependencyArrayINTEL;262144;;FPGALoopControlsALTERA;;LiteralInteger
PipelineEnableALTERA PipelineEnableINTEL;524288;;FPGALoopControlsALTERA;;LiteralInteger
LoopCoalesceALTERA LoopCoalesceINTEL;1048576;;FPGALoopControlsALTERA;;LiteralInteger
MaxInterleavingALTERA MaxInterleavingINTEL;2097152;;FPGALoopControlsALTERA;;LiteralInteger
SpeculatedIterationsALTERA SpeculatedIterationsINTEL;4194304;;FPGALoopControlsALTERA;;LiteralInteger
NoFusionALTERA NoFusionINTEL;8388608;;FPGALoopControlsALTERA;;
LoopCountALTERA LoopCountINTEL;16777216;;FPGALoopControlsALTERA;;LiteralInteger
MaxReinvocationDelayALTERA MaxReinvocationDelayINTEL;33554432;;FPGALoopControlsALTERA;;LiteralInteger
""",
    "FunctionControl": """\
None;0;1.0;;;
Inline;1;1.0;;;
DontInline;2;1.0;;;
Pure;4;1.0;;;
Const;8;1.0;;;
OptNoneEXT OptNoneINTEL;65536;;OptNoneEXT;;
""",
    "MemorySemantics": """\
Relaxed None;0;1.0;;;
Acquire;2;1.0;;;
Release;4;1.0;;;
AcquireRelease;8;1.0;;;
SequentiallyConsistent;16;1.0;;;
UniformMemory;64;1.0;Shader;;
SubgroupMemory;128;1.0;;;
WorkgroupMemory;256;1.0;;;
CrossWorkgroupMemory;512;1.0;;;
AtomicCounterMemory;1024;1.0;AtomicStorage;;
ImageMemory;2048;1.0;;;
OutputMemory OutputMemoryKHR;4096;1.5;VulkanMemoryModel;SPV_KHR_vulkan_memory_model;
MakeAvailable MakeAvailableKHR;8192;1.5;VulkanMemoryModel;SPV_KHR_vulkan_memory_model;
MakeVisible MakeVisibleKHR;16384;1.5;VulkanMemoryModel;SPV_KHR_vulkan_memory_model;
Volatile;32768;1.5;VulkanMemoryModel;SPV_KHR_vulkan_memory_model;
""",
    "MemoryAccess": """\
None;0;1.0;;;
Volatile;1;1.0;;;
Aligned;2;1.0;;;LiteralInteger
Nontemporal;4;1.0;;;
MakePointerAvailable MakePointerAvailableKHR;8;1.5;VulkanMemoryModel;SPV_KHR_vulkan_memory_model;IdScope
MakePointerVisible MakePointerVisibleKHR;16;1.5;VulkanMemoryModel;SPV_KHR_vulkan_memory_model;IdScope
NonPrivatePointer NonPrivatePointerKHR;32;1.5;VulkanMemoryModel;SPV_KHR_vulkan_memory_model;
AliasScopeINTELMask;65536;;MemoryAccessAliasingINTEL;SPV_INTEL_memory_access_aliasing;IdRef
NoAliasINTELMask;131072;;MemoryAccessAliasingINTEL;SPV_INTEL_memory_access_aliasing;IdRef
""",
    "KernelProfilingInfo": """\
None;0;1.0;;;
CmdExecTime;1;1.0;Kernel;;
""",
    "RayFlags": """\
NoneKHR;0;;RayQueryKHR RayTracingKHR;;
OpaqueKHR;1;;RayQueryKHR RayTracingKHR;;
NoOpaqueKHR;2;;RayQueryKHR RayTracingKHR;;
TerminateOnFirstHitKHR;4;;RayQueryKHR RayTracingKHR;;
SkipClosestHitShaderKHR;8;;RayQueryKHR RayTracingKHR;;
CullBackFacingTrianglesKHR;16;;RayQueryKHR RayTracingKHR;;
CullFrontFacingTrianglesKHR;32;;RayQueryKHR RayTracingKHR;;
CullOpaqueKHR;64;;RayQueryKHR RayTracingKHR;;
CullNoOpaqueKHR;128;;RayQueryKHR RayTracingKHR;;
SkipTrianglesKHR SkipBuiltinPrimitivesNV;256;;RayTraversalPrimitiveCullingKHR;;
SkipAABBsKHR;512;;RayTraversalPrimitiveCullingKHR;;
ForceOpacityMicromap2StateEXT;1024;;RayTracingOpacityMicromapEXT;;
""",
    "FragmentShadingRate": """\
Vertical2Pixels;1;;FragmentShadingRateKHR;;
Vertical4Pixels;2;;FragmentShadingRateKHR;;
Horizontal2Pixels;4;;FragmentShadingRateKHR;;
Horizontal4Pixels;8;;FragmentShadingRateKHR;;
""",
    "RawAccessChainOperands": """\
None;0;1.0;;;
RobustnessPerComponentNV;1;;RawAccessChainsNV;;
RobustnessPerElementNV;2;;RawAccessChainsNV;;
""",
    "CooperativeMatrixOperands": """\
NoneKHR;0;;;;
MatrixASignedComponentsKHR;1;;;;
MatrixBSignedComponentsKHR;2;;;;
MatrixCSignedComponentsKHR;4;;;;
MatrixResultSignedComponentsKHR;8;;;;
SaturatingAccumulationKHR;16;;;;
""",
    "CooperativeMatrixReduce": """\
Row;1;;;;
Column;2;;;;
2x2;4;;;;
""",
    "TensorAddressingOperands": """\
None;0;;;;
TensorView;1;;CooperativeMatrixTensorAddressingNV;;IdRef
DecodeFunc;2;;CooperativeMatrixBlockLoadsNV;;IdRef
""",
    "MatrixMultiplyAccumulateOperands": """\
None;0;;;;
MatrixASignedComponentsINTEL;1;;;;
MatrixBSignedComponentsINTEL;2;;;;
MatrixCBFloat16INTEL;4;;;;
MatrixResultBFloat16INTEL;8;;;;
MatrixAPackedInt8INTEL;16;;;;
MatrixBPackedInt8INTEL;32;;;;
MatrixAPackedInt4INTEL;64;;;;
MatrixBPackedInt4INTEL;128;;;;
MatrixATF32INTEL;256;;;;
MatrixBTF32INTEL;512;;;;
MatrixAPackedFloat16INTEL;1024;;;;
MatrixBPackedFloat16INTEL;2048;;;;
MatrixAPackedBFloat16INTEL;4096;;;;
MatrixBPackedBFloat16INTEL;8192;;;;
""",
    "TensorOperands": """\
NoneARM;0;;TensorsARM;;
NontemporalARM;1;;TensorsARM;;
OutOfBoundsValueARM;2;;TensorsARM;;IdRef
MakeElementAvailableARM;4;;TensorsARM;;IdRef
MakeElementVisibleARM;8;;TensorsARM;;IdRef
NonPrivateElementARM;16;;TensorsARM;;
""",
}
