package facts

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
)

// ProviderMove is how the version of a resource's provider differs from the base's.
// From and To are empty where no lock file gives them.
type ProviderMove struct {
	Moved          Answer
	Name, From, To string
}

func (m ProviderMove) String() string {
	if m.Moved == Yes {
		return fmt.Sprintf("%s moved from %s to %s", m.Name, m.From, m.To)
	}
	return "the " + m.Name + " provider may have been upgraded"
}

// ProviderName returns the type of the object's provider, such as "google".
func (o *Object) ProviderName() string {
	if o.Change.Provider != "" {
		name, _, _ := strings.Cut(path.Base(o.Change.Provider), ".")
		return name
	}
	name, _, _ := strings.Cut(o.Type(), "_")
	return name
}

// HasNoAPI reports whether the provider is one of those that only compute.
func (o *Object) HasNoAPI() bool {
	return o.IsOnlyInState() || slices.Contains([]string{"time", "tls", "local"}, o.ProviderName())
}

// IsOnlyInState reports whether nothing can change or remove the object: no API, no disk and no clock.
func (o *Object) IsOnlyInState() bool {
	return slices.Contains([]string{"terraform", "null", "random"}, o.ProviderName())
}

// lockedVersion finds the provider in a lock file, under either engine's host.
func (o *Object) lockedVersion(locked map[string]string) string {
	if version, ok := locked[strings.ToLower(o.Change.Provider)]; ok {
		return version
	}
	for _, address := range slices.Sorted(maps.Keys(locked)) {
		if path.Base(address) == o.ProviderName() {
			return locked[address]
		}
	}
	return ""
}

// ProviderMove compares today's version with the base's.
func (o *Object) ProviderMove() ProviderMove {
	move := ProviderMove{Moved: Maybe, Name: o.ProviderName(), To: o.lockedVersion(o.Scene.Now.Config.Providers)}
	if move.Name == "terraform" {
		return ProviderMove{Name: move.Name}
	}
	for _, lock := range o.Base.Locks() {
		move.compare(o.lockedVersion(lock))
	}
	return move
}

// compare keeps the first version that differs.
func (m *ProviderMove) compare(from string) {
	if m.Moved != Yes && from != "" && m.To != "" {
		m.From, m.Moved = from, AnswerOf(from != m.To)
	}
}

// LastUpgrade is ProviderMove that also looks before a guessed base, back to
// when the object was first written: an upgrade need not have been applied.
func (o *Object) LastUpgrade() ProviderMove {
	move := o.ProviderMove()
	for revision := range o.Past {
		if move.Moved == Yes || move.To == "" {
			break
		}
		move.compare(o.lockedVersion(revision.Config.Config.Providers))
	}
	return move
}

// destination matches the settings of a provider that say where its objects are.
var destination = regexp.MustCompile(`region|zone|location|project|subscription|tenant|account|profile|assume_role|host|endpoint|address|namespace|organization|owner`)

// Redirection returns the setting by which an edit has pointed the object's
// provider elsewhere, or "".
func (o *Object) Redirection() (name string, location config.Location) {
	now, block := o.Now.Provider()
	for _, revision := range o.Base.Readable() {
		old := o.In(revision.Config)
		if block == nil || old.Presence == config.Absent {
			continue
		}
		was, _ := old.Provider()
		for _, name := range plan.UnionKeys(was.Value, now.Value) {
			if destination.MatchString(name) && Differs(was.Value.Field(name), now.Value.Field(name)) == Yes {
				return name, block.Location
			}
		}
	}
	return "", config.Location{}
}
