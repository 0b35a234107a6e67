package ir_test

import (
	"strings"
	"testing"

	"github.com/llc-spirv/llcspirv/ir/asm"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"
)

// Each file of the archive is named by the error that it must give, or starts with "valid".
func TestVerifyText(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/verify.txtar")
	require.NoError(t, err)
	for _, file := range archive.Files {
		m, err := asm.Parse("in.ll", file.Data, asm.Options{})
		if err == nil {
			err = m.Verify()
		}
		if strings.HasPrefix(file.Name, "valid") {
			assert.NoError(t, err, file.Name)
		} else {
			assert.ErrorContains(t, err, file.Name)
		}
	}
}
