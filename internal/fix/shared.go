package fix

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"
)

// leadsOut reports whether a name is spelled as one outside the stack's folder.
func leadsOut(name string) bool { return name == ".." || strings.HasPrefix(name, "../") }

// realName follows the links on the way to a file or folder.
func (s *Situation) realName(name string) string {
	if s.RealName == nil {
		return name
	}
	return s.RealName(name)
}

// sharedFile returns the first file outside the stack that edits change, where other stacks may use it, or "".
func (s *Situation) sharedFile(edits []Edit) string {
	for _, edit := range edits {
		if name := s.realName(edit.File); leadsOut(name) && !edit.neutral {
			return name
		}
	}
	return ""
}

var errLinked = errors.New("the module is a folder that is named by its absolute path, where no override can be kept; give it a relative source, or edit it there")

// spareOthers keeps a candidate out of what belongs to other callers.
func (s *Situation) spareOthers(c *Candidate) {
	if name := s.sharedFile(c.Edits); name != "" {
		c.Choice = cmp.Or(c.Choice, "other configurations may use "+name+", and were not planned")
	}
	if slices.ContainsFunc(c.Edits, s.overridesLinkedModule) {
		c.attempt(nil, errLinked)
	}
}

// overridesLinkedModule spots a module that init links to and does not copy.
func (s *Situation) overridesLinkedModule(edit Edit) bool {
	key, kept := KeptKey(edit.File)
	if !kept {
		return false
	}
	sources := s.Now.Config.SourcesOf(key)
	address := strings.TrimPrefix(sources[len(sources)-1].Address, "file://")
	return filepath.IsAbs(address) && !isArchive(address)
}

func isArchive(address string) bool {
	return slices.Contains([]string{".zip", ".gz", ".tgz", ".bz2", ".xz"}, filepath.Ext(address))
}
