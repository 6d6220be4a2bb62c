package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/planblame/planblame/internal/blame"
	"github.com/planblame/planblame/internal/bugreport"
	"github.com/planblame/planblame/internal/diagnose/gather"
	"github.com/planblame/planblame/internal/input"
	"github.com/planblame/planblame/internal/paths"
	"github.com/planblame/planblame/internal/plan"
)

func (a *app) bugReportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "bug-report ADDRESS [PLAN] [flags] [-- PLAN-FLAGS]",
		Short: "Write a redacted report for a provider's or module's maintainers",
		Long: `Write Markdown on one change, for the tracker that it belongs in: the versions,
the one block, the plan, the API exchange and the usual remedy. Names, ids and
addresses are replaced, and secrets are left out. Nothing is sent.

PLAN is a saved plan, its JSON, plan text, or - for standard input. Piped input
needs no -.`,
		Example: "  TF_LOG=DEBUG TF_LOG_PATH=debug.log terraform plan -out=tfplan\n" +
			"  planblame bug-report aws_vpc.main tfplan --log debug.log > report.md",
	}
	var f flags
	f.add(cmd, folderFlags, planSources, baseFlags, []string{"prove"})
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		args, err := f.parse(a, cmd, args)
		if err != nil {
			return err
		}
		planAlone := len(args) == 1 && paths.Exists(args[0])
		if len(args) == 0 || len(args) > 2 || planAlone {
			return errors.New("give the ADDRESS of one change and then one PLAN; `planblame explain` lists the changes")
		}
		return a.bugReport(cmd.Context(), &f, plan.Address(args[0]), args[1:])
	}
	return cmd
}

func (a *app) bugReport(ctx context.Context, f *flags, address plan.Address, args []string) error {
	in, err := a.planThatChanges(ctx, f, address, args)
	if err != nil {
		return err
	}
	session := &gather.Session{Options: f.Options}
	defer session.Close()
	c, err := a.diagnose(ctx, f, session, in)
	if err != nil {
		return err
	}
	for _, note := range c.Notes() {
		a.progress("%s", c.Secrets.Redact(note))
	}
	// Of a block's instances, take one that nobody asked for.
	var chosen *blame.Judgement
	for _, j := range c.Judgements {
		switch {
		case !isNamedBy(j.Change, address):
		case chosen == nil, chosen.Verdict.Requested() && !j.Verdict.Requested():
			chosen = j
		}
	}
	chosen.Change.Address = cmp.Or(chosen.Change.Address, address)
	if root := bugreport.Root(c, chosen); root != chosen {
		a.progress("%s", c.Secrets.Redact(fmt.Sprintf("%s follows from %s, so the report is about that.", chosen.Change.Address, root.Change.Address)))
	}
	if _, err := io.WriteString(a.stdout, bugreport.Markdown(c, chosen, Version())); err != nil {
		return err
	}
	a.progress("Nothing was sent. Read the report before you post it.")
	return nil
}

// planThatChanges returns the one plan with a change at the address.
func (a *app) planThatChanges(ctx context.Context, f *flags, address plan.Address, args []string) (*input.Input, error) {
	sources, err := a.sources(f, args)
	if err != nil {
		return nil, err
	}
	var found []*input.Input
	var others []string
	for _, source := range sources {
		inputs, err := a.read(ctx, f, source)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", source.Name, err)
		}
		for _, in := range inputs {
			if in.Plan == nil {
				return nil, fmt.Errorf("%s is a report, which lacks the object's values; give the plan that it was made from", source.Name)
			}
			if slices.ContainsFunc(in.Plan.Changes, func(c *plan.Change) bool { return isNamedBy(c, address) }) {
				found = append(found, in)
			}
			for _, change := range in.Plan.Changes {
				others = append(others, string(change.Address.Block()))
			}
		}
	}
	switch others = slices.Compact(others); {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return nil, fmt.Errorf("%d plans change %s; give only one of them", len(found), address)
	case len(others) == 0:
		return nil, errors.New("the plan has no changes, so there is nothing to report; give one that shows the fault")
	}
	return nil, fmt.Errorf("the plan does not change %s; the nearest that it changes is %s, and `planblame explain` lists them all", address, nearest(string(address), others))
}

// isNamedBy lets any address name the change of a fragment that has none.
func isNamedBy(change *plan.Change, address plan.Address) bool {
	return change.Address == "" || address.Names(change.Address)
}
