package plantext

import (
	"regexp"
	"strings"

	"github.com/go-json-experiment/json"
)

// record is one line of Terragrunt's --log-format json. Its message is a piece
// of a program's output, which may end in the middle of a line.
type record struct {
	Level   string `json:"level"`
	Dir     string `json:"working-dir"`
	Prefix  string `json:"prefix"`
	Engine  string `json:"tf-path"`
	Message string `json:"msg"`
}

var recordStart = regexp.MustCompile(`^\{"(?:time|level)": ?"[^"]*", ?"(?:level|msg|prefix|time)":`)

// StartsWithRecord reports whether text is a log of JSON records that Read takes.
func StartsWithRecord(text []byte) bool { return recordStart.Match(text) }

// routeRecord reads a record, and reports whether text is one.
func (r *router) routeRecord(number int, text string) bool {
	if !strings.HasPrefix(text, `{"`) || !recordStart.MatchString(text) {
		return false
	}
	var rec record
	if json.Unmarshal([]byte(text), &rec) != nil {
		r.streamOf(origin{}).run().doubtful = true
		return true
	}
	switch {
	case rec.Level == "stdout", rec.Level == "stderr":
		r.routeOutput(number, rec)
	case rec.Level == "error" && rec.Engine == "":
		// With an engine's name, it only passes on the warnings of init.
		title, _, _ := strings.Cut(rec.Message, "\n")
		r.feed(r.streamOf(origin{unit: rec.Dir + rec.Prefix}), line{number: number, text: "ERROR " + title})
	}
	return true
}

func (r *router) routeOutput(number int, rec record) {
	s := r.streamOf(origin{unit: rec.Dir + rec.Prefix, engine: engineNamed(rec.Engine)})
	for piece := range strings.Lines(s.unfinished[rec.Level].text + rec.Message) {
		text, finished := strings.CutSuffix(piece, "\n")
		if !finished {
			s.unfinished = with(s.unfinished, rec.Level, line{number: number, text: text})
			return
		}
		l, _ := cleanLine(number, text)
		r.feed(s, l)
	}
	delete(s.unfinished, rec.Level)
}
