package interp_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/llc-spirv/llcspirv/interp"
)

// BenchmarkPrograms runs programs that lli -force-interpreter can run too.
func BenchmarkPrograms(b *testing.B) {
	for _, c := range []struct {
		name string
		want uint64
	}{{"sieve", 78498}, {"fibonacci", 832040}, {"vectors", 8}} {
		b.Run(c.name, func(b *testing.B) {
			source, err := os.ReadFile(filepath.Join("testdata", "bench", c.name+".ll"))
			require.NoError(b, err)
			for b.Loop() {
				got, err := machine(b, string(source), interp.Options{}).Call("main")
				require.NoError(b, err)
				require.Equal(b, interp.Value{c.want}, got)
			}
		})
	}
}
