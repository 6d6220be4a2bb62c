package receipt

import (
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/textfile"
)

// File is a file or folder as it was applied.
type File struct {
	// Digest covers a file's content or a folder's names. It is empty for a file
	// that may hold a secret which the repository does not, unless a key guards it.
	Digest string `json:"digest,omitzero"`
	// Count is the number of files that were there: 1 for a file with something in it.
	Count int `json:"count,omitzero"`
	// Unheld means that git did not hold it, and Uncommitted that it had edits.
	Unheld      bool `json:"unheld,omitzero"`
	Uncommitted bool `json:"uncommitted,omitzero"`
}

type fileIn struct {
	files config.Files
	name  string
}

// AddFile records a file or folder. secret says that its content must not be guessable.
func (r *Receipt) AddFile(files config.Files, name string, file File, secret bool) {
	content, count := contentOf(files, name)
	if file.Count = count; !secret || r.key != nil {
		file.Digest = r.digest(secret, name, content)
	}
	r.Files[name] = file
}

// FileChanged reports whether a file or folder differs from the applied one, and
// whether some of it is gone, if the receipt can tell.
func (r *Receipt) FileChanged(files config.Files, name string) (changed, lost, known bool) {
	applied := r.Files[name]
	keyed := strings.HasPrefix(applied.Digest, keyedPrefix)
	unchecked := keyed && r.key == nil
	if applied.Digest == "" || unchecked {
		return false, false, false
	}
	// Each of a thousand instances may ask about the same folder.
	today, asked := r.compared[fileIn{files, name}]
	if !asked {
		content, count := contentOf(files, name)
		today = File{Digest: r.digest(keyed, name, content), Count: count}
		if r.compared == nil {
			r.compared = map[fileIn]File{}
		}
		r.compared[fileIn{files, name}] = today
	}
	return applied.Digest != today.Digest, today.Count < applied.Count, true
}

// UnheldOverrides lists the override files that were applied and that git did not hold.
func (r *Receipt) UnheldOverrides() []string {
	if r.overrides == nil {
		r.overrides = []string{}
		for name, file := range r.Files {
			if file.Unheld && config.IsSource(name) && config.IsOverride(name) {
				r.overrides = append(r.overrides, name)
			}
		}
		slices.Sort(r.overrides)
	}
	return r.overrides
}

// SameContent reports whether two versions have a file or folder alike.
func SameContent(one, other config.Files, name string) bool {
	a, _ := contentOf(one, name)
	b, _ := contentOf(other, name)
	return a == b
}

func contentOf(files config.Files, name string) (content string, count int) {
	data, err := files.ReadFile(name)
	switch {
	case err != nil:
		names := config.Walk(files, name)
		return "folder " + strings.Join(names, "\x00"), len(names)
	case config.IsSource(name), config.IsVarFile(name), strings.HasSuffix(name, ".hcl"):
		return "file " + textfile.Unix(textfile.Decode(data)), min(len(data), 1)
	}
	return "file " + string(data), min(len(data), 1)
}
