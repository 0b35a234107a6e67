//go:build !linux

package main

func faultInAhead(uintptr) {}

func moveToHugePages() {}

func reserveHugePages(int) {}
