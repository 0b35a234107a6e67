package main

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestGeneratedFilesAreCurrent(t *testing.T) {
	files, err := generate()
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, f := range files {
		committed, err := os.ReadFile(filepath.Join("..", "spirv", f.path))
		require.NoError(t, err)
		assert.True(t, bytes.Equal(committed, f.text), "spirv/%s is stale; run go generate ./...", f.path)
	}
}
