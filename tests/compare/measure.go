package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"
)

const (
	timeout = 2 * time.Minute
	// slow is the time after which a tool is not run again on the same file, as the noise no longer matters.
	slow = 3 * time.Second
)

// A sample is what a tool took for one file.
type sample struct {
	time         time.Duration
	peak, output int64 // in bytes
	failed       bool
}

// A total sums the samples of the files that both a tool and llc-spirv compile.
type total struct {
	sample
	files int
	ours  time.Duration
}

func (t total) String() string {
	if t.files == 0 {
		return "-\t-\t-\t-"
	}
	return fmt.Sprintf("%.2f\t%.1fx\t%.1f\t%.0f", 1000*t.time.Seconds()/float64(t.files),
		t.time.Seconds()/t.ours.Seconds(), float64(t.peak)/(1<<20), float64(t.output)/(1<<10))
}

// measure returns a total for each tool.
func (r *race) measure(g group) []total {
	totals := make([]total, len(r.tools))
	for _, file := range g.files {
		best := r.takeTurns(file)
		for i, s := range best {
			if t := &totals[i]; !s.failed && !best[0].failed {
				t.files, t.time, t.ours = t.files+1, t.time+s.time, t.ours+best[0].time
				t.peak, t.output = max(t.peak, s.peak), t.output+s.output
			}
		}
	}
	return totals
}

// takeTurns returns the fastest sample of each tool. Turns spread a busy moment of the machine over all of them.
func (r *race) takeTurns(file string) []sample {
	best := make([]sample, len(r.tools))
	for run := range r.runs {
		for i, t := range r.tools {
			if best[i].failed || best[i].time > slow {
				continue
			}
			if s := r.sample(t, file); run == 0 || s.failed || s.time < best[i].time {
				best[i] = s
			}
		}
	}
	return best
}

func (r *race) sample(t tool, file string) sample {
	output, args := filepath.Join(r.scratch, "out.spv"), append(slices.Clip(t.flags), file)
	if t.writes {
		args = append(args, "-o", output)
	}
	defer func() { _ = os.Remove(output) }()
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, t.path, args...)
	forgetOwnPeak()
	start := time.Now()
	text, err := cmd.CombinedOutput()
	s := sample{time: time.Since(start), failed: err != nil}
	if s.failed {
		_, _ = fmt.Fprintf(r.failures, "%s fails on %s: %v\n%.300s\n", t.name, file, err, text)
		return s
	}
	if info, err := os.Stat(output); err == nil {
		s.output = info.Size()
	}
	s.peak = peakMemory(cmd.ProcessState)
	return s
}
