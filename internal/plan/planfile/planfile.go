// Package planfile reads the members of a saved plan, which is a zip. Nobody
// promises its layout, so each member is optional evidence.
package planfile

import (
	"archive/zip"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/planblame/planblame/internal/lockfile"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/plan/planjson"
	"github.com/planblame/planblame/internal/receipt"
)

// MaxUnpackedBytes limits the members together.
const MaxUnpackedBytes = 2 << 30

// Saved is what a saved plan knows beyond its JSON.
type Saved struct {
	EngineVersion string
	Workspace     string
	Destroy       bool
	Targeted      bool
	// Stored is the state before the refresh; Refreshed has the lineage and serial.
	Stored, Refreshed *plan.State
	// Receipt is the one that the state held, or empty. Neither state has its entry.
	Receipt receipt.Packed
	Lock    []byte
	// Modules is keyed as the engine's manifest is; "" is the root module.
	Modules map[string]*Module
}

// Module is one module's sources as they were planned.
type Module struct {
	Key, Source, Version, Dir string
	Files                     map[string][]byte `json:"-"`
}

// Open reads the saved plan at path.
func Open(path string) (*Saved, error) {
	archive, err := zip.OpenReader(path)
	if errors.Is(err, zip.ErrFormat) {
		return nil, errors.New("it is not a saved plan, or is cut off or encrypted; give the file that `terraform plan -out=FILE` wrote")
	}
	if err != nil {
		return nil, err
	}
	defer func() { _ = archive.Close() }()

	members := map[string][]byte{}
	budget := int64(MaxUnpackedBytes)
	for _, file := range archive.File {
		if members[file.Name], err = unpack(file, budget); err != nil {
			return nil, fmt.Errorf("the saved plan is damaged (%w); plan again with `-out=FILE`", err)
		}
		budget -= int64(len(members[file.Name]))
	}
	if members["tfplan"] == nil {
		return nil, errors.New("this zip is not a saved plan; unpack it, or give the file that `terraform plan -out=FILE` wrote")
	}
	saved := &Saved{Lock: members[lockfile.Name], Modules: modules(members)}
	saved.readHeader(members["tfplan"])
	saved.Stored, _ = planjson.ReadState(members["tfstate-prev"])
	saved.Refreshed, _ = planjson.ReadState(members["tfstate"])
	saved.Receipt = cmp.Or(receipt.TakeFrom(saved.Stored), receipt.TakeFrom(saved.Refreshed))
	return saved, nil
}

func unpack(file *zip.File, budget int64) ([]byte, error) {
	// The zip reader fails a member that is longer than it declares.
	if file.UncompressedSize64 > uint64(budget) {
		return nil, errors.New("it unpacks to more than the limit of 2 GiB")
	}
	r, err := file.Open()
	if err != nil {
		return nil, err
	}
	defer func() { _ = r.Close() }()
	return io.ReadAll(r)
}

func modules(members map[string][]byte) map[string]*Module {
	var manifest []*Module
	if json.Unmarshal(members["tfconfig/modules.json"], &manifest) != nil {
		return nil
	}
	byKey := map[string]*Module{}
	for _, module := range manifest {
		if module != nil {
			module.Files = map[string][]byte{}
			byKey[module.Key] = module
		}
	}
	for name, content := range members {
		rest, isSource := strings.CutPrefix(name, "tfconfig/m-")
		if key, file, _ := strings.Cut(rest, "/"); isSource && byKey[key] != nil {
			byKey[key].Files[file] = content
		}
	}
	return byKey
}

// Engine returns "terraform" or "tofu", or "" if the saved plan does not tell.
// Each engine writes the plan's lock file anew, with its own header, whatever the
// folder's says. Only engines from before OpenTofu write none.
func (s *Saved) Engine() string {
	if s.Lock == nil && strings.HasPrefix(s.EngineVersion, "0.") {
		return "terraform"
	}
	return lockfile.Engine(s.Lock)
}
