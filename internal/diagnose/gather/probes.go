package gather

import (
	"github.com/planblame/planblame/internal/provider"
	"github.com/planblame/planblame/internal/provider/facts"
)

type probeKey struct{ address, version, resourceType string }

// CachedProbe returns what earlier probes left of a type, or nil. It reads each
// once in a session, and starts no provider.
func (d *Dossier) CachedProbe(address, version, resourceType string) facts.Resource {
	s := d.session
	key, userCache := probeKey{address, version, resourceType}, s.Env.CacheDir()
	if userCache == "" {
		return nil
	}
	known, read := s.probes.Load(key)
	if !read {
		known, _ = s.probes.LoadOrStore(key, provider.Cached(provider.CacheIn(userCache), address, version, resourceType))
	}
	resource, _ := known.(facts.Resource)
	return resource
}
