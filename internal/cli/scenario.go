package cli

import "github.com/spf13/cobra"

func scenarioCommands() []*cobra.Command { return nil }
