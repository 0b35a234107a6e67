package workload

// Shapes returns all the shapes, the ordinary [Kernels] first.
func Shapes() []Shape {
	return []Shape{
		Kernels(),
		{Name: "arithmetic", write: chain("  %y$i = mul i32 %x$i, %x$h\n  %x$j = xor i32 %y$i, $i")},
		{Name: "odd-types", write: chain(oddTypes, "declare i24 @llvm.uadd.sat.i24(i24, i24)")},
		{Name: "atomics", write: chain("  %x$j = atomicrmw nand PTR %buf, i32 %x$i monotonic")},
		{Name: "aggregate", write: aggregate},

		{Name: "blocks", write: chain("  br label %b$i\nb$i:\n  %x$j = add i32 %x$i, $i")},
		{Name: "diamonds", write: chain(diamond)},
		{Name: "loops", write: chain(hintedLoop, `!0 = distinct !{!0, !{!"llvm.loop.unroll.disable"}}`)},
		{Name: "irreducible", write: chain(irreducibleLoop)},
		{Name: "loop-nests", write: loopNests},
		{Name: "switch", write: wideSwitch},
		{Name: "early-exits", write: earlyExits},
		{Name: "loop-exits", write: loopExits},
		{Name: "many-phis", write: manyPhis},

		{Name: "allocas", write: allocas},
		{Name: "pointer-chain", write: pointerChain},
		{Name: "pointer-cycle", write: pointerCycle},
		{Name: "copies", write: copies},

		{Name: "call-chain", write: callChain},
		{Name: "pointer-calls", write: pointerCalls},
		{Name: "shared-calls", write: sharedCalls},
		{Name: "own-things", write: ownThings},
		{Name: "globals", write: globals},
		{Name: "linked-globals", write: linkedGlobals, OpenCLOnly: true},
		{Name: "address-table", write: addressTable, OpenCLOnly: true},
		{Name: "imports", write: imports, OpenCLOnly: true},
		{Name: "struct-types", write: structTypes},
		{Name: "metadata", write: metadataChain},
		{Name: "debug-scopes", write: debugScopes},
		{Name: "debug-types", write: debugTypes},
	}
}

const oddTypes = `  %narrow$i = trunc i32 %x$i to i24
  %sum$i = call i24 @llvm.uadd.sat.i24(i24 %narrow$i, i24 $i)
  %lanes$i = insertelement <5 x i24> splat (i24 3), i24 %sum$i, i32 1
  %wide$i = bitcast <5 x i24> %lanes$i to i120
  %shifted$i = lshr i120 %wide$i, 19
  %x$j = trunc i120 %shifted$i to i32`

// aggregate fills a long array in memory, and reads members of one in a register.
func aggregate(w *writer, n int) {
	w.at(n, "%Table = type [$j x i32]\n@table = internal GLOBAL global %Table [")
	w.repeat(n, "  i32 $j,")
	w.text("  i32 0]")
	chain(`  %at$i = getelementptr %Table, ptr GLOBAL @table, i32 0, i32 $i
  %x$j = load i32, ptr GLOBAL %at$i
  store i32 %x$i, ptr GLOBAL getelementptr (i32, ptr GLOBAL @table, i32 $j)`)(w, n)
}
