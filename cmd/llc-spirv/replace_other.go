//go:build !linux

package main

import "os"

func replace(from, to string) error { return os.Rename(from, to) }
