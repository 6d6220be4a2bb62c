package cli

import (
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/planblame/planblame/internal/approve"
	"github.com/planblame/planblame/internal/gate"
)

func (a *app) approveCommand() *cobra.Command {
	var f flags
	request := approve.Request{Env: a.env, Progress: a.progress}
	cmd := &cobra.Command{
		Use:   "approve FINGERPRINT... --reason TEXT [flags]",
		Short: "Write an approval of a blocked change, to commit beside the edit",
		Long: "Write an approval of a blocked change into " + gate.ApprovalsDir + `. It counts once
it is committed, for one stack and workspace, until an apply has gone past it or
it expires. Expired approvals are removed on the way.`,
		Example: `  planblame approve 7c1e90d4a2b6 --reason "The outage is announced."`,
	}
	f.add(cmd, []string{"dir"})
	cmd.Flags().StringVar(&request.Reason, "reason", "", "the `text` that the report shows beside your name; required")
	cmd.Flags().StringVar(&request.Expires, "expires", "", fmt.Sprintf("the last `day`, in UTC, as in 2031-06-30 (default: in %d days)", approve.DefaultDays))
	cmd.Flags().StringVar(&request.Stack, "stack", "", "the configuration's `folder` as seen from the repository's top, in place of --dir")
	cmd.Flags().StringVar(&request.Workspace, "workspace", "", "the workspace's `name` (default: the selected one)")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		request.Dir, request.Now = f.Dir, time.Now().UTC()
		return approve.Run(cmd.Context(), request, strings.FieldsFunc(strings.Join(args, ","), func(c rune) bool { return c == ',' }))
	}
	return cmd
}
