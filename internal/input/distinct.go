package input

import (
	"bytes"
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/plan/planfile"
)

// candidate is a file in a folder that holds a plan, or should.
type candidate struct {
	Source
	format format
	// repeats means that another candidate stands for it.
	repeats bool

	steps  steps
	loaded bool
}

// distinct returns one source for each plan. One unit may keep a plan as a
// saved file, as JSON and as text.
func distinct(candidates []*candidate) (sources []Source) {
	units := map[string][]*candidate{}
	for _, c := range candidates {
		units[c.Unit] = append(units[c.Unit], c)
	}
	for _, unit := range units {
		// The shorter path is the original, and not a copy in Terragrunt's cache.
		slices.SortStableFunc(unit, func(a, b *candidate) int {
			return cmp.Or(cmp.Compare(a.format, b.format), cmp.Compare(len(a.Path), len(b.Path)))
		})
		for _, same := range []func(kept, c *candidate) bool{isCopy, isNamedAlike, hasSameSteps} {
			mergeWhere(unit, same)
		}
	}
	for _, c := range candidates {
		if !c.repeats {
			sources = append(sources, c.Source)
		}
	}
	return sources
}

func mergeWhere(unit []*candidate, same func(kept, c *candidate) bool) {
	for i, c := range unit {
		for _, kept := range unit[:i] {
			if c.repeats || kept.repeats || !same(kept, c) {
				continue
			}
			if c.repeats = true; kept.format == jsonPlan && c.isSaved() {
				kept.Saved = c.Path
			}
		}
	}
}

func (c *candidate) isSaved() bool { return c.format == savedPlan || c.format == sealedPlan }

// mayStandFor reports whether other could be another form of c's plan.
func (c *candidate) mayStandFor(other *candidate) bool {
	if other.isSaved() {
		return c.format == jsonPlan && c.Saved == ""
	}
	return other.format == textPlan && c.format < textPlan
}

func isCopy(kept, c *candidate) bool {
	if filepath.Base(kept.Path) != filepath.Base(c.Path) {
		return false
	}
	a, errA := os.ReadFile(kept.Path)
	b, errB := os.ReadFile(c.Path)
	return errA == nil && errB == nil && bytes.Equal(a, b)
}

// isNamedAlike pairs plan.out with plan.json. AttachFile holds the two against each other.
func isNamedAlike(kept, c *candidate) bool {
	if !kept.mayStandFor(c) || stem(kept.Path) != stem(c.Path) {
		return false
	}
	if c.isSaved() {
		return true
	}
	return c.loadSteps() != nil && kept.loadSteps().covers(c.steps)
}

func stem(path string) string {
	dir, name := filepath.Split(strings.TrimSuffix(path, ".gz"))
	for slices.Contains(outputExtensions, filepath.Ext(name)) {
		name = strings.TrimSuffix(name, filepath.Ext(name))
	}
	return dir + name
}

func hasSameSteps(kept, c *candidate) bool {
	if !kept.mayStandFor(c) || c.loadSteps() == nil {
		return false
	}
	if len(kept.loadSteps()) != len(c.steps) || !kept.steps.covers(c.steps) {
		return false
	}
	// Two workspaces may plan the same steps for different objects.
	return !c.isSaved() || belongsTo(c.Path, kept.Source)
}

func belongsTo(saved string, source Source) bool {
	in := readAlone(source)
	return in != nil && in.AttachFile(saved) == nil
}

// steps is what a plan creates, updates and destroys, or nil if that is not known.
type steps map[planfile.Step]bool

func stepsOf(p *plan.Plan) steps {
	all := steps{}
	for _, c := range p.Changes {
		if c.Action != plan.Forget {
			all[planfile.Step{Address: c.Address.Canonical(), Deposed: c.Deposed, Action: c.Action}] = true
		}
	}
	return all
}

func (s steps) covers(other steps) bool {
	for step := range other {
		if !s[step] {
			return false
		}
	}
	return s != nil
}

func (c *candidate) loadSteps() steps {
	if c.loaded {
		return c.steps
	}
	c.loaded = true
	if !c.isSaved() {
		if in := readAlone(c.Source); in != nil {
			c.steps = stepsOf(in.Plan)
		}
	} else if saved, err := planfile.Steps(c.Path); err == nil {
		c.steps = saved
	}
	return c.steps
}

// readAlone returns a file's plan if it has just one, which succeeded and needs no engine.
func readAlone(source Source) *Input {
	inputs, err := Read(source, nil, func(Source, string, *planfile.Saved) (*Input, error) { return nil, errors.ErrUnsupported })
	if err != nil || len(inputs) != 1 || inputs[0].Plan == nil {
		return nil
	}
	p := inputs[0].Plan
	if cutOff := p.Text != nil && !p.Text.Whole; cutOff || p.Errored {
		return nil
	}
	return inputs[0]
}
