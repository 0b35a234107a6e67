package asm

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/llc-spirv/llcspirv/internal/upgrade"
	"github.com/llc-spirv/llcspirv/ir"
)

// A bailout carries the first error up to [parser.try].
type bailout struct{ err *ir.Error }

// try runs parse and returns the error that it ended with.
func (p *parser) try(parse func()) (err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case bailout:
			err = r.err
		default:
			panic(r)
		}
	}()
	parse()
	return nil
}

func position(offset int) ir.Pos { return ir.Pos(offset + 1) }

func (p *parser) failAt(offset int, format string, args ...any) {
	err := p.m.Errorf(position(offset), format, args...)
	if p.f != nil {
		err.Function = strings.Clone(p.f.Name)
	}
	panic(bailout{err})
}

func (p *parser) fail(format string, args ...any) { p.failAt(p.pos, format, args...) }

// found describes the token that comes next.
func (p *parser) found() string {
	const longest = 40
	if p.pos == len(p.text) {
		return "the end of the file"
	}
	first, size := utf8.DecodeRuneInString(p.text[p.pos:])
	if inWord[p.peek()] || strings.ContainsRune("%@!#+", first) {
		return fmt.Sprintf("'%.*s'", longest, p.text[p.pos:p.pos+size+len(p.wordAt(p.pos+size))])
	}
	return fmt.Sprintf("%q", first)
}

// expected fails because the next token is not what the grammar needs. That may be a keyword that we refuse or do not know.
func (p *parser) expected(what string) {
	word := p.word()
	if reason := upgrade.Refusal(word); reason != "" {
		p.fail("%s is not supported: %s", word, reason)
	}
	if producer := p.producer(); producer != "" && isLetter(p.peek()) {
		p.fail("expected %s, found %s; the file was written by %q, and this reader knows LLVM 14 to 23", what, p.found(), producer)
	}
	p.fail("expected %s, found %s", what, p.found())
}

// producer returns the compiler that the file names in !llvm.ident or in its debug information, or "".
// It looks at the bare text, because it is needed when parsing has failed.
func (p *parser) producer() string {
	after := func(s, marker string) string {
		_, rest, _ := strings.Cut(s, marker)
		return rest
	}
	var rest string
	if ident := after(p.text, "\n!llvm.ident = !{"); ident != "" {
		rest = after(p.text, "\n"+ident[:max(0, strings.IndexAny(ident, ",}"))]+` = !{!"`)
	}
	if rest == "" {
		rest = after(p.text, `producer: "`)
	}
	producer, _, _ := strings.Cut(rest[:min(len(rest), 200)], `"`)
	return producer
}

// enter counts a level of nesting, so that no input can exhaust the stack. The caller lowers p.depth again.
func (p *parser) enter() {
	if p.depth++; p.depth > ir.MaxDepth {
		p.fail("types, constants and metadata may be nested at most %d levels deep", ir.MaxDepth)
	}
}
