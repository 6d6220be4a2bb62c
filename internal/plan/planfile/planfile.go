// Package planfile reads the members of a saved plan, which is a zip. Nobody
// promises its layout, so each member is optional evidence.
package planfile

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json"
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/planblame/planblame/internal/lockfile"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/plan/planjson"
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
	Lock              []byte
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
	saved := &Saved{Lock: members[".terraform.lock.hcl"], Modules: modules(members)}
	saved.readHeader(members["tfplan"])
	saved.Stored, _ = planjson.ReadState(members["tfstate-prev"])
	saved.Refreshed, _ = planjson.ReadState(members["tfstate"])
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

// Fields of the tfplan member that both engines number alike.
const (
	fieldTargets   = 5
	fieldBackend   = 13
	fieldVersion   = 14
	fieldMode      = 17
	fieldWorkspace = 3 // inside the backend
	modeDestroy    = 1
)

func (s *Saved) readHeader(message []byte) {
	eachField(message, func(number protowire.Number, content []byte) {
		switch number {
		case fieldTargets:
			s.Targeted = true
		case fieldVersion:
			s.EngineVersion = string(content)
		case fieldMode:
			s.Destroy = len(content) == 1 && content[0] == modeDestroy
		case fieldBackend:
			eachField(content, func(number protowire.Number, content []byte) {
				if number == fieldWorkspace {
					s.Workspace = string(content)
				}
			})
		}
	})
}

func eachField(message []byte, visit func(protowire.Number, []byte)) {
	for len(message) > 0 {
		number, kind, tagSize := protowire.ConsumeTag(message)
		if tagSize < 0 {
			return
		}
		size := protowire.ConsumeFieldValue(number, kind, message[tagSize:])
		if size < 0 {
			return
		}
		content := message[tagSize : tagSize+size]
		if kind == protowire.BytesType {
			content, _ = protowire.ConsumeBytes(content)
		}
		visit(number, content)
		message = message[tagSize+size:]
	}
}

// Attach adds the saved plan's evidence to p. It fails if the two are not of
// the same run, since evidence from another plan could clear a change.
func (s *Saved) Attach(p *plan.Plan) error {
	if !s.matches(p) {
		return errors.New("the saved plan and the JSON come from different runs; make the JSON from it with `terraform show -json FILE`")
	}
	p.Stored = s.Stored
	p.Destroy = p.Destroy || s.Destroy
	p.Partial = p.Partial || s.Targeted
	if s.Refreshed != nil && p.State != nil {
		p.State.Lineage, p.State.Serial = s.Refreshed.Lineage, s.Refreshed.Serial
	}
	return nil
}

func (s *Saved) matches(p *plan.Plan) bool {
	if s.EngineVersion != "" && p.EngineVersion != "" && !strings.HasPrefix(s.EngineVersion, p.EngineVersion) && !strings.HasPrefix(p.EngineVersion, s.EngineVersion) {
		return false
	}
	for _, change := range p.Changes {
		if s.Destroy && change.Action != plan.Delete && change.Action != plan.Forget {
			return false
		}
		if s.Refreshed == nil || change.Before.IsNull() || change.Deposed != "" || change.Importing {
			continue
		}
		object := s.Refreshed.Object(change.Address.Canonical())
		if id := change.Before.Field("id"); object == nil || p.Text == nil && !id.Equivalent(object.Source.Field("id")) {
			return false
		}
	}
	return !s.Destroy || len(p.Unchanged) == 0
}

// Engine returns "terraform" or "tofu" if the lock file's hosts tell, and else "".
func (s *Saved) Engine() string {
	locked, _ := lockfile.Parse(s.Lock)
	for address := range locked {
		if engine := plan.EngineOf(address); engine != "" {
			return engine
		}
	}
	return ""
}
