package input

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/folders"
	"github.com/planblame/planblame/internal/paths"
)

// listing holds the files below a folder, each once however many links lead to it.
type listing struct {
	files, unfollowed []string

	// top and the keys of seen are paths without links.
	top   string
	seen  map[string]bool
	links []string
}

// list follows links last, so that a file keeps its own name if it has one.
func list(dir string) (*listing, error) {
	top, err := realPath(dir)
	if err != nil {
		return nil, err
	}
	l := &listing{top: top, seen: map[string]bool{}}
	err = l.add(dir, top, fs.ModeDir)
	for i := 0; err == nil && i < len(l.links); i++ {
		err = l.follow(l.links[i])
	}
	slices.Sort(l.files)
	return l, err
}

func realPath(path string) (string, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(absolute)
}

func (l *listing) add(path, target string, mode fs.FileMode) error {
	if l.seen[target] {
		return nil
	}
	l.seen[target] = true
	switch {
	case mode&fs.ModeSymlink != 0:
		l.links = append(l.links, path)
	case mode.IsRegular():
		l.files = append(l.files, path)
	case mode.IsDir():
		return l.addEntries(path, target)
	}
	return nil
}

func (l *listing) addEntries(dir, target string) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if isDownload(filepath.Base(dir), entry.Name()) {
			continue
		}
		if err := l.add(filepath.Join(dir, entry.Name()), filepath.Join(target, entry.Name()), entry.Type()); err != nil {
			return err
		}
	}
	return nil
}

// isDownload spots the folders that hold other people's files, sample plans among them.
func isDownload(parent, name string) bool {
	return folders.IsDownload(parent, name) || name == ".git" || name == "node_modules"
}

func (l *listing) follow(link string) error {
	target, err := realPath(link)
	var info fs.FileInfo
	if err == nil {
		info, err = os.Stat(target)
	}
	switch {
	case err != nil && promisesPlan(filepath.Base(link)):
		l.files = append(l.files, link) // Reading it says what is wrong.
	case err != nil, target != l.top && paths.Within(target, l.top):
		l.unfollowed = append(l.unfollowed, link)
	default:
		return l.add(link, target, info.Mode())
	}
	return nil
}

// unitOf returns a file's folder below dir. Terragrunt's cache belongs to its unit.
func unitOf(dir, path string) string {
	unit, _, _ := strings.Cut("./"+paths.Name(dir, filepath.Dir(path)), "/"+folders.TerragruntCache+"/")
	return strings.TrimPrefix(unit, "./")
}
