package search

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/planblame/planblame/internal/diagnose"
	"github.com/planblame/planblame/internal/engine"
	"github.com/planblame/planblame/internal/fix"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/replan/scratch"
	"github.com/planblame/planblame/internal/textfile"
)

// trial is one plan with some candidates in place.
type trial struct {
	files map[string][]byte
	// judged is nil when there is no plan, and failure then says why.
	judged  *diagnose.Case
	failure string
	// diagnostics holds the engine's errors, also those of prevent_destroy.
	diagnostics []engine.Diagnostic
	providers   map[string]string
}

// try plans a batch, unless the same files have been planned before.
func (s *search) try(ctx context.Context, batch []*Fix) (*trial, error) {
	if len(batch) == 0 {
		return &trial{judged: s.control}, nil
	}
	files, err := fix.Apply(s.files, editsOf(batch))
	if err != nil {
		return nil, err
	}
	key := fmt.Sprint(files, stateMoves(batch))
	if known := s.trials[key]; known != nil {
		return known, nil
	}
	t := &trial{files: files}
	s.trials[key] = t
	in, result, err := s.run(ctx, batch, files)
	if failure, ok := errors.AsType[*scratch.Failure](err); ok && ctx.Err() == nil {
		t.failure, t.diagnostics = failure.Error(), failure.Diagnostics
		return t, nil
	}
	if err != nil {
		return nil, err
	}
	t.diagnostics, t.providers = result.Diagnostics, result.Providers
	// The plan is judged by the user's configuration, so that what a candidate does
	// cannot pass for a request. Only moves go in: they give the new addresses.
	moves := slices.DeleteFunc(slices.Clone(batch), func(f *Fix) bool { return !f.current().Moves })
	moved, err := fix.Apply(s.files, editsOf(moves))
	if err == nil {
		t.judged, err = s.control.Variant(ctx, in, moved, s.control.Baseline)
	}
	return t, err
}

func (s *search) experiment(batch []*Fix, files map[string][]byte) scratch.Experiment {
	label := fmt.Sprintf("%d candidates together", len(batch))
	if len(batch) == 1 {
		label = s.control.Secrets.RedactSentence(batch[0].current().Summary)
	}
	own, kept := map[string][]byte{}, map[string][]byte{}
	maps.Copy(kept, s.kept)
	for name, content := range files {
		if key, isKept := fix.KeptKey(name); isKept {
			kept[key] = content
		} else {
			own[name] = content
		}
	}
	return scratch.Experiment{Label: label, Files: own, ModuleFiles: moduleFiles(kept)}
}

// roundsLeft estimates the plans that may follow the next one.
func (s *search) roundsLeft() int {
	var written, held int
	for _, f := range s.fixes {
		switch {
		case f.Found != nil:
		case f.isChoice():
			held = max(held, len(f.queue))
		default:
			written = max(written, len(f.queue))
		}
	}
	return written + held
}

// culprits returns the problems that one of the engine's errors points at.
func (s *search) culprits(t *trial, d engine.Diagnostic, batch []*Fix) []*Fix {
	if d.Address != "" {
		return s.owners(plan.Address(d.Address), batch)
	}
	return slices.DeleteFunc(slices.Clone(batch), func(f *Fix) bool {
		return !slices.ContainsFunc(f.current().Edits, func(edit fix.Edit) bool {
			name := path.Base(edit.File)
			if key, isKept := fix.KeptKey(edit.File); isKept {
				name = fix.InstalledName(key)
			}
			return name == path.Base(d.File) && f.concerns(blockAt(t.files[edit.File], d.Line))
		})
	})
}

// blockAt names the resource or module call around a line, as an address does.
func blockAt(content []byte, line int) string {
	file, _ := hclsyntax.ParseConfig(textfile.Decode(content), "", hcl.InitialPos)
	body, _ := file.Body.(*hclsyntax.Body)
	for _, block := range body.Blocks {
		if r := block.Range(); r.Start.Line <= line && line <= r.End.Line {
			return strings.TrimPrefix(block.Type+"."+strings.Join(block.Labels, "."), "resource.")
		}
	}
	return ""
}

func (f *Fix) concerns(block string) bool {
	return slices.ContainsFunc(f.Targets, func(t fix.Target) bool {
		return strings.Contains("."+string(t.Change.Address.Block())+".", "."+block+".")
	})
}

// owners returns the problems whose edits reach an address, or else those that
// its change follows from.
func (s *search) owners(address plan.Address, batch []*Fix) []*Fix {
	having := func(matches func(target plan.Address) bool) []*Fix {
		return slices.DeleteFunc(slices.Clone(batch), func(f *Fix) bool {
			return !slices.ContainsFunc(f.Targets, func(t fix.Target) bool { return matches(t.Change.Address.Canonical()) })
		})
	}
	if owners := having(func(target plan.Address) bool { return target == address.Canonical() }); len(owners) > 0 {
		return owners
	}
	if owners := having(func(target plan.Address) bool { return s.situation.SameBlock(target, address) }); len(owners) > 0 {
		return owners
	}
	j := s.control.JudgementAt(address)
	return having(func(target plan.Address) bool { return j != nil && j.Root.Canonical() == target })
}

// moduleFiles puts kept overrides where `patch` would.
func moduleFiles(kept map[string][]byte) map[string]map[string][]byte {
	files := map[string]map[string][]byte{}
	for key, content := range kept {
		files[key] = map[string][]byte{fix.InstalledName(key): content}
	}
	return files
}
