package git

import (
	"slices"
	"time"
)

// LastWritten returns when the newest commit that touches paths, up to the given
// one, was authored, which a rebase does not change. It is zero if git cannot tell.
func (r *Repo) LastWritten(commit string, paths []string) time.Time {
	stamp, _ := r.run(slices.Concat([]string{"-c", "log.follow=false", "log", "--no-show-signature", "-1", "--format=%aI", commit, "--"}, paths)...)
	when, _ := time.Parse(time.RFC3339, stamp)
	return when
}
