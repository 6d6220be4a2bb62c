package planfile

import (
	"cmp"
	"errors"
	"strings"

	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/receipt"
)

// Attach adds the saved plan's evidence to p. It fails if the two are not of
// the same run, since evidence from another plan could clear a change.
func (s *Saved) Attach(p *plan.Plan) error {
	if !s.matches(p) {
		return errors.New("the saved plan and the JSON come from different runs; make the JSON from it with `terraform show -json FILE`")
	}
	p.Engine = cmp.Or(s.Engine(), p.Engine)
	p.Stored = s.Stored
	receipt.TakeFrom(p.State) // A plan with -target leaves it there.
	p.Destroy = p.Destroy || s.Destroy
	p.Partial = p.Partial || s.Targeted
	if s.Refreshed != nil && p.State != nil {
		p.State.Lineage, p.State.Serial = s.Refreshed.Lineage, s.Refreshed.Serial
	}
	return nil
}

func (s *Saved) matches(p *plan.Plan) bool {
	// Either version may be shortened or missing.
	if !strings.HasPrefix(s.EngineVersion, p.EngineVersion) && !strings.HasPrefix(p.EngineVersion, s.EngineVersion) {
		return false
	}
	for _, change := range p.Changes {
		if s.Destroy && change.Action != plan.Delete && change.Action != plan.Forget {
			return false
		}
		if s.Refreshed == nil || change.Before.IsNull() || change.Deposed != "" || change.Importing {
			continue
		}
		object := s.Refreshed.Object(change.Address.Canonical())
		if object == nil {
			return false
		}
		// Plan text may hide the id.
		if p.Text == nil && !change.Before.Field("id").Equivalent(object.Source.Field("id")) {
			return false
		}
	}
	return !s.Destroy || len(p.Unchanged) == 0
}
