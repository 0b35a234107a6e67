//go:build !linux || !(amd64 || arm64)

package driver

// Load fails the job: the hosts know only the libraries and struct layouts of 64-bit Linux.
func Load(name string) Library {
	Failf("%s can be loaded on 64-bit Linux only", name)
	return Library{}
}

func (Library) call(string, []uintptr) uintptr { panic("no library can have been loaded") }
