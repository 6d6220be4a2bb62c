package gather

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/config"
)

// This file follows a variable file through a rename.

// EarlierVarFile returns what a version gives in place of a variable file that it lacks.
func (d *Dossier) EarlierVarFile(version config.Files, name string) []byte {
	if earlier := earlierName(d, version, name); earlier != "" {
		content, _ := version.ReadFile(earlier)
		return append([]byte{}, content...)
	}
	if path.Ext(name) == ".json" {
		return []byte("{}")
	}
	return []byte{}
}

// earlierName returns the name that a version has a variable file under, or "". One that is new
// there is the only file of that name which has left another folder, or else the only one gone from its own.
func earlierName(d *Dossier, version config.Files, name string) string {
	if exists(version, name) {
		return name
	}
	now := d.Config().Files
	varFiles := sync.OnceValue(func() []string {
		return slices.DeleteFunc(config.Walk(now, "."), func(file string) bool { return !config.IsVarFile(file) })
	})
	var moved, renamed []string
	for _, other := range config.Walk(version, ".") {
		isBeside := path.Dir(other) == path.Dir(name) && path.Ext(other) == path.Ext(name)
		switch {
		case !config.IsVarFile(other) && path.Base(other) != path.Base(name), exists(now, other):
		case path.Base(other) == path.Base(name):
			moved = append(moved, other)
		case isBeside && config.NeedsNaming(other):
			if heir := successor(version, now, other, varFiles()); heir == "" || heir == name {
				renamed = append(renamed, other)
			}
		}
	}
	if moved == nil {
		moved = renamed
	}
	if len(moved) != 1 {
		return ""
	}
	return moved[0]
}

func (d *Dossier) successorSince(since *facts.Revision, name string) string {
	if since.Commit == "" {
		return ""
	}
	return successor(since.Config.Config.Files, d.Config().Files, name, d.Checkout.ChangedSince(since.Commit))
}

// successor returns the new file that has kept most of a file's lines, and at least
// half of them, or else one with its name, or "".
func successor(was, now config.Files, name string, candidates []string) (found string) {
	lines, best := linesOf(was, name), 0
	for _, other := range candidates {
		if exists(was, other) {
			continue
		}
		kept, today := 0, linesOf(now, other)
		for line := range lines {
			if today[line] {
				kept++
			}
		}
		score := 0
		if 2*kept >= len(lines) {
			score = 2 * kept
		}
		if path.Base(other) == path.Base(name) {
			score++
		}
		if score > best {
			found, best = other, score
		}
	}
	return found
}

// linesOf returns a file's lines without their white space.
func linesOf(files config.Files, name string) map[string]bool {
	content, _ := files.ReadFile(name)
	lines := map[string]bool{}
	for line := range strings.Lines(string(content)) {
		lines[strings.Join(strings.Fields(line), "")] = true
	}
	delete(lines, "")
	return lines
}

func exists(files config.Files, name string) bool {
	_, err := files.ReadFile(name)
	return err == nil
}
