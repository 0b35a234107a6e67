package asm

import (
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/llc-spirv/llcspirv/ir"
)

// There are no tokens. The parser's position always rests on the first byte of
// one, and whatever takes a token also takes the white space and comments after it.

// inWord tells the bytes that keywords, numbers and unquoted names consist of.
var inWord = [256]bool{
	'$': true, '-': true, '.': true, '_': true,
	'0': true, true, true, true, true, true, true, true, true, true,
	'A': true, true, true, true, true, true, true, true, true, true, true, true, true,
	true, true, true, true, true, true, true, true, true, true, true, true, true,
	'a': true, true, true, true, true, true, true, true, true, true, true, true, true,
	true, true, true, true, true, true, true, true, true, true, true, true, true,
}

// mayBeBlank tells the bytes that white space and comments start with.
var mayBeBlank = [256]bool{' ': true, '\t': true, '\n': true, '\r': true, ';': true, '/': true}

func isDigit(c byte) bool { return c-'0' < 10 }

func isLetter(c byte) bool { return c|0x20-'a' < 26 }

// byteAt returns zero past the end of the text.
func (p *parser) byteAt(i int) byte {
	if uint(i) < uint(len(p.text)) {
		return p.text[i]
	}
	return 0
}

// here returns the position. Go orders calls from left to right, but may read a field after the calls beside it.
func (p *parser) here() int { return p.pos }

func (p *parser) peek() byte { return p.byteAt(p.pos) }

// seek moves to the first token at or after i.
func (p *parser) seek(i int) {
	for text := p.text; uint(i) < uint(len(text)); i++ {
		switch c := text[i]; {
		case c == ' ':
		case !mayBeBlank[c], c == '/' && p.byteAt(i+1) != '*':
			p.pos = i
			return
		case c == ';', c == '/':
			i = p.commentEnd(i) - 1
		}
	}
	p.pos = len(p.text)
}

func (p *parser) commentEnd(start int) int {
	if p.text[start] == '/' {
		n := strings.Index(p.text[start+2:], "*/")
		if n < 0 {
			p.failAt(start, "this comment has no closing */")
		}
		return start + n + 4
	}
	for i, text := start, p.text; i < len(text); i++ {
		if text[i] == '\n' || text[i] == '\r' {
			return i
		}
	}
	return len(p.text)
}

func (p *parser) wordAt(start int) string {
	rest := p.text[start:]
	for i := range len(rest) {
		if !inWord[rest[i]] {
			return rest[:i]
		}
	}
	return rest
}

// word returns the keyword or number that comes next, without taking it.
func (p *parser) word() string { return p.wordAt(p.pos) }

// take takes a token that is known to come next.
func (p *parser) take(token string) { p.seek(p.pos + len(token)) }

// accept takes the punctuation c if it comes next.
func (p *parser) accept(c byte) bool {
	if p.peek() != c {
		return false
	}
	p.seek(p.pos + 1)
	return true
}

func (p *parser) expect(c byte) {
	if p.peek() != c {
		p.expected("'" + string(c) + "'")
	}
	p.seek(p.pos + 1)
}

func (p *parser) atWord(word string) bool {
	return p.peek() == word[0] && strings.HasPrefix(p.text[p.pos:], word) && !inWord[p.byteAt(p.pos+len(word))]
}

// acceptWord takes a keyword if it comes next.
func (p *parser) acceptWord(word string) bool {
	if !p.atWord(word) {
		return false
	}
	p.take(word)
	return true
}

func (p *parser) expectWord(word string) {
	if !p.acceptWord(word) {
		p.expected("'" + word + "'")
	}
}

// more drives a loop over a list with commas: it reports whether item i follows, and takes the closing bracket if not.
func (p *parser) more(i int, closing byte) bool {
	if p.accept(closing) {
		return false
	}
	if i > 0 && !p.accept(',') {
		p.expected("',' or '" + string(closing) + "'")
	}
	return true
}

// digitsAt reads the decimal number at start. It stops before a digit that would overflow.
func (p *parser) digitsAt(start int) (n uint64, end int) {
	text := p.text
	for end = start; uint(end) < uint(len(text)) && isDigit(text[end]); end++ {
		digit := uint64(text[end] - '0')
		if n >= math.MaxUint64/10 && n > (math.MaxUint64-digit)/10 {
			break
		}
		n = n*10 + digit
	}
	return n, end
}

// number takes an unsigned decimal number that is at most limit.
func (p *parser) number(limit uint64) uint64 {
	n, end := p.digitsAt(p.pos)
	if end == p.pos {
		p.expected("a number")
	}
	if n > limit || isDigit(p.byteAt(end)) {
		p.fail("%s is too large here: the limit is %d", p.found(), limit)
	}
	p.seek(end)
	return n
}

// numberInParens takes "(n)".
func (p *parser) numberInParens(limit uint64) uint64 {
	p.expect('(')
	n := p.number(limit)
	p.expect(')')
	return n
}

func (p *parser) stringEnd(start int) int {
	n := strings.IndexByte(p.text[start+1:], '"')
	if n < 0 {
		p.failAt(start, "this string has no closing quote")
	}
	return start + n + 2
}

// quoted takes a string and returns what it stands for.
func (p *parser) quoted() string {
	if p.peek() != '"' {
		p.expected("a string")
	}
	start, end := p.pos, p.stringEnd(p.pos)
	p.seek(end)
	return unescape(p.text[start+1 : end-1])
}

// unescape replaces \\ and \XX. Any other backslash stands for itself.
func unescape(s string) string {
	if strings.IndexByte(s, '\\') < 0 {
		return s
	}
	out := make([]byte, 0, len(s))
	for i := 0; i < len(s); i++ {
		c := s[i]
		if c == '\\' && i+1 < len(s) && s[i+1] == '\\' {
			i++
		} else if c == '\\' && i+2 < len(s) {
			if code, err := strconv.ParseUint(s[i+1:i+3], 16, 8); err == nil {
				c, i = byte(code), i+2
			}
		}
		out = append(out, c)
	}
	return string(out)
}

// skipGroup takes everything up to and including the bracket that closes the one that comes next.
func (p *parser) skipGroup(opening, closing byte) {
	start := p.pos
	p.expect(opening)
	for depth := 1; depth > 0; {
		switch c := p.peek(); {
		case p.pos == len(p.text):
			p.failAt(start, "this '%c' is never closed", opening)
		case c == '"':
			p.seek(p.stringEnd(p.pos))
			continue
		case c == opening:
			depth++
		case c == closing:
			depth--
		}
		p.seek(p.pos + max(1, len(p.word())))
	}
}

// skipToken takes a token, or all that parentheses or braces enclose.
func (p *parser) skipToken() {
	switch p.peek() {
	case '(':
		p.skipGroup('(', ')')
	case '{':
		p.skipGroup('{', '}')
	case '"':
		p.seek(p.stringEnd(p.pos))
	default:
		p.seek(p.pos + max(1, len(p.word())))
	}
}

// A name is what follows a sigil such as % or @: a text or, if that is empty, a number.
type name struct {
	text   string
	number uint32
}

func (n name) String() string {
	if n.text == "" {
		return strconv.Itoa(int(n.number))
	}
	if strings.ContainsFunc(n.text, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return strconv.Quote(n.text)
	}
	return string(ir.AppendName(nil, n.text))
}

// name takes the sigil that comes next and the name after it.
func (p *parser) name() name { return p.nameAt(p.pos + 1) }

func (p *parser) nameAt(start int) name {
	if n, end := p.digitsAt(start); end > start && n < math.MaxUint32 && !inWord[p.byteAt(end)] {
		p.seek(end)
		return name{number: uint32(n)}
	}
	at, text := p.pos, p.wordAt(start)
	switch {
	case text != "" && isDigit(text[0]) && strings.Trim(text, "0123456789") == "":
		p.fail("the number in %s is too large: the limit is %d", p.found(), uint32(math.MaxUint32-1))
	case text != "":
		p.seek(start + len(text))
	case p.byteAt(start) == '"':
		p.pos = start
		text = p.quoted()
	}
	if text == "" || p.text[start] == '"' && strings.IndexByte(text, 0) >= 0 {
		p.failAt(at, "expected a name: letters, digits and any of -$._, or a string that is not empty and has no zero byte")
	}
	return name{text: text}
}
