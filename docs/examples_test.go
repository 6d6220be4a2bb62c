package docs_test

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/planblame/planblame/internal/cli"
)

var update = flag.Bool("update", false, "rewrite the examples in the Markdown files")

// An example is a fenced block directly below a marker that starts its line:
//
//	<!-- output: DIR: ARGS -->
//	<!-- output: DIR: ARGS | entry TEXT -->
//
// The block holds what `planblame ARGS` prints in DIR, a folder of the
// repository. ARGS is split at spaces. With "entry", it holds only the first
// entry of a text report that has TEXT in it.
var (
	exampleMarker = regexp.MustCompile(`^<!-- output: ([^:]+): (.+?)(?: \| entry (.+))? -->\n$`)
	openingFence  = regexp.MustCompile("^```+")
)

func TestExamplesAreRealOutput(t *testing.T) {
	for name, text := range markdownFiles(t) {
		if !strings.Contains(text, "<!-- output:") {
			continue
		}
		t.Run(name, func(t *testing.T) {
			path, err := filepath.Abs(filepath.Join(top, name))
			if err != nil {
				t.Fatal(err)
			}
			switch want := withFreshExamples(t, text); {
			case want == text:
			case *update:
				if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
					t.Fatal(err)
				}
			default:
				t.Errorf("stale; run `go test ./docs -update` (-page +output):\n%s", cmp.Diff(text, want))
			}
		})
	}
}

func withFreshExamples(t *testing.T, text string) string {
	t.Helper()
	repository, err := filepath.Abs(top)
	if err != nil {
		t.Fatal(err)
	}
	var fresh strings.Builder
	for text != "" {
		line := nextLine(&text)
		if fresh.WriteString(line); !strings.HasPrefix(line, "<!-- output:") {
			continue
		}
		marker, opening := exampleMarker.FindStringSubmatch(line), nextLine(&text)
		fence := openingFence.FindString(opening)
		_, rest, closed := strings.Cut("\n"+text, "\n"+fence+"\n")
		if marker == nil || fence == "" || !closed {
			t.Fatalf("want a marker of the form DIR: ARGS with a fenced block directly below it, got %s", line)
		}
		output := outputOf(t, filepath.Join(repository, marker[1]), marker[2])
		if marker[3] != "" {
			output = entryWith(t, output, marker[3])
		}
		if strings.Contains("\n"+output, "\n"+fence) {
			t.Fatalf("the output holds a fence, so its block needs a longer one: %s", line)
		}
		fresh.WriteString(opening + output + fence + "\n")
		text = rest
	}
	return fresh.String()
}

func nextLine(text *string) string {
	line := strings.SplitAfterN(*text, "\n", 2)[0]
	*text = (*text)[len(line):]
	return line
}

func outputOf(t *testing.T, dir, args string) string {
	t.Helper()
	t.Chdir(dir)
	var stdout, stderr strings.Builder
	if code := cli.Run(t.Context(), strings.Fields(args), strings.NewReader(""), &stdout, &stderr, nil); code == 1 {
		t.Fatalf("planblame %s failed:\n%s", args, stderr.String())
	}
	return stdout.String()
}

// entryWith cuts a text report where a paragraph starts left of an entry's body.
func entryWith(t *testing.T, output, text string) string {
	t.Helper()
	var entries []string
	for paragraph := range strings.SplitSeq(strings.TrimRight(output, "\n"), "\n\n") {
		if len(entries) > 0 && strings.HasPrefix(paragraph, "    ") {
			entries[len(entries)-1] += "\n" + paragraph + "\n"
		} else {
			entries = append(entries, paragraph+"\n")
		}
	}
	for _, entry := range entries {
		if strings.Contains(entry, text) {
			return entry
		}
	}
	t.Fatalf("no entry has %q in it:\n%s", text, output)
	return ""
}
