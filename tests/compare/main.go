// Command compare builds llc-spirv and times it beside the peers that are installed.
//
//	go run ./tests/compare [-runs N] [-v] [FILE or FOLDER...]
//
// The peers are llc, llvm-spirv and, as "read", an opt that only reads the module. Each file is
// compiled by whole processes that take turns, and the shortest time of each counts. A row sums
// a folder, or is one file. Without arguments, the rows are generated workloads.
package main

import (
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"text/tabwriter"
)

func main() {
	log.SetFlags(0)
	runs := flag.Int("runs", 5, "how often each tool compiles each file")
	verbose := flag.Bool("v", false, "say why a tool fails")
	flag.Parse()
	r := race{runs: max(*runs, 1), failures: io.Discard}
	if *verbose {
		r.failures = os.Stderr
	}
	if err := r.run(flag.Args(), os.Stdout); err != nil {
		log.Fatal("compare: ", err)
	}
}

// A race is one run of the command.
type race struct {
	runs     int
	failures io.Writer
	scratch  string
	tools    []tool // ours is the first
}

func (r *race) run(args []string, out io.Writer) (err error) {
	if r.scratch, err = os.MkdirTemp("", "compare"); err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(r.scratch) }()

	ours := filepath.Join(r.scratch, "llc-spirv.exe")
	build := exec.Command("go", "build", "-o", ours, "github.com/llc-spirv/llcspirv/cmd/llc-spirv")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if text, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("building llc-spirv: %w\n%s", err, text)
	}
	r.tools = append([]tool{{name: "llc-spirv", path: ours, writes: true}}, installedPeers()...)

	groups, err := r.groups(args)
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, "input\ttool\tfiles\tms a file\tratio\tpeak MiB\toutput KiB") // Flush returns any error
	for _, g := range groups {
		for i, t := range r.measure(g) {
			_, _ = fmt.Fprintf(table, "%s\t%s\t%d/%d\t%s\n", g.name, r.tools[i].name, t.files, len(g.files), t)
		}
	}
	return table.Flush()
}
