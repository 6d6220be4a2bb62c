package diagnose

import "github.com/planblame/planblame/internal/fix"

// Situation returns what advice and fixes are made from.
func (c *Case) Situation() *fix.Situation {
	if c.situation == nil || c.situation.Scene != c.scene {
		c.situation = &fix.Situation{Scene: c.scene, Judgements: c.Judgements, IsSecret: c.Secrets.Holds}
	}
	return c.situation
}
