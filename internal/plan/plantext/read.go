// Package plantext reads plans as the engines print them, from Terraform 0.11
// on: whole logs, and fragments that lost parts of themselves on their way
// through a CI system, a chat or a bug tracker.
//
// Each line is freed of colour and prefixes and handed to the stream of its
// unit. A stream groups lines into entries, one per object. An entry's tokens
// become a tree, and the tree becomes the two sides of a change.
package plantext

import (
	"bufio"
	"errors"
	"fmt"
	"io"

	"github.com/planblame/planblame/internal/plan"
)

// The limits on plan text.
const (
	// MaxLineBytes limits one line.
	MaxLineBytes = 16 << 20
	// MaxDepth limits how deeply values and blocks nest.
	MaxDepth = 200
	// MaxUnits limits the different line prefixes that name a unit or a container.
	MaxUnits = 10_000
)

// ErrNotPlan means that nothing in the text looks like a plan.
var ErrNotPlan = errors.New("the text holds no plan; give the output of `plan` or `show`, or at least the lines that show a change")

// Read returns one plan for each Terragrunt unit, Atlantis project and
// successive run in the UTF-8 text. A run that failed or was cut off is a plan
// too, so the text can be relied on only if every plan is Whole.
func Read(r io.Reader) ([]*plan.Plan, error) {
	return read(r, attentiveLines)
}

func read(r io.Reader, attention int) ([]*plan.Plan, error) {
	units := newRouter(attention)
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, MaxLineBytes)
	lines.Split(scanLinesKeepingCR)
	number := 1
	for ; lines.Scan(); number++ {
		if units.route(number, lines.Text()); units.err != nil {
			return nil, units.err
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return nil, fmt.Errorf("line %d is longer than the limit of %d MiB; give the plan as JSON instead", number, MaxLineBytes>>20)
	}
	if err := lines.Err(); err != nil {
		return nil, fmt.Errorf("reading plan text: %w", err)
	}
	return units.plans()
}

func scanLinesKeepingCR(data []byte, atEOF bool) (int, []byte, error) {
	advance, text, err := bufio.ScanLines(data, atEOF)
	if advance > len(text) && data[len(text)] == '\r' {
		text = data[:len(text)+1]
	}
	return advance, text, err
}
