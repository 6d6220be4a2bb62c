package gather

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/config"
)

// varFile is a variable file, held against the plan's values.
type varFile struct {
	name                 string
	agreeing, dissenting []string
}

// varFileSearch holds the files that are taken for the plan's so far.
type varFileSearch struct {
	d      *Dossier
	loaded *config.Config
	chosen []string
}

// inferVarFiles finds the files that the plan was made with, since no plan names them.
func inferVarFiles(d *Dossier, loaded *config.Config) (chosen, rivals []string) {
	s := varFileSearch{d: d, loaded: loaded}
	if s.appliedFilesFit() {
		s.chosen = slices.Clone(d.Receipt.VarFiles)
	}
	var candidates []varFile
	for _, name := range varFileCandidates(d, loaded) {
		assigned, _ := loaded.ReadVarFile(name)
		file := varFile{name: name}
		for variable, in := range loaded.Planned(assigned, d.Plan.Variables) {
			if in.Outside {
				file.dissenting = append(file.dissenting, variable)
			} else {
				file.agreeing = append(file.agreeing, variable)
			}
		}
		// A -var or a later file may override some of it.
		if len(file.agreeing) >= max(len(file.dissenting), 1) {
			candidates = append(candidates, file)
		}
	}
	slices.SortStableFunc(candidates, func(a, b varFile) int {
		return cmp.Or(cmp.Compare(len(a.dissenting), len(b.dissenting)), cmp.Compare(len(b.agreeing), len(a.agreeing)))
	})
	for i, file := range candidates {
		if !s.isNeeded(file) {
			continue
		}
		s.chosen = slices.Insert(s.chosen, 0, file.name)
		for _, other := range candidates[i+1:] {
			if other.rivals(file) {
				rivals = append(rivals, other.name)
			}
		}
	}
	return s.chosen, rivals
}

func (f varFile) rivals(other varFile) bool {
	asGood := len(f.agreeing) == len(other.agreeing) && len(f.dissenting) == len(other.dissenting)
	return asGood && slices.ContainsFunc(f.agreeing, func(name string) bool { return slices.Contains(other.agreeing, name) })
}

// appliedFilesFit reports whether the files of the last apply give the plan's
// values, but for those that the pipeline overrode then too.
func (s varFileSearch) appliedFilesFit() bool {
	d, loaded := s.d, s.loaded
	if !d.Receipt.KnowsContent() || len(d.Receipt.VarFiles) == 0 || d.Options.Planned {
		return false
	}
	inputs, err := loaded.Inputs(d.Receipt.VarFiles)
	if err != nil {
		return false
	}
	for name, in := range loaded.Planned(inputs, d.Plan.Variables) {
		given := inputs[name].Expr != nil && slices.Contains(d.Receipt.VarFiles, inputs[name].Expr.Location().File)
		if given && in.Outside && !d.Receipt.Variables[name].Outside {
			return false
		}
	}
	return true
}

// isNeeded reports whether a file gives a value that those chosen so far do not.
// Without a receipt, one in the folder may also repeat what other files give.
func (s varFileSearch) isNeeded(file varFile) bool {
	d, loaded := s.d, s.loaded
	inputs, err := loaded.Inputs(s.chosen)
	if err != nil {
		return false
	}
	checked := loaded.Planned(inputs, d.Plan.Variables)
	isChosen := func(name string) bool {
		return inputs[name].Expr != nil && slices.Contains(s.chosen, inputs[name].Expr.Location().File)
	}
	isOpen := func(name string) bool {
		// The pipeline may pass a value that some file happens to have.
		passedBefore := d.Receipt.KnowsContent() && d.Receipt.Variables[name].Outside && len(file.dissenting) > 0
		return checked[name].Outside && !isChosen(name) && !passedBefore
	}
	switch {
	case slices.ContainsFunc(file.dissenting, func(name string) bool { return !checked[name].Outside && !isChosen(name) }):
		// It would have overridden a value that the plan has.
		return false
	case slices.ContainsFunc(file.agreeing, isOpen):
		return true
	}
	planned := d.Options.Planned || d.Receipt.KnowsContent()
	return !planned && len(file.dissenting) == 0 && !strings.HasPrefix(file.name, "../") && !slices.ContainsFunc(file.agreeing, isChosen)
}

// maxVarFiles bounds the files that are tried.
const maxVarFiles = 500

// varFileCandidates lists variable files that the engine does not load unasked,
// nearest first: the repository's, and any in the folder.
func varFileCandidates(d *Dossier, loaded *config.Config) []string {
	found := map[string]bool{}
	for _, name := range config.Walk(loaded.Files, ".") {
		if config.IsVarFile(name) {
			found[name] = true
		}
	}
	if d.Checkout != nil {
		for _, name := range d.Checkout.VarFiles() {
			found[name] = true
		}
	}
	// An automatic file elsewhere belongs to the configuration beside it.
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(found)), func(name string) bool {
		if !config.IsAutoVarFile(name) {
			return loaded.Unit.NamesVarFile(name)
		}
		beside, _ := loaded.Files.ReadDir(path.Dir(name))
		return path.Dir(name) == "." || slices.ContainsFunc(beside, config.IsSource)
	})
	slices.SortStableFunc(names, func(a, b string) int { return strings.Count(a, "../") - strings.Count(b, "../") })
	return names[:min(len(names), maxVarFiles)]
}
