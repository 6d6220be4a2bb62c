package auditlog

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/planblame/planblame/internal/engine/process"
	"github.com/planblame/planblame/internal/secret"
	"github.com/planblame/planblame/internal/words"
)

// MaxQueries is the most objects that one run asks the clouds about.
const MaxQueries = 20

const (
	// pageSize is what lookup-events gives at most.
	pageSize    = 50
	callTimeout = 2 * time.Minute
	attempts    = 4
)

// pauses keep within each service's limit: CloudTrail allows two calls a second, Cloud Logging one.
var pauses = map[string]time.Duration{"aws": 500 * time.Millisecond, "gcloud": time.Second, "az": time.Second}

var throttled = regexp.MustCompile(`(?i)throttl|rate exceeded|RESOURCE_EXHAUSTED|too ?many ?requests`)

// Ask runs the first MaxQueries different queries with the user's own commands, and
// reads what they print. A command that is missing or fails becomes one of Problems,
// and is not run again. It returns the queries that were answered.
func (s *Search) Ask(ctx context.Context, env process.Env, queries []Query) (answered []Query) {
	var asked []Query
	askers, left := map[string]*asker{}, 0
	for _, q := range queries {
		if slices.ContainsFunc(asked, func(other Query) bool { return slices.Equal(q, other) }) {
			continue
		}
		a := cmp.Or(askers[q[0]], &asker{search: s, env: env, program: q[0]})
		askers[q[0]] = a
		switch {
		case a.broken:
		case len(answered) == MaxQueries:
			left++
		default:
			asked = append(asked, q)
			if err := a.ask(ctx, q); err != nil {
				a.broken = true
				s.problem("--ask-cloud got no answer from %s, and asked it no more: %v.", q[0], err)
			} else {
				answered = append(answered, q)
			}
		}
	}
	if left > 0 {
		s.problem("--ask-cloud asks about %d objects at most, and left out %s. For more, export the log and give --audit-log.", MaxQueries, words.Number(left))
	}
	return answered
}

// asker runs one program, one call at a time.
type asker struct {
	search  *Search
	env     process.Env
	program string
	// called is when the last call ended.
	called time.Time
	broken bool
}

func (a *asker) ask(ctx context.Context, q Query) error {
	arguments, events := slices.Clone(q[1:]), 0
	if a.program == "aws" {
		// The command's own paging does not keep to the limit.
		arguments = append(arguments, "--no-paginate")
	}
	page := arguments
	for range maxEvents / pageSize {
		answer, err := a.callPatiently(ctx, page)
		if err != nil {
			return err
		}
		read := a.search.read(ctx, "from "+a.program, bytes.NewReader(answer))
		if events += read.events; read.nextToken == "" && events < maxEvents {
			return nil
		}
		if read.nextToken == "" {
			break
		}
		page = append(slices.Clone(arguments), "--next-token="+read.nextToken)
	}
	a.search.problem("--ask-cloud stopped after the newest %s of: %s", words.Count(events, "event"), q)
	return nil
}

// callPatiently waits twice as long each time that the service says to slow down.
func (a *asker) callPatiently(ctx context.Context, arguments []string) (answer []byte, err error) {
	for attempt := range attempts {
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(time.Until(a.called.Add(pauses[a.program] << attempt))):
		}
		answer, err = a.call(ctx, arguments)
		a.called = time.Now()
		if err == nil || !throttled.MatchString(err.Error()) {
			break
		}
	}
	return answer, err
}

func (a *asker) call(ctx context.Context, arguments []string) ([]byte, error) {
	path, found := a.env.LookPath(a.program)
	if !found {
		return nil, errors.New("it is not on PATH")
	}
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	var stdout, stderr bytes.Buffer
	err := process.Command{Path: path, Args: arguments, Env: a.env, Stdout: &stdout, Stderr: &stderr, Grace: time.Second}.Run(ctx)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return nil, fmt.Errorf("it took more than %s", callTimeout)
	case err != nil:
		return nil, errors.New(cmp.Or(complaint(stderr.String()), err.Error()))
	}
	return stdout.Bytes(), nil
}

// complaint picks the line that says what went wrong.
func complaint(stderr string) string {
	const longest = 400
	lines := strings.Split(strings.TrimSpace(stderr), "\n")
	line := lines[max(slices.IndexFunc(lines, func(line string) bool { return strings.Contains(strings.ToLower(line), "error") }), 0)]
	line = new(secret.Set).RedactLine(strings.TrimRight(line, ". \r"))
	return strings.ToValidUTF8(line[:min(len(line), longest)], "")
}
