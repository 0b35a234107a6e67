//go:build !linux

package main

func moveToHugePages() {}

func reserveHugePages(int) {}
