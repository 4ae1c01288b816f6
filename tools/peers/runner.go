//go:build linux

package main

import (
	"bufio"
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

const chessBotCommand = "chess-bot"

func timeRunners(arguments []string) error {
	const chessGames, haliteTurns = 1000, 100_000
	self, err := os.Executable()
	if err != nil {
		return err
	}
	return inScratch(func(reciter, folder string) error {
		engine := []string{"-engine", "cmd=" + self, "args=" + chessBotCommand}
		theirs, err := execute(folder, arguments[1], slices.Concat(engine, []string{"name=a"}, engine, []string{"name=b"},
			[]string{"-each", "tc=100+1", "-games", "2", "-rounds", strconv.Itoa(chessGames / 2), "-concurrency", "1"})...)
		if err != nil {
			return err
		}
		if drawn := bytes.Count(theirs.stdout, []byte("{Draw by 3-fold repetition}")); drawn != chessGames {
			return fmt.Errorf("only %d of %d chess games ran their course", drawn, chessGames)
		}
		// Nobody spawns, so each frame has four lines.
		answers := filepath.Join(folder, "answers")
		if err := os.WriteFile(answers, []byte("13:idle\n"+strings.Repeat("4:\n", haliteTurns)), 0o666); err != nil {
			return err
		}
		bot := fmt.Sprintf("'%s' '%s'", reciter, answers)
		ours, err := execute(folder, arguments[0], "play", "halite", bot, bot, "--json", "--set", "size=8", "--set", fmt.Sprint("turns=", haliteTurns))
		if err != nil {
			return err
		}
		if bytes.Count(ours.stdout, []byte(`"status":"ok"`)) != 2 {
			return fmt.Errorf("a bot failed: %s", ours.stdout)
		}
		perMove := float64(theirs.ownCPU.Microseconds()) / float64(chessGames*len(chessMoves()))
		perTurn := float64(ours.ownCPU.Microseconds()) / (2 * haliteTurns)
		fmt.Printf("fastchess %.1f µs a move, scrim %.1f µs a bot a turn: %.2f of it\n", perMove, perTurn, perTurn/perMove)
		return nil
	})
}

// chessMoves is a game of usual length, in which pawn moves put off the repetition that ends it.
func chessMoves() []string {
	const dance = "g1f3 g8f6 b1c3 b8c6 f3g1 f6g8 c3b1 c6b8 "
	var moves strings.Builder
	for _, file := range "abdegh" {
		fmt.Fprintf(&moves, "%[1]s%[2]c2%[2]c3 %[2]c7%[2]c6 %[1]s%[2]c3%[2]c4 %[2]c6%[2]c5 ", dance, file)
	}
	return strings.Fields(moves.String() + dance + dance)
}

func recitingChessBot([]string) error {
	moves, played := chessMoves(), 0
	lines := bufio.NewScanner(os.Stdin)
	for lines.Scan() {
		switch verb, rest, _ := strings.Cut(lines.Text(), " "); verb {
		case "uci":
			fmt.Println("id name reciter\nuciok")
		case "isready":
			fmt.Println("readyok")
		case "position":
			// "startpos", or "startpos moves" and the moves.
			played = max(0, strings.Count(rest, " ")-1)
		case "go":
			fmt.Printf("info depth 1 score cp 0 pv %[1]s\nbestmove %[1]s\n", moves[played%len(moves)])
		case "quit":
			return nil
		}
	}
	return lines.Err()
}
