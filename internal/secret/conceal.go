package secret

import (
	"encoding/base64"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/planblame/planblame/internal/plan"
)

var (
	urlPassword = regexp.MustCompile(`(://[^/\s:@]*:)[^/\s@]+@`)
	assignment  = regexp.MustCompile(`([\w.-]+)\\?"?\s*[=:]\s*`)
	reference   = regexp.MustCompile(`^(var|local|module|data|each)\.[\w.\[\]"-]+\s*$`)
)

// Conceal gathers the plan's secrets, and marks as sensitive every value in
// its changes that holds one, takes the place of one or stands under a secret's name.
// It adds to s, so secrets from elsewhere can be put in first.
func (s *Set) Conceal(p *plan.Plan) {
	named := SureName
	if p.Text != nil || strings.HasPrefix(p.EngineVersion, "0.") {
		named = Name
	}
	changes := slices.Concat(p.Changes, p.Reads, slices.Collect(maps.Values(p.Drift)))
	for _, change := range changes {
		change.NoteMarks()
		change.Before, change.After = ByName(change.Before, named), ByName(change.After, named)
		change.Hide(func(side plan.Value) plan.Value { return hidePayloads(side, p.Text == nil) })
		change.Hide(func(side plan.Value) plan.Value {
			return hide(afterFlags(ByName(side, isShortForPassword)), looksSecret)
		})
		s.addMarked(change.Before)
		s.addMarked(change.After)
	}
	s.gather(p)
	grown := false
	for _, change := range changes {
		change.Hide(func(side plan.Value) plan.Value { return hide(side, s.isOrEmbeds) })
		grown = s.addCounterparts(change.Before, change.After) || grown
		grown = s.addCounterparts(change.After, change.Before) || grown
	}
	for _, change := range changes {
		if grown {
			change.Hide(func(side plan.Value) plan.Value { return hide(side, s.Holds) })
		}
		if s.hasDigest(change.Before) || s.hasDigest(change.After) {
			change.Hide(func(side plan.Value) plan.Value { return hide(side, s.IsDigest) })
		}
	}
}

func (s *Set) gather(p *plan.Plan) {
	for _, value := range p.Marked {
		s.addMarked(value)
	}
	for _, setting := range p.ProviderSettings {
		if Name(setting.Name) {
			s.AddValue(setting.Value)
		}
	}
	for name, variable := range p.Variables {
		if variable.Sensitive || SureName(name) {
			s.AddValue(variable.Value)
		} else {
			s.addMarked(ByName(variable.Value, SureName))
		}
	}
	if p.State == nil {
		return
	}
	for _, object := range p.State.Objects {
		secrets := object.Source.Secrets()
		if len(secrets) > 0 {
			s.holders = append(s.holders, object)
		}
		for _, value := range secrets {
			s.AddValue(value)
		}
	}
}

// ByName marks strings under a secret's name, and the value in a
// {name, value} pair whose name is one.
func ByName(value plan.Value, named func(string) bool) plan.Value {
	if len(value.Items()) == 0 {
		return value
	}
	return value.Map(func(step plan.Step, item plan.Value) plan.Value {
		switch {
		case item.IsEmpty():
			return item
		case item.Kind() != plan.KindString:
			if item.Kind() == plan.KindList && item.Items()[0].Kind() == plan.KindString && named(step.Name) {
				return plan.Sensitive(item)
			}
			return ByName(item, named)
		case named(step.Name), step.Name == "value" && named(value.Field("name").Text()+value.Field("key").Text()):
			return plan.Sensitive(item)
		}
		return item
	})
}

// Hide marks as sensitive each part of value that holds a secret, or is the digest of one.
func (s *Set) Hide(value plan.Value) plan.Value { return hide(hide(value, s.isOrEmbeds), s.IsDigest) }

func (s *Set) isOrEmbeds(text string) bool {
	return s.Holds(text) || embedsSecret(text) || looksSecret(text)
}

func hide(value plan.Value, isSecret func(string) bool) plan.Value {
	if value.Text() != "" && isSecret(value.Text()) {
		return plan.Sensitive(value)
	}
	if len(value.Items()) == 0 {
		return value
	}
	return value.Map(func(_ plan.Step, item plan.Value) plan.Value { return hide(item, isSecret) })
}

// afterFlags marks the element of a command line that follows a flag such as --db-password.
func afterFlags(value plan.Value) plan.Value {
	if !value.Has(plan.KindList) {
		return value
	}
	return value.Map(func(step plan.Step, item plan.Value) plan.Value {
		if !step.IsIndex || step.Index == 0 || item.Kind() != plan.KindString {
			return afterFlags(item)
		}
		flag := value.Items()[step.Index-1].Text()
		if isFlag(flag) && SureName(flag) && !isFlag(item.Text()) {
			return plan.Sensitive(item)
		}
		return item
	})
}

func isFlag(text string) bool { return strings.HasPrefix(text, "-") && !strings.Contains(text, "=") }

func looksSecret(text string) bool { return isIssuedToken(text) || encodesSecret(text) }

// encodesSecret is embedsSecret for a script in base64, as user data is.
func encodesSecret(text string) bool {
	const shortest = 16
	if len(text) < shortest || len(text)%4 != 0 {
		return false
	}
	decoded, err := base64.StdEncoding.DecodeString(text)
	return err == nil && utf8.Valid(decoded) && embedsSecret(string(decoded))
}

// tokenPrefixes are those that issuers give their tokens so that scanners can find them.
var tokenPrefixes = []string{"sk_live_", "rk_live_", "ghp_", "gho_", "ghs_", "github_pat_", "glpat-", "xoxb-", "xoxp-", "hvs."}

func isIssuedToken(text string) bool {
	const shortest = 24
	return len(text) >= shortest && slices.ContainsFunc(tokenPrefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// embedsSecret spots a document, script or URL with a credential inside.
func embedsSecret(text string) bool {
	if !slices.ContainsFunc([]byte(text), isSyntax) {
		return strings.Contains(text, ": ") && assignsSecret(text)
	}
	hasURLPassword := strings.Contains(text, "@") && urlPassword.MatchString(text)
	return hasURLPassword || strings.Contains(text, "PRIVATE KEY-----") || assignsSecret(text)
}

func isSyntax(c byte) bool { return c == '=' || c == '"' || c == '\n' || c == '@' }

var pairName = regexp.MustCompile(
	`"(?i:name|key)"\s*:\s*"([\w.-]+)"\s*,\s*"(?i:value)"|"(?i:value)"\s*:\s*"(?:[^"\\]|\\.)*"\s*,\s*"(?i:name|key)"\s*:\s*"([\w.-]+)"`,
)

func assignsSecret(text string) bool {
	if !strings.ContainsAny(text, "=:") {
		return false
	}
	for _, at := range assignment.FindAllStringSubmatchIndex(text, -1) {
		// In an ARN or an IAM action, a colon with no space or quote is no assignment.
		bare := text[at[3]:at[1]] == ":"
		if bare {
			continue
		}
		if name := text[at[2]:at[3]]; SureName(name) || keyName(name) || isShortForPassword(name) {
			return true
		}
	}
	return slices.ContainsFunc(pairName.FindAllStringSubmatch(text, -1), func(match []string) bool { return SureName(match[1] + match[2]) })
}

// keyName spots names such as AccountKey in a connection string.
func keyName(name string) bool {
	parts := words(name)
	return len(parts) > 1 && parts[len(parts)-1] == "key"
}

var sourceCredentials = regexp.MustCompile(`(://)[^/@\s]+@|([?&])(?i:sshkey|[\w-]*(?:token|secret|sig|signature|password|key_id))=[^&]*`)

// WithoutCredentials returns a module's source address with no user, password or key in it.
func WithoutCredentials(address string) string {
	return sourceCredentials.ReplaceAllString(address, "$1$2")
}
