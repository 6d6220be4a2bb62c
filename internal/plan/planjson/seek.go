package planjson

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"

	"github.com/planblame/planblame/internal/plan"
)

// maxPrefix is how far into a line the JSON may start, after a log prefix.
const maxPrefix = 256

var (
	planStart    = []byte(`{"format_version"`)
	errorStart   = regexp.MustCompile(`^(\x1b\[[0-9;]*m|│|\s)*(Error:|\S+ ERROR )`)
	destroyTotal = regexp.MustCompile(`Plan:.* (\d+) to destroy`)
)

// passedText is what the lines around the JSON have said.
type passedText struct {
	// destroyTotals holds, for each plan that they print, how many objects it destroys.
	destroyTotals []string
}

// checkAgainst lets the text of a plan stand beside its own JSON, as in the log of a job that prints both.
func (t *passedText) checkAgainst(plans []*plan.Plan) error {
	covered := map[string]bool{"0": true}
	for _, p := range plans {
		destroyed := 0
		for _, change := range p.Changes {
			if change.Action.Destroys() {
				destroyed++
			}
		}
		covered[strconv.Itoa(destroyed)] = true
	}
	if slices.ContainsFunc(t.destroyTotals, func(total string) bool { return !covered[total] }) {
		return errors.New("it holds the text of another plan beside the JSON; give each plan in a file of its own")
	}
	return nil
}

// seekDocument moves to the start of the next JSON document.
func (t *passedText) seekDocument(in *bufio.Reader) (found bool, err error) {
	for {
		head, err := in.Peek(maxPrefix)
		if len(head) == 0 {
			return false, ignoreEOF(err)
		}
		line, _, _ := bytes.Cut(head, []byte("\n"))
		if bytes.HasPrefix(bytes.TrimSpace(line), []byte("{")) {
			return true, nil
		}
		// A workflow command such as ::debug:: repeats the plan.
		if start := bytes.Index(line, planStart); start >= 0 && !bytes.Contains(line[:start], []byte("::")) {
			_, err := in.Discard(start)
			return true, err
		}
		if errorStart.Match(line) {
			return false, errors.New("it holds an error message beside the JSON, so a plan may be missing; mend that error, then " + howToShow)
		}
		if match := destroyTotal.FindSubmatch(line); match != nil {
			t.destroyTotals = append(t.destroyTotals, string(match[1]))
		}
		for err = bufio.ErrBufferFull; errors.Is(err, bufio.ErrBufferFull); {
			_, err = in.ReadSlice('\n')
		}
		if err != nil {
			return false, ignoreEOF(err)
		}
	}
}

func ignoreEOF(err error) error {
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}
