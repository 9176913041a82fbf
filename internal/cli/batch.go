package cli

import (
	"github.com/spf13/cobra"

	"github.com/tsume/tsume/internal/batch"
	"github.com/tsume/tsume/internal/catalog"
	"github.com/tsume/tsume/internal/question"
	"github.com/tsume/tsume/internal/store"
)

// batchCommand returns "batch" with its subcommands.
func batchCommand(exit *int) *cobra.Command {
	door := batch.Door{Questions: catalog.Questions(), Version: buildVersion()}
	cmd := command(door.Run(), exit)

	// A task that Slurm stops is not left behind like other commands, since its
	// jobs are saving their checkpoints.
	q := door.Task()
	task := &cobra.Command{Use: "task " + q.Args, Short: q.Help, Hidden: true}
	call := q.Prepare(task.Flags())
	task.Run = func(cmd *cobra.Command, args []string) {
		*exit = show(call.Run(cmd.Context(), question.Host{Files: question.Disk{}, Cache: store.CacheDir()}, args), call.JSON)
	}
	cmd.AddCommand(command(door.Status(), exit), command(door.Merge(), exit), task)
	return cmd
}
