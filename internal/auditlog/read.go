package auditlog

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/planblame/planblame/internal/paths"
	"github.com/planblame/planblame/internal/textfile"
	"github.com/planblame/planblame/internal/words"
)

// ReadPath reads a file, or every file below a folder. A file that cannot be
// read to its end becomes one of Problems; only a path that is not there is an error.
func (s *Search) ReadPath(ctx context.Context, path string) error {
	if _, err := os.Stat(path); err != nil {
		return fmt.Errorf("cannot read the audit log %s: %w; check the path", path, errors.Unwrap(err))
	}
	if !paths.IsDir(path) {
		s.readFile(ctx, path)
		return ctx.Err()
	}
	files := 0
	err := fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		name = filepath.Join(path, name)
		if err != nil {
			s.problem("The folder %s cannot be read: %v.", name, errors.Unwrap(err))
		} else if !entry.IsDir() {
			files++
			s.readFile(ctx, name)
		}
		return ctx.Err()
	})
	if files == 0 {
		s.problem("The folder %s holds no audit log.", path)
	}
	return err
}

func (s *Search) problem(format string, arguments ...any) {
	s.Problems = append(s.Problems, fmt.Sprintf(format, arguments...))
}

func (s *Search) readFile(ctx context.Context, name string) {
	file, err := os.Open(name)
	if err != nil {
		s.problem("The audit log %s cannot be opened: %v.", name, errors.Unwrap(err))
		return
	}
	defer func() { _ = file.Close() }()
	s.read(ctx, name, file)
}

// read reads one log: JSON documents in a row, each an event, a list of events, or an object around such a list.
func (s *Search) read(ctx context.Context, name string, raw io.Reader) *stream {
	in := &stream{search: s, ctx: ctx}
	var err error
	if in.text, err = textfile.Reader(raw); err == nil {
		in.decoder = jsontext.NewDecoder(in, lenient)
		err = in.documents()
	}
	const remedy = "Give the JSON of CloudTrail, Cloud Audit Logs or the Activity Log."
	switch kept := words.Count(in.events, "event"); {
	case errors.Is(err, io.ErrUnexpectedEOF):
		s.problem("The audit log %s is cut off after %s. Export it again.", name, kept)
	case err != nil && in.events > 0:
		s.problem("The audit log %s was read only up to event %s: %s.", name, words.Number(in.events), reason(err))
	case err != nil:
		s.problem("%s is no audit log: %s. %s", name, reason(err), remedy)
	case in.events == 0 && in.others > 0:
		s.problem("%s is no audit log: its JSON holds no event. %s", name, remedy)
	case in.others > 0:
		s.problem("The audit log %s has %s, and %s of another kind that went unused.", name, kept, words.Count(in.others, "record"))
	case in.decoder.InputOffset() == 0:
		s.problem("The audit log %s is empty. Check that the step which wrote it succeeded.", name)
	}
	return in
}

// reason quotes nothing of the input.
func reason(err error) string {
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return "it is not JSON at byte " + words.Number(int(syntax.ByteOffset))
	}
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err.Error()
}

// maxRecord is far above the 1 MB that the clouds allow an event.
const maxRecord = 8 << 20

var errLongRecord = errors.New("a record is longer than the limit of 8 MiB")

// listNames are the members in which exports and APIs keep their events.
var listNames = []string{"Records", "Events", "records", "entries", "value"}

// stream is the reading of one log.
type stream struct {
	search  *Search
	ctx     context.Context
	text    io.Reader
	decoder *jsontext.Decoder
	// pending counts the bytes that were read since the last record.
	pending int
	// single collects an object that may be an event itself.
	single []byte

	events, others int
	// nextToken is where lookup-events goes on.
	nextToken string
}

// Read feeds the decoder, and keeps it from holding an endless record.
func (in *stream) Read(p []byte) (int, error) {
	if err := in.ctx.Err(); err != nil {
		return 0, err
	}
	if in.pending > maxRecord {
		return 0, errLongRecord
	}
	n, err := in.text.Read(p)
	in.pending += n
	return n, err
}

func (in *stream) documents() (err error) {
	for err == nil {
		switch in.decoder.PeekKind() {
		case '[':
			err = in.list()
		case '{':
			err = in.object()
		default:
			err = in.value()
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func (in *stream) value() error {
	raw, err := in.decoder.ReadValue()
	if err == nil {
		in.record(raw)
	}
	return err
}

func (in *stream) record(raw jsontext.Value) {
	in.pending = 0
	if e := eventOf(raw); e != nil {
		in.events++
		in.search.add(e)
	} else {
		in.others++
	}
}

func (in *stream) list() error {
	_, err := in.decoder.ReadToken()
	for err == nil && in.decoder.PeekKind() != ']' {
		err = in.value()
	}
	if err == nil {
		_, err = in.decoder.ReadToken()
	}
	return err
}

func (in *stream) object() error {
	_, err := in.decoder.ReadToken()
	in.single = append(in.single[:0], '{')
	wraps := false
	for err == nil && in.decoder.PeekKind() != '}' {
		var isList bool
		isList, err = in.member()
		wraps = wraps || isList
	}
	if err == nil {
		_, err = in.decoder.ReadToken()
	}
	if err == nil && !wraps {
		in.single[len(in.single)-1] = '}' // in place of the last comma
		in.record(in.single)
	}
	return err
}

func (in *stream) member() (isList bool, err error) {
	quoted, err := in.decoder.ReadValue()
	if err != nil {
		return false, err
	}
	name := string(quoted[1 : len(quoted)-1])
	in.single = append(append(in.single, quoted...), ':')
	if slices.Contains(listNames, name) && in.decoder.PeekKind() == '[' {
		return true, in.list()
	}
	value, err := in.decoder.ReadValue()
	in.single = append(append(in.single, value...), ',')
	if name == "NextToken" {
		in.nextToken, _ = decode(value).(string)
	}
	return false, err
}
