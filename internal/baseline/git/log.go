package git

import (
	"slices"
	"strconv"
	"strings"
)

// Commit is one entry of the log.
type Commit struct {
	Hash, Author string
	// Parent is the first parent, or "" for a root and the end of a shallow clone.
	Parent string
	// Files holds what it changed, among the paths asked for.
	Files []string
}

// maxLog bounds the commits that one Log looks at.
const maxLog = 5000

// Log lists the commits that touch paths, newest first. A merge counts as one
// commit that brings all its branch's changes.
func (r *Repo) Log(paths []string) (commits []Commit) {
	arguments := []string{"log", "--first-parent", "-m", "--root", "--no-renames", "--no-show-signature", "--name-only", "-z", "--format=%x01%H %P", "-n", strconv.Itoa(maxLog), "HEAD", "--"}
	for _, record := range r.records(slices.Concat(arguments, paths)...) {
		if header, isHeader := strings.CutPrefix(strings.TrimPrefix(record, "\n"), "\x01"); isHeader {
			hashes := append(strings.Fields(header), "")
			commits = append(commits, Commit{Hash: hashes[0], Parent: hashes[1]})
		} else if len(commits) > 0 {
			last := &commits[len(commits)-1]
			last.Files = append(last.Files, strings.TrimPrefix(record, "\n"))
		}
	}
	return commits
}

// Blame returns the commit that last changed a line of the work tree's file. Its
// Hash is empty if the line is not committed.
func (r *Repo) Blame(name string, line int) Commit {
	out, _ := r.run("blame", "--incremental", "--", name)
	authors := map[string]string{}
	current, found := "", ""
	for text := range strings.Lines(out) {
		fields := strings.Fields(text)
		if author, isAuthor := strings.CutPrefix(text, "author "); isAuthor {
			authors[current] = strings.TrimSpace(author)
		} else if len(fields) == 4 && len(fields[0]) >= 40 {
			first, _ := strconv.Atoi(fields[2])
			count, _ := strconv.Atoi(fields[3])
			if current = fields[0]; first <= line && line < first+count {
				found = current
			}
		}
	}
	if strings.Trim(found, "0") == "" {
		return Commit{}
	}
	return Commit{Hash: found, Author: authors[found]}
}

// Removal returns the newest commit after base that removed lines from a file.
// Its Hash is empty if the work tree's file is not committed as it is.
func (r *Repo) Removal(name, base string) (commit Commit, found bool) {
	if _, modified := r.modified()[name]; modified {
		return Commit{}, true
	}
	out, _ := r.run("log", "--no-show-signature", "--no-renames", "--numstat", "--format=%x01%H %an", base+"..HEAD", "--", name)
	for entry := range strings.SplitSeq(out, "\x01") {
		header, stat, _ := strings.Cut(entry, "\n")
		if counts := strings.Fields(stat); len(counts) > 1 && counts[1] != "0" {
			hash, author, _ := strings.Cut(header, " ")
			return Commit{Hash: hash, Author: author}, true
		}
	}
	return Commit{}, false
}

// IsAfter reports whether HEAD has the commit and base does not.
func (r *Repo) IsAfter(commit, base string) bool {
	pending, _ := r.run("rev-list", base+"..HEAD")
	return strings.Contains(pending, commit)
}
