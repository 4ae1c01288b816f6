package proc

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"
)

// Run runs a program with no input until it ends, and then kills whatever it
// left running. Unlike os/exec it does not wait for a daemon that holds the pipes.
func Run(ctx context.Context, command Command, stdout, stderr io.Writer) error {
	const exitCheck = 5 * time.Millisecond
	process, err := Start(command)
	if err != nil {
		return err
	}
	defer process.Close()
	process.CloseStdin()

	var poller Poller
	interests := []Interest{{Process: process, Want: Stdout | Stderr}}
	buffer := make([]byte, 64<<10)
	forward := func(stream Streams, to io.Writer) error {
		n, _ := process.Read(stream, buffer)
		_, err := to.Write(buffer[:n])
		return err
	}
	for exited := false; !exited; {
		// One read after the exit empties a pipe, which holds no more than the buffer.
		if exited = process.Exited(); !exited {
			err = poller.Wait(interests, exitCheck)
		}
		if err = errors.Join(err, forward(Stdout, stdout), forward(Stderr, stderr), ctx.Err()); err != nil {
			return err
		}
	}
	if exit := process.Wait(); exit.Status != 0 {
		return fmt.Errorf("%s %s", command.Args[0], exit.How)
	}
	return nil
}
