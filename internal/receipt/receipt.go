// Package receipt holds the record of an apply. It keeps digests, never values,
// and leaves secrets out unless a key from outside the repository guards them.
package receipt

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/textfile"
)

// FormatVersion is the value of a receipt's receipt_version.
const FormatVersion = 1

// Receipt says what was last applied.
type Receipt struct {
	Version int `json:"receipt_version"`
	// Commit is empty outside git. Dirty means that what was applied differed from it.
	Commit    string `json:"commit,omitzero"`
	Dirty     bool   `json:"dirty,omitzero"`
	Engine    string `json:"engine"`
	Workspace string `json:"workspace"`
	Lineage   string `json:"lineage"`
	Serial    uint64 `json:"serial"`
	// Partial means that some planned changes were not applied, or left out.
	Partial bool `json:"partial,omitzero"`
	// Outstanding lists the objects whose change was requested and not applied.
	Outstanding []plan.Address `json:"outstanding,omitzero"`
	// KeyID tells whether a key is the one that the keyed digests were made with.
	KeyID string `json:"key_id,omitzero"`

	// Providers gives versions by address, and Modules a Module by manifest key.
	Providers map[string]string `json:"providers"`
	Modules   map[string]Module `json:"modules"`

	Variables map[string]Variable      `json:"variables"`
	Objects   map[plan.Address]*Object `json:"objects"`

	key []byte
}

// Module is a module that is not local. Credentials are removed from Source.
type Module struct {
	Source     string `json:"source"`
	Constraint string `json:"constraint,omitzero"`
	Version    string `json:"version,omitzero"`
}

// Variable is a root variable as it was applied.
type Variable struct {
	// Digest is empty for a secret that no key guards.
	Digest string `json:"digest,omitzero"`
	// Given means that it had a value other than its default and other than empty.
	Given bool `json:"given,omitzero"`
	// Outside means that the value did not come from the files.
	Outside bool `json:"outside,omitzero"`
}

// Object is one managed object as it was applied.
type Object struct {
	// ID is a digest of the id in the state.
	ID string `json:"id"`
	// Unapplied means that the object's last planned change was not applied, and
	// that nothing is known of its arguments.
	Unapplied bool `json:"unapplied,omitzero"`
	// Arguments has the shape of the configuration, with a digest for each
	// scalar, and false where nothing is recorded.
	Arguments map[string]any `json:"arguments,omitzero"`
	// Applied holds a digest of each attribute change that was applied.
	Applied []string `json:"applied,omitzero"`
}

// Parse reads a receipt. The key may be empty.
func Parse(data []byte, key string) (*Receipt, error) {
	r := &Receipt{}
	if err := json.Unmarshal(textfile.Decode(data), r); err != nil || r.Version == 0 {
		return nil, errors.New("it is not a receipt, or is damaged; restore it, or write a new one with `planblame record`")
	}
	if r.Version > FormatVersion {
		return nil, fmt.Errorf("it has version %d, and this planblame reads up to %d; upgrade planblame", r.Version, FormatVersion)
	}
	if key != "" && r.KeyID == keyID(key) {
		r.key = []byte(key)
	}
	return r, nil
}

// Marshal returns the receipt's file, the same bytes for the same receipt.
func (r *Receipt) Marshal() ([]byte, error) {
	data, err := json.Marshal(r, json.Deterministic(true), jsontext.WithIndent(" "), jsontext.AllowInvalidUTF8(true))
	return append(data, '\n'), err
}

// LacksKey reports whether the receipt has keyed digests that cannot be checked.
func (r *Receipt) LacksKey() bool { return r.KeyID != "" && r.key == nil }

// keyedPrefix starts a digest that was made with the key.
const keyedPrefix = "k:"

func keyID(key string) string { return sum([]byte(key), "key id") }

func sum(key []byte, parts ...string) string {
	mac := hmac.New(sha256.New, key)
	for _, part := range parts {
		fmt.Fprintf(mac, "%d:%s", len(part), part)
	}
	return base64.RawURLEncoding.EncodeToString(mac.Sum(nil)[:12])
}

// digest is salted with the lineage and with what the text belongs to, so that
// equal values in different places look different.
func (r *Receipt) digest(keyed bool, owner, text string) string {
	if keyed {
		return keyedPrefix + sum(r.key, r.Lineage, owner, text)
	}
	return sum(nil, r.Lineage, owner, text)
}
