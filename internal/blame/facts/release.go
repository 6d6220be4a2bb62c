package facts

import (
	"maps"
	"path"
	"slices"
	"strings"
)

// LockedProvider returns the address under which the lock file has the object's provider, or "".
func (o *Object) LockedProvider() string {
	locked := o.Scene.Now.Config.Providers
	if address := strings.ToLower(o.Change.Provider); locked[address] != "" {
		return address
	}
	for _, address := range slices.Sorted(maps.Keys(locked)) {
		if path.Base(address) == o.ProviderName() {
			return address
		}
	}
	return ""
}
