// Package bitcode reads the bitcode that LLVM 14 through 23 write.
//
// [Parse] gives the same module as package asm gives for the text of the same IR.
// In that module every operand, type and block exists and every block ends in a
// terminator; whether they fit together is for the verifier to say. No input makes
// it panic, or take time or memory out of proportion to the size of the file.
package bitcode

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"strings"

	"github.com/llc-spirv/llcspirv/internal/upgrade"
	"github.com/llc-spirv/llcspirv/ir"
)

// Options say how much of a module is read. The zero value keeps everything.
type Options = ir.ReadOptions

// MaxFileSize is the size of the largest file that is read. The place of any bit in it fits 32 bits.
const MaxFileSize = 1<<29 - 1

const (
	magic        = "BC\xc0\xde"
	wrapperMagic = "\xde\xc0\x17\x0b"
)

// Is reports whether source starts as bitcode does.
func Is(source []byte) bool {
	return bytes.HasPrefix(source, []byte(magic)) || bytes.HasPrefix(source, []byte(wrapperMagic))
}

// Parse reads the module in source, the content of the named file, and keeps no reference to source.
// An error is an [*ir.Error].
func Parse(name string, source []byte, opts Options) (*ir.Module, error) {
	d := &decoder{file: &file{m: ir.NewModule(), opts: opts}}
	d.m.Input.Name = name
	if err := d.try(func() { d.readFile(unwrap(source)) }); err != nil {
		return nil, err
	}
	if err := d.readBodies(); err != nil {
		return nil, err
	}
	upgrade.Module(d.m)
	return d.m, nil
}

// unwrap returns the bitcode within a wrapper header, or source itself if it has none.
func unwrap(source []byte) []byte {
	if !bytes.HasPrefix(source, []byte(wrapperMagic)) {
		return source
	}
	if len(source) < 20 {
		panic(truncated)
	}
	offset, size := uint64(binary.LittleEndian.Uint32(source[8:])), uint64(binary.LittleEndian.Uint32(source[12:]))
	if offset+size > uint64(len(source)) {
		panic(truncated)
	}
	return source[offset : offset+size]
}

// readFile reads all but the bodies of functions.
func (d *decoder) readFile(data []byte) {
	switch {
	case !bytes.HasPrefix(data, []byte(magic)):
		panic(refused("this is not LLVM bitcode"))
	case len(data) > MaxFileSize:
		panic(refused(fmt.Sprintf("the file is larger than the limit of %d MiB; split the module", (MaxFileSize+1)>>20)))
	case len(data) < 8 || len(data)%4 != 0:
		panic(truncated)
	}
	d.data = data
	d.budget.Store(baseBudget + budgetPerByte*int64(len(data)))

	var module, names block
	// Archivers pad a file with a few bytes, too few for a block.
	for s := (stream{data: data, pos: 32, end: 8 * uint(len(data)), idWidth: 2}); s.pos+64 < s.end; {
		if !s.next(&d.record) || !d.isBlock {
			panic(malformed("expected a block"))
		}
		switch d.block.id {
		case identificationBlock:
			d.readIdentification(d.block)
		case moduleBlock:
			if module.id != 0 {
				panic(refused("the file holds several modules; join them with llvm-link or part them with llvm-modextract"))
			}
			module = d.block
		case stringTableBlock:
			names = d.block
		}
	}
	// The string table comes last, so a file that is cut between two blocks lacks it.
	if module.id == 0 || names.id == 0 {
		panic(truncated)
	}
	for s := d.enter(names); s.nextRecord(&d.record); {
		d.names = string(d.blob)
	}
	d.readModule(module)
}

func (d *decoder) readIdentification(b block) {
	for s := d.enter(b); s.nextRecord(&d.record); {
		switch d.code {
		case identificationProducer:
			d.m.Input.Producer = d.text(d.ops)
		case identificationEpoch:
			if epoch := d.next(); epoch != 0 {
				panic(unknown{"epoch", epoch})
			}
		}
	}
}

// The reader gives up by panicking with one of these, which [decoder.try] turns into an error.
type (
	malformed string // no LLVM writes this
	refused   string // valid, but it cannot be compiled
	unknown   struct {
		what string
		code uint64
	}
)

const truncated = malformed("the file is cut short")

// noMeaning refuses what the text form writes with the given keyword.
func noMeaning(what, keyword string) refused {
	return refused(what + " is not supported: " + upgrade.Refusal(keyword))
}

// try runs read, and returns the error with which it gave up, if any.
func (d *decoder) try(read func()) (err error) {
	defer func() {
		var message string
		switch fault := recover().(type) {
		case nil:
			return
		case malformed:
			message = "malformed bitcode: " + string(fault)
		case refused:
			message = string(fault)
		case unknown:
			message = fmt.Sprintf("unknown %s %d in bitcode from %q; bitcode from LLVM 14 through 23 can be read",
				fault.what, fault.code, d.m.Input.Producer)
		default:
			panic(fault)
		}
		e := d.m.Errorf(0, "%s", message)
		if d.f != nil {
			e.Function = strings.Clone(d.f.Name)
			if d.inInstruction {
				e.Instruction = fmt.Sprintf("instruction %d", d.numInsts+1)
			}
		}
		err = e
	}()
	read()
	return nil
}
