package referee

import (
	"fmt"
	"os"
	"sync"

	"github.com/scrim/scrim/game"
	"github.com/scrim/scrim/internal/launch"
)

// neverAnswered is the reason of a fault that scrim suspects, and the referee has not reported.
// It is no part of a result: the referee may have closed the bot's input before asking it anything.
const neverAnswered = "it exited with an error before its first answer"

// WatchStarts makes [Game.Play] mark a bot with a suspicion, until that bot has once answered.
// From then on it is known to start here, and nothing stands between it and the referee.
func (g *Game) WatchStarts() { g.answered = new(sync.Map) }

func (g *Game) watches(bot string) bool {
	if g.answered == nil {
		return false
	}
	_, known := g.answered.Load(bot)
	return !known
}

// watched returns a script's last lines, which note what a command prints and how it fails.
func watched(command, script string) string {
	return fmt.Sprintf("{ %s || echo $? >%[2]s; } | tee %[3]s\n[ -s %[2]s ] || exit 0\nread -r status <%[2]s\nexit $status",
		command, launch.Quote(script+".status"), launch.Quote(script+".out"))
}

// failedToStart reads and removes the notes of a watched script.
func (g *Game) failedToStart(bot, script string) bool {
	out, err := os.Stat(script + ".out")
	answered := err == nil && out.Size() > 0
	if _ = os.Remove(script + ".out"); answered {
		g.answered.Store(bot, nil)
	}
	return os.Remove(script+".status") == nil && !answered
}

// IsSuspicion is true of a fault that only [Game.WatchStarts] has found.
func IsSuspicion(fault *game.Fault) bool { return fault != nil && fault.Reason == neverAnswered }
