package report

import (
	"slices"

	"github.com/planblame/planblame/internal/words"
)

// How much of a list or a text an entry shows.
const (
	shownMembers    = 8
	shownAttributes = 6
	shownNames      = 3
	shownValue      = 100
	shownParts      = 8
	shownCauses     = 2
	// longestSentence keeps one huge text from crowding out the rest.
	longestSentence = 2000
)

func filter[T any](elements []T, keep func(T) bool) []T {
	var kept []T
	for _, element := range elements {
		if keep(element) {
			kept = append(kept, element)
		}
	}
	return kept
}

// distinct returns the different values that are not empty, in order.
func distinct[T any](elements []T, value func(T) string) []string {
	var values []string
	seen := map[string]bool{"": true}
	for _, element := range elements {
		if v := value(element); !seen[v] {
			seen[v], values = true, append(values, v)
		}
	}
	return values
}

// head splits off the first n elements, or one more when only one would be left.
func head[T any](elements []T, n int) (shown, rest []T) {
	if len(elements) <= n+1 {
		return elements, nil
	}
	return elements[:n], elements[n:]
}

// sample splits off all of a short list, or a few examples of a long one.
func sample[T any](elements []T) (shown, rest []T) {
	if len(elements) <= shownMembers+1 {
		return elements, nil
	}
	return head(elements, shownNames)
}

// capped keeps the first n texts and counts the rest.
func capped(texts []string, n int) []string { return counted(head(texts, n)) }

func counted(shown, rest []string) []string {
	if len(rest) == 0 {
		return shown
	}
	return append(slices.Clone(shown), andMore(len(rest)))
}

func andMore(n int) string { return "… and " + words.Number(n) + " more" }
