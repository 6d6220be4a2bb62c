// Package secret finds what must not be shown: by the engine's marks, by name,
// and by value, since marks do not follow a value through a provider.
package secret

import (
	"encoding/base64"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/planblame/planblame/internal/plan"
)

// Placeholder stands where a secret was.
const Placeholder = "(sensitive value)"

// minInside is the length from which a secret is also looked for inside other
// text. Shorter ones would hide half of every report.
const minInside = 5

// Set holds secret texts. The zero Set is empty and ready to use.
type Set struct {
	whole map[string]bool
	// lengths lists, by their first bytes, the lengths of the secrets that are
	// looked for inside text.
	lengths map[[minInside]byte][]int
	// starts is a bit set of their first two bytes, which spares most look-ups.
	starts [1 << 16 / 64]uint64
	// unhashed holds the secrets whose digests are not yet among digests.
	unhashed []string
	digests  map[string]bool
	// holders are the objects in which a state marks a secret.
	holders []*plan.StateObject
	// unmarked holds the secrets that are only redacted. It may be nil.
	unmarked *Set
}

func startBit(text string) (word uint, bit uint64) {
	pair := uint(text[0])<<8 | uint(text[1])
	return pair / 64, 1 << (pair % 64)
}

// Add notes a secret, with the encodings in which it tends to reappear.
func (s *Set) Add(text string) {
	if text == "" || s.whole[text] {
		return
	}
	s.add(text)
	if s.unhashed = append(s.unhashed, text); len(text) < minInside {
		return
	}
	quoted := strconv.Quote(text)
	s.add(quoted[1 : len(quoted)-1])
	s.add(strings.TrimSpace(text))
	s.add(strings.ToUpper(text))
	s.add(strings.ToLower(text))
	s.add(url.QueryEscape(text))
	s.add(base64.RawStdEncoding.EncodeToString([]byte(text)))
}

func (s *Set) add(text string) {
	if s.whole == nil {
		s.whole, s.lengths = map[string]bool{}, map[[minInside]byte][]int{}
	}
	if text == "" || s.whole[text] {
		return
	}
	s.whole[text] = true
	if len(text) >= minInside {
		word, bit := startBit(text)
		s.starts[word] |= bit
		start := [minInside]byte([]byte(text[:minInside]))
		if !slices.Contains(s.lengths[start], len(text)) {
			s.lengths[start] = append(s.lengths[start], len(text))
		}
	}
}

// AddValue notes everything in value as secret.
func (s *Set) AddValue(value plan.Value) { s.addMarked(plan.Sensitive(value)) }

func (s *Set) addMarked(value plan.Value) {
	for _, text := range Marked(value) {
		s.Add(text)
	}
}

// Marked returns the texts inside value's sensitive parts, less the booleans
// and small numbers, which say nothing when they are met elsewhere.
func Marked(value plan.Value) (texts []string) {
	if !value.Has(plan.KindSensitive) {
		return nil
	}
	if value.Kind() != plan.KindSensitive {
		for _, item := range value.Items() {
			texts = append(texts, Marked(item)...)
		}
		return texts
	}
	for scalar := range value.Reveal().Scalars() {
		text := scalar.Text()
		if !isCommonplace(text) {
			texts = append(texts, text)
		}
	}
	return texts
}

func (s *Set) mayStart(text string) bool {
	word, bit := startBit(text)
	return s.starts[word]&bit != 0
}

// match returns the length of the longest secret that text starts with.
func (s *Set) match(text string) (longest int) {
	if len(text) < minInside || !s.mayStart(text) {
		return 0
	}
	for _, length := range s.lengths[[minInside]byte([]byte(text[:minInside]))] {
		if length > longest && length <= len(text) && s.whole[text[:length]] {
			longest = length
		}
	}
	return longest
}

// Holds reports whether text is a secret or has one inside, in base64 too.
func (s *Set) Holds(text string) bool {
	if len(s.whole) == 0 {
		return false
	}
	if s.whole[text] || s.inside(text) {
		return true
	}
	if len(text)%4 != 0 {
		return false
	}
	decoded, err := base64.StdEncoding.DecodeString(text)
	return err == nil && s.inside(string(decoded))
}

func (s *Set) inside(text string) bool {
	for i := 0; i+minInside <= len(text); i++ {
		if s.mayStart(text[i:]) && s.match(text[i:]) > 0 {
			return true
		}
	}
	return false
}

// Within reports whether a file's text has any known secret in it, however short.
func (s *Set) Within(text string) bool {
	for secret := range s.whole {
		if len(secret) < minInside && strings.Contains(text, secret) {
			return true
		}
	}
	return s.Holds(text) || strings.Contains(text, "PRIVATE KEY-----")
}

// isCommonplace reports whether a text stands in too many other places to be hidden in all of them.
func isCommonplace(text string) bool {
	if text == "" || text == "true" || text == "false" {
		return true
	}
	if len(text) > 3 {
		return false
	}
	_, err := strconv.Atoi(text)
	return err == nil
}
