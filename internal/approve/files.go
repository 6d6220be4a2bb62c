package approve

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/atomicfile"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/gate"
	"github.com/planblame/planblame/internal/paths"
	"github.com/planblame/planblame/internal/textfile"
)

// approvalFiles is the approvals that one folder holds, by their file's name in it.
type approvalFiles struct {
	dir  string
	held map[string][]gate.Approval
}

func (f *approvalFiles) fingerprint(name string) string {
	return strings.TrimSuffix(path.Base(name), ".hcl")
}

// read passes over a file that it cannot read, unless that one is about to be written.
func (f *approvalFiles) read(writing []string) error {
	f.held = map[string][]gate.Approval{}
	names, err := config.Dir(f.dir).ReadDir(gate.ApprovalsDir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, name := range names {
		name = path.Join(gate.ApprovalsDir, name)
		content, err := config.Dir(f.dir).ReadFile(name)
		if err == nil {
			f.held[name], err = gate.ParseApprovals(name, textfile.Decode(content))
		}
		if err != nil && slices.Contains(writing, f.fingerprint(name)) {
			return fmt.Errorf("%w; mend or delete that file, and approve again", err)
		}
	}
	return nil
}

func (f *approvalFiles) write(name string, approvals []gate.Approval) error {
	if f.held[name] = approvals; len(approvals) == 0 {
		return os.Remove(paths.Resolve(f.dir, name))
	}
	return atomicfile.Write(paths.Resolve(f.dir, name), gate.FormatApprovals(approvals))
}
