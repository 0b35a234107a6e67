package driver

import (
	"encoding/binary"
	"reflect"
	"runtime"
	"strings"
)

// A Library is a loaded C library. Its methods are for use inside a worker.
type Library struct{ handle uintptr }

// Call calls a C function and returns its result. An argument is an integer, a
// pointer, a slice, which stands for its first element's address, or nil.
func (l Library) Call(name string, args ...any) uintptr {
	var pinned runtime.Pinner
	defer pinned.Unpin()
	words := make([]uintptr, len(args))
	for i, arg := range args {
		switch v := reflect.ValueOf(arg); {
		case arg == nil:
		case v.CanInt():
			words[i] = uintptr(v.Int())
		case v.CanUint():
			words[i] = uintptr(v.Uint())
		default:
			pinned.Pin(v.UnsafePointer())
			words[i] = v.Pointer()
		}
	}
	return l.call(name, words)
}

// Check calls a function that returns a status, and fails the job unless that is zero.
func (l Library) Check(name string, args ...any) {
	if status := int32(l.Call(name, args...)); status != 0 {
		Failf("%s: error %d", name, status)
	}
}

// CString returns s as a C string.
func CString(s string) *byte { return &append([]byte(s), 0)[0] }

// GoString returns the C string that data begins with.
func GoString(data []byte) string {
	s, _, _ := strings.Cut(string(data), "\x00")
	return s
}

// Bytes returns numbers, or a slice, array or packed struct of them, as a device stores them.
func Bytes[T any](value T) []byte {
	data, err := binary.Append(nil, binary.LittleEndian, value)
	if err != nil {
		panic(err)
	}
	return data
}

// Values reads data as a slice of T.
func Values[T any](data []byte) []T {
	var one T
	values := make([]T, len(data)/binary.Size(one))
	if _, err := binary.Decode(data, binary.LittleEndian, values); err != nil {
		panic(err)
	}
	return values
}
