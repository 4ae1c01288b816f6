// Command scrim plays, checks and times matches between game bots.
package main

import (
	"os"

	"github.com/scrim/scrim/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args)) }
