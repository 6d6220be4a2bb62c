package diagnose

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/planblame/planblame/internal/gate"
	"github.com/planblame/planblame/internal/paths"
	"github.com/planblame/planblame/internal/textfile"
)

// Gate returns the gate for a folder, and the policy file that it rests on:
// the one named, or the nearest up to the repository's top.
func (s *Session) Gate(dir string) (g gate.Gate, file string, err error) {
	g = gate.Gate{Approved: s.Approve, Now: s.Now}
	if file = cmp.Or(s.Policy, findPolicy(dir)); file != "" {
		content, err := os.ReadFile(file)
		if err != nil {
			return g, file, fmt.Errorf("cannot read the policy: %w", err)
		}
		if g.Policy, err = gate.ParsePolicy(file, textfile.Decode(content)); err != nil {
			return g, file, err
		}
	}
	g.Policy.FailOn = cmp.Or(s.FailOn, g.Policy.FailOn)
	return g, file, nil
}

// findPolicy goes up only inside a repository, so that a stray file in a home
// or temporary folder cannot open the gate.
func findPolicy(dir string) string {
	dir, _ = filepath.Abs(dir)
	for top := cmp.Or(paths.Repository(dir), dir); ; dir = filepath.Dir(dir) {
		if file := filepath.Join(dir, gate.PolicyFile); paths.Exists(file) {
			return file
		}
		if dir == top {
			return ""
		}
	}
}

func (c *Case) loadGate(context.Context) error {
	g, file, err := c.session.Gate(cmp.Or(c.Dir, c.session.Dir, "."))
	if err != nil {
		return err
	}
	c.Gate, c.Evidence.OwnsModule = g, g.Policy.OwnsModule
	if home, err := filepath.Abs(filepath.Dir(file)); err == nil && file != "" {
		c.Evidence.IsBuildOutput = func(name string) bool {
			return g.Policy.IsBuildOutput(paths.Name(home, paths.Resolve(c.Dir, name))) || g.Policy.IsBuildOutput(name)
		}
	}
	if c.Baseline == nil || c.Baseline.Oldest().Files == nil {
		return nil
	}
	names := []string{gate.PolicyFile}
	if file != "" {
		absolute, _ := filepath.Abs(file)
		names = []string{paths.Name(c.Dir, absolute)}
	} else if c.Checkout != nil {
		names = append(names, paths.Name(c.Checkout.Dir, gate.PolicyFile))
	}
	for _, name := range names {
		was, _ := c.Baseline.Oldest().Files.ReadFile(name)
		if now, _ := c.Config().Files.ReadFile(name); !textfile.Same(was, now) {
			c.Note("The policy %s differs from the base's. Review that edit too: it decides what is blocked.", name)
		}
	}
	return nil
}
