package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/llc-spirv/llcspirv"
	"github.com/llc-spirv/llcspirv/ir"
)

// A report formats errors for standard error, as clang does.
type report struct{ colour bool }

func newReport() report {
	return report{colour: isTerminal(os.Stderr) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"}
}

// Styles, as the parameters of a terminal's escape sequence.
const (
	bold  = "1"
	red   = "1;31"
	green = "1;32"
	cyan  = "1;36"
)

func (r report) styled(style, text string) string {
	if !r.colour {
		return text
	}
	return "\x1b[" + style + "m" + text + "\x1b[0m"
}

func (r report) heading(place, style, severity, message string) string {
	return r.styled(bold, printable(place)+":") + " " + r.styled(style, severity+":") + " " + r.styled(bold, printable(message)) + "\n"
}

func (r report) failure(err error) (text string) {
	list, isList := errors.AsType[llcspirv.Errors](err)
	if single, ok := errors.AsType[*llcspirv.Error](err); ok && !isList {
		list = append(list, single)
	}
	if len(list) == 0 {
		return r.heading("llc-spirv", red, "error", err.Error())
	}
	for _, e := range list {
		text += r.heading(e.Place(), red, "error", e.Detail()) + r.excerpt(e.LineText, e.Column)
		if s := e.Source; s.Line != 0 {
			place := fmt.Sprintf("%s:%d", s.File, s.Line)
			if s.Column != 0 {
				place += fmt.Sprintf(":%d", s.Column)
			}
			text += r.heading(place, cyan, "note", "compiled from here") + r.excerpt(sourceLine(s), s.Column)
		}
	}
	return text
}

// excerptMargin is how many bytes of a long line are shown on each side of the place.
const excerptMargin = 120

// excerpt shows a line, and a caret under its byte at column unless that is zero.
func (r report) excerpt(line string, column int) string {
	if line == "" {
		return ""
	}
	at := min(max(column-1, 0), len(line))
	before, after := line[:at], line[at:]
	if len(before) > excerptMargin {
		before = "..." + strings.ToValidUTF8(before[len(before)-excerptMargin:], "")
	}
	if len(after) > excerptMargin {
		after = strings.ToValidUTF8(after[:excerptMargin], "") + "..."
	}
	before = printable(strings.TrimPrefix(before, "\ufeff"))
	text := before + printable(after) + "\n"
	if column == 0 {
		return text
	}
	indent := strings.Map(func(c rune) rune {
		if c == '\t' {
			return c
		}
		return ' '
	}, before)
	return text + indent + r.styled(green, "^") + "\n"
}

// maxSourceSize keeps a path in the debug information from making a report slow.
const maxSourceSize = 16 << 20

// sourceLine returns a line of the front end's source, or "" if the file is not there.
func sourceLine(s ir.Source) string {
	path := s.File
	if !filepath.IsAbs(path) {
		path = filepath.Join(s.Directory, path)
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxSourceSize {
		return ""
	}
	text, _ := os.ReadFile(path) // without it the note still has the place
	number := 0
	for line := range strings.Lines(string(text)) {
		if number++; number == s.Line {
			return strings.TrimRight(line, "\r\n")
		}
	}
	return ""
}

// printable keeps the user's text from steering the terminal.
func printable(text string) string {
	return strings.Map(func(c rune) rune {
		if unicode.IsControl(c) && c != '\t' && c != '\n' {
			return utf8.RuneError
		}
		return c
	}, text)
}
