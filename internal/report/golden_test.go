package report

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var update = flag.Bool("update", false, "rewrite the golden files")

type fataler interface {
	Helper()
	Fatal(...any)
}

func render(t fataler, r Report, format string, o Options) string {
	t.Helper()
	var out strings.Builder
	if err := Write(&out, r, format, o); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestGolden(t *testing.T) {
	extensions := map[string]string{"text": ".txt", "json": ".json", "markdown": ".md", "sarif": ".sarif", "github": ".github"}
	for name, r := range samples() {
		for _, format := range Formats {
			if name == "large" && (format == "json" || format == "sarif") {
				continue // They never fold.
			}
			t.Run(name+"/"+format, func(t *testing.T) {
				got := render(t, r, format, Options{Enforcing: true, Version: "1.2.3"})
				file := filepath.Join("testdata", name+extensions[format])
				if *update {
					if err := os.WriteFile(file, []byte(got), 0o600); err != nil {
						t.Fatal(err)
					}
				}
				want, err := os.ReadFile(file)
				if err != nil {
					t.Fatal(err)
				}
				if diff := cmp.Diff(string(want), got); diff != "" {
					t.Errorf("output differs; -update rewrites the file (-want +got):\n%s", diff)
				}
			})
		}
	}
}
