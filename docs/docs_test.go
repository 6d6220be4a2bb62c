package docs_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/planblame/planblame/docs"
	"github.com/planblame/planblame/internal/blame/cause"
	"github.com/planblame/planblame/internal/blame/verdict"
)

const top = ".."

// markdownFiles returns the text of each of the repository's own pages, by name.
func markdownFiles(t *testing.T) map[string]string {
	t.Helper()
	files := map[string]string{}
	repository := os.DirFS(top)
	err := fs.WalkDir(repository, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && slices.Contains([]string{".git", ".terraform", ".terragrunt-cache", "dist"}, entry.Name()):
			return fs.SkipDir
		case !strings.HasSuffix(name, ".md") || strings.Contains(name, "/testdata/"):
			return nil
		}
		content, err := fs.ReadFile(repository, name)
		files[name] = strings.ReplaceAll(string(content), "\r\n", "\n")
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestEachCauseHasOnePage(t *testing.T) {
	var want []string
	for _, c := range cause.All {
		want = append(want, filepath.Join("causes", c.Name+".md"))
	}
	slices.Sort(want)
	got, _ := filepath.Glob(filepath.Join("causes", "*"))
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("pages (-cause.All +files):\n%s", diff)
	}
}

func TestTheManualListsEveryDoubt(t *testing.T) {
	want := "<!-- doubts -->\n- " + strings.Join(verdict.Doubts(), ";\n- ") + ".\n\n"
	if !strings.Contains(markdownFiles(t)["docs/verdicts.md"], want) {
		t.Errorf("docs/verdicts.md should have:\n%s", want)
	}
}

func TestPagesHaveOneShape(t *testing.T) {
	for _, c := range cause.All {
		page := docs.Cause(c.Name)
		if want := "# " + c.Name + "\n\n" + page.Summary() + "\n\n"; !strings.HasPrefix(string(page), want) {
			t.Errorf("%s does not start with its name and a one-line summary", c.Name)
		}
		for _, heading := range []string{"Example", "Look-alike", "Fix"} {
			if !strings.Contains(string(page), "\n## "+heading+"\n") {
				t.Errorf("%s has no section %q", c.Name, heading)
			}
		}
		// A report does not clip the lines of a fix, which are there to be copied.
		for line := range strings.SplitSeq(fenced.ReplaceAllString(string(page), ""), "\n") {
			if utf8.RuneCountInString(line) > 80 {
				t.Errorf("%s has a line of over 80 columns: %s", c.Name, line)
			}
		}
		if strings.Contains(page.Remedy(), "](") {
			t.Errorf("%s has a link in its remedy, which bug reports quote", c.Name)
		}
	}
}

var (
	fenced       = regexp.MustCompile("(?ms)^ *```.*?^ *```+$")
	codeSpan     = regexp.MustCompile("`[^`\n]*`")
	link         = regexp.MustCompile(`(?m)\]\(([^)\s]+)[^)]*\)|^\[[^]^]+\]: +(\S+)`)
	heading      = regexp.MustCompile(`(?m)^#+ +(.*)$`)
	notInAnchors = regexp.MustCompile(`[^\pL\pN _-]`)
)

func TestRelativeLinksResolve(t *testing.T) {
	files := markdownFiles(t)
	for name, text := range files {
		for _, match := range link.FindAllStringSubmatch(codeSpan.ReplaceAllString(fenced.ReplaceAllString(text, ""), ""), -1) {
			target, anchor, _ := strings.Cut(match[1]+match[2], "#")
			if strings.Contains(target, ":") {
				continue
			}
			resolved := name
			if target != "" {
				resolved = filepath.ToSlash(filepath.Join(filepath.Dir(name), target))
			}
			if _, err := os.Stat(filepath.Join(top, resolved)); err != nil {
				t.Errorf("%s links to %s, which does not exist", name, target)
			} else if page, ok := files[resolved]; ok && anchor != "" && !slices.Contains(anchors(page), anchor) {
				t.Errorf("%s links to #%s, but %s has no such heading", name, anchor, resolved)
			}
		}
	}
}

func anchors(page string) (found []string) {
	for _, match := range heading.FindAllStringSubmatch(fenced.ReplaceAllString(page, ""), -1) {
		found = append(found, strings.ReplaceAll(notInAnchors.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-"))
	}
	return found
}
