package report

import (
	"fmt"
	"slices"
	"strings"
)

// This file words what a report says beside its changes. What it returns is hostile.

// gather says once what several plans say, and names them unless all do.
func (r Report) gather(say func(*Plan) []string) []string {
	var texts []string
	stacks := map[string][]string{}
	for i := range r.Plans {
		for _, text := range say(&r.Plans[i]) {
			if stacks[text] == nil {
				texts = append(texts, text)
			}
			stacks[text] = append(stacks[text], r.label(&r.Plans[i]))
		}
	}
	for i, text := range texts {
		if len(stacks[text]) < len(r.Plans) {
			texts[i] = inStack(someOf(stacks[text]), text)
		}
	}
	return texts
}

func (r Report) unread() []string {
	var lines []string
	for _, p := range r.Plans {
		for _, line := range p.Unread {
			lines = append(lines, inStack(r.stackName(&p), line))
		}
	}
	return lines
}

// notes says what the verdicts rest on and what limits them.
func (r Report) notes() []string {
	bases := r.gather(func(p *Plan) []string {
		if p.Base == nil {
			return nil
		}
		return []string{"Compared with " + strings.TrimSuffix(p.Base.Description, ".") + "."}
	})
	partial := r.gather(func(p *Plan) []string {
		if !p.Partial {
			return nil
		}
		return []string{"The plan is partial: the objects that it leaves out were not checked."}
	})
	skipped := r.gather(func(p *Plan) []string {
		if p.Skipped == "" {
			return nil
		}
		return []string{"Skipped. " + p.Skipped}
	})
	notes := r.gather(func(p *Plan) []string { return slices.Concat(p.Notes, p.uncompared()) })
	return slices.Concat(skipped, partial, capped(bases, shownNames), capped(notes, fewEntries), r.absent())
}

func (r Report) upgrades() []string {
	return r.gather(func(p *Plan) []string {
		if p.Upgrade == nil {
			return nil
		}
		return []string{fmt.Sprintf("Upgrading %s from %s to %s.", p.Upgrade.Provider, p.Upgrade.From, p.Upgrade.To)}
	})
}
