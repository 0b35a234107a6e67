package main

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/llc-spirv/llcspirv/tests/internal/workload"
)

// A group is the files whose results are summed.
type group struct {
	name  string
	files []string
}

func (r *race) groups(args []string) (groups []group, err error) {
	if len(args) == 0 {
		return r.generate()
	}
	for _, arg := range args {
		g := group{name: filepath.Base(arg)}
		if err := filepath.WalkDir(arg, func(path string, _ fs.DirEntry, err error) error {
			if extension := filepath.Ext(path); extension == ".ll" || extension == ".bc" {
				g.files = append(g.files, path)
			}
			return err
		}); err != nil {
			return nil, err
		}
		if len(g.files) == 0 {
			return nil, fmt.Errorf("%s names no .ll or .bc file", arg)
		}
		groups = append(groups, g)
	}
	return groups, nil
}

// generate writes the workloads. They are bitcode if there is an llvm-as, and the last is text in any case.
func (r *race) generate() ([]group, error) {
	groups := []group{{name: "small"}, {name: "large"}, {name: "shapes"}, {name: "large text"}}
	assembler := r.oldestAssembler()
	var err error
	add := func(g *group, s workload.Shape, n int, assembler string) {
		path := filepath.Join(r.scratch, fmt.Sprintf("%s-%d.ll", s.Name, n))
		if err == nil {
			err = os.WriteFile(path, s.Source(workload.OpenCL, n), 0o644)
		}
		if bitcode := strings.TrimSuffix(path, "ll") + "bc"; assembler != "" && exec.Command(assembler, path, "-o", bitcode).Run() == nil {
			path = bitcode
		}
		g.files = append(g.files, path)
	}
	for n := 1; n <= 10; n++ {
		add(&groups[0], workload.Kernels(), n, assembler)
	}
	add(&groups[1], workload.Kernels(), workload.LargeKernels, assembler)
	for _, s := range workload.Shapes()[1:] {
		add(&groups[2], s, 1000, assembler)
	}
	add(&groups[3], workload.Kernels(), workload.LargeKernels, "")
	return groups, err
}

// oldestAssembler returns an llvm-as whose bitcode every peer can read, if there is one, and else any or "".
func (r *race) oldestAssembler() string {
	oldest := "99"
	for _, t := range r.tools {
		if version := t.path[len(strings.TrimRight(t.path, "0123456789")):]; version != "" {
			oldest = min(oldest, version)
		}
	}
	if path, err := exec.LookPath("llvm-as-" + oldest); err == nil {
		return path
	}
	return newest("llvm-as")
}
