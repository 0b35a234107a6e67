package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"

	"golang.org/x/term"

	"github.com/llc-spirv/llcspirv/spirv"
)

type output struct {
	path string
	data []byte
}

// A draft is a complete file that waits to take the place of another.
type draft struct{ temporary, final string }

// writeOutputs replaces no file until all have been written in full.
func writeOutputs(outputs ...output) error {
	var files []output
	for _, o := range outputs {
		path, isFile := regularFile(o.path)
		if isFile {
			files = append(files, output{path, o.data})
		} else if err := writeStream(o); err != nil {
			return err
		}
	}
	if len(files) == 0 {
		return nil
	}
	finishBeforeSignal()
	drafting.RLock()
	defer drafting.RUnlock()
	var drafts []draft
	var err error
	for _, o := range files {
		d := draft{filepath.Join(filepath.Dir(o.path), ".llc-spirv-"+strconv.FormatUint(rand.Uint64(), 36)), o.path}
		drafts = append(drafts, d)
		if err = writeError(o.path, os.WriteFile(d.temporary, o.data, 0o666)); err != nil {
			break
		}
	}
	for _, d := range drafts {
		if err == nil {
			err = writeError(d.final, replace(d.temporary, d.final))
		}
		if err != nil {
			_ = os.Remove(d.temporary) // it may never have been made
		}
	}
	return err
}

// regularFile follows links, and reports whether path is a file that can be replaced, or nothing yet.
func regularFile(path string) (string, bool) {
	if path == stream {
		return path, false
	}
	info, err := os.Lstat(path)
	if err != nil || info.Mode()&fs.ModeSymlink == 0 {
		return path, err != nil || info.Mode().IsRegular()
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return regularFile(resolved)
	}
	return path, false
}

// writeStream writes to standard output, a device or a pipe.
func writeStream(o output) error {
	if o.path == stream {
		_, err := os.Stdout.Write(o.data)
		return writeError("standard output", err)
	}
	file, err := os.OpenFile(o.path, os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return writeError(o.path, err)
	}
	if isTerminal(file) && spirv.IsBinary(o.data) {
		err = errors.New("it is a terminal; use -filetype=asm")
	} else {
		_, err = file.Write(o.data)
	}
	return writeError(o.path, cmp.Or(err, file.Close()))
}

// writeError names the user's path where err names a draft.
func writeError(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write %s: %w", path, cmp.Or(errors.Unwrap(err), err))
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }
