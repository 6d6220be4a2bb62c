package report

import (
	"fmt"
	"io"
	"slices"
	"strings"
)

// Formats lists the names that Write accepts.
var Formats = []string{"text", "json", "markdown", "sarif", "github"}

// Options shape a rendering. The zero value is plain text in 80 columns.
type Options struct {
	// Color adds terminal colours to text.
	Color bool
	// Width is the terminal's width in columns.
	Width int
	// Enforcing means that the command stops at a blocked change, as check
	// does. Otherwise the report says what check would do.
	Enforcing bool
	// Limit is the most bytes of Markdown to write; 0 means GitHubCommentLimit.
	Limit int
	// Version is planblame's own version, for SARIF.
	Version string
	// Complete gives the commands in a sentence of bisect or audit this run's flags. It may be nil.
	Complete func(sentence string) string
}

func (o Options) complete(sentence string) string {
	if o.Complete == nil {
		return sentence
	}
	return o.Complete(sentence)
}

// Write renders r in one of Formats.
func Write(w io.Writer, r Report, format string, o Options) error {
	if r.isCompared() {
		r.Totals = r.Count()
	}
	switch format {
	case "text":
		return writeText(w, r, o)
	case "json":
		r.FormatVersion = FormatVersion
		return WriteJSON(w, r)
	case "markdown":
		return writeMarkdown(w, r, o)
	case "sarif":
		return writeSARIF(w, r, o)
	case "github":
		return writeAnnotations(w, r, o)
	}
	return fmt.Errorf("there is no format %q: use one of %s", format, strings.Join(Formats, ", "))
}

// Blocked reports whether a change is blocked or an upgrade is rejected.
func (r Report) Blocked() bool {
	return slices.ContainsFunc(r.Plans, func(p Plan) bool {
		rejected := p.Upgrade != nil && len(p.Upgrade.Rejections) > 0
		return rejected || slices.ContainsFunc(p.Changes, func(c Change) bool { return c.Blocked })
	})
}

// Failed reports whether a plan could not be read or is not to be trusted.
func (r Report) Failed() bool {
	return slices.ContainsFunc(r.Plans, func(p Plan) bool { return p.Error != "" })
}

// Quiet reports whether there is nothing that a reviewer needs to be told:
// every plan was read in full, and all its changes were asked for and pass.
func (r Report) Quiet() bool {
	return !r.Blocked() && !r.Failed() && !slices.ContainsFunc(r.Plans, func(p Plan) bool {
		return p.Fragment || p.Loosened != nil || len(p.Unread) > 0 || slices.ContainsFunc(p.Changes, func(c Change) bool {
			return c.isFinding() || len(c.unasked()) > 0
		})
	})
}
