package secret

import (
	"slices"
	"strings"
	"unicode"
)

var (
	// A name that ends in one of these holds a secret, however it is split into words.
	secretEndings = []string{
		"password", "passwords", "passwd", "passphrase", "secret", "secrets", "token", "tokens", "credential", "credentials",
		"apikey", "privatekey", "accesskey", "secretkey", "sharedkey", "masterkey", "authstring", "connectionstring", "authorization",
	}
	secretWords = []string{"password", "passwd", "pwd", "pass", "passphrase", "secret", "token", "key", "credentials", "psk"}
	// A name that ends in one of these describes a secret without holding it.
	harmlessEndings = []string{
		"id", "ids", "arn", "name", "names", "type", "version", "ttl", "length", "size", "enabled", "policy", "ring", "usage", "spec",
		"algorithm", "link", "path", "variables", "volumes", "ref", "days", "period", "validity", "endpoint", "settings", "config",
	}
)

// Name reports whether an argument, variable or key of this name should be
// hidden where nothing marks what is sensitive: in plan text, logs and old plans.
func Name(name string) bool {
	parts := words(name)
	if len(parts) == 0 || slices.Contains(harmlessEndings, parts[len(parts)-1]) {
		return false
	}
	// Write-only arguments end in _wo, and exist to hold secrets.
	return SureName(name) || parts[len(parts)-1] == "wo" || slices.ContainsFunc(parts, func(word string) bool { return slices.Contains(secretWords, word) })
}

// SureName is the stricter Name for sources that do mark what is sensitive,
// where a bare "key" is more often a label's or a KMS key's name.
func SureName(name string) bool {
	for _, ending := range secretEndings {
		if endsInLetters(name, ending) {
			return true
		}
	}
	return false
}

// isShortForPassword spots DB_PASS and Pwd, but not bypass.
func isShortForPassword(name string) bool {
	if !endsInLetters(name, "pass") {
		return endsInLetters(name, "pwd")
	}
	parts := words(name)
	return parts[len(parts)-1] == "pass"
}

// endsInLetters compares from the end, without case, digits or separators.
func endsInLetters(name, ending string) bool {
	left := len(ending)
	for i := len(name) - 1; i >= 0 && left > 0; i-- {
		if letter := name[i] | 0x20; letter >= 'a' && letter <= 'z' {
			if left--; letter != ending[left] {
				return false
			}
		}
	}
	return left == 0
}

// words splits snake_case, kebab-case and camelCase into lower-case words.
func words(name string) []string {
	var b strings.Builder
	previous := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			b.WriteByte(' ')
		}
		if previous = r; !unicode.IsLetter(r) {
			r = ' '
		}
		b.WriteRune(unicode.ToLower(r))
	}
	return strings.Fields(b.String())
}
