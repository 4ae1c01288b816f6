//go:build linux

package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// run is one finished process.
type run struct {
	elapsed time.Duration
	// ownCPU leaves out the process's children, and is exact to a hundredth of a second.
	ownCPU time.Duration
	stdout []byte
}

func execute(folder, program string, arguments ...string) (run, error) {
	program, err := filepath.Abs(program)
	if err != nil {
		return run{}, err
	}
	var stdout, stderr bytes.Buffer
	process := exec.Command(program, arguments...)
	process.Dir, process.Stdout, process.Stderr = folder, &stdout, &stderr
	began := time.Now()
	if err := process.Start(); err != nil {
		return run{}, err
	}
	// Once it is reaped, a process's time can no longer be told from its children's.
	for err = unix.EINTR; errors.Is(err, unix.EINTR); {
		err = unix.Waitid(unix.P_PID, process.Process.Pid, &unix.Siginfo{}, unix.WEXITED|unix.WNOWAIT, nil)
	}
	finished := run{elapsed: time.Since(began)}
	if err == nil {
		finished.ownCPU, err = ownCPU(process.Process.Pid)
	}
	if err = errors.Join(err, process.Wait()); err != nil {
		return run{}, fmt.Errorf("%s: %w\n%s", program, err, stderr.Bytes())
	}
	finished.stdout = stdout.Bytes()
	return finished, nil
}

func ownCPU(pid int) (time.Duration, error) {
	// In proc(5), user and system time are the 12th and 13th fields after the name.
	const firstTime, tick = 11, 10 * time.Millisecond
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		return 0, err
	}
	var total time.Duration
	for _, field := range strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))[firstTime:][:2] {
		ticks, err := strconv.Atoi(field)
		if err != nil {
			return 0, err
		}
		total += time.Duration(ticks) * tick
	}
	return total, nil
}
