// Package driver holds what the OpenCL and Vulkan hosts share: calls into a C
// library without cgo, and a child process to make them in, so that a driver's
// crash or hang fails one job and not the whole test binary.
package driver

import (
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
	"time"
)

// roleVariable tells a re-executed test binary which worker to be.
const roleVariable = "LLC_SPIRV_WORKER"

// replyFile is the worker's descriptor for replies; kernels print to its standard output.
const replyFile = 3

type reply[Result any] struct {
	Result Result
	Error  string
}

// Serve returns at once unless this process is the worker for role. Then it handles
// jobs until its parent is gone. Call it from init, so that tests need no TestMain.
func Serve[Job, Result any](role string, handle func(Job) Result) {
	if os.Getenv(roleVariable) != role {
		return
	}
	jobs := make(chan Job)
	go func() { // apart from the jobs, so that a hung one cannot outlive the parent
		for in := gob.NewDecoder(os.Stdin); ; {
			var job Job
			if in.Decode(&job) != nil {
				os.Exit(0)
			}
			jobs <- job
		}
	}()
	out := gob.NewEncoder(os.NewFile(replyFile, "replies"))
	for job := range jobs {
		if out.Encode(attempt(handle, job)) != nil {
			os.Exit(1)
		}
	}
}

type failure string

// Failf ends the worker's current job with an error.
func Failf(format string, args ...any) { panic(failure(fmt.Sprintf(format, args...))) }

func attempt[Job, Result any](handle func(Job) Result, job Job) (r reply[Result]) {
	defer func() {
		switch p := recover().(type) {
		case nil:
		case failure:
			r.Error = string(p)
		default:
			panic(p)
		}
	}()
	return reply[Result]{Result: handle(job)}
}

// A Worker runs jobs one at a time in a child process, which it starts again
// after a failure. It is safe for concurrent use.
type Worker[Job, Result any] struct {
	env []string
	dir string // holds the child's standard output and error

	mu      sync.Mutex
	cmd     *exec.Cmd // nil while there is no child
	pipe    *os.File
	jobs    *gob.Encoder
	replies *gob.Decoder
}

// NewWorker returns a worker for role, with env added to its environment. It ends with the test.
func NewWorker[Job, Result any](t testing.TB, role string, env ...string) *Worker[Job, Result] {
	w := &Worker[Job, Result]{
		// Drivers install signal handlers that Go's preemption signals would upset.
		env: append(append(os.Environ(), env...), roleVariable+"="+role, "GODEBUG=asyncpreemptoff=1"),
		dir: t.TempDir(),
	}
	t.Cleanup(func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.stop()
	})
	return w
}

// Do runs a job, and gives up on it after timeout. It also returns what the job printed.
func (w *Worker[Job, Result]) Do(job Job, timeout time.Duration) (result Result, output string, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.cmd == nil {
		if err := w.start(); err != nil {
			return result, "", err
		}
	}
	result, err = w.exchange(job, timeout)
	if log := w.drain("stderr"); err != nil && log != "" {
		err = fmt.Errorf("%w\n%.1500s", err, log)
	}
	return result, w.drain("stdout"), err
}

func (w *Worker[Job, Result]) exchange(job Job, timeout time.Duration) (Result, error) {
	process := w.cmd.Process
	watchdog := time.AfterFunc(timeout, func() { _ = process.Kill() })
	var r reply[Result]
	err := w.jobs.Encode(job)
	if err == nil {
		err = w.replies.Decode(&r)
	}
	switch {
	case !watchdog.Stop():
		w.stop()
		return r.Result, fmt.Errorf("the driver did not finish in %v", timeout)
	case err != nil:
		w.stop()
		return r.Result, fmt.Errorf("the driver crashed: %w", err)
	case r.Error != "":
		return r.Result, errors.New(r.Error)
	}
	return r.Result, nil
}

// drain returns what the child has written to a stream since the last call.
func (w *Worker[Job, Result]) drain(stream string) string {
	path := filepath.Join(w.dir, stream)
	text, _ := os.ReadFile(path)
	_ = os.Truncate(path, 0)
	return string(text)
}

func (w *Worker[Job, Result]) start() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	var streams [2]*os.File
	for i, name := range []string{"stdout", "stderr"} {
		if streams[i], err = os.OpenFile(filepath.Join(w.dir, name), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600); err != nil {
			return err
		}
		defer func() { _ = streams[i].Close() }()
	}
	cmd := exec.Command(self, "-test.run=^$") // should no role match, it must not start workers of its own
	cmd.Env, cmd.Stdout, cmd.Stderr = w.env, streams[0], streams[1]
	in, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	ours, theirs, err := os.Pipe()
	if err != nil {
		return err
	}
	defer func() { _ = theirs.Close() }()
	cmd.ExtraFiles = []*os.File{theirs}
	if err := cmd.Start(); err != nil {
		return errors.Join(err, ours.Close())
	}
	w.cmd, w.pipe, w.jobs, w.replies = cmd, ours, gob.NewEncoder(in), gob.NewDecoder(ours)
	return nil
}

func (w *Worker[Job, Result]) stop() {
	if w.cmd != nil {
		_, _, _ = w.cmd.Process.Kill(), w.cmd.Wait(), w.pipe.Close() // it may be dead already
		w.cmd = nil
	}
}
