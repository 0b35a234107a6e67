package main

import (
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOneFile(t *testing.T) {
	var table strings.Builder
	r := race{runs: 1, failures: io.Discard}
	require.NoError(t, r.run([]string{"../../examples/saxpy.ll"}, &table))
	assert.Regexp(t, `saxpy.ll +llc-spirv +1/1 +[0-9.]+ +1.0x`, table.String())
	assert.Equal(t, 1+len(r.tools), strings.Count(table.String(), "\n"))
}
