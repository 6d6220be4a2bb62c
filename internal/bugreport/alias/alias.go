// Package alias replaces what identifies a user with stand-ins of the same form.
//
// It does not look for names, since any word can be one: it replaces every word
// that it does not know to be public. A word has one stand-in wherever it
// appears, so two values differ after as they did before. Stand-ins are handed
// out in order of appearance, and say nothing of a word but its length and case.
package alias

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Book holds the stand-ins of one report.
type Book struct {
	// public holds lower-case words that stay, and own those that are known to
	// name something of the user's, and go even from a setting.
	public, own map[string]bool
	// nested holds the names of the attributes that are objects and no maps.
	nested   map[string]bool
	standIns map[string]string
	taken    map[string]bool
	networks map[string]int
	random   *rand.Rand
}

// New returns a Book that knows only the common vocabulary.
func New() *Book {
	b := &Book{
		public: map[string]bool{}, own: map[string]bool{}, standIns: map[string]string{}, taken: map[string]bool{},
		nested: map[string]bool{}, networks: map[string]int{}, random: rand.New(rand.NewPCG(1, 1)),
	}
	b.Public(vocabulary)
	return b
}

var (
	letters = regexp.MustCompile(`\pL+`)
	humps   = regexp.MustCompile(`\p{Lu}?[^\p{Lu}]+|\p{Lu}+`)
)

// Public notes that the words of text, such as a resource type, identify nobody.
func (b *Book) Public(text string) {
	for _, word := range letters.FindAllString(strings.ToLower(text), -1) {
		b.public[word] = true
	}
}

// Own notes that text names something of the user's.
func (b *Book) Own(text string) {
	for _, word := range letters.FindAllString(standard.ReplaceAllString(text, " "), -1) {
		b.own[strings.ToLower(word)] = true
	}
}

func (b *Book) isPublic(word string) bool {
	known := func(word string) bool {
		word = strings.ToLower(word)
		return len(word) == 1 || b.public[word] || b.public[strings.TrimSuffix(word, "s")]
	}
	isPrivateHump := func(hump string) bool { return len(hump) == 1 || !known(hump) }
	if !known(word) {
		// A spelling in another case must not stay where this one goes.
		replaced := b.standIns[strings.ToLower(word)] != ""
		if replaced || slices.ContainsFunc(humps.FindAllString(word, -1), isPrivateHump) {
			return false
		}
	}
	b.public[strings.ToLower(word)] = true
	return true
}

const (
	guidForm   = `\b[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}\b`
	ipv4Form   = `\b(?:\d{1,3}\.){3}\d{1,3}(?:/\d{1,2})?\b`
	ipv6Form   = `\b[[:xdigit:]]{1,4}(?::[[:xdigit:]]{0,4}){2,7}(?:/\d{1,3})?`
	domainForm = `(?i:\b(?:[a-z0-9_-]+\.)+(?:com|net|org|io|dev|cloud|co|ai|app|edu|gov|info|biz|eu|uk|de|fr|nl|us|ca|au|jp|cn|in|br)\b)`
	// A jumble of letters and digits is one word, so that none of it stays.
	wordForm = `[[:alnum:]]*\d[A-Za-z]+\d[[:alnum:]]*|\pL+`
	hexForm  = `\b[[:xdigit:]]{8,}\b`
)

var (
	standard = regexp.MustCompile(standardForms)
	// token has one group for each case of Book.replace.
	token = regexp.MustCompile(`(` + guidForm + `)|(` + ipv4Form + `)|(` + domainForm + `)|(` + standardForms + `)|(` + ipv6Form + `)|(` + hexForm + `|\d{5,})|(%[[:xdigit:]]{2}|\\[nrt])|(` + wordForm + `)`)
)

// Text replaces every word that is not public, and every id and network address.
func (b *Book) Text(text string) string { return b.replace(text, b.word) }

// Setting is Text for a value from a provider's own list, such as a machine
// type. Of its words it replaces only those that are Own.
func (b *Book) Setting(text string) string {
	return b.replace(text, func(word string) string {
		if b.own[strings.ToLower(word)] {
			return b.word(word)
		}
		return word
	})
}

func (b *Book) replace(text string, word func(string) string) string {
	keep := func(text string) string { return text }
	cases := []func(string) string{b.guid, b.network, b.domain, keep, b.network, b.number, keep, word}
	var out strings.Builder
	end := 0
	for _, at := range token.FindAllStringSubmatchIndex(text, -1) {
		group := slices.IndexFunc(at[2:], func(offset int) bool { return offset >= 0 }) / 2
		out.WriteString(text[end:at[0]] + cases[group](text[at[0]:at[1]]))
		end = at[1]
	}
	return out.String() + text[end:]
}

func (b *Book) word(word string) string {
	if b.isPublic(word) {
		return word
	}
	return b.standIn(word, func(position int) string { return [...]string{"bdfklmnrstv", "aeio"}[position%2] })
}

// number replaces a decimal or hexadecimal id.
func (b *Book) number(id string) string {
	return b.standIn(id, func(position int) string {
		if position < len(id) && unicode.IsLetter(rune(id[position])) {
			return "abcdef"
		}
		return "123456789"
	})
}

// guid keeps the digits that give the version and the variant.
func (b *Book) guid(id string) string {
	const version, variant = 14, 19
	return b.standIn(id, func(position int) string {
		switch {
		case position >= len(id):
			return "0"
		case id[position] == '-', position == version, position == variant:
			return strings.ToLower(id[position : position+1])
		case unicode.IsLetter(rune(id[position])):
			return "abcdef"
		}
		return "0123456789"
	})
}

// standIn returns the stand-in for text, in the same case. A new one has each
// character drawn from the alphabet for its position.
func (b *Book) standIn(text string, alphabet func(position int) string) string {
	const triesPerLength = 50
	key := strings.ToLower(text)
	for try := 0; b.standIns[key] == ""; try++ {
		drawn := make([]byte, utf8.RuneCountInString(text)+try/triesPerLength)
		for i := range drawn {
			drawn[i] = alphabet(i)[b.random.IntN(len(alphabet(i)))]
		}
		if s := string(drawn); s != key && !b.taken[s] && !b.public[s] && !b.own[s] {
			b.standIns[key], b.taken[s] = s, true
		}
	}
	cased := []rune(b.standIns[key])
	for i, r := range []rune(text) {
		if unicode.IsUpper(r) {
			cased[i] = unicode.ToUpper(cased[i])
		}
	}
	return string(cased)
}
