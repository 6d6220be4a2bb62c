package report

import (
	"strings"
)

// problem is a reason to stop that is not a change.
type problem struct {
	rule, title, message string
	plan                 *Plan
	at                   *Location
}

func (r Report) problems() []problem {
	var problems []problem
	for i := range r.Plans {
		p := &r.Plans[i]
		if p.Error != "" {
			problems = append(problems, problem{"plan-error", inStack(r.label(p), "cannot pass the check"), p.Error, p, nil})
		}
		if p.Upgrade == nil {
			continue
		}
		for _, rejection := range p.Upgrade.Rejections {
			title := "Rejected by " + p.Upgrade.Provider + " " + p.Upgrade.To
			problems = append(problems, problem{"upgrade-rejected", title, rejection.Message, p, p.locate(rejection.Location)})
		}
	}
	return problems
}

func (r Report) errors() []string {
	var texts []string
	for _, p := range r.Plans {
		if p.Error != "" && strings.HasPrefix(p.Error, p.Name) {
			texts = append(texts, p.Error)
		} else if p.Error != "" {
			texts = append(texts, inStack(r.label(&p), p.Error))
		}
	}
	return texts
}

func (r Report) rejections() []string {
	var texts []string
	for _, p := range r.Plans {
		if p.Upgrade != nil {
			for _, rejection := range p.Upgrade.Rejections {
				texts = append(texts, inStack(r.stackName(&p), joinNonEmpty(": ", rejection.Location.String(), rejection.Message)))
			}
		}
	}
	return texts
}
