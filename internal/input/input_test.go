package input_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/planblame/planblame/internal/engine/private"
	"github.com/planblame/planblame/internal/input"
	"github.com/planblame/planblame/internal/plan/planfile"
)

func TestTheCopyOfASavedPlanIsInAPrivateFolder(t *testing.T) {
	var dir string
	source := input.Source{Path: "../../testdata/cases/vpc-connector/tfplan"}
	_, err := input.Read(source, nil, func(_ input.Source, path string, _ *planfile.Saved) (*input.Input, error) {
		dir = filepath.Dir(path)
		return &input.Input{}, nil
	})
	if err != nil || !strings.HasPrefix(filepath.Base(dir), private.Prefix) {
		t.Fatalf("the copy was in %q (%v)", dir, err)
	}
	if _, err := os.Stat(dir); !os.IsNotExist(err) {
		t.Errorf("%s is still there", dir)
	}
}
