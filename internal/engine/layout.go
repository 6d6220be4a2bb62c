package engine

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"

	"github.com/go-json-experiment/json"

	"github.com/planblame/planblame/internal/folders"
)

// Layout is where an engine keeps things for a folder.
type Layout struct{ WorkDir, DataDir, Workspace string }

// LayoutOf reads an absolute folder's Layout off the disk, with no engine installed.
func LayoutOf(dir string, env []string) Layout {
	w := &Workspace{Dir: dir, env: env}
	if IsUnit(dir) {
		w.terragrunt = terragruntName
	}
	return Layout{WorkDir: w.WorkDir(), DataDir: w.DataDir(), Workspace: w.WorkspaceName()}
}

// WorkDir returns the folder in which the engine runs. Under Terragrunt that
// is in the unit's cache, or Dir while there is none.
func (w *Workspace) WorkDir() string {
	if !w.IsTerragrunt() {
		return w.Dir
	}
	return cmp.Or(w.workDir, CachedWorkDir(w.Dir, w.env), w.Dir)
}

// DataDir returns the folder that init fills, usually .terraform.
func (w *Workspace) DataDir() string {
	dir := cmp.Or(w.env.Get(folders.DataVariable), folders.Data)
	if filepath.IsAbs(dir) {
		return filepath.Clean(dir)
	}
	return filepath.Join(w.WorkDir(), dir)
}

// WorkspaceName returns the value of terraform.workspace.
func (w *Workspace) WorkspaceName() string {
	selected, _ := os.ReadFile(filepath.Join(w.DataDir(), "environment")) // Absent until one is selected.
	return cmp.Or(w.env.Get("TF_WORKSPACE"), string(bytes.TrimSpace(selected)), "default")
}

// Backend returns the type of the backend that init set up: "local" if none,
// and "cloud" for a cloud block.
func (w *Workspace) Backend() string { return w.backend().Type }

// backend is init's record of the backend. Config may hold credentials.
type backend struct {
	Type   string         `json:"type"`
	Config map[string]any `json:"config"`
}

func (w *Workspace) backend() backend {
	var recorded struct {
		Backend    backend `json:"backend"`
		StateStore backend `json:"state_store"`
	}
	data, err := os.ReadFile(filepath.Join(w.DataDir(), "terraform.tfstate"))
	if err != nil || json.Unmarshal(data, &recorded) != nil {
		return backend{Type: "local"}
	}
	recorded.Backend.Type = cmp.Or(recorded.Backend.Type, recorded.StateStore.Type, "local")
	return recorded.Backend
}

func (b backend) text(name string) string {
	text, _ := b.Config[name].(string)
	return text
}
