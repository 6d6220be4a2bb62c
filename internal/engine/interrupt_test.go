//go:build unix

package engine_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/planblame/planblame/internal/engine"
	"github.com/planblame/planblame/internal/engine/enginetest"
)

// cancelOn cancels once the text has been written.
type cancelOn struct {
	strings.Builder
	text   string
	cancel func()
}

func (c *cancelOn) Write(p []byte) (int, error) {
	if c.Builder.Write(p); strings.Contains(c.String(), c.text) {
		c.cancel()
	}
	return len(p), nil
}

func TestInterruptedApplySavesAndUnlocks(t *testing.T) {
	for _, wrapper := range []string{"tofu", "terragrunt"} {
		t.Run(wrapper, func(t *testing.T) {
			t.Parallel()
			backend := enginetest.NewBackend(t)
			p := project(t, map[string]string{"main.tf": `
terraform {
  backend "http" {}
}
resource "terraform_data" "quick" {}
resource "terraform_data" "slow" {
  depends_on = [terraform_data.quick]
  provisioner "local-exec" { command = "exec /bin/sleep 12" }
}`}, pinned(t, "tofu"), pinned(t, wrapper))
			if wrapper == "terragrunt" {
				p.Write("terragrunt.hcl", "")
			}
			w := p.Open()
			initialise(t, w, backend.Flags()...)
			plan, err := w.PlanToApply(t.Context(), nil, nil)
			check(t, err)
			defer plan.Close()
			if requests := backend.Requests(); requests["LOCK"] == 0 {
				t.Errorf("planning took no lock: %v", requests)
			}

			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			output := &cancelOn{text: "Executing", cancel: cancel}
			steps, err := w.Apply(ctx, plan, output)
			if !errors.Is(err, context.Canceled) || strings.Count(output.String(), "Interrupt received") != 1 {
				t.Errorf("got %v after %s", err, output)
			}
			if diff := cmp.Diff([]engine.Completion{{Address: "terraform_data.quick", Step: "create"}}, steps); diff != "" {
				t.Error(diff)
			}
			if requests := backend.Requests(); requests["POST"] == 0 || requests["UNLOCK"] != 1 {
				t.Errorf("the backend got %v", requests)
			}
		})
	}
}
