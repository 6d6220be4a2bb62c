// Package apilog finds out from an engine's debug logs what a provider sent to
// its API and what came back. It streams, and keeps only the arguments that it
// was asked about: no header, no query string and no other part of a body.
package apilog

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/planblame/planblame/internal/plan"
)

// MaxMessageBytes limits one line, request or response. A longer one is
// skipped and counted, because the rest of the log is still evidence.
const MaxMessageBytes = 4 << 20

// Question asks what the logs show of one argument of one object.
type Question struct {
	Address plan.Address
	Type    string
	// Object holds the object's values, by whose id and name it is recognised.
	Object plan.Value
	Path   plan.Path
	// Before and After are the argument's values in the plan.
	Before, After plan.Value
}

// Scanner answers questions from any number of logs, given in any order.
type Scanner struct {
	// Exchanges counts the requests in the logs, whatever they were about. None
	// means that the logs were not written at the debug level.
	Exchanges int
	// Skipped counts the messages that were longer than MaxMessageBytes.
	Skipped int

	inquiries []*inquiry
	subjects  subjects
}

// NewScanner returns a Scanner that has read nothing yet.
func NewScanner(questions []Question) *Scanner {
	s := &Scanner{}
	for _, q := range questions {
		inq := &inquiry{Question: q}
		s.inquiries = append(s.inquiries, inq)
		s.subjects.add(inq)
	}
	return s
}

// Scan reads one UTF-8 log, in TF_LOG's text or JSON format.
func (s *Scanner) Scan(r io.Reader) error {
	log := newLog(s)
	defer log.finish()
	in := bufio.NewReaderSize(r, MaxMessageBytes)
	for {
		line, err := in.ReadSlice('\n')
		if errors.Is(err, bufio.ErrBufferFull) {
			for errors.Is(err, bufio.ErrBufferFull) {
				_, err = in.ReadSlice('\n')
			}
			s.Skipped++
			line = nil
		}
		log.read(bytes.TrimSuffix(bytes.TrimSuffix(line, []byte("\n")), []byte("\r")))
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return fmt.Errorf("reading the debug log: %w", err)
		}
	}
}

// Findings returns the answers so far, in the order of the questions.
func (s *Scanner) Findings() []Finding {
	findings := make([]Finding, len(s.inquiries))
	for i, inq := range s.inquiries {
		findings[i] = inq.finding()
	}
	return findings
}
