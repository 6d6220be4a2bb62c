package secret

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"hash"
	"slices"

	"github.com/planblame/planblame/internal/plan"
)

// digestLengths holds the lengths of the usual digests, in base64 and in hex.
var digestLengths = []int{24, 28, 32, 40, 44, 64, 88, 128}

// IsDigest reports whether text is a plain digest of a secret, from which a short
// one can be guessed. Providers use such digests as ids, and do not mark them.
func (s *Set) IsDigest(text string) bool {
	if len(s.whole) == 0 || !slices.Contains(digestLengths, len(text)) {
		return false
	}
	if s.digests == nil {
		s.digests = map[string]bool{}
	}
	for _, secret := range s.unhashed {
		for _, h := range []hash.Hash{md5.New(), sha1.New(), sha256.New(), sha512.New()} {
			h.Write([]byte(secret))
			s.digests[hex.EncodeToString(h.Sum(nil))] = true
			s.digests[base64.StdEncoding.EncodeToString(h.Sum(nil))] = true
		}
	}
	s.unhashed = nil
	return s.digests[text]
}

// HasDigestBesideSecret reports whether an object that holds a secret also has the digest of one.
func (s *Set) HasDigestBesideSecret() bool {
	isDigest := func(text []byte) bool { return slices.Contains(digestLengths, len(text)) && s.IsDigest(string(text)) }
	return slices.ContainsFunc(s.holders, func(object *plan.StateObject) bool { return object.Source.HasText(isDigest) })
}

func (s *Set) hasDigest(value plan.Value) bool {
	for scalar := range value.Scalars() {
		if s.IsDigest(scalar.Text()) {
			return true
		}
	}
	return false
}
