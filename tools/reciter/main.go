//go:build linux

// Command reciter is the cheapest bot that still waits for its input, for timing
// runners. Each line of its script is a number of lines to read, a colon, and
// the answer to print after them.
package main

import (
	"bytes"
	"io"
	"os"
	"strconv"
	"syscall"
	"unsafe"
)

func main() {
	if err := recite(os.Args[len(os.Args)-1]); err != nil {
		_, _ = os.Stderr.WriteString("reciter: " + err.Error() + "\n")
		os.Exit(1)
	}
}

func recite(path string) error {
	script, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	buffer := make([]byte, 64<<10)
	for line := range bytes.Lines(script) {
		count, answer, _ := bytes.Cut(line, []byte(":"))
		unread, err := strconv.Atoi(string(count))
		for err == nil && unread > 0 {
			var n int
			n, err = transfer(syscall.SYS_READ, 0, buffer)
			unread -= bytes.Count(buffer[:n], []byte("\n"))
		}
		if err == nil {
			_, err = transfer(syscall.SYS_WRITE, 1, answer)
		}
		if err != nil {
			return err
		}
	}
	_, err = io.Copy(io.Discard, os.Stdin)
	return err
}

// transfer reads or writes without waking the Go runtime's other threads, so that the bot costs what one in C would.
func transfer(call, descriptor uintptr, text []byte) (int, error) {
	for {
		n, _, errno := syscall.RawSyscall(call, descriptor, uintptr(unsafe.Pointer(&text[0])), uintptr(len(text)))
		switch {
		case errno == syscall.EINTR:
		case errno != 0:
			return 0, errno
		case n == 0:
			return 0, io.EOF
		default:
			return int(n), nil
		}
	}
}
