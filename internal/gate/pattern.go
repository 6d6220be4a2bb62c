package gate

import (
	"regexp"
	"strings"

	"github.com/planblame/planblame/internal/plan"
)

// Pattern is an address or module source in which * stands for any text.
type Pattern struct {
	text  string
	whole *regexp.Regexp
}

// newPattern also matches all that continues the text after one of the separators.
func newPattern(text, separators string) Pattern {
	expression := strings.ReplaceAll(regexp.QuoteMeta(text), `\*`, `.*`)
	return Pattern{text, regexp.MustCompile(`(?s)^` + expression + `([` + separators + `].*)?$`)}
}

func addressPattern(text string) Pattern { return newPattern(text, `.\[`) }

func sourcePattern(text string) Pattern { return newPattern(strings.TrimSuffix(text, "/"), `/?`) }

// Matches reports whether the pattern names the address, its block, or a module around it.
func (p Pattern) Matches(address plan.Address) bool {
	return p.whole.MatchString(string(address)) || p.whole.MatchString(string(address.Block()))
}

func (p Pattern) String() string { return p.text }
