package llcspirv_test

import (
	"bytes"
	"runtime"
	"testing"
	"weak"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/llc-spirv/llcspirv"
	"github.com/llc-spirv/llcspirv/ir/asm"
)

func liveBytes() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // empties any sync.Pool
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestNoMemoryIsKeptBetweenCalls(t *testing.T) {
	before := liveBytes()
	for level := range 3 {
		_, err := llcspirv.Compile("many.ll", manyFunctions(), llcspirv.Options{OptLevel: level})
		require.NoError(t, err)
	}
	assert.Less(t, liveBytes()-before, int64(len(manyFunctions())/8))
}

func TestResultsAndErrorsDoNotHoldTheSource(t *testing.T) {
	for _, extra := range []string{"", "nonsense", "define void @f() { %x = add float 1.0, 2.0  ret void }", "@g = addrspace(99) global i8 0"} {
		source := append(saxpy(t), extra...)
		held := weak.Make(&source[0])
		result, err := llcspirv.Compile("k.ll", source, llcspirv.Options{})
		assert.Equal(t, extra != "", err != nil)
		runtime.GC()
		assert.Nil(t, held.Value(), extra)
		runtime.KeepAlive(result)
		runtime.KeepAlive(err)
	}
}

func TestParseLetsTheCallerReuseTheSource(t *testing.T) {
	source := saxpy(t)
	m, err := llcspirv.Parse("saxpy.ll", source)
	require.NoError(t, err)
	before := asm.Print(m)
	copy(source, bytes.Repeat([]byte{'?'}, len(source)))
	assert.Equal(t, string(before), string(asm.Print(m)))
}
