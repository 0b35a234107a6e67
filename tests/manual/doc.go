// Package manual tests the project as a new user meets it: it installs the commands from a
// fresh copy, imports the library from another module, and follows the README and the docs.
//
// In those pages the word after a block's opening fence says what is checked:
//
//	sh           is run by bash -e, the blocks of a page in order, in a fresh copy of the repository
//	sh not-run   is not: it installs something, takes long, or needs the reader's own files
//	text output  holds lines that the block before it must print
//	go           is an excerpt of a Go file of the repository, but for indentation
//	go sketch    is not
//
// A page that needs an outside tool is skipped where that is missing. Each relative link must lead to a file.
package manual
