package cli

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"github.com/planblame/planblame/internal/fix"
	"github.com/planblame/planblame/internal/overrides"
	"github.com/planblame/planblame/internal/paths"
)

func (a *app) patchCommand() *cobra.Command {
	var f flags
	cmd := &cobra.Command{
		Use:   "patch [flags]",
		Short: "Put the kept overrides into downloaded modules",
		Long: "Put the overrides that `planblame fix` keeps in " + fix.KeptDir + " into\n" +
			"the downloaded modules. Run it after each init; `apply` and --run do too.",
		Example: "  terraform init && planblame patch",
	}
	f.add(cmd, []string{"dir"})
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		dir := cmp.Or(f.Dir, ".")
		switch {
		case len(args) > 0:
			return errors.New("patch takes no arguments; name the configuration's folder with --dir")
		case !paths.Exists(dir):
			return errors.New("the folder that --dir names does not exist; give the configuration's folder")
		}
		return a.patch(dir)
	}
	return cmd
}

// patch installs the kept overrides. It is silent when there is nothing to do.
func (a *app) patch(dir string) error {
	done, err := overrides.Install(dir, a.env)
	for _, line := range done {
		a.progress("%s", line)
	}
	return err
}
