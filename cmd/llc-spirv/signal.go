package main

import (
	"os"
	"os/signal"
	"sync"
	"syscall"
)

// drafting is held while any draft exists, so that a signal leaves none behind.
var drafting sync.RWMutex

var signalsHandled sync.Once

var endingSignals = [...]os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE}

// finishBeforeSignal lets the last writes of a single job end. That costs less than the thread that waits for a signal.
func finishBeforeSignal() {
	signalsHandled.Do(func() { signal.Ignore(endingSignals[:]...) })
}

// exitCleanlyOnSignal makes a signal end the process as soon as no draft exists.
func exitCleanlyOnSignal() {
	signalsHandled.Do(func() {
		signals := make(chan os.Signal, 1)
		for _, s := range endingSignals {
			if !signal.Ignored(s) { // as under nohup
				signal.Notify(signals, s)
			}
		}
		go func() {
			number, _ := (<-signals).(syscall.Signal)
			drafting.Lock()
			os.Exit(signalled + int(number))
		}()
	})
}
