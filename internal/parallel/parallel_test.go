package parallel

import (
	"fmt"
	"runtime"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestEachReportsTheFirstFailure(t *testing.T) {
	for _, size := range []int{1, 100 * worthwhile} {
		var ran atomic.Int64
		err := Each(1000, size, func() func(int) error {
			return func(i int) error {
				if i >= 400 {
					return fmt.Errorf("job %d", i)
				}
				ran.Add(1)
				return nil
			}
		})
		assert.EqualError(t, err, "job 400")
		assert.EqualValues(t, 400, ran.Load())
	}
}

func TestAPanicReachesTheCaller(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	assert.PanicsWithError(t, "broken", func() {
		_ = Each(100, 100*worthwhile, func() func(int) error { return func(int) error { panic("broken") } })
	})
}
