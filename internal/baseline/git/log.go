package git

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Commit is one entry of the log.
type Commit struct {
	Hash, Author string
	// Parents is empty for a root and at the end of a shallow clone.
	Parents []string
	// Files holds what it changed, among the paths asked for.
	Files []string
}

// maxLog bounds the commits that one log looks at.
const maxLog = 5000

// Log lists the commits that touch paths, newest first. A merge counts as one
// commit that brings all its branch's changes.
func (r *Repo) Log(paths []string) []Commit {
	return r.log(paths, "--first-parent", "-m", "--root", "--no-renames", "--name-only")
}

// Graph lists the commits of every merged branch that touch paths, newest first
// and without their files. Their parents skip the commits that are left out.
func (r *Repo) Graph(paths []string) []Commit {
	// By default git leaves out a merged side whose edits cancel out.
	return r.log(paths, "--parents", "--topo-order", "--simplify-merges")
}

func (r *Repo) log(paths []string, options ...string) (commits []Commit) {
	common := []string{"--no-show-signature", "-z", "--format=%x01%H %P%x02%an", "-n", strconv.Itoa(maxLog), "HEAD", "--"}
	for _, record := range r.records(slices.Concat([]string{"-c", "log.follow=false", "log"}, options, common, paths)...) {
		record = strings.TrimPrefix(record, "\n")
		if header, isHeader := strings.CutPrefix(record, "\x01"); isHeader {
			lineage, author, _ := strings.Cut(header, "\x02")
			hashes := strings.Fields(lineage)
			commits = append(commits, Commit{Hash: hashes[0], Author: author, Parents: hashes[1:]})
		} else if len(commits) > 0 {
			last := &commits[len(commits)-1]
			last.Files = append(last.Files, record)
		}
	}
	return commits
}

// IsAfter reports whether HEAD has the commit and base does not.
func (r *Repo) IsAfter(commit, base string) bool {
	pending, _ := r.run("rev-list", base+"..HEAD")
	return strings.Contains(pending, commit)
}

// mergeHeader matches the stored parents of a merge, which a shallow clone otherwise hides.
var mergeHeader = regexp.MustCompile(`(?m)^parent (\w+)\n(?:parent \w+\n)+`)

// MergedInto returns the first parent of each merge that HEAD has and base does not.
func (r *Repo) MergedInto(base string) (parents []string) {
	headers, _ := r.run("rev-list", "--pretty=raw", base+"..HEAD")
	for _, match := range mergeHeader.FindAllStringSubmatch(headers, -1) {
		parents = append(parents, match[1])
	}
	return parents
}

// Between lists the commits after from and up to to that touch paths, newest first and without merges.
func (r *Repo) Between(from, to string, paths []string) []string {
	commits, _ := r.run(slices.Concat([]string{"rev-list", "--full-history", "--no-merges", from + ".." + to, "--"}, paths)...)
	return strings.Fields(commits)
}

// RenamedFrom returns the folder from which git takes a file in dir to have been
// renamed since a commit, or "". counts picks the files to go by.
func (r *Repo) RenamedFrom(commit, dir string, counts func(name string) bool) string {
	records := r.records("diff-index", "-z", "--name-status", "--find-renames=30%", "--diff-filter=R", commit, "--")
	for rename := range slices.Chunk(records, 3) {
		if from, to := rename[1], rename[2]; path.Dir(to) == dir && counts(to) {
			return path.Dir(from)
		}
	}
	return ""
}
