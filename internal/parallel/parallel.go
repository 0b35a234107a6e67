// Package parallel spreads independent pieces of one compile over the cores.
package parallel

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// worthwhile is the number of instructions below which waking a second thread costs more than it saves.
const worthwhile = 6000

// A Fault is a panic that happened on another goroutine, raised again on the caller's.
type Fault struct {
	Message string
	Stack   []byte
}

func (f *Fault) Error() string { return f.Message }

// Each runs a job for each i below n and returns the error of the lowest i that failed.
//
// Each goroutine calls newWorker once, so a worker can keep scratch memory between
// its jobs. Size is about the number of instructions in all the jobs; a small
// size runs on the caller's goroutine alone.
func Each(n, size int, newWorker func() func(i int) error) error {
	if workers := min(n, size/worthwhile+1); workers > 1 {
		return eachAtOnce(n, min(workers, runtime.GOMAXPROCS(0)), newWorker)
	}
	if n == 0 {
		return nil
	}
	job := newWorker()
	for i := range n {
		if err := job(i); err != nil {
			return err
		}
	}
	return nil
}

func eachAtOnce(n, workers int, newWorker func() func(i int) error) error {
	var next atomic.Int64
	var mu sync.Mutex
	var first error
	firstIndex := n
	spread(workers, func() {
		job := newWorker()
		// Jobs are taken in order, so all those below a failed one have been started.
		for i := int(next.Add(1) - 1); i < n; i = int(next.Add(1) - 1) {
			if err := job(i); err != nil {
				next.Store(int64(n))
				mu.Lock()
				if i < firstIndex {
					first, firstIndex = err, i
				}
				mu.Unlock()
			}
		}
	})
	return first
}

// spread runs work on several goroutines, the caller's among them, and hands any panic to the caller.
func spread(workers int, work func()) {
	var fault atomic.Pointer[Fault]
	guarded := func() {
		defer func() {
			if r := recover(); r != nil {
				fault.CompareAndSwap(nil, &Fault{fmt.Sprint(r), debug.Stack()})
			}
		}()
		work()
	}
	var wg sync.WaitGroup
	for range workers - 1 {
		wg.Go(guarded)
	}
	guarded()
	wg.Wait()
	if f := fault.Load(); f != nil {
		panic(f)
	}
}
