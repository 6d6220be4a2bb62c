package provider

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/provider/facts"
	"github.com/planblame/planblame/internal/provider/plugin"
)

// Limits for one resource type.
const (
	// largeSchema is the size beyond which only the top level is probed. A few
	// schemas unroll a recursive grammar, and each plan of them takes seconds.
	largeSchema = 1500

	maxRestarts = 12
	// maxHangs is lower because each also waits out the timeout.
	maxHangs = 3
)

var errGaveUp = errors.New("the provider crashed or hung too often on this type")

// study is the probing of one resource type.
type study struct {
	ctx    context.Context
	worker *worker
	name   string
	schema *plugin.Type

	restarts, hangs int
	// slow is set by a timeout that a busy machine could have caused.
	slow bool
	// hopeless is why not even the smallest configuration can be planned.
	hopeless error
	// fatal ends the whole run.
	fatal error
}

func newStudy(ctx context.Context, w *worker, name string) (*study, error) {
	if err := w.ready(ctx); err != nil {
		return nil, err
	}
	schema, err := w.schema.Resource(name)
	if err != nil {
		return nil, fmt.Errorf("the schema of %s is unreadable: %w", plan.Quote(name), err)
	}
	return &study{ctx: ctx, worker: w, name: name, schema: schema}, nil
}

// probeType also reports whether probing again would give the same answers.
func probeType(ctx context.Context, w *worker, name string) (_ facts.Resource, repeatable bool, _ error) {
	s, err := newStudy(ctx, w, name)
	if err != nil {
		return nil, false, err
	}
	resource, large := facts.Resource{}, countFields(s.schema) > largeSchema
	for queue := []*scene{{study: s, samples: newSampler()}}; len(queue) > 0 && s.fatal == nil; queue = queue[1:] {
		scene := queue[0]
		for field, argument := range scene.probe() {
			argument.Truncated = large && field.Nested
			resource[facts.Join(scene.name(), field.Name)] = *argument
		}
		if !large {
			queue = append(queue, scene.children(scene.arguments())...)
		}
	}
	return resource, !s.slow, s.fatal
}

func countFields(t *plugin.Type) int {
	count := len(t.Fields)
	for _, field := range t.Fields {
		if field.Nested {
			count += countFields(field.Body())
		}
	}
	return count
}

func (s *study) call(do func(context.Context, *plugin.Client) error) error {
	if s.hopeless != nil {
		return s.hopeless
	}
	if s.restarts >= maxRestarts || s.hangs >= maxHangs || s.fatal != nil {
		return errGaveUp
	}
	if s.fatal = s.worker.ready(s.ctx); s.fatal != nil {
		return s.fatal
	}
	err := s.worker.call(s.ctx, do)
	switch {
	case s.ctx.Err() != nil || s.worker.prober.lifetime.Err() != nil:
		s.fatal = context.Canceled
	case errors.Is(err, context.DeadlineExceeded):
		s.hangs++
		s.slow = s.slow || !errors.Is(err, errCallsAPI)
	case errors.Is(err, plugin.ErrCrashed):
		s.restarts++
	}
	return err
}

func (s *study) plan(prior, config plan.Value) (planned plugin.Planned, err error) {
	err = s.call(func(ctx context.Context, client *plugin.Client) error {
		planned, err = client.Plan(ctx, s.name, s.schema, prior, config)
		return err
	})
	return planned, err
}

// complaints returns what validation has against config.
func (s *study) complaints(config plan.Value) plugin.Rejection {
	rejection, _ := errors.AsType[plugin.Rejection](s.call(func(ctx context.Context, client *plugin.Client) error {
		return client.Validate(ctx, s.name, s.schema, config)
	}))
	return rejection
}

// costly reports whether a failure is not worth repeating.
func costly(err error) bool {
	return slices.ContainsFunc([]error{errCallsAPI, errGaveUp, plugin.ErrCrashed, context.DeadlineExceeded}, func(target error) bool { return errors.Is(err, target) })
}

// reason explains a failure in words that quote nothing of the provider's.
func reason(err error) string {
	known := []error{errCallsAPI, errGaveUp, errNoChange, errAlwaysReplaced, plugin.ErrCrashed}
	if i := slices.IndexFunc(known, func(target error) bool { return errors.Is(err, target) }); i >= 0 {
		return known[i].Error()
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return "the provider did not answer in time"
	}
	return "the provider rejected the made-up values"
}
