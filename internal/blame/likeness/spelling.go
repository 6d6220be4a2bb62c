// Package likeness tells how two values relate: the same thing spelled or
// ordered otherwise, one a part of the other, or different.
package likeness

import (
	"encoding/base64"
	"encoding/hex"
	"math/big"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"time"

	yaml "github.com/zclconf/go-cty-yaml"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/plan/planjson"
	"github.com/planblame/planblame/internal/textfile"
)

// spellings are tried in order; each name completes "they differ only in ...".
var spellings = []struct {
	name string
	same func(a, b string) bool
}{
	{"line endings", textfile.Same[string]},
	{"surrounding white space", under(strings.TrimSpace)},
	{"letter case", under(func(s string) string { return strings.ToLower(strings.TrimSpace(s)) })},
	{"a trailing dot or slash", under(func(s string) string { return strings.ToLower(strings.TrimRight(s, "./")) })},
	{"spaces and separators", under(squeeze)},
	{"how the number is written", parsed(quantity, func(a, b *big.Rat) bool { return a.Cmp(b) == 0 })},
	{"how the duration is written", parsed(duration, func(a, b time.Duration) bool { return a == b })},
	{"how the time is written", parsed(instant, time.Time.Equal)},
	{"how the address is written", parsed(network, func(a, b netip.Prefix) bool { return a == b })},
	{"being a full or a short reference", either(isLinkTo)},
	{"naming the project by number or by id", either(sameProject)},
	{"writing the digest in hex or in base64", either(sameDigest)},
	{"base64 encoding", either(func(a, b string) bool { return len(b) > 3 && a == base64.StdEncoding.EncodeToString([]byte(b)) })},
}

// Spelling names what two different scalars differ in, if they mean the same.
func Spelling(a, b string) (difference string, alike bool) {
	if a == "" || b == "" {
		return "", false
	}
	for _, spelling := range spellings {
		if spelling.same(a, b) {
			return spelling.name, true
		}
	}
	return "", false
}

func under(normal func(string) string) func(a, b string) bool {
	return func(a, b string) bool { return normal(a) == normal(b) }
}

func either(test func(a, b string) bool) func(a, b string) bool {
	return func(a, b string) bool { return test(a, b) || test(b, a) }
}

func parsed[T any](parse func(string) (T, bool), equal func(a, b T) bool) func(a, b string) bool {
	return func(a, b string) bool {
		x, ok := parse(a)
		if !ok {
			return false
		}
		y, ok := parse(b)
		return ok && equal(x, y)
	}
}

// squeeze evens out "West Europe" and "westeurope". It leaves documents alone,
// where indentation has meaning, and digits, where separators have.
func squeeze(s string) string {
	if strings.Contains(strings.TrimSpace(s), "\n") {
		return s
	}
	if s = strings.ToLower(strings.Join(strings.Fields(s), "")); strings.ContainsAny(s, "0123456789") {
		return s
	}
	return strings.ReplaceAll(s, "_", "-")
}

var (
	quantityPattern = regexp.MustCompile(`^(-?\d{1,30}(?:\.\d{1,30})?)(m|k|M|G|T|Ki|Mi|Gi|Ti)?$`)
	quantityUnits   = map[string]*big.Rat{
		"": big.NewRat(1, 1), "m": big.NewRat(1, 1e3), "k": big.NewRat(1e3, 1), "M": big.NewRat(1e6, 1), "G": big.NewRat(1e9, 1),
		"T": big.NewRat(1e12, 1), "Ki": big.NewRat(1<<10, 1), "Mi": big.NewRat(1<<20, 1), "Gi": big.NewRat(1<<30, 1), "Ti": big.NewRat(1<<40, 1),
	}
	isoDuration = regexp.MustCompile(`^(?:P(?:(\d{1,5})D)?(?:T([\d.HMS]+))?|(\d{1,5})d(.*))$`)
)

func quantity(s string) (*big.Rat, bool) {
	match := quantityPattern.FindStringSubmatch(s)
	if match == nil {
		return nil, false
	}
	number, _ := new(big.Rat).SetString(match[1])
	return number.Mul(number, quantityUnits[match[2]]), true
}

func duration(s string) (time.Duration, bool) {
	if match := isoDuration.FindStringSubmatch(s); match != nil {
		days, _ := time.ParseDuration("0" + match[1] + match[3] + "h")
		rest, err := time.ParseDuration("0s" + strings.ToLower(match[2]+match[4]))
		return 24*days + rest, err == nil
	}
	if strings.Trim(s, "0123456789") == "" {
		s += "s"
	}
	length, err := time.ParseDuration(s)
	return length, err == nil
}

var timeLayouts = []string{
	time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02 15:04:05 -0700 MST", "2006-01-02 15:04:05Z07", "2006-01-02 15:04:05Z07:00",
	time.DateTime, time.DateOnly,
}

func instant(s string) (time.Time, bool) {
	if len(s) < len(time.DateOnly) || s[len("2006")] != '-' {
		return time.Time{}, false
	}
	for _, layout := range timeLayouts {
		if at, err := time.Parse(layout, s); err == nil {
			return at, true
		}
	}
	return time.Time{}, false
}

// IsTime reports whether s is a point in time.
func IsTime(s string) bool {
	_, ok := instant(s)
	return ok
}

func network(s string) (netip.Prefix, bool) {
	if address, err := netip.ParseAddr(s); err == nil {
		return netip.PrefixFrom(address, address.BitLen()), true
	}
	prefix, err := netip.ParsePrefix(s)
	return prefix.Masked(), err == nil
}

// isLinkTo reports whether long is a URL, path or ARN that ends in short.
func isLinkTo(long, short string) bool {
	if strings.ContainsAny(long, " \n") {
		return false
	}
	// Two links may differ in host and API version.
	if _, resource, ok := strings.Cut(short, "/projects/"); ok && strings.Contains(short, "://") {
		short = "projects/" + resource
	}
	name, isAbsolute := strings.CutPrefix(short, "/")
	start, ok := strings.CutSuffix(long, name)
	// Two absolute paths are two places, however they end.
	bothAbsolute := isAbsolute && strings.HasPrefix(long, "/") && !strings.HasPrefix(long, "//")
	if !ok || name == "" || bothAbsolute {
		return false
	}
	endsARN := strings.HasPrefix(start, "arn:") && strings.HasSuffix(start, ":")
	return endsARN || strings.HasSuffix(start, "/")
}

func sameDigest(inHex, inBase64 string) bool {
	const shortest = 16
	digest, err := hex.DecodeString(inHex)
	return err == nil && len(digest) >= shortest && base64.StdEncoding.EncodeToString(digest) == inBase64
}

var (
	projectNumber = regexp.MustCompile(`^\d{9,13}$`)
	projectID     = regexp.MustCompile(`^[a-z][a-z0-9-]{4,28}[a-z0-9]$`)
)

func sameProject(numbered, named string) bool {
	a, b := strings.Split(numbered, "/"), strings.Split(named, "/")
	at := slices.Index(a, "projects") + 1
	standsAlone := len(a) == 1 && at == 0
	inPath := at > 0 && at < len(a)
	if !standsAlone && !inPath {
		return false
	}
	if len(a) != len(b) || !projectNumber.MatchString(a[at]) || !projectID.MatchString(b[at]) {
		return false
	}
	a[at] = b[at]
	return slices.Equal(a, b)
}

// maxYAML bounds the text given to the YAML parser, whose aliases can multiply it.
const maxYAML = 64 << 10

// Document parses a string that holds a JSON or YAML object or list.
func Document(value plan.Value) (plan.Value, bool) {
	text := strings.TrimSpace(value.Text())
	if strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[") {
		return planjson.ParseValue([]byte(text))
	}
	looksLikeYAML := strings.Contains(value.Text(), "\n") && strings.Contains(text, ":")
	hasAnchor := strings.Contains(text, " &")
	if !looksLikeYAML || hasAnchor || len(text) > maxYAML {
		return plan.Value{}, false
	}
	return parseYAML(text)
}

func parseYAML(text string) (value plan.Value, ok bool) {
	defer func() {
		if recover() != nil {
			ok = false
		}
	}()
	kind, err := yaml.ImpliedType([]byte(text))
	if err != nil || kind.IsPrimitiveType() {
		return plan.Value{}, false
	}
	decoded, err := yaml.Unmarshal([]byte(text), kind)
	if err != nil {
		return plan.Value{}, false
	}
	encoded, err := ctyjson.SimpleJSONValue{Value: decoded}.MarshalJSON()
	if err != nil {
		return plan.Value{}, false
	}
	return planjson.ParseValue(encoded)
}
