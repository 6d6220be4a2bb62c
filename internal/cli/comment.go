package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/planblame/planblame/internal/forge"
	"github.com/planblame/planblame/internal/report"
)

func (a *app) commentCommand() *cobra.Command {
	var f flags
	var overrides forge.Overrides
	var key string
	cmd := &cobra.Command{
		Use:   "comment [REPORT...] [flags]",
		Short: "Keep one pull-request comment up to date with the reports",
		Long: `Post JSON reports as one comment on a pull or merge request, and update that
comment on later runs. The request is found from the variables of GitHub,
GitLab, Gitea, Forgejo or Azure Pipelines. The token comes from GITHUB_TOKEN,
GH_TOKEN, GITLAB_TOKEN, GITEA_TOKEN, FORGEJO_TOKEN or SYSTEM_ACCESSTOKEN.`,
		Example: "  planblame explain tfplan --format json > report.json\n  planblame comment report.json",
	}
	cmd.Flags().StringVar(&key, "key", "default", "the comment's `name`, when a request has several")
	cmd.Flags().StringVar(&overrides.Forge, "forge", "", "the `kind` of server: "+forge.Names)
	cmd.Flags().StringVar(&overrides.APIURL, "api-url", "", "the `URL` of the server's API")
	cmd.Flags().StringVar(&overrides.Repository, "repository", "", "the repository's `name`, or GitLab's project id")
	cmd.Flags().IntVar(&overrides.Number, "number", 0, "the request's `number`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		args, err := f.parse(a, cmd, args)
		if err != nil {
			return err
		}
		target, err := forge.Detect(a.env.Getenv, overrides)
		if errors.Is(err, forge.ErrNoRequest) {
			a.progress("No comment: %v", err)
			return nil
		}
		if err != nil {
			return err
		}
		r, unreadable, err := a.explain(cmd.Context(), &f, args)
		if err != nil {
			return err
		}
		// The comment gives check's verdict.
		refuseFragments(r)
		var body strings.Builder
		if err := report.Write(&body, r, "markdown", report.Options{Enforcing: true, Limit: target.BodyLimit(key)}); err != nil {
			return err
		}
		outcome, err := target.Upsert(cmd.Context(), key, body.String(), r.Quiet())
		if err != nil {
			return err
		}
		if a.progress("Comment on %s: %s", target, outcome); unreadable {
			return errors.New("some reports could not be read; the comment says which")
		}
		return nil
	}
	return cmd
}
