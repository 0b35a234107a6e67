package asm

import "strings"

// landmarks are the bytes that decide where a function's body ends: braces, and the starts of strings and /* comments.
const landmarks = `{}"/`

// A skipper finds the ends of bodies without reading them, so that they can be read in parallel.
// It holds the offset of each landmark's next occurrence, found by a search that runs at the speed of memory.
type skipper [len(landmarks)]int

// next returns the offset of the first landmark at or after from, or the length of the text.
func (s *skipper) next(text string, from int) int {
	first := len(text)
	for i := range s {
		if s[i] < from {
			s[i] = len(text)
			if n := strings.IndexByte(text[from:], landmarks[i]); n >= 0 {
				s[i] = from + n
			}
		}
		first = min(first, s[i])
	}
	return first
}

// skipBraces takes the '{' that comes next and everything up to its '}'. A skipper only moves forwards.
func (p *parser) skipBraces(s *skipper) {
	from := p.pos + 1 // never within a string or a comment
	for depth := 1; depth > 0; {
		at := s.next(p.text, from)
		if at == len(p.text) {
			p.fail("this '{' is never closed")
		}
		comment := commentAtEnd(p.text[from:at])
		from = at + 1
		switch c := p.text[at]; {
		case comment != "":
			from = p.commentEnd(at - len(comment))
		case c == '{':
			depth++
		case c == '}':
			depth--
		case c == '"':
			from = p.stringEnd(at)
		case p.byteAt(at+1) == '*':
			from = p.commentEnd(at)
		}
	}
	p.seek(from)
}

// commentAtEnd returns the part of the last line of text from its semicolon on. Text holds no string.
func commentAtEnd(text string) string {
	if strings.IndexByte(text, ';') < 0 { // far faster than the search for the line
		return ""
	}
	line := text[strings.LastIndexAny(text, "\r\n")+1:]
	if semicolon := strings.IndexByte(line, ';'); semicolon >= 0 {
		return line[semicolon:]
	}
	return ""
}
