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
	// Scope returns what belongs to the configuration. Only a guess needs it.
	Scope func() Scope
}

// Baseline is what was last applied.
type Baseline struct {
	// Kind is revision, folder, receipt, ci or git.
	Kind string
	// Description completes "Compared with ...".
	Description string
	// Versions holds the candidates, newest first. Every edit since any is pending.
	Versions []Version
	Guessed  bool
	// History holds the commits that touch the configuration, newest first.
	History []Version
	// Pending counts the commits of History that come after the oldest of Versions.
	Pending int
	// Fork is where HEAD left the base, if the base is not an ancestor of HEAD.
	Fork *Version
	// Shallow means that History ends where a shallow clone does.
	Shallow bool
	Receipt *receipt.Receipt
	Notes   []string
}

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
	b, err := r.find()
	if b == nil || b.Oldest().Commit == "" {
		return b, err
	}
	base := b.Oldest().Commit
	if fork := r.Checkout.Repo.ForkFrom(base); fork != "" && fork != base {
		b.Fork = new(r.Checkout.At(fork))
	}
	for _, version := range b.History {
		if r.Checkout.Repo.IsAfter(version.Commit, base) {
			b.Pending++
		}
	}
	return b, nil
}

func (r Request) find() (*Baseline, error) {
	switch {
	case r.Revision != "" && r.Dir != "":
		return nil, errors.New("--base and --base-dir both name the base; give one of them")
	case r.Dir != "":
		if !paths.IsDir(r.Dir) {
			return nil, fmt.Errorf("--base-dir %s is not a folder; give the folder that holds the configuration as last applied", r.Dir)
		}
		return &Baseline{Kind: "folder", Description: "the folder " + r.Dir, Versions: []Version{{Files: config.Dir(r.Dir)}}}, nil
	case r.Revision != "":
		return r.named()
	case r.Receipt != nil:
		return r.fromReceipt(), nil
	case r.Checkout == nil || r.Checkout.Repo.Resolve("HEAD") == "":
		return nil, nil
	}
	return r.guess(), nil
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
	return &Baseline{Kind: "revision", Description: description, Versions: []Version{r.Checkout.At(commit)}}, nil
}

func (r Request) fromReceipt() *Baseline {
	b := &Baseline{Kind: "receipt", Receipt: r.Receipt, Guessed: r.Receipt.Dirty, Description: fmt.Sprintf("the receipt of the last apply (serial %d)", r.Receipt.Serial)}
	if r.Checkout != nil {
		if commit := r.Checkout.Repo.Resolve(r.Receipt.Commit); commit != "" {
			b.Versions = []Version{r.Checkout.At(commit)}
			b.Description = fmt.Sprintf("the receipt of the last apply (commit %s, serial %d)", Short(commit), r.Receipt.Serial)
		}
	}
	if b.Versions == nil && r.Receipt.Commit != "" {
		b.Notes = append(b.Notes, fmt.Sprintf("The receipt's commit %s is not in this clone, so edits cannot be located. Fetch the whole history.", Short(r.Receipt.Commit)))
	}
	return b
}
