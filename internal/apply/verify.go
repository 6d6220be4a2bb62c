package apply

import (
	"context"
	"fmt"
	"slices"

	"github.com/planblame/planblame/internal/diagnose"
	"github.com/planblame/planblame/internal/engine"
)

// verifySettled plans again and judges by the receipt that was just written.
func (s *stackRun) verifySettled(ctx context.Context) error {
	s.Progress("Planning again, to see what did not settle")
	flags := slices.DeleteFunc(s.planFlags(), func(f engine.Flag) bool { return f.Name == "replace" })
	result, err := s.workspace.Plan(ctx, engine.Args(flags), nil)
	in, err := s.host.Read(ctx, s.workspace, result, err)
	if err != nil {
		return fmt.Errorf("the plan was applied, but planning again failed: %w", err)
	}
	defer func() { _ = result.Close() }()
	session := s.newSession()
	defer session.Close()
	session.Base, session.BaseDir, in.Name, in.Unit = "", "", "plan after the apply", s.unit
	c, err := diagnose.Plan(ctx, session, in)
	if err != nil {
		return err
	}
	if len(c.Judgements) == 0 {
		s.Progress("Everything settled.")
	} else {
		s.Progress("These did not settle:")
	}
	p, err := s.publish(ctx, c)
	if err != nil {
		return err
	}
	return s.show(p, false)
}
