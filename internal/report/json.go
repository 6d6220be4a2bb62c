package report

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf16"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// WriteJSON streams v as indented JSON in which a nil slice is an empty array.
// Whatever a terminal or a CI log would act on is spelled as a JSON escape.
func WriteJSON(w io.Writer, v any) error {
	encoder := jsontext.NewEncoder(inertJSON{w}, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
	return json.MarshalEncode(encoder, v, json.Deterministic(true))
}

// inertJSON takes whole tokens, as an Encoder flushes them. What it escapes
// can only stand inside a string.
type inertJSON struct{ io.Writer }

func (w inertJSON) Write(tokens []byte) (int, error) {
	text := escapeRunes(string(tokens), func(r rune) string {
		if r == '\n' {
			return "\n"
		}
		if high, low := utf16.EncodeRune(r); r > 0xFFFF {
			return fmt.Sprintf(`\u%04x\u%04x`, high, low)
		}
		return fmt.Sprintf(`\u%04x`, r)
	})
	if _, err := io.WriteString(w.Writer, defuseHashes(text)); err != nil {
		return 0, err
	}
	return len(tokens), nil
}

// Read decodes an earlier JSON report. It skips fields that it does not know,
// and refuses a report that lacks anything a gate depends on.
func Read(in io.Reader) (Report, error) {
	const remedy = "write it again with `planblame check --format json`"
	var r Report
	err := json.UnmarshalRead(in, &r, json.WithUnmarshalers(json.UnmarshalFromFunc(readChange)))
	if major, _, _ := strings.Cut(r.FormatVersion, "."); major != FormatVersion && major != "" {
		return Report{}, fmt.Errorf("the report has format_version %q, and this planblame reads %q: use the version that wrote it",
			r.FormatVersion, FormatVersion)
	}
	if err == nil {
		err = r.checkComplete()
	}
	if err != nil {
		return Report{}, fmt.Errorf("not a whole planblame report (%s): %s", Printable(err.Error()), remedy)
	}
	return r, nil
}

func readChange(decoder *jsontext.Decoder, c *Change) error {
	type fields Change
	var read struct {
		fields
		Blocked *bool `json:"blocked"`
	}
	switch err := json.UnmarshalDecode(decoder, &read); {
	case err != nil:
		return err
	case read.Verdict != Requested && read.Verdict != Unrequested && read.Verdict != unknown:
		return errors.New("a change's verdict must be requested, unrequested or unknown")
	case read.Action == "", read.Blocked == nil:
		return errors.New(`a change must have "action" and "blocked"`)
	}
	*c = Change(read.fields)
	c.Blocked = *read.Blocked
	return nil
}

func (r Report) checkComplete() error {
	switch {
	case r.FormatVersion == "":
		return errors.New("it has no format_version")
	case len(r.Plans) == 0:
		return errors.New("it holds no plan")
	}
	for _, p := range r.Plans {
		if p.Changes == nil && p.Error == "" {
			return fmt.Errorf("plan %q has no list of changes", p.Name)
		}
	}
	return nil
}
