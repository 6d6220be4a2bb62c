package gather

import (
	"errors"
	"iter"
	"path"
	"slices"

	"github.com/planblame/planblame/internal/baseline"
	"github.com/planblame/planblame/internal/baseline/git"
	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/fix"
	"github.com/planblame/planblame/internal/memo"
)

// history loads each earlier version of a plan's configuration once.
type history struct {
	d         *Dossier
	request   baseline.Request
	revisions map[string]*facts.Revision
	unheld    map[string]bool
	merges    memo.Map[*facts.Revision, *facts.Merges]
	// graph holds the configuration's commits, newest first, once they are asked for.
	graph  []git.Commit
	byHash map[string]git.Commit
}

// isUnheld is asked for each change, and follows links on the disk.
func (h *history) isUnheld(name string) bool {
	if _, known := h.unheld[name]; !known {
		h.unheld[name] = h.d.Checkout.Unheld(name)
	}
	return h.unheld[name]
}

// load never returns a nil revision; on an error its Config is.
func (h *history) load(version baseline.Version) (*facts.Revision, error) {
	if known := h.revisions[version.Commit]; known != nil && known.Config != nil {
		return known, nil
	}
	evaluator, err := evaluateVersion(h.d, version, h.d.Config().Options())
	h.revisions[version.Commit] = &facts.Revision{Commit: version.Commit, Config: evaluator}
	return h.revisions[version.Commit], err
}

// revision is load for a commit that, if it does not load, was never applied.
func (h *history) revision(version baseline.Version) *facts.Revision {
	if h.revisions[version.Commit] == nil {
		_, _ = h.load(version)
	}
	return h.revisions[version.Commit]
}

func (h *history) each(versions []baseline.Version) iter.Seq[*facts.Revision] {
	return func(yield func(*facts.Revision) bool) {
		for _, version := range versions {
			if !yield(h.revision(version)) {
				return
			}
		}
	}
}

func (h *history) commits() []git.Commit {
	if h.byHash == nil {
		h.graph, h.byHash = h.d.Checkout.Graph(h.request.Scope()), map[string]git.Commit{}
		for _, commit := range h.graph {
			h.byHash[commit.Hash] = commit
		}
	}
	return h.graph
}

// head returns the configuration's newest commit, or nil if it has none.
func (h *history) head() *facts.Revision {
	if commits := h.commits(); len(commits) > 0 {
		return h.withParents(commits[0].Hash)
	}
	return nil
}

func (h *history) withParents(hash string) *facts.Revision {
	revision := h.revision(h.d.Checkout.At(hash))
	commit, listed := h.byHash[hash]
	cutOff := len(commit.Parents) == 0 && h.d.Checkout.Repo.IsCut(hash)
	if !listed || cutOff || revision.Parents != nil {
		return revision
	}
	revision.Author = commit.Author
	revision.Parents = func() (parents []*facts.Revision) {
		// The graph of a renamed folder starts with the rename.
		hashes := commit.Parents
		if len(hashes) == 0 {
			hashes = []string{h.d.Checkout.Repo.Resolve(hash + "^")}
		}
		for _, parent := range hashes {
			parents = append(parents, h.withParents(parent))
		}
		return parents
	}
	return revision
}

// maxOwnCommits bounds the search for what was last applied.
const maxOwnCommits = 300

// since yields the configuration's commits after a fork, and the fork. With none it yields them all.
func (h *history) since(fork *baseline.Version) iter.Seq[*facts.Revision] {
	return func(yield func(*facts.Revision) bool) {
		commits := h.commits()
		for _, commit := range commits[:min(len(commits), maxOwnCommits)] {
			isOwn := fork == nil || h.d.Checkout.Repo.IsAfter(commit.Hash, fork.Commit)
			if isOwn && !yield(h.revision(h.d.Checkout.At(commit.Hash))) {
				return
			}
		}
		if fork != nil {
			yield(h.revision(*fork))
		}
	}
}

func evaluateVersion(d *Dossier, version baseline.Version, options config.Options) (*config.Evaluator, error) {
	options.Downloads.Files = withKeptOverrides(d, version, options.Downloads)
	loaded, err := config.Load(version.Files, options)
	if errors.Is(err, config.ErrNoConfiguration) {
		loaded, err = config.Empty(), nil
	}
	if err != nil {
		return nil, err
	}
	inputs, err := inputsOf(d, loaded)
	if err != nil {
		return nil, err
	}
	noteSecrets(d.Secrets, inputs)
	inputs = inputs.Holding(d.Evidence.Now.Inputs)
	if loaded, err = loaded.Resolve(inputs); err != nil {
		return nil, err
	}
	return config.NewEvaluator(loaded, inputs, d.Evidence.Worlds.BeforeMoves()), nil
}

// withKeptOverrides gives the downloaded modules a version's overrides where
// those differ from today's: what `patch` installs counts as its tracked source.
func withKeptOverrides(d *Dossier, version baseline.Version, downloads config.Downloads) config.Files {
	installed := &config.Overlay{Contents: map[string][]byte{}, Below: downloads.Files}
	for key, module := range downloads.Modules {
		if key == "" {
			continue
		}
		was, _ := version.Files.ReadFile(fix.OverrideFile(key))
		if now, _ := d.Config().Files.ReadFile(fix.OverrideFile(key)); !slices.Equal(was, now) {
			installed.Contents[path.Join(module.Dir, fix.InstalledName(key))] = was
		}
	}
	if len(installed.Contents) == 0 {
		return downloads.Files
	}
	return installed
}
