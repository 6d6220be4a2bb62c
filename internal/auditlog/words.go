package auditlog

import (
	"slices"
	"strings"
	"unicode"
)

// Providers and APIs spell one name in many ways, so names are compared by their words.

var (
	// fillers wrap a value or join words, and name nothing.
	fillers = []string{"value", "item", "set", "content", "enable", "enabled", "is", "in", "config", "configuration", "property"}
	// identifying words say that a value names an object, and not of what kind.
	identifying = []string{"name", "id", "identifier", "arn", "url", "resource", "list"}

	readVerbs   = []string{"get", "list", "describe", "lookup", "head", "search", "query", "read", "watch", "check", "test", "validate", "aggregated"}
	createVerbs = []string{"create", "insert", "run"}
	// deleteVerbs end an object, and removeVerbs take something out of one.
	deleteVerbs = []string{"delete", "deletion", "terminate", "destroy", "deregister", "release"}
	removeVerbs = []string{"delete", "remove", "revoke", "untag", "detach", "disassociate", "deregister"}
)

// wordsOf splits snake_case and camelCase into singular words in lower case. Digits end a word.
func wordsOf(name string) (words []string) {
	runes := []rune(name)
	start := 0
	flush := func(end int) {
		if end > start {
			words = append(words, singular(strings.ToLower(string(runes[start:end]))))
		}
		start = end
	}
	for i, r := range runes {
		switch {
		case !unicode.IsLetter(r):
			flush(i)
			start++
		case i > 0 && startsWord(runes[i-1], r, runes[i+1:]):
			flush(i)
		}
	}
	flush(len(runes))
	return words
}

func startsWord(previous, r rune, rest []rune) bool {
	if !unicode.IsUpper(r) {
		return false
	}
	endsAcronym := len(rest) > 1 && unicode.IsLower(rest[0])
	return unicode.IsLower(previous) || endsAcronym
}

func singular(word string) string {
	switch {
	case len(word) <= 2, strings.HasSuffix(word, "ss"):
		return word
	case strings.HasSuffix(word, "ies"):
		return strings.TrimSuffix(word, "ies") + "y"
	case strings.HasSuffix(word, "sses"):
		return strings.TrimSuffix(word, "es")
	}
	return strings.TrimSuffix(word, "s")
}

func without(words []string, lists ...[]string) []string {
	return slices.DeleteFunc(words, func(word string) bool {
		return slices.ContainsFunc(lists, func(list []string) bool { return slices.Contains(list, word) })
	})
}

func isFiller(key string) bool { return len(without(wordsOf(key), fillers)) == 0 }

func overlap(a, b []string) bool {
	return slices.ContainsFunc(a, func(word string) bool { return slices.Contains(b, word) })
}

// within reports whether whole has every word of part, or a short form such as "min" for "minimum".
func within(part, whole []string) bool {
	return len(part) > 0 && !slices.ContainsFunc(part, func(word string) bool {
		return !slices.ContainsFunc(whole, func(other string) bool { return shortened(word) == shortened(other) })
	})
}

func shortened(word string) string { return strings.TrimSuffix(word, "imum") }

// startsWithAny reports whether the first word is one of the verbs.
func startsWithAny(words, verbs []string) bool {
	return len(words) > 0 && slices.Contains(verbs, words[0])
}

// kind is the words that say what an object is: those of its type, and of its ARN or path.
type kind []string

// has also finds a word that the kind spells in pieces, or as part of a longer one.
func (k kind) has(word string) bool {
	const shortestPart = 4
	if len(word) < shortestPart {
		return slices.Contains(k, word)
	}
	return strings.Contains(strings.Join(k, ""), word)
}

// endsIn reports whether the last of the words, which is the noun, is of this kind.
func (k kind) endsIn(words []string) bool { return len(words) > 0 && k.has(words[len(words)-1]) }
