package main

import (
	"fmt"
	"os"
	"strings"
	"unicode"
)

const maxResponseDepth = 8

// expandResponseFiles replaces each argument @file by the arguments in that file.
func expandResponseFiles(args []string, depth int) (expanded []string, err error) {
	for i, arg := range args {
		name, isFile := strings.CutPrefix(arg, "@")
		if !isFile || i > 0 && strings.TrimLeft(args[i-1], "-") == "print-cfg" {
			expanded = append(expanded, arg)
			continue
		}
		if depth == maxResponseDepth {
			return nil, fmt.Errorf("the response file %s includes itself, or is nested too deeply", name)
		}
		text, err := os.ReadFile(name)
		if err != nil {
			return nil, err
		}
		words, closed := splitArguments(strings.TrimPrefix(string(text), "\ufeff"))
		if !closed {
			return nil, fmt.Errorf("the response file %s has a quote that is not closed", name)
		}
		if words, err = expandResponseFiles(words, depth+1); err != nil {
			return nil, err
		}
		expanded = append(expanded, words...)
	}
	return expanded, nil
}

// splitArguments splits at white space outside quotes. A backslash escapes
// only white space, a quote or itself, so that Windows paths stay whole.
func splitArguments(text string) (words []string, closed bool) {
	var word []byte
	var quote byte
	inWord := false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\' && i+1 < len(text) && strings.IndexByte(" \t\"'\\", text[i+1]) >= 0:
			i++
			word, inWord = append(word, text[i]), true
		case quote != 0 && c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote, inWord = c, true
		case quote == 0 && c <= unicode.MaxASCII && unicode.IsSpace(rune(c)):
			if inWord {
				words, word, inWord = append(words, string(word)), word[:0], false
			}
		default:
			word, inWord = append(word, c), true
		}
	}
	if inWord {
		words = append(words, string(word))
	}
	return words, quote == 0
}
