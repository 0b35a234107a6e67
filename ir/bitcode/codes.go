package bitcode

// The numbers of blocks and records, from LLVM's "Bitcode File Format" and LLVMBitCodes.h.

const (
	blockInfoBlock      = 0
	moduleBlock         = 8
	attributeBlock      = 9
	attributeGroupBlock = 10
	constantsBlock      = 11
	functionBlock       = 12
	identificationBlock = 13
	valueNamesBlock     = 14
	metadataBlock       = 15
	attachmentBlock     = 16
	typeBlock           = 17
	bundleTagsBlock     = 21
	metadataKindBlock   = 22
	stringTableBlock    = 23
	syncScopeBlock      = 26
	numBlockIDs         = 27
)

const (
	blockInfoSetID         = 1
	identificationProducer = 1
	identificationEpoch    = 2
	attributeList          = 2
	attributeGroup         = 3
	valueName              = 1
	blockName              = 2
)

const (
	moduleVersion     = 1
	moduleTriple      = 2
	moduleDataLayout  = 3
	moduleAsm         = 4
	moduleSection     = 5
	moduleVariable    = 7
	moduleFunction    = 8
	moduleGCName      = 11
	moduleComdat      = 12
	moduleNamesOffset = 13
	moduleAlias       = 14
	moduleIFuncOld    = 15
	moduleSourceFile  = 16
	moduleHash        = 17
	moduleIFunc       = 18
	moduleAsmProperty = 19
	moduleGUIDs       = 20
	moduleIntelGUIDs  = 21 // Intel's compilers number them one higher
)

const (
	typeCount         = 1
	typeVoid          = 2
	typeFloat         = 3
	typeDouble        = 4
	typeLabel         = 5
	typeOpaqueStruct  = 6
	typeInteger       = 7
	typeTypedPointer  = 8
	typeHalf          = 10
	typeArray         = 11
	typeVector        = 12
	typeX86FP80       = 13
	typeFP128         = 14
	typePPCFP128      = 15
	typeMetadata      = 16
	typeX86MMX        = 17
	typeLiteralStruct = 18
	typeName          = 19
	typeNamedStruct   = 20
	typeFunction      = 21
	typeToken         = 22
	typeBFloat        = 23
	typeX86AMX        = 24
	typePointer       = 25
	typeTarget        = 26
	typeByte          = 27
)

const (
	constSetType            = 1
	constNull               = 2
	constUndef              = 3
	constInteger            = 4
	constWideInteger        = 5
	constFloat              = 6
	constAggregate          = 7
	constString             = 8
	constCString            = 9
	constBinary             = 10
	constCast               = 11
	constOldGEP             = 12
	constSelect             = 13
	constExtractElement     = 14
	constInsertElement      = 15
	constShuffle            = 16
	constCompare            = 17
	constResizingShuffle    = 19
	constOldInBoundsGEP     = 20
	constBlockAddress       = 21
	constData               = 22
	constOldInRangeGEP      = 24
	constUnary              = 25
	constPoison             = 26
	constDSOLocalEquivalent = 27
	constOldInlineAsm       = 28
	constNoCFI              = 29
	constInlineAsm          = 30
	constInRangeGEP         = 31
	constGEP                = 32
	constPtrAuth            = 33
	constPtrAuth2           = 34
	constByte               = 35
	constWideByte           = 36
)

const (
	mdValue            = 2
	mdTuple            = 3
	mdName             = 4
	mdDistinctTuple    = 5
	mdKind             = 6
	mdLocation         = 7
	mdNamed            = 10
	mdAttachment       = 11
	mdGenericDebug     = 12
	mdSubrange         = 13
	mdEnumerator       = 14
	mdBasicType        = 15
	mdFile             = 16
	mdDerivedType      = 17
	mdCompositeType    = 18
	mdSubroutineType   = 19
	mdCompileUnit      = 20
	mdSubprogram       = 21
	mdLexicalBlock     = 22
	mdLexicalBlockFile = 23
	mdNamespace        = 24
	mdGlobalVariable   = 27
	mdLocalVariable    = 28
	mdExpression       = 29
	mdModule           = 32
	mdStrings          = 35
	mdGlobalAttachment = 36
	mdGlobalExpression = 37
	mdIndexOffset      = 38
	mdIndex            = 39
	mdStringType       = 41
	mdCommonBlock      = 44
	numMDCodes         = 50
)

const (
	funcDeclareBlocks     = 1
	instBinary            = 2
	instCast              = 3
	instExtractElement    = 6
	instInsertElement     = 7
	instShuffle           = 8
	instRet               = 10
	instBr                = 11
	instSwitch            = 12
	instInvoke            = 13
	instUnreachable       = 15
	instPhi               = 16
	instAlloca            = 19
	instLoad              = 20
	instVAArg             = 23
	instExtractValue      = 26
	instInsertValue       = 27
	instCompare           = 28
	instSelect            = 29
	instIndirectBr        = 31
	funcSameLocation      = 33
	instCall              = 34
	funcLocation          = 35
	instFence             = 36
	instResume            = 39
	instAtomicLoad        = 41
	instGEP               = 43
	instStore             = 44
	instAtomicStore       = 45
	instCmpXchg           = 46
	instLandingPad        = 47
	instCatchSwitch       = 52
	funcBundle            = 55
	instUnary             = 56
	instCallBr            = 57
	instFreeze            = 58
	instAtomicRMW         = 59
	funcBlockAddressUsers = 60
	debugValue            = 61
	debugDeclare          = 62
	debugAssign           = 63
	debugSimpleValue      = 64
	debugLabel            = 65
	debugDeclareValue     = 66
)
