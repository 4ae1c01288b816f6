package viewer

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/scrim/scrim/game"
	"github.com/scrim/scrim/games"
	"github.com/scrim/scrim/games/halite"
	"github.com/scrim/scrim/internal/web/webtest"
	"github.com/scrim/scrim/match"
)

// playLive plays in the background. The channel gives the result.
func playLive(t *testing.T, g games.Game, live *Live, players []games.Player) <-chan game.Result {
	ended := make(chan game.Result, 1)
	go func() {
		result, err := g.Play(t.Context(), match.Config{Seed: 3, Spectator: live}, players...)
		live.Close(err)
		ended <- result
	}()
	return ended
}

func turnsOf(reel *Reel) int {
	reel.mutex.Lock()
	defer reel.mutex.Unlock()
	return reel.turns - 1
}

func TestEveryGameIsSteppedLiveWithTheSameResult(t *testing.T) {
	b := webtest.Open(t)
	for _, g := range games.All() {
		players := builtins("random", "random")
		_, want := recorded(t, g, nil, players...)
		live := NewLive(t.Context(), true)
		live.lapse = time.Hour
		ended := playLive(t, g, live, players)
		b.Go(serve(t, Config{Match: live}).URL)
		waitTurn(b, 0)
		b.WaitText(".hold", "Resume match")
		b.Click(".step")
		waitTurn(b, 1)
		b.Press("nn")
		waitTurn(b, 3)
		b.Do(chromedp.Reload())
		waitTurn(b, 3)
		b.WaitText(".hold", "Resume match")
		if turns := turnsOf(live.Reel); turns != 3 {
			t.Errorf("%s: %d turns after three steps", g.Info().Name, turns)
		}
		shootBoth(t, b, g.Info().Name+"-live")
		b.Click(".hold")
		waitTurn(b, want.Turns)
		b.WaitText(".scores", "1st")
		if got := <-ended; !reflect.DeepEqual(got, want) {
			t.Errorf("watched: %+v\nunwatched: %+v", got, want)
		}
	}
}

func TestARunningMatchIsPausedAndABreakpointHoldsThePicture(t *testing.T) {
	b := webtest.Open(t)
	live, mayThink := NewLive(t.Context(), false), make(chan struct{}, 100)
	halting := match.Player[halite.Observation, halite.Commands]{Name: "halting", New: func(game.Setup) halite.Bot {
		return game.BotFunc[halite.Observation, halite.Commands](func(halite.Observation) halite.Commands {
			<-mayThink
			return nil
		})
	}}
	go func() {
		_, err := match.Play(t.Context(), halite.Game(), match.Config{Spectator: live}, halting)
		live.Close(err)
	}()
	for range 70 {
		mayThink <- struct{}{}
	}
	b.Go(serve(t, Config{Match: live}).URL)
	waitTurn(b, 70)
	b.Click(".hold")
	b.WaitText(".hold", "Resume match")
	close(mayThink)
	// The turn that had begun is finished, and no other.
	waitTurn(b, 71)
	b.Click(".step")
	if waitTurn(b, 72); turnsOf(live.Reel) != 72 {
		t.Errorf("%d turns were played", turnsOf(live.Reel))
	}
}

func TestAPauseEndsWithTheLastPage(t *testing.T) {
	live := NewLive(t.Context(), true)
	live.lapse = time.Millisecond
	ended := playLive(t, findGame(t, "kart"), live, builtins("random", "random"))
	page, closePage := context.WithCancel(t.Context())
	response := must(http.DefaultClient.Do(must(http.NewRequestWithContext(page, http.MethodGet, serve(t, Config{Match: live}).URL+"match/turns", nil))))
	defer func() { _ = response.Body.Close() }()
	select {
	case <-ended:
		t.Fatal("the match went on while a page was open")
	case <-time.After(100 * time.Millisecond):
	}
	closePage()
	if result := <-ended; result.Turns == 0 {
		t.Error("the match was cut short")
	}
}

func TestAnInterruptEndsAPause(t *testing.T) {
	ctx, interrupt := context.WithCancelCause(t.Context())
	cause := errors.New("interrupted")
	live := NewLive(ctx, true)
	go func() {
		_ = live.Started(ctx)
		interrupt(cause)
	}()
	if _, err := findGame(t, "kart").Play(ctx, match.Config{Spectator: live}, builtins("random", "random")...); !errors.Is(err, cause) {
		t.Error(err)
	}
}

func TestAMatchOutlastsAReelThatIsFull(t *testing.T) {
	live := NewLive(t.Context(), true)
	live.turnsBytes = MaxTurnsBytes
	if result := <-playLive(t, findGame(t, "kart"), live, builtins("random", "random")); result.Turns == 0 {
		t.Error("the match was cut short")
	}
	if err := live.Closed(t.Context()); !strings.Contains(fmt.Sprint(err), "256 MiB") {
		t.Errorf("the page is told: %v", err)
	}
}

func TestSteppingShowsDrawingsOnTheirOwnBoard(t *testing.T) {
	b := webtest.Open(t)
	live := NewLive(t.Context(), true)
	go func() {
		artist := match.Player[halite.Observation, halite.Commands]{Name: "artist", New: func(setup game.Setup) halite.Bot { return &scribbler{setup: setup} }}
		_, err := match.Play(t.Context(), halite.Game(), match.Config{Options: game.Options{"size": "8"}, Spectator: live}, artist)
		live.Close(err)
	}()
	b.Go(serve(t, Config{Match: live}).URL)
	b.WaitText(".hold", "Resume match")
	b.Press("nnn")
	b.WaitText(".legend", "3,063")
	waitTurn(b, 2)
	b.WaitText(".log", "deciding 3")
}
