package apilog

import (
	"bytes"
	"net/url"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/plan"
)

// subject is an object that was asked about.
type subject struct {
	inquiries    []*inquiry
	resourceType string
	// kind is the canonical type.
	kind   string
	object plan.Value
	// names holds its id, name and ARN, whole and by their last segments.
	names []string
	// path holds the segments of its id or self link, if that is a path.
	path []string
}

func newSubject(q Question) *subject {
	s := &subject{resourceType: q.Type, kind: canonical(q.Type), object: q.Object.Reveal()}
	for key, value := range s.object.Fields() {
		text := value.Text()
		if text == "" || !s.hasNameIn(key) {
			continue
		}
		s.names = append(s.names, text)
		isLink := key == "id" || key == "self_link"
		if isLink && strings.Contains(text, "/") {
			s.names, s.path = append(s.names, lastSegment(text)), strings.Split(pathOf(text), "/")
		}
	}
	return s
}

// hasNameIn reports whether an attribute names the subject and not another object.
func (s *subject) hasNameIn(attribute string) bool {
	if stem, isName := nameStem(attribute); isName {
		return stem == "" || namesKind(stem, s.kind)
	}
	return attribute == "bucket" && namesKind(attribute, s.kind)
}

// nameStem reports whether a field names an object, and what sort: "topic" for TopicArn.
func nameStem(key string) (stem string, ok bool) {
	key = canonical(key)
	for _, ending := range []string{"identifier", "selflink", "name", "arn", "url", "id"} {
		if stem, ok := strings.CutSuffix(key, ending); ok {
			return stem, true
		}
	}
	return "", false
}

// shortName returns a name that fits in one segment of a URL.
func (s *subject) shortName() string {
	if i := slices.IndexFunc(s.names, func(name string) bool { return !strings.Contains(name, "/") }); i >= 0 {
		return s.names[i]
	}
	return ""
}

func (s *subject) isNamed(name string) bool {
	return slices.ContainsFunc(s.names, func(own string) bool { return strings.EqualFold(own, name) })
}

// isAt reports whether a URL's path leads to the subject and not to a
// namesake of another type or in another place.
func (s *subject) isAt(path string) bool {
	segments := strings.Split(path, "/")
	if len(segments) < 2 {
		return false
	}
	name, collection := segments[len(segments)-1], segments[len(segments)-2]
	if unescaped, err := url.PathUnescape(name); err == nil {
		name = unescaped
	}
	return s.isNamed(name) && s.belongsTo(collection) && s.liesIn(segments[:len(segments)-2])
}

func (s *subject) belongsTo(collection string) bool {
	switch {
	case namesKind(canonical(collection), s.kind):
		return true
	case collection == "b" && strings.HasSuffix(s.kind, "bucket"): // Cloud Storage's word for buckets
		return true
	}
	return len(s.path) > 1 && strings.EqualFold(collection, s.path[len(s.path)-2]) && s.hasCollections()
}

// isChildOf reports whether the subject refers to parent, in an attribute or in its id.
func (s *subject) isChildOf(parent string) bool {
	inPath := len(s.path) > 1 && s.path[len(s.path)-2] == parent
	return inPath || s.holds(parent)
}

// hasCollections tells projects/p/topics/t from an id that only joins names, such as p/region/router/nat.
func (s *subject) hasCollections() bool { return !s.holds(s.path[len(s.path)-2]) }

func (s *subject) holds(text string) bool {
	return slices.ContainsFunc(s.object.Items(), func(v plan.Value) bool { return v.Text() == text })
}

// liesIn reports whether no collection/name pair contradicts the subject's own.
func (s *subject) liesIn(segments []string) bool {
	for i := 0; i+1 < len(segments); i++ {
		collection, name := segments[i], segments[i+1]
		own := ""
		if at := slices.IndexFunc(s.path, func(segment string) bool { return strings.EqualFold(segment, collection) }); at >= 0 && at+1 < len(s.path) && s.hasCollections() {
			own = s.path[at+1]
		} else if collection == "projects" || collection == "regions" || collection == "zones" {
			own = lastSegment(s.object.Field(strings.TrimSuffix(collection, "s")).Text())
		}
		if own == "" || collection == "" {
			continue
		}
		i++
		isWildcard := name == "-"
		// A project has a number as well as a name.
		mayBeAlias := collection == "projects" && isNumber(own) != isNumber(name)
		if !strings.EqualFold(own, name) && !isWildcard && !mayBeAlias {
			return false
		}
	}
	return true
}

func isNumber(text string) bool { return strings.Trim(text, "0123456789") == "" }

// isCalledBy reports whether one of node's own fields names the subject, and
// none names another parent than the subject's.
func (s *subject) isCalledBy(node plan.Value) (called bool) {
	for key, value := range node.Fields() {
		stem, isName := nameStem(key)
		switch {
		case !isName || !value.IsScalar():
		case stem == "" || namesKind(stem, s.kind):
			called = called || s.isNamed(value.Text())
		case strings.HasSuffix(key, "Name"):
			if parent := s.object.Field(stem).Text(); parent != "" && !strings.HasSuffix(parent, value.Text()) {
				return false
			}
		}
	}
	return called
}

// isResourceOf reports whether a call that serves objects of any type, as those
// for tags do, names the subject.
func (s *subject) isResourceOf(request plan.Value) bool {
	for key, value := range request.Fields() {
		if stem, _ := nameStem(key); stem == "resource" {
			return slices.ContainsFunc(append([]plan.Value{value}, value.Items()...), func(name plan.Value) bool { return s.isNamed(name.Text()) })
		}
	}
	return false
}

// subjects finds the subjects that a message may be about without parsing it.
type subjects struct {
	byAddress map[plan.Address]*subject
	// byWord holds each under the last word of each of its names, in lower case.
	byWord map[string][]*subject
	// lengths has bit n set for a word's first byte if such a word is n long, modulo 64.
	lengths [256]uint64
}

var isWordByte = func() (table [256]bool) {
	for _, c := range []byte("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-") {
		table[c] = true
	}
	return table
}()

func (all *subjects) add(inq *inquiry) {
	if all.byAddress == nil {
		all.byAddress, all.byWord = map[plan.Address]*subject{}, map[string][]*subject{}
	}
	address := inq.Address.Canonical()
	s := all.byAddress[address]
	if s == nil || address == "" {
		s = newSubject(inq.Question)
		all.byAddress[address] = s
		for _, name := range s.names {
			words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r > 0x7f || !isWordByte[r] })
			if len(words) > 0 {
				word := words[len(words)-1]
				all.byWord[word] = append(all.byWord[word], s)
				all.lengths[word[0]|0x20] |= 1 << (len(word) % 64)
			}
		}
	}
	s.inquiries = append(s.inquiries, inq)
}

// mentionedIn adds to found the subjects whose word occurs in text.
func (all *subjects) mentionedIn(text []byte, found []*subject) []*subject {
	var lower []byte
	for i := 0; i < len(text); i++ {
		if text[i] == '%' {
			i += len("3A")
			continue
		}
		start := i
		for i < len(text) && isWordByte[text[i]] {
			i++
		}
		if i == start {
			continue
		}
		word := text[start:i]
		if i--; all.lengths[word[0]|0x20]&(1<<(len(word)%64)) == 0 {
			continue
		}
		lower = append(lower[:0], word...)
		for j, c := range lower {
			if c >= 'A' && c <= 'Z' {
				lower[j] = c | 0x20
			}
		}
		for _, s := range all.byWord[string(lower)] {
			if !slices.Contains(found, s) {
				found = append(found, s)
			}
		}
	}
	return found
}

// mayBeAddressed is a quick test of the title of an engine's warning.
func (all *subjects) mayBeAddressed(title []byte) bool {
	_, address, _ := bytes.Cut(title, []byte(" for "))
	if end := bytes.IndexAny(address, ", \\$%"); end >= 0 && !bytes.Contains(address[:end], []byte(`"`)) {
		return all.byAddress[plan.Address(address[:end])] != nil
	}
	return true
}
