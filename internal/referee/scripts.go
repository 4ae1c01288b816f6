package referee

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"syscall"

	"github.com/scrim/scrim/games"
	"github.com/scrim/scrim/internal/launch"
	"github.com/scrim/scrim/match"
)

// folders lends each match a folder for its scripts. Making and removing files
// costs a fifth of a trivial match, so they are used again.
type folders struct {
	mutex sync.Mutex
	idle  []string
}

var scratch folders

func (f *folders) take() (string, error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	// A cleaner of temporary files may have been by during a long run.
	for len(f.idle) > 0 {
		last := len(f.idle) - 1
		folder := f.idle[last]
		f.idle = f.idle[:last]
		if _, err := os.Stat(folder); err == nil {
			return folder, nil
		}
	}
	return os.MkdirTemp("", "scrim")
}

func (f *folders) giveBack(folder string) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.idle = append(f.idle, folder)
}

// CleanUp removes the files of the matches that have ended.
func CleanUp() {
	scratch.mutex.Lock()
	defer scratch.mutex.Unlock()
	for _, folder := range scratch.idle {
		_ = os.RemoveAll(folder) // what stays only takes up room
	}
	scratch.idle = nil
}

// writeScript makes a bot one word that runs from any folder. Referees differ
// in whether they split a command at spaces, give it to a shell, or neither.
func writeScript(path string, player games.Player, seed uint64, watch bool) error {
	if player.Program == nil {
		return fmt.Errorf("%s: a referee can run only programs", player.Name)
	}
	program := *player.Program
	environment, err := match.Environment(player.Params, seed, false)
	if err != nil {
		return err
	}
	if program.Dir, err = filepath.Abs(program.Dir); err != nil {
		return err
	}
	command := launch.Quote(program.Args...)
	start := "exec " + command
	if watch {
		start = watched(command, path)
	}
	script := fmt.Sprintf("#!/bin/sh\nexec 2>>%s\ncd %s || exit\nexport %s\n%s\n",
		launch.Quote(path+".log"), launch.Quote(program.Dir), launch.Quote(environment...), start)
	// A process forked now would hold the script open, which keeps it from being run.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	// Emptying the file first would make ext4 flush it to disk.
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o700)
	if err != nil {
		return err
	}
	_, err = file.WriteString(script)
	return errors.Join(err, file.Truncate(int64(len(script))), file.Close())
}
