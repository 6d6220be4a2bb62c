package likeness

import (
	"regexp"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/plan"
)

// SeemSynonyms reports whether one value is commonly written for the other. Unlike a
// Spelling that takes the API's word, so it may rank causes and never raise a doubt.
func SeemSynonyms(a, b plan.Value) bool {
	if isPlaceholderFor(a, b) || isPlaceholderFor(b, a) {
		return true
	}
	x, y := strings.ToLower(a.Text()), strings.ToLower(b.Text())
	return x != y && (either(qualifies)(x, y) || sameColumnType(x, y))
}

var (
	notSet     = regexp.MustCompile(`^(?i:_*(\w+_)?unspecified|not[ _-]?(set|specified)|unset|<nil>|<none>|null)_*$`)
	domainName = regexp.MustCompile(`^([\w-]+\.)+[a-z]{2,}\.?$`)
	dottedName = regexp.MustCompile(`^[a-z_]\w*(\.[a-z_]\w*)*$`)
)

// isPlaceholderFor knows the words for "not set", and @ for a zone's apex.
func isPlaceholderFor(placeholder, other plan.Value) bool {
	if placeholder.Text() == "@" {
		return other.IsEmpty() || domainName.MatchString(other.Text())
	}
	return other.IsEmpty() && notSet.MatchString(placeholder.Text())
}

// qualifies reports whether long is short with its schema in front, or with its zone behind.
func qualifies(long, short string) bool {
	if zone, inZone := strings.CutPrefix(long, short+"."); inZone {
		return domainName.MatchString(zone)
	}
	long, short = strings.ReplaceAll(long, `"`, ""), strings.ReplaceAll(short, `"`, "")
	// A host below another is no name for it.
	isHost := strings.Contains(short, ".") && domainName.MatchString(short)
	return !isHost && dottedName.MatchString(long) && strings.HasSuffix(long, "."+short)
}

// columnTypes holds the names that a database takes for one type.
var columnTypes = [][]string{
	{"int", "integer", "int4"}, {"bigint", "int8"}, {"smallint", "int2"}, {"integer", "int64"},
	{"bool", "boolean"}, {"real", "float4"}, {"float", "double precision", "float8", "float64"}, {"decimal", "numeric"},
	{"varchar", "character varying"}, {"char", "character"}, {"record", "struct"},
	{"timestamp", "timestamp without time zone"}, {"timestamptz", "timestamp with time zone"},
}

func sameColumnType(a, b string) bool {
	nameA, sizeA, _ := strings.Cut(a, "(")
	nameB, sizeB, _ := strings.Cut(b, "(")
	return sizeA == sizeB && slices.ContainsFunc(columnTypes, func(names []string) bool {
		return slices.Contains(names, nameA) && slices.Contains(names, nameB)
	})
}
