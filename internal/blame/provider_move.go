package blame

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/plan"
)

// providerMove is how the version of a resource's provider differs from the base's.
type providerMove struct {
	moved          answer
	name, from, to string
}

func (m providerMove) String() string {
	if m.moved == yes {
		return fmt.Sprintf("%s moved from %s to %s", m.name, m.from, m.to)
	}
	return "the " + m.name + " provider may have been upgraded"
}

// providerName returns the type of the change's provider, such as "google".
func (s *subject) providerName() string {
	if s.change.Provider != "" {
		name, _, _ := strings.Cut(path.Base(s.change.Provider), ".")
		return name
	}
	name, _, _ := strings.Cut(s.resourceType(), "_")
	return name
}

// lockedVersion finds the provider in a lock file, under either engine's host.
func (s *subject) lockedVersion(locked map[string]string) string {
	if version, ok := locked[strings.ToLower(s.change.Provider)]; ok {
		return version
	}
	for _, address := range slices.Sorted(maps.Keys(locked)) {
		if path.Base(address) == s.providerName() {
			return locked[address]
		}
	}
	return ""
}

func (s *subject) providerMove() providerMove {
	move := providerMove{moved: maybe, name: s.providerName(), to: s.lockedVersion(s.Now.Config.Providers)}
	if move.name == "terraform" {
		return providerMove{name: move.name}
	}
	for _, lock := range s.Base.Locks() {
		if from := s.lockedVersion(lock); from != "" && move.to != "" {
			if move.from, move.moved = from, answerOf(from != move.to); move.moved == yes {
				break
			}
		}
	}
	return move
}

// lastUpgrade is providerMove that also looks before a guessed base, back to
// when the object was first written: an upgrade need not have been applied.
func (s *subject) lastUpgrade() providerMove {
	move := s.providerMove()
	if move.moved == yes || s.Base == nil || move.to == "" {
		return move
	}
	for revision := range s.past {
		if from := s.lockedVersion(revision.Config.Config.Providers); from != "" {
			if move.from, move.moved = from, answerOf(from != move.to); move.moved == yes {
				break
			}
		}
	}
	return move
}

// ProviderVersions returns the version of a change's provider that the base
// has, and today's. Either is empty if no lock file gives it.
func (e Evidence) ProviderVersions(change *plan.Change) (was, now string) {
	j := &judge{Evidence: e, subjects: map[*plan.Change]*subject{}}
	move := j.subject(change).lastUpgrade()
	return move.from, move.to
}
