package main

import (
	"fmt"
	"os"
	"runtime"
	"sync"
	"sync/atomic"
)

// runAll runs the jobs and reports whether all succeeded. Their messages come in the order of the inputs.
func (c *command) runAll(jobs []job) (ok bool) {
	if c.folder != "" {
		if err := writeError(c.folder, os.MkdirAll(c.folder, 0o777)); err != nil {
			fmt.Fprint(os.Stderr, newReport().failure(err))
			return false
		}
	}
	if len(jobs) == 1 {
		prepareHeapFor(jobs[0].input)
		messages, ok := c.runJob(jobs[0])
		if messages != "" {
			fmt.Fprint(os.Stderr, messages)
		}
		return ok
	}
	exitCleanlyOnSignal()
	prepareHeapForBatch()
	p := progress{outcomes: make([]outcome, len(jobs)), live: isTerminal(os.Stderr)}
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(len(jobs), runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			for i := int(next.Add(1) - 1); i < len(jobs); i = int(next.Add(1) - 1) {
				messages, ok := c.runJob(jobs[i])
				p.finished(i, outcome{true, ok, messages})
			}
		})
	}
	workers.Wait()
	if p.failed > 0 {
		fmt.Fprintf(os.Stderr, "%d of %d files failed\n", p.failed, len(jobs))
	}
	return p.failed == 0
}

type outcome struct {
	done, ok bool
	messages string
}

type progress struct {
	sync.Mutex
	outcomes               []outcome
	done, reported, failed int
	live                   bool // a count is kept on the terminal's last line
}

func (p *progress) finished(i int, o outcome) {
	p.Lock()
	defer p.Unlock()
	p.outcomes[i] = o
	if p.done++; !o.ok {
		p.failed++
	}
	text := ""
	for ; p.reported < len(p.outcomes) && p.outcomes[p.reported].done; p.reported++ {
		text += p.outcomes[p.reported].messages
	}
	if p.live {
		if text = "\r\x1b[K" + text; p.done < len(p.outcomes) {
			text += fmt.Sprintf("[%d/%d] compiling", p.done, len(p.outcomes))
		}
	}
	if text != "" {
		fmt.Fprint(os.Stderr, text)
	}
}
