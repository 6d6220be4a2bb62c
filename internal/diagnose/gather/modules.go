package gather

import (
	"context"
	"maps"
	"net/url"
	"path"
	"strings"

	"github.com/planblame/planblame/internal/baseline"
	"github.com/planblame/planblame/internal/baseline/git"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/folders"
	"github.com/planblame/planblame/internal/paths"
)

// withItsModules evaluates a base with the downloaded modules that it named, if
// those are not today's and all can be had: from a base folder's own
// .terraform, or from the history that a module cloned with git brings along.
func withItsModules(ctx context.Context, d *Dossier, version baseline.Version, old *config.Config) *config.Evaluator {
	options := d.Config().Options()
	if own := config.ReadDownloads(version.Files, ".", folders.Data); version.Commit == "" && len(old.Sources()) > 0 && len(own.Modules) > 1 {
		options.Downloads = own
	} else if options.Downloads = downloadsFromHistory(ctx, d, old); options.Downloads.Files == nil {
		return nil
	}
	evaluator, _ := evaluateVersion(d, version, options)
	return evaluator
}

func downloadsFromHistory(ctx context.Context, d *Dossier, old *config.Config) config.Downloads {
	today := d.Config().Options().Downloads
	files := &mounts{below: today.Files, at: map[string]config.Files{}}
	downloads := config.Downloads{Files: files, Modules: maps.Clone(today.Modules)}
	for _, was := range old.Sources() {
		sources := d.Config().SourcesOf(was.Key)
		if len(sources) == 0 {
			continue
		}
		now := sources[len(sources)-1]
		sameVersion := now.Address == was.Address && now.Constraint == was.Constraint
		if now.Key != was.Key || sameVersion {
			continue
		}
		checkout, _ := d.session.checkouts.Open(ctx, config.Dir(d.Dir).Path(now.Dir))
		wasRepository, wasQuery, _ := strings.Cut(was.Address, "?")
		nowRepository, _, _ := strings.Cut(now.Address, "?")
		query, _ := url.ParseQuery(wasQuery)
		if now.Dir == "" || checkout == nil || wasRepository != nowRepository {
			return config.Downloads{}
		}
		// A download that is no clone lies in the user's own repository, which lacks its history.
		if d.Checkout != nil && checkout.Repo == d.Checkout.Repo {
			return config.Downloads{}
		}
		commit := checkout.Repo.Resolve(query.Get("ref"))
		if commit == "" {
			return config.Downloads{}
		}
		top := path.Join(now.Dir, paths.Name(checkout.Dir, "."))
		files.at[top] = git.Tree{Repo: checkout.Repo, Commit: commit, Dir: "."}
	}
	if len(files.at) == 0 {
		return config.Downloads{}
	}
	return downloads
}

// mounts is Files with other Files in the place of some folders.
type mounts struct {
	below config.Files
	at    map[string]config.Files
}

func (m *mounts) find(name string) (config.Files, string) {
	for dir, files := range m.at {
		if rest, inside := strings.CutPrefix(name+"/", dir+"/"); inside {
			return files, path.Clean("./" + rest)
		}
	}
	return m.below, name
}

func (m *mounts) ReadFile(name string) ([]byte, error) {
	files, name := m.find(name)
	return files.ReadFile(name)
}

func (m *mounts) ReadDir(name string) ([]string, error) {
	files, name := m.find(name)
	return files.ReadDir(name)
}
