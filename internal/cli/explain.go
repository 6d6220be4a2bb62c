package cli

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/planblame/planblame/internal/diagnose"
	"github.com/planblame/planblame/internal/diagnose/actors"
	"github.com/planblame/planblame/internal/diagnose/gather"
	"github.com/planblame/planblame/internal/diagnose/publish"
	"github.com/planblame/planblame/internal/engine"
	"github.com/planblame/planblame/internal/input"
	"github.com/planblame/planblame/internal/prove"
	"github.com/planblame/planblame/internal/replan"
	"github.com/planblame/planblame/internal/report"
)

const planHelp = `PLAN is a saved plan, its JSON, plan text, a folder of plans, an earlier JSON
report, or - for standard input. Piped input needs no -.`

func (a *app) explainCommand() *cobra.Command {
	return a.reportCommand(false, &cobra.Command{
		Use:     "explain [PLAN...] [flags] [-- PLAN-FLAGS]",
		Short:   "Say who asked for each change in a plan, and what caused it",
		Long:    "Say for each change in a plan whether anybody asked for it, and what caused it.\n\n" + planHelp,
		Example: "  terraform plan -out=tfplan\n  planblame explain tfplan",
	})
}

func (a *app) checkCommand() *cobra.Command {
	return a.reportCommand(true, &cobra.Command{
		Use:   "check [PLAN...] [flags] [-- PLAN-FLAGS]",
		Short: "Explain a plan, and block the destruction that nobody asked for",
		Long: "Explain a plan, and exit with 2 if it destroys something that nobody asked for.\n" +
			"Input that is failed, cut off or not a plan gives exit 1.\n\n" + planHelp,
		Example: "  planblame check tfplan && terraform apply tfplan",
	})
}

func (a *app) reportCommand(enforcing bool, cmd *cobra.Command) *cobra.Command {
	var f flags
	f.add(cmd, folderFlags, planSources, baseFlags, []string{"prove"}, gateFlags, driftFlags)
	f.addReportFormat(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		args, err := f.parse(a, cmd, args)
		if err != nil {
			return err
		}
		r, unreadable, err := a.explainOverTime(cmd.Context(), &f, args)
		if err != nil {
			return err
		}
		if enforcing {
			refuseFragments(r)
		}
		if err := a.writeReport(r, f.format, enforcing); err != nil {
			return err
		}
		if unreadable {
			return exitError(exitFailed)
		}
		if enforcing {
			return verdictOf(r)
		}
		return nil
	}
	return cmd
}

// outcome is what one source came to.
type outcome struct {
	plans []report.Plan
	// inquiries has one for each of plans, unless those are from an earlier report.
	inquiries []*actors.Inquiry
	failure   error
}

func (o outcome) isEarlierReport() bool { return o.failure == nil && o.inquiries == nil }

func joinOutcomes(outcomes []outcome) (r report.Report, unreadable bool) {
	r = reportOf()
	for _, o := range outcomes {
		r.Plans, unreadable = append(r.Plans, o.plans...), unreadable || o.failure != nil
	}
	return r, unreadable
}

// explain reports on every plan.
func (a *app) explain(ctx context.Context, f *flags, args []string) (r report.Report, unreadable bool, err error) {
	outcomes, err := a.explainSources(ctx, f, args)
	r, unreadable = joinOutcomes(outcomes)
	return r, unreadable, err
}

// explainOverTime is explain with the comparison that --since asks for, and with totals over several reports.
func (a *app) explainOverTime(ctx context.Context, f *flags, args []string) (r report.Report, unreadable bool, err error) {
	var earlier report.Report
	var written time.Time
	if f.Since != "" {
		if earlier, written, err = readEarlier(f.Since, f.Now); err != nil {
			return r, false, err
		}
	}
	outcomes, err := a.explainSources(ctx, f, args)
	if err != nil {
		return r, false, err
	}
	r, unreadable = joinOutcomes(outcomes)
	if f.Since != "" {
		r.Compare(earlier, written, f.Now)
	}
	reports := len(slices.DeleteFunc(outcomes, func(o outcome) bool { return !o.isEarlierReport() }))
	if reports > 1 {
		r.Totals = r.Count()
	}
	wantsActors := f.AskCloud || len(f.AuditLogs) > 0
	if wantsActors && reports > 0 {
		a.progress("A report does not hold its objects' ids, so no event is matched with it. Give the plan.")
	}
	return r, unreadable, nil
}

// explainSources returns an outcome for each source. Of several, one that is
// unreadable becomes a failed plan, so that it does not hide the others.
func (a *app) explainSources(ctx context.Context, f *flags, args []string) ([]outcome, error) {
	sources, err := a.sources(f, args)
	if err != nil {
		return nil, err
	}
	session := &gather.Session{Options: f.Options}
	defer session.Close()

	outcomes := make([]outcome, len(sources))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	if f.prove {
		group.SetLimit(1)
	}
	for i, source := range sources {
		group.Go(func() error {
			defer func() {
				if recover() != nil {
					outcomes[i].failure = fmt.Errorf("internal error; please report it with this trace:\n%s", debug.Stack())
				}
			}()
			outcomes[i] = a.explainSource(ctx, f, session, source, len(sources) == 1)
			return ctx.Err()
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	for i, o := range outcomes {
		if o.failure != nil && len(sources) == 1 {
			return nil, fmt.Errorf("%s: %w", sources[i].Name, o.failure)
		}
		if o.failure != nil {
			outcomes[i].plans = []report.Plan{{Name: sources[i].Name, Error: o.failure.Error()}}
		}
	}
	return outcomes, findActors(ctx, session, outcomes)
}

// refuseFragments fails each plan that was read from text that is not whole.
func refuseFragments(r report.Report) {
	for i, p := range r.Plans {
		if p.Fragment && p.Error == "" {
			r.Plans[i].Error = "this text is not a whole plan whose `Plan:` line agrees with what was read, so it cannot pass the gate; give the output of `terraform show -json tfplan`"
		}
	}
}

func (a *app) explainSource(ctx context.Context, f *flags, session *gather.Session, source input.Source, alone bool) (o outcome) {
	inputs, err := a.read(ctx, f, source)
	if err != nil {
		return outcome{failure: err}
	}
	for _, in := range inputs {
		if in.Report != nil {
			g, _, err := session.Gate(session.Dir)
			if err != nil {
				return outcome{failure: err}
			}
			publish.Again(g, in.Report.Plans)
			return outcome{plans: in.Report.Plans}
		}
		c, err := a.diagnose(ctx, f, session, in)
		if err != nil {
			return outcome{failure: err}
		}
		p := publish.For(c).Report()
		f.addCommands(&p, c, alone && len(inputs) == 1)
		o.plans, o.inquiries = append(o.plans, p), append(o.inquiries, actors.InquiryOn(c))
	}
	return o
}

// diagnose judges one plan, by experiment too if that is called for.
func (a *app) diagnose(ctx context.Context, f *flags, session *gather.Session, in *input.Input) (*diagnose.Case, error) {
	c, err := diagnose.Plan(ctx, session, in)
	if err != nil {
		return nil, err
	}
	return a.proveIfCalledFor(ctx, f, session, c)
}

func (a *app) proveIfCalledFor(ctx context.Context, f *flags, session *gather.Session, c *diagnose.Case) (*diagnose.Case, error) {
	asked, wouldUnblock := f.prove && prove.WouldTellMore(c), f.Planned && f.proveIfBlocked && prove.WouldUnblock(c)
	if !asked && !wouldUnblock {
		return c, nil
	}
	if c.Dir == "" {
		return c.WithProof(diagnose.Proof{Notes: []string{"--prove needs the configuration's folder. Give --dir."}}), nil
	}
	workspace, err := a.workspace(ctx, f, c.Dir, engine.Hint{Name: c.Plan.Engine})
	var bench *replan.Bench
	if err == nil {
		bench, err = replan.Open(ctx, session, workspace, replan.Options{PlanFlags: f.PlanFlags, Case: c, Progress: a.progress})
	}
	if err != nil {
		return c.WithProof(diagnose.Proof{Notes: []string{"--prove could not plan here, so nothing is proved: " + err.Error()}}), ctx.Err()
	}
	proved := c.WithProof(prove.Run(ctx, bench, c))
	return proved, errors.Join(ctx.Err(), bench.Close())
}
