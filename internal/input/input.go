// Package input finds out what each argument is, and reads it: plan JSON, a
// saved plan, plan text, a folder of plans, or an earlier report.
package input

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"

	"github.com/planblame/planblame/internal/engine/private"
	"github.com/planblame/planblame/internal/paths"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/plan/planfile"
	"github.com/planblame/planblame/internal/plan/planjson"
	"github.com/planblame/planblame/internal/plan/plantext"
	"github.com/planblame/planblame/internal/report"
	"github.com/planblame/planblame/internal/textfile"
)

// Input is one plan, or one earlier report.
type Input struct {
	Name string
	// Path is the file that it was read from, if any.
	Path string
	// Unit is the plan's folder below the folder that was given, or the unit
	// that its text names. It suggests where the configuration is.
	Unit string

	Plan  *plan.Plan
	Saved *planfile.Saved
	// Scratch means that it was planned in a copy, whose sources have additions.
	Scratch bool
	// Failure says why planning failed although a plan was saved.
	Failure string

	Report *report.Report
}

// Show turns the saved plan at path into JSON with an engine, and reads that.
// saved is nil for an encrypted plan.
type Show func(source Source, path string, saved *planfile.Saved) (*Input, error)

// sniffBytes is how much of an input decides what it is.
const sniffBytes = 64 << 10

var (
	zipStart    = []byte("PK\x03\x04")
	reportStart = regexp.MustCompile(`^\s*\{\s*("format_version"\s*:\s*"[^"]*"\s*,\s*)?"plans"\s*:`)
	jsonStart   = regexp.MustCompile(`(?m)\A\s*\{\s*("|\}\s*\z)|^[^\n"]{0,200}\{"format_version"|^\{\s*"(format_version|@level)"`)
)

// isJSON tells a JSON document, also behind a wrapper's lines, from a log of JSON records.
func isJSON(head []byte) bool {
	if plantext.StartsWithRecord(bytes.TrimSpace(head)) {
		return false
	}
	return jsonStart.Match(head[:min(len(head), 256)]) || jsonStart.Match(head)
}

// Read returns every plan in a source.
func Read(source Source, stdin io.Reader, show Show) ([]*Input, error) {
	raw := stdin
	if source.Path != "" {
		file, err := os.Open(source.Path)
		if err != nil {
			return nil, fmt.Errorf("%w; check the path", errors.Unwrap(err))
		}
		defer func() { _ = file.Close() }()
		raw = file
	}
	text, err := textfile.Reader(raw)
	if err != nil {
		return nil, err
	}
	inputs, err := readText(source, text, show)
	for i, in := range inputs {
		in.Name, in.Path, in.Unit = source.Name, source.Path, source.Unit
		switch {
		case in.Plan != nil && in.Plan.Text != nil && in.Plan.Text.Unit != "":
			in.Unit = fromHere(in.Plan.Text.Unit)
			in.Name += " [" + in.Unit + "]"
		case len(inputs) > 1:
			in.Name += fmt.Sprintf(" #%d", i+1)
		}
	}
	return inputs, err
}

// fromHere shortens the whole path that older Terragrunt logs for a unit.
func fromHere(unit string) string {
	if here, err := os.Getwd(); err == nil && filepath.IsAbs(unit) && paths.Within(here, unit) {
		return paths.Name(here, unit)
	}
	return unit
}

func readText(source Source, text *bufio.Reader, show Show) ([]*Input, error) {
	head, err := text.Peek(sniffBytes)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, fmt.Errorf("it cannot be read (%w); check that it is whole", err)
	case len(head) == 0 && source.Path == "":
		return nil, errors.New("it is empty; check that the step before the pipe succeeded, name a plan, or use --run to plan this folder")
	case len(bytes.TrimSpace(head)) == 0:
		return nil, errors.New("it is empty; check that the step which wrote it succeeded: `terraform show -json tfplan > plan.json`")
	case bytes.HasPrefix(head, zipStart):
		return readSaved(source, text, show)
	case reportStart.Match(head):
		earlier, err := report.Read(text)
		return []*Input{{Report: &earlier}}, err
	case isJSON(head):
		plans, err := planjson.Read(text)
		if errors.Is(err, planjson.ErrEncrypted) && source.Path != "" {
			if shown, showErr := show(source, source.Path, nil); showErr == nil {
				return []*Input{shown}, nil
			}
		}
		return wrap(plans), err
	case bytes.IndexByte(head, 0) >= 0:
		return nil, errors.New("it is binary, or UTF-16 with no byte-order mark; give plan JSON as UTF-8, from `terraform show -json tfplan`")
	}
	plans, err := plantext.Read(text)
	return wrap(plans), err
}

func wrap(plans []*plan.Plan) (inputs []*Input) {
	for _, p := range plans {
		inputs = append(inputs, &Input{Plan: p})
	}
	return inputs
}

// readSaved hands the engine a private copy, since the plan may have come
// through a pipe or gzip.
func readSaved(source Source, content io.Reader, show Show) ([]*Input, error) {
	dir, err := private.New(os.Environ())
	if err != nil {
		return nil, err
	}
	defer func() { _ = dir.Close() }()
	file, err := os.CreateTemp(dir.Path, "plan-")
	if err != nil {
		return nil, err
	}
	_, err = io.Copy(file, content)
	if err = errors.Join(err, file.Close()); err != nil {
		return nil, err
	}
	saved, err := planfile.Open(file.Name())
	if err != nil {
		return nil, err
	}
	shown, err := show(source, file.Name(), saved)
	if err != nil {
		return nil, err
	}
	return []*Input{shown}, nil
}

// FromEngine reads the two files of a plan that an engine has just made or shown.
func FromEngine(jsonPath, savedPath string) (*Input, error) {
	file, err := os.Open(jsonPath)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	plans, err := planjson.Read(file)
	if err != nil {
		return nil, fmt.Errorf("the engine's output cannot be read: %w", err)
	}
	in := &Input{Name: "plan", Plan: plans[0]}
	// An encrypted plan has no members to add.
	if saved, err := planfile.Open(savedPath); err == nil {
		return in, in.Attach(saved)
	}
	return in, nil
}

// Attach adds a saved plan's evidence to the plan that was shown from it.
func (in *Input) Attach(saved *planfile.Saved) error {
	in.Saved = saved
	return saved.Attach(in.Plan)
}

// ErrSealed means that a saved plan is in order, and that only an engine can open it.
var ErrSealed = errors.New("this saved plan is encrypted or remote, so only its JSON is used")

// AttachFile is Attach for the saved plan at path.
func (in *Input) AttachFile(path string) error {
	if found, _ := sniff(path); found == sealedPlan {
		return ErrSealed
	}
	saved, err := planfile.Open(path)
	if err != nil {
		return err
	}
	// JSON that is older than the saved plan would hide what is applied.
	if steps, err := planfile.Steps(path); err == nil && in.Plan.Text == nil && !stepsOf(in.Plan).covers(steps) {
		return errors.New("the saved plan has changes that the JSON lacks; make the JSON from it with `terraform show -json FILE`")
	}
	return in.Attach(saved)
}
