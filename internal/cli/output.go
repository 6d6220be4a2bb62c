package cli

import (
	"errors"
	"fmt"
	"os"

	"golang.org/x/term"

	"github.com/planblame/planblame/internal/report"
)

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func (a *app) colorOn(stream any) bool {
	return isTerminal(stream) && a.env.Get("NO_COLOR") == "" && a.env.Get("TERM") != "dumb"
}

// reportOptions suit a report to standard output.
func (a *app) reportOptions() report.Options {
	options := report.Options{Color: a.colorOn(a.stdout), Version: Version()}
	if file, ok := a.stdout.(*os.File); ok {
		options.Width, _, _ = term.GetSize(int(file.Fd()))
	}
	return options
}

// writeReport prints a report. enforcing says that the command stops at what is blocked.
func (a *app) writeReport(r report.Report, format string, enforcing bool) error {
	options := a.reportOptions()
	options.Enforcing = enforcing
	if err := report.Write(a.stdout, r, format, options); err != nil {
		return err
	}
	if summary := a.env.Get("GITHUB_STEP_SUMMARY"); format == "github" && summary != "" {
		return appendSummary(summary, r, options)
	}
	return nil
}

func appendSummary(path string, r report.Report, options report.Options) error {
	file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
	if err != nil {
		return fmt.Errorf("cannot write the step summary: %w", err)
	}
	// GitHub drops the whole summary if it grows too long.
	options.Limit = report.GitHubSummaryLimit
	if info, err := file.Stat(); err == nil {
		options.Limit = max(options.Limit-int(info.Size()), 1)
	}
	return errors.Join(report.Write(file, r, "markdown", options), file.Close())
}

// verdictOf returns the exit of a command that enforces the gate.
func verdictOf(r report.Report) error {
	switch {
	case r.Failed():
		return exitError(exitFailed)
	case r.Blocked():
		return exitError(exitBlocked)
	}
	return nil
}

func reportOf(plans ...report.Plan) report.Report {
	for i, p := range plans {
		if plans[i].Stack = p.Dir; p.Dir != "" && p.Workspace != "" {
			plans[i].Stack += " (" + p.Workspace + ")"
		}
	}
	return report.Report{FormatVersion: report.FormatVersion, Plans: plans}
}
