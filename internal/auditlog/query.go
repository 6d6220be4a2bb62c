package auditlog

import (
	"regexp"
	"strings"
	"time"

	"github.com/planblame/planblame/internal/words"
)

// maxEvents is the most events that one query asks for.
const maxEvents = 500

// Query is a read-only command line of aws, gcloud or az.
type Query []string

// String spells the query for a POSIX shell.
func (q Query) String() string {
	quoted := make([]string, len(q))
	for i, word := range q {
		quoted[i] = words.Shell(word)
	}
	return strings.Join(quoted, " ")
}

// plainName holds nothing that the three commands read as syntax of their own.
var plainName = regexp.MustCompile(`^[\pL\d_./:@+()-]*$`)

// ifPlain returns nil unless all that the query took from a plan is plain.
func (q Query) ifPlain(names ...string) Query {
	if !plainName.MatchString(strings.Join(names, "")) {
		return nil
	}
	return q
}

func stamp(when time.Time) string { return when.UTC().Format(time.RFC3339) }
