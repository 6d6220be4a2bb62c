package bugreport

import (
	"fmt"
	"strings"

	"github.com/planblame/planblame/internal/blame/cause"
	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/blame/verdict"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/report"
)

func (s *subject) title() string {
	title := report.CodeSpan(s.instance.Type) + " is " + s.change.Action.Participle()
	if len(s.attributes) > 0 {
		title += " because of " + s.arguments()
	}
	return title
}

func (s *subject) symptom() string {
	j := s.judgement
	named := fmt.Sprintf("`%s`. %s", j.Likeliest(), s.page().Summary())
	var text string
	switch {
	case j.Verdict.Requested():
		text = "The change was asked for. Its cause is " + named
	case j.Verdict == verdict.Unrequested:
		text = "Nobody asked for this change, and the plan was expected to leave the object alone. The cause is " + named
	default:
		text = "The evidence does not show whether somebody asked for this change. The likeliest cause is " + named
	}
	followers := 0
	for _, other := range s.Judgements {
		if other.Root != "" && other.Root.Canonical() == s.change.Address.Canonical() {
			followers++
		}
	}
	if followers > 0 {
		text += fmt.Sprintf("\n\nOther changes in the plan that follow from it: %d.", followers)
	}
	return text
}

func (s *subject) steps() string {
	move := s.Facts(s.change).LastUpgrade()
	was, now := move.From, move.To
	steps := []string{"Apply the configuration."}
	switch likeliest := s.judgement.Likeliest(); {
	case s.owner() == 0:
		return ""
	case likeliest == cause.ImportGap:
		steps = []string{"Create the object outside the configuration, and import it."}
	case likeliest == cause.ModuleChanged:
		steps = []string{"Apply with the earlier version of the module.", "Upgrade the module, and leave its inputs as they are."}
	case was != "" && was != now:
		steps = []string{"Apply the configuration with provider " + report.CodeSpan(was) + ".", "Upgrade the provider to " + report.CodeSpan(now) + "."}
	case likeliest.ByUpgrade:
		steps = []string{"Apply the configuration with an earlier version of the provider.", "Upgrade the provider."}
	}
	var list strings.Builder
	for i, step := range append(steps, "Plan, with no other edit.") {
		fmt.Fprintf(&list, "%d. %s\n", i+1, step)
	}
	return list.String() + "\nThese steps follow from the evidence; they were not run on a new object."
}

func (s *subject) tried() string {
	var tried []string
	if s.Evidence.Base != nil {
		tried = append(tried, "The configuration was compared by value with an earlier version of it.")
	}
	if s.judgement.Recurring {
		tried = append(tried, "The change was applied, and came back.")
	}
	trials := s.trials()
	if trials.BaseConfig != nil {
		tried = append(tried, "The earlier configuration was planned with today's providers: "+s.outcomeIn(trials.BaseConfig))
	}
	if trials.BaseProviders != nil {
		tried = append(tried, "Today's configuration was planned with the earlier providers: "+s.outcomeIn(trials.BaseProviders))
	}
	for _, a := range s.attributes {
		if probed, ok := s.Evidence.Defaults[s.key(a)]; ok {
			tried = append(tried, fmt.Sprintf("Asked for the default of %s, the earlier provider gives %s and today's gives %s.",
				report.CodeSpan(s.shownPath(a.Path).String()), report.CodeSpan(s.shown(a.Path, probed.Was).String()), report.CodeSpan(s.shown(a.Path, probed.Now).String())))
		}
	}
	if trials.BaseConfig == nil && trials.BaseProviders == nil {
		tried = append(tried, "No other configuration or version was planned for this report.")
	}
	return "- " + strings.Join(tried, "\n- ")
}

func (s *subject) trials() facts.Trials {
	if base := s.Facts(s.change).Base; base != nil {
		return base.Trials
	}
	return facts.Trials{}
}

func (s *subject) outcomeIn(trial *plan.Plan) string {
	if other := trial.ChangeOf(s.change.Key()); other != nil {
		return "the object is " + other.Action.Participle() + "."
	}
	return "the object does not change."
}

func (s *subject) remedy() string {
	if s.owner() == 0 {
		return ""
	}
	// A tracker shows each line break.
	return strings.ReplaceAll(s.page().Remedy(), "\n", " ")
}
