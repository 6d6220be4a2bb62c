package bugreport

import (
	"fmt"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/apilog"
	"github.com/planblame/planblame/internal/blame"
	"github.com/planblame/planblame/internal/blame/cause"
	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/report"
)

// excerpt gives the change in the manner of the engine's plan.
func (s *subject) excerpt() string {
	instance := s.shownInstance()
	lines := []string{
		fmt.Sprintf("  # %s will be %s", instance.Address(), s.change.Action.Participle()),
		fmt.Sprintf("%3s resource %s %s {", s.change.Action.Symbol(s.change.CreateFirst), plan.Quote(instance.Type), plan.Quote(instance.Name)),
	}
	for _, a := range s.attributes {
		before, after := s.shown(a.Path, a.Before), s.shown(a.Path, a.After)
		// What is a secret on one side is one on the other.
		bareAfter := before.Kind() == plan.KindSensitive && after.IsScalar()
		bareBefore := after.Kind() == plan.KindSensitive && before.IsScalar()
		if bareAfter || bareBefore {
			before, after = plan.Sensitive(before), plan.Sensitive(after)
		}
		line := fmt.Sprintf("      ~ %s = %s -> %s", s.shownPath(a.Path), before, after)
		if a.Forces {
			line += " # forces replacement"
		}
		if before.String() == after.String() && !before.Has(plan.KindSensitive) {
			line += " # they differ in what is not shown"
		}
		lines = append(lines, line)
	}
	return report.CodeBlock("text", append(lines, "    }")...)
}

func (s *subject) key(a blame.Attribute) facts.AttributeKey {
	return facts.AttributeKey{Address: s.change.Address.Canonical(), Path: a.Path.String()}
}

func (s *subject) exchanges() string {
	var out strings.Builder
	for _, a := range s.attributes {
		show := func(value plan.Value) string { return s.shown(a.Path, value).String() }
		finding := s.shownFinding(s.Exchanges[s.key(a)])
		if excerpt := strings.TrimSpace(finding.Excerpt(show)); excerpt != "" {
			sentence := report.Prose(finding.Sentence(show))
			fmt.Fprintf(&out, "%s: %s.\n\n%s\n", report.CodeSpan(finding.Path.String()), sentence, report.CodeBlock("text", strings.Split(excerpt, "\n")...))
		}
	}
	switch {
	case out.Len() > 0:
		return "From the debug logs, cut down to the argument.\n\n" + out.String()
	case s.owner() != cause.Provider:
		return ""
	case s.Exchanges != nil:
		return "The debug logs hold no request or response with this argument."
	}
	return "No debug log was given. To add the exchange, plan with `TF_LOG=DEBUG TF_LOG_PATH=debug.log` and give `--log debug.log`."
}

// shownFinding replaces the names in a finding's paths. Its values stay as they are.
func (s *subject) shownFinding(finding apilog.Finding) apilog.Finding {
	path := s.shownPath(finding.Path)
	namesKey := !slices.Equal(path, finding.Path)
	shown := func(event *apilog.Event) *apilog.Event {
		if event == nil {
			return nil
		}
		copied := *event
		if copied.Path = s.shownText(event.Path); namesKey {
			copied.Field = s.shownText(event.Field)
		}
		return &copied
	}
	finding.Path, finding.Sent, finding.WrittenWithout = path, shown(finding.Sent), shown(finding.WrittenWithout)
	finding.Reads = slices.Clone(finding.Reads)
	for i := range finding.Reads {
		finding.Reads[i] = *shown(&finding.Reads[i])
	}
	return finding
}
