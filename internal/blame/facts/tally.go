package facts

import (
	"path"
	"regexp"
	"slices"

	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/textfile"
)

// A tally counts what a file says outside its comments. It tells a value that was
// taken out from one that is no longer read, in any format and also in a malformed file.
type tally struct {
	words, names map[string]int
	length       int
}

var (
	comment    = regexp.MustCompile(`(?m)(^|\s)((#|//).*|/\*(?s:.*?)\*/)`)
	identifier = regexp.MustCompile(`[\pL\d_-]+`)
)

func (s *Scene) tally(version *config.Config, file string) *tally {
	return s.tallies.Of(fileKey{version, file}, func() *tally {
		content := []byte(s.content(version, file).text)
		t := &tally{words: map[string]int{}, names: map[string]int{}}
		for _, name := range identifier.FindAllString(comment.ReplaceAllString(textfile.Unix(textfile.Decode(content)), " "), -1) {
			t.names[name]++
			t.length++
			for _, word := range Words(plan.String(name)) {
				t.words[word]++
			}
		}
		return t
	})
}

// A count is of one thing, in the same files at the base and today.
type count struct{ then, today int }

func (c count) fell() bool { return c.today < c.then }

func (s *Setting) count(since *Revision, files []string, of func(*tally) int) (c count) {
	scene := s.Object.Scene
	for _, file := range files {
		c.then += of(scene.tally(since.Config.Config, file))
		c.today += of(scene.tally(scene.Now.Config, file))
	}
	return c
}

// filesSince lists the files that had a say in the setting at a revision, and
// the new ones beside each of them that is gone.
func (s *Setting) filesSince(since *Revision) []string {
	scene := s.Object.Scene
	was, now := since.Config.Config, scene.Now.Config
	files := s.files(since.Config)
	if was.Unit != nil {
		for _, file := range was.Unit.Files {
			files = append(files, file.Name)
		}
	}
	for _, file := range files {
		if !scene.content(now, file).exists {
			files = append(files, addedBeside(file, was, now)...)
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// addedBeside returns the files that are new in a file's folder.
func addedBeside(file string, was, now *config.Config) (added []string) {
	dir := path.Dir(file)
	older, _ := was.Files.ReadDir(dir)
	listed, _ := now.Files.ReadDir(dir)
	for _, name := range listed {
		if !slices.Contains(older, name) {
			added = append(added, path.Join(dir, path.Base(name)))
		}
	}
	return added
}
