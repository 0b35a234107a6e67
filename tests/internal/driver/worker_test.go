package driver

import (
	"fmt"
	"os"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func init() {
	Serve("test", func(job string) int {
		switch job {
		case "fail":
			Failf("as asked")
		case "crash":
			fmt.Fprint(os.Stderr, "last words")
			os.Exit(1)
		case "hang":
			time.Sleep(time.Hour)
		}
		fmt.Print(job)
		return len(job)
	})
}

func TestWorkerSurvivesItsJobs(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("drivers are run on Linux only")
	}
	w := NewWorker[string, int](t, "test")
	for _, test := range []struct {
		job     string
		timeout time.Duration
		want    string
	}{
		{"fail", time.Minute, "as asked"},
		{"crash", time.Minute, "the driver crashed: EOF\nlast words"},
		{"hang", 50 * time.Millisecond, "the driver did not finish in 50ms"},
	} {
		_, _, err := w.Do(test.job, test.timeout)
		assert.EqualError(t, err, test.want)

		result, output, err := w.Do("hello", time.Minute)
		require.NoError(t, err)
		assert.Equal(t, 5, result)
		assert.Equal(t, "hello", output)
	}
}
