package config

import (
	"fmt"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"

	"github.com/planblame/planblame/internal/textfile"
)

// File is one parsed source file.
type File struct {
	// Name is relative to the configuration's folder.
	Name string
	// Source is the text as UTF-8 with no byte-order mark; ranges refer to it.
	Source []byte
	Body   hcl.Body

	// digests and editedLines remember what was worked out of its expressions, by their spans.
	digests, editedLines sync.Map
}

// IsJSON reports whether the file is in HCL's JSON syntax.
func (f *File) IsJSON() bool { return strings.HasSuffix(f.Name, ".json") }

// Location is a line of a file. The zero Location is nowhere.
type Location struct {
	File string
	Line int
}

func (l Location) String() string { return fmt.Sprintf("%s:%d", l.File, l.Line) }

func locationOf(r hcl.Range) Location { return Location{File: r.Filename, Line: r.Start.Line} }

// Parser parses each distinct file once, however many revisions hold it. The
// zero Parser is ready, and safe for concurrent use.
type Parser struct{ files sync.Map }

// Parse parses content. Its error gives the place and never quotes the source.
func (p *Parser) Parse(name string, content []byte) (*File, error) {
	key := name + "\x00" + string(content)
	if file, ok := p.files.Load(key); ok {
		return file.(*File), nil
	}
	file := &File{Name: name, Source: textfile.Decode(content)}
	if nestsTooDeep(file.Source) {
		return nil, fmt.Errorf("%s is %w", name, errTooDeep)
	}
	var parsed *hcl.File
	var diagnostics hcl.Diagnostics
	if file.IsJSON() {
		parsed, diagnostics = hcljson.Parse(file.Source, name)
	} else {
		parsed, diagnostics = hclsyntax.ParseConfig(file.Source, name, hcl.InitialPos)
	}
	for _, diagnostic := range diagnostics {
		if diagnostic.Severity == hcl.DiagError && diagnostic.Subject != nil {
			return nil, fmt.Errorf("%s: %s; mend the file's syntax", locationOf(*diagnostic.Subject), diagnostic.Summary)
		}
	}
	file.Body = parsed.Body
	p.files.Store(key, file)
	return file, nil
}

// maxNesting keeps the recursive parser far from the end of its stack.
const maxNesting = 10_000

var errTooDeep = fmt.Errorf("nested deeper than the limit of %d; flatten it", maxNesting)

func nestsTooDeep(source []byte) bool {
	depth := 0
	for _, b := range source {
		switch b {
		case '(', '[', '{':
			if depth++; depth > maxNesting {
				return true
			}
		case ')', ']', '}':
			depth = max(depth-1, 0)
		}
	}
	return false
}
