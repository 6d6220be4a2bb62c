package report

import (
	"cmp"
	"path"
	"path/filepath"
	"strconv"
)

// String gives file:line, or "" for no location.
func (l *Location) String() string {
	switch {
	case l == nil:
		return ""
	case l.Line < 1:
		return l.File
	}
	return l.File + ":" + strconv.Itoa(l.Line)
}

// String gives the short hash and the author, or "" for no commit.
func (c *Commit) String() string {
	const shortHash = 7
	if c == nil {
		return ""
	}
	return joinNonEmpty(" ", cmp.Or(c.Hash[:min(len(c.Hash), shortHash)], "uncommitted"), c.Author)
}

// locate returns l as seen from the repository's top, or nil.
func (p *Plan) locate(l *Location) *Location {
	if l == nil || l.File == "" {
		return nil
	}
	return &Location{path.Join(filepath.ToSlash(p.Dir), filepath.ToSlash(l.File)), max(l.Line, 1)}
}
