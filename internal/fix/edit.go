package fix

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/textfile"
)

// Edit replaces a range of bytes of a file's text, as config.File.Source has it.
type Edit struct {
	// File is a name in the configuration's Files.
	File       string
	Start, End int
	// Text ends its lines with \n, whatever the file uses.
	Text string

	// order ranks edits that start at one place.
	order int
	// sets names what an insertion defines, so that two cannot both define it.
	sets string
	// member is the inserted text alone, when it is a new member of a block.
	member string
	// neutral means that it changes nothing for the other callers of a module.
	neutral bool
}

// atEnd as Start and End appends to a file, which need not exist.
const atEnd = -1

// ErrConflict means that two edits want different things in one place.
var ErrConflict = errors.New("two edits want different things in one place")

// Apply returns the new content of each file that the edits change. Equal edits
// count once. Encoding and line endings stay as they are.
func Apply(files config.Files, edits []Edit) (map[string][]byte, error) {
	byFile := map[string][]Edit{}
	for _, edit := range edits {
		byFile[edit.File] = append(byFile[edit.File], edit)
	}
	contents := map[string][]byte{}
	for name, edits := range byFile {
		raw, err := files.ReadFile(name)
		if err != nil && slices.ContainsFunc(edits, func(edit Edit) bool { return edit.Start != atEnd }) {
			return nil, err
		}
		source := textfile.Decode(raw)
		edited, err := splice(source, edits)
		if err == nil {
			edited, err = textfile.EncodeLike(raw, realigned(name, source, edited))
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		if !bytes.Equal(raw, edited) {
			contents[name] = edited
		}
	}
	return contents, nil
}

// realigned keeps a file that `fmt` left alone that way. Any other keeps its layout.
func realigned(name string, source, edited []byte) []byte {
	if strings.HasSuffix(name, ".json") || len(source) == 0 || !bytes.Equal(hclwrite.Format(source), source) {
		return edited
	}
	return hclwrite.Format(edited)
}

func splice(source []byte, edits []Edit) ([]byte, error) {
	edits, err := distinct(edits)
	if err != nil {
		return nil, err
	}
	newline := "\n"
	if bytes.Count(source, []byte("\r\n"))*2 > bytes.Count(source, []byte("\n")) {
		newline = "\r\n"
	}
	slices.SortStableFunc(edits, func(a, b Edit) int {
		return cmp.Or(cmp.Compare(uint(a.Start), uint(b.Start)), cmp.Compare(a.End, b.End), cmp.Compare(a.order, b.order)) //nolint:gosec // atEnd sorts last
	})
	var out []byte
	done := 0
	for _, edit := range edits {
		if edit.Start == atEnd {
			out, done = append(out, source[done:]...), len(source)
			edit.Start, edit.End, edit.Text = done, done, separator(out)+edit.Text
		}
		if edit.Start < done || edit.End > len(source) {
			return nil, ErrConflict
		}
		out = append(out, source[done:edit.Start]...)
		out = append(out, strings.ReplaceAll(textfile.Unix(edit.Text), "\n", newline)...)
		done = edit.End
	}
	return append(out, source[done:]...), nil
}

// distinct drops repeated edits. Of two comments on one line the first stays.
func distinct(edits []Edit) (kept []Edit, err error) {
	for _, edit := range edits {
		at := slices.IndexFunc(kept, func(other Edit) bool {
			setsTheSame := edit.sets != "" && other.sets == edit.sets && other.Start == edit.Start
			return other == edit || setsTheSame
		})
		switch {
		case at < 0:
			kept = append(kept, edit)
		case withoutComments(kept[at].member) != withoutComments(edit.member):
			return nil, ErrConflict
		}
	}
	return kept, nil
}

func withoutComments(text string) string {
	lines := slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), "#") })
	return strings.Join(lines, "\n")
}

// separator returns what puts a blank line after text.
func separator(text []byte) string {
	switch {
	case len(text) == 0, bytes.HasSuffix(text, []byte("\n\n")), bytes.HasSuffix(text, []byte("\n\r\n")):
		return ""
	case bytes.HasSuffix(text, []byte("\n")):
		return "\n"
	}
	return "\n\n"
}
