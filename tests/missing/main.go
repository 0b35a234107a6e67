// Missing lists the checks that go test skips on this machine for want of a tool,
// which go test itself shows only with -v.
package main

import (
	"fmt"

	"github.com/llc-spirv/llcspirv/internal/testenv"
)

func main() {
	missing := testenv.Missing()
	if len(missing) == 0 {
		fmt.Println("All tools and drivers are installed.")
		return
	}
	for _, checks := range missing {
		fmt.Println("skipped", checks)
	}
	fmt.Println("Run scripts/install-tools to install what is missing.")
}
