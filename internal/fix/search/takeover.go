package search

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/diagnose"
	"github.com/planblame/planblame/internal/fix"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/replan"
	"github.com/planblame/planblame/internal/replan/scratch"
	"github.com/planblame/planblame/internal/words"
)

// Neighbours lends a bench for another stack, whose folder is seen from the planned one.
type Neighbours func(dir string, use func(*replan.Bench) error) error

// takeoverFault plans the other stack with its half of a move, and says why that
// does not prove it. It is empty for a candidate that has no such half.
func (s *search) takeoverFault(ctx context.Context, c *fix.Candidate) (string, error) {
	if why, known := s.takeovers[c]; known || c.Takeover == nil {
		return why, nil
	}
	edited, err := fix.Apply(s.files, c.Edits)
	if err != nil {
		return "", err
	}
	experiment := scratch.Experiment{Label: "the import in " + c.Takeover.Dir, Files: map[string][]byte{}}
	for name, content := range edited {
		if there, ok := strings.CutPrefix(name, c.Takeover.Dir+"/"); ok {
			experiment.Files[there] = content
		}
	}
	err = s.neighbours(c.Takeover.Dir, func(b *replan.Bench) error {
		defer func() { s.plansElsewhere += b.Plans() }()
		in, _, err := b.Run(ctx, experiment, 0)
		if err != nil {
			return err
		}
		other, err := b.Diagnose(ctx, in)
		if err == nil {
			s.takeovers[c] = importFault(other, c.Takeover)
			c.Caveat += updatesOnArrival(other, c.Takeover)
		}
		return err
	})
	if err != nil {
		s.takeovers[c] = fmt.Sprintf("%s cannot be planned with it: %s", c.Takeover.Dir, gist(err))
	}
	return s.takeovers[c], ctx.Err()
}

// gist is the first line of what the engine said. An error's detail may quote values.
func gist(err error) string {
	if failure, ok := errors.AsType[*scratch.Failure](err); ok && len(failure.Diagnostics) > 0 {
		if summary := failure.Diagnostics[0].Summary; strings.Contains(err.Error(), summary) {
			return summary
		}
	}
	line, _, _ := strings.Cut(err.Error(), "\n")
	return line
}

// updatesOnArrival returns a sentence, after a space, for each object that the other stack would update.
func updatesOnArrival(other *diagnose.Case, takeover *fix.Takeover) (sentences string) {
	for _, address := range slices.Sorted(maps.Keys(takeover.IDs)) {
		j := other.JudgementAt(address)
		if j == nil {
			continue
		}
		var names []string
		for _, a := range j.Attributes {
			if !fix.Restates(a.Difference) && !slices.Contains(names, a.Path.Root()) {
				names = append(names, a.Path.Root())
			}
		}
		if names != nil {
			sentences += fmt.Sprintf(" There, the apply also sets %s of %s.", words.List(names), address)
		}
	}
	return sentences
}

// importFault requires that each object arrives, and is left standing.
func importFault(other *diagnose.Case, takeover *fix.Takeover) string {
	if other.Failure != "" {
		return "the plan of " + takeover.Dir + " stops: " + other.Secrets.RedactMessage(other.Failure)
	}
	for _, address := range slices.Sorted(maps.Keys(takeover.IDs)) {
		var object plan.Value
		if j := other.JudgementAt(address); j != nil && j.Change.Action != plan.Update {
			return fmt.Sprintf("in %s, %s would be %s", takeover.Dir, address, j.Change.Action.Participle())
		} else if j != nil {
			object = j.Change.Before
		} else if stored := other.Plan.State.Object(address); stored != nil {
			object = stored.Source.Values()
		}
		if !object.Field("id").Equal(takeover.IDs[address]) {
			return fmt.Sprintf("in %s, %s would not be this object", takeover.Dir, address)
		}
	}
	return ""
}
