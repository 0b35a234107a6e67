package differential

import (
	"fmt"
	"strings"

	"github.com/llc-spirv/llcspirv"
	"github.com/llc-spirv/llcspirv/interp"
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/tests/internal/randomir"
)

// rounds is the number of inputs that each program runs on. Its variables keep their values from one to the next.
const rounds = 4

// A batch is programs that share one module, since starting a tool or a driver's compiler costs more than any one of them.
// Its function @test calls each with its own part of the two buffers.
type batch struct {
	target   target
	programs []*randomir.Program
}

// A target is what the programs of a batch are made for.
type target struct {
	randomir.Options
	triple, callConv string
}

func (t target) batch(first, count uint64) batch {
	b := batch{target: t}
	for seed := first; seed < first+count; seed++ {
		b.programs = append(b.programs, randomir.Generate(seed, t.Options))
	}
	return b
}

func (b batch) with(programs ...*randomir.Program) batch { return batch{b.target, programs} }

func (b batch) text() string {
	var text strings.Builder
	pointer := fmt.Sprintf("ptr addrspace(%d)", b.target.BufferSpace)
	fmt.Fprintf(&text, "target datalayout = %q\ntarget triple = %q\n%s", b.target.DataLayout, b.target.triple, randomir.Module(b.programs...))
	fmt.Fprintf(&text, "define %s void @test(%s %%in, %[2]s %%out) {\n", b.target.callConv, pointer)
	out := 0
	for i, p := range b.programs {
		fmt.Fprintf(&text, "  %%in%d = getelementptr i8, %s %%in, i64 %d\n", i, pointer, i*randomir.InSize)
		fmt.Fprintf(&text, "  %%out%d = getelementptr i8, %s %%out, i64 %d\n", i, pointer, out)
		fmt.Fprintf(&text, "  call void @%s(%s %%in%d, %[2]s %%out%[3]d)\n", p.Name, pointer, i)
		out += p.OutSize
	}
	return text.String() + "  ret void\n}\n"
}

// buffers returns the arguments of @test for one round.
func (b batch) buffers(round int) (in, out []byte) {
	for _, p := range b.programs {
		in, out = append(in, p.Input(round)...), append(out, p.Output()...)
	}
	return in, out
}

// outputs holds the output buffer of each round.
type outputs [rounds][]byte

// eachRound collects what run leaves in the output buffer.
func (b batch) eachRound(run func(in, out []byte) error) (got outputs, err error) {
	for round := range got {
		var in []byte
		in, got[round] = b.buffers(round)
		if err := run(in, got[round]); err != nil {
			return got, err
		}
	}
	return got, nil
}

func (b batch) interpret(m *ir.Module) (outputs, error) {
	vm, err := interp.New(m, interp.Options{CheckAlignment: true, MaxSteps: 1e8})
	if err != nil {
		return outputs{}, err
	}
	return b.eachRound(func(in, out []byte) error {
		_, err := vm.Call("test", interp.Buffer(in), interp.Buffer(out))
		return err
	})
}

func (b batch) interpretSource(source []byte) (outputs, error) {
	m, err := llcspirv.Parse("random.ll", source)
	if err != nil {
		return outputs{}, err
	}
	if err := m.Verify(); err != nil {
		return outputs{}, err
	}
	return b.interpret(m)
}

// compare returns the first difference in each program's outputs, or nil for a program that has none.
func (b batch) compare(want, got outputs) []error {
	differences, at := make([]error, len(b.programs)), 0
	for i, p := range b.programs {
		for round := rounds - 1; round >= 0; round-- {
			if err := p.Compare(want[round][at:][:p.OutSize], got[round][at:][:p.OutSize]); err != nil {
				differences[i] = fmt.Errorf("for input %d, %w", round, err)
			}
		}
		at += p.OutSize
	}
	return differences
}
