// Package baseline finds what was last applied: a revision or folder that the
// user names, a receipt, or a guess from CI's variables or from git.
package baseline

import (
	"errors"
	"fmt"
	"strings"

	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/paths"
	"github.com/planblame/planblame/internal/receipt"
)

// Request says where to look, strongest source first.
type Request struct {
	Revision, Dir string
	// Receipt has been checked against the state.
	Receipt *receipt.Receipt
	Getenv  func(string) string
	// Checkout is nil outside git.
	Checkout *Checkout
	// Scope returns what belongs to the configuration. It is called only when needed.
	Scope func() Scope
	// ApprovalsDir is the folder of the configuration's approvals.
	ApprovalsDir string
}

// Kind is where a base comes from, as reports spell it.
type Kind string

// The kinds, strongest first.
const (
	FromRevision Kind = "revision"
	FromFolder   Kind = "folder"
	FromReceipt  Kind = "receipt"
	FromCI       Kind = "ci"
	FromGit      Kind = "git"
)

// Baseline is what was last applied.
type Baseline struct {
	Kind Kind
	// Description completes "Compared with ...".
	Description string
	// Versions holds the candidates, newest first. Every edit since any is pending.
	Versions []Version
	Guessed  bool
	// History holds the commits that touch the configuration, newest first, for a guess.
	History []Version
	// Pending counts the commits of History that come after the oldest of Versions.
	Pending int
	// Shallow means that the clone lacks commits which matter here, and Truncated
	// that History stops at its limit.
	Shallow, Truncated bool
	// Diverged means that HEAD is not known to descend from the base. Fork is the
	// newest commit that the two are known to share, or nil.
	Diverged bool
	Fork     *Version
	// Ahead is set when the default branch has commits that a guess leaves out.
	Ahead   *Divergence
	Receipt *receipt.Receipt
	// OtherStack is the folder that the receipt was written in, if this is a copy of it.
	OtherStack string
	Notes      []string
}

// Divergence is a branch's newest commit, and where HEAD left that branch.
type Divergence struct{ Fork, Tip Version }

// Version is the configuration's folder at one time.
type Version struct {
	// Commit is empty for a folder, and for the time before the first commit.
	Commit string
	Files  config.Files
}

// Label names the version in a sentence.
func (v Version) Label() string { return "commit " + Short(v.Commit) }

// Short abbreviates a commit's hash.
func Short(commit string) string { return commit[:min(len(commit), 7)] }

// Oldest returns the version that all pending edits come after.
func (b *Baseline) Oldest() Version {
	if len(b.Versions) == 0 {
		return Version{}
	}
	return b.Versions[len(b.Versions)-1]
}

// Find returns the baseline, or nil if there is nothing to go by.
func Find(r Request) (*Baseline, error) {
	switch {
	case r.Revision != "" && r.Dir != "":
		return nil, errors.New("--base and --base-dir both name the base; give one of them")
	case r.Dir != "":
		if !paths.IsDir(r.Dir) {
			return nil, fmt.Errorf("--base-dir %s is not a folder; give the folder that holds the configuration as last applied", r.Dir)
		}
		return &Baseline{Kind: FromFolder, Description: "the folder " + r.Dir, Versions: []Version{{Files: config.Dir(r.Dir)}}}, nil
	case r.Revision != "":
		return r.named()
	case r.Receipt != nil:
		return r.OfReceipt(r.Receipt), nil
	}
	return r.Guess(), nil
}

func (r Request) hasHistory() bool { return r.Checkout != nil && r.Checkout.Repo.Resolve("HEAD") != "" }

// relate notes how HEAD stands to the base's commit.
func (r Request) relate(b *Baseline, commit string) {
	fork := r.Checkout.Repo.ForkFrom(commit)
	if b.Diverged = fork != commit; fork != "" {
		b.Fork = new(r.Checkout.At(fork))
	} else {
		b.Shallow = r.Checkout.Repo.IsShallow()
	}
}

func (r Request) named() (*Baseline, error) {
	if r.Checkout == nil {
		return nil, errors.New("--base needs git and a repository around the configuration; use --base-dir to compare with a folder")
	}
	commit := r.Checkout.Repo.Resolve(r.Revision)
	if commit == "" {
		return nil, fmt.Errorf("git does not know the revision %q; check its spelling, and in a shallow clone fetch it first (fetch-depth: 0)", r.Revision)
	}
	description := "commit " + Short(commit)
	if !strings.HasPrefix(commit, r.Revision) {
		description = fmt.Sprintf("%s (%s)", r.Revision, Short(commit))
	}
	b := &Baseline{Kind: FromRevision, Description: description, Versions: []Version{r.Checkout.At(commit)}}
	r.relate(b, commit)
	return b, nil
}
