// Package randomir makes random LLVM IR programs whose results are well defined, for differential tests.
//
// A [Program] is a function from an input buffer to an output buffer, with the globals and functions that it needs.
// It says nothing of entry points: a test puts any number of programs in one module with [Module], and adds
// a kernel, a shader or a @main that calls them.
//
// Each statement guards its own operands: it masks its indices, avoids zero divisors, and hides the bits of a NaN.
// So any value may take the place of any other, and [Program.Reduce] can leave out any set of statements.
package randomir

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"github.com/llc-spirv/llcspirv/ir"
)

// Features are what a program may use beyond arithmetic, vectors, aggregates, control flow, calls and typed or punned memory.
type Features uint

// The features.
const (
	// Addresses are pointers as data: in memory, in vectors, in initializers and as integers, and the generic address space.
	Addresses Features = 1 << iota
	// PointerFlow is pointers in phi, select, arguments and results.
	PointerFlow
	// Atomics are atomic instructions and fences.
	Atomics
	// Globals are variables in OpenCL's global, constant and local address spaces.
	Globals
	// Halves are floats of 16 bits.
	Halves
	// BFloats are the other floats of 16 bits.
	BFloats
	// FloatMath is arithmetic and ordering on floats, whose results Vulkan leaves open where a subnormal is involved.
	FloatMath
	// InexactMath is fdiv, frem, sqrt and fma, which an API may let a device approximate.
	InexactMath
	// Rarities are what LLVM 22 miscompiles or refuses for x86-64: integers over 128 bits,
	// six lanes of an odd width over 32 bits, frexp of a vector, modf of a half, great scales of umul.fix.sat, and the less common intrinsics.
	Rarities

	AllFeatures = Rarities<<1 - 1
)

// Options say what the programs are for.
type Options struct {
	DataLayout  string
	BufferSpace ir.AddrSpace // of the two buffers
	Features    Features
}

// A Program is the function @Name(ptr in, ptr out). Both buffers must be aligned to [BufferAlign].
type Program struct {
	Seed    uint64
	Name    string
	OutSize int // a multiple of BufferAlign

	body       *function
	statements []*statement
	omitted    map[*statement]bool
	slots      []slot
}

// BufferAlign is the alignment that a program assumes of its buffers.
const BufferAlign = 128

// A statement is a few instructions that stand or fall together.
type statement struct {
	kind      string
	lines     []string
	results   []standIn
	needs     []*support
	essential bool // it shapes the control flow
}

// A standIn is what takes the place of a value whose statement is left out.
type standIn struct{ name, replacement string }

// A support is a variable, declaration or function, which is in the module only if a statement needs it.
type support struct {
	global string   // text outside the function
	entry  []string // instructions at the start of the function
	callee *function
	needs  []*support
}

type function struct {
	header string
	blocks []*block // in the order of the text
}

type block struct {
	label      string
	statements []*statement
	pool       []*value // what is available at its end
}

// Generate returns the program of a seed.
func Generate(seed uint64, opts Options) *Program {
	p := &Program{Seed: seed, Name: fmt.Sprint("p", seed), OutSize: regionSize}
	layout, err := ir.ParseDataLayout(opts.DataLayout)
	if err != nil {
		panic(err)
	}
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 1)), Module: ir.NewModule(), opts: opts, program: p}
	g.SetLayout(layout)
	p.body = g.function(p.Name, " noinline", nil, ir.Void, 4+g.IntN(7))
	p.OutSize = alignUp(p.OutSize, BufferAlign)
	return p
}

// Reduce returns a program with as few of p's statements as it can find for which fails still holds.
func (p *Program) Reduce(fails func(*Program) bool) *Program {
	kept := slices.DeleteFunc(slices.Clone(p.statements), func(s *statement) bool { return s.essential || p.omitted[s] })
	for size := (len(kept) + 1) / 2; size > 0; size /= 2 {
		for end := len(kept); end > 0; end -= size {
			start := max(end-size, 0)
			smaller := *p
			smaller.omitted = make(map[*statement]bool)
			maps.Copy(smaller.omitted, p.omitted)
			for _, s := range kept[start:end] {
				smaller.omitted[s] = true
			}
			if Module(&smaller) == Module(p) || fails(&smaller) {
				p, kept = &smaller, slices.Delete(kept, start, end)
			}
		}
	}
	return p
}

// Module returns the text of the programs, which must have different seeds, without a data layout or a triple.
func Module(programs ...*Program) string {
	w := writer{written: make(map[string]bool)}
	for _, p := range programs {
		w.omitted = p.omitted
		w.function(p.body)
	}
	return w.text.String()
}

type writer struct {
	text    strings.Builder
	written map[string]bool
	omitted map[*statement]bool
}

var localName = regexp.MustCompile(`%v\d+`)

func (w *writer) function(f *function) {
	var entry, body []string
	standIns, seen := make(map[string]string), make(map[*support]bool)
	var require func(needs []*support)
	require = func(needs []*support) {
		for _, s := range needs {
			if !seen[s] {
				seen[s] = true
				require(s.needs)
				entry = append(entry, s.entry...)
				w.support(s)
			}
		}
	}
	for i, b := range f.blocks {
		if i > 0 {
			body = append(body, b.label+":")
		}
		for _, s := range b.statements {
			if !w.omitted[s] {
				require(s.needs)
				body = append(body, s.lines...)
				continue
			}
			for _, r := range s.results {
				standIns[r.name] = r.replacement
			}
		}
	}
	text := strings.Join(append(entry, body...), "\n")
	if len(standIns) > 0 {
		text = localName.ReplaceAllStringFunc(text, func(name string) string {
			if replacement, ok := standIns[name]; ok {
				return replacement
			}
			return name
		})
	}
	fmt.Fprintf(&w.text, "%s {\n%s:\n%s\n}\n", f.header, f.blocks[0].label, text)
}

func (w *writer) support(s *support) {
	if s.callee != nil {
		w.function(s.callee)
	}
	if s.global != "" && !w.written[s.global] {
		w.written[s.global] = true
		w.text.WriteString(s.global + "\n")
	}
}

func alignUp(n, align int) int { return (n + align - 1) / align * align }
