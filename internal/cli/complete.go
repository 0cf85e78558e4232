package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"mechanic/internal/api"
	"mechanic/internal/config"
)

// completeTask offers the latest tasks. A completion has nowhere to show an error.
func (e *env) completeTask(_ *cobra.Command, args []string, _ string) (offers []cobra.Completion, _ cobra.ShellCompDirective) {
	if len(args) == 0 {
		reply, _ := e.read(api.Command{Op: api.History, Limit: 20})
		for _, t := range reply.Tasks {
			offers = append(offers, cobra.CompletionWithDesc(fmt.Sprint(t.ID), outcome(t)))
		}
	}
	return offers, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
}

func completeKey(_ *cobra.Command, args []string, _ string) (offers []cobra.Completion, _ cobra.ShellCompDirective) {
	if len(args) == 0 {
		settings, _ := config.Default().Get("")
		for _, s := range settings {
			offers = append(offers, s.Key)
		}
	}
	return offers, cobra.ShellCompDirectiveNoFileComp
}
