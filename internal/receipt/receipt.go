// Package receipt holds the record of an apply. It keeps digests, never values,
// and leaves secrets out unless a key from outside the repository guards them.
package receipt

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"maps"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/textfile"
)

// FormatVersion is the value of a receipt's receipt_version. Version 1 lacks the
// stack, the content, the routes, the look-ups and the objects' digests.
const FormatVersion = 2

// Receipt says what one apply left.
type Receipt struct {
	Version int `json:"receipt_version"`
	// Stack is the configuration's folder as seen from the repository's top.
	Stack string `json:"stack,omitzero"`
	// Commit is empty outside git. Dirty means that what was applied differed from it.
	Commit string `json:"commit,omitzero"`
	Dirty  bool   `json:"dirty,omitzero"`
	// Ancestors holds the configuration's newest commits, for a clone that lacks Commit.
	Ancestors []string `json:"ancestors,omitzero"`
	Engine    string   `json:"engine"`
	Workspace string   `json:"workspace"`
	Lineage   string   `json:"lineage"`
	Serial    uint64   `json:"serial"`
	// Partial means that some planned changes were not applied, or left out.
	Partial bool `json:"partial,omitzero"`
	// Outstanding lists, in version 1, the objects whose requested change was not applied.
	Outstanding []plan.Address `json:"outstanding,omitzero"`
	// InState means that it was written for the state, so that it has plain digests
	// of the secrets that the state holds anyway. No file may have those.
	InState bool `json:"in_state,omitzero"`
	// KeyID tells whether a key is the one that the keyed digests were made with.
	KeyID string `json:"key_id,omitzero"`

	// Providers gives versions by address, and Modules a Module by manifest key.
	Providers map[string]string `json:"providers"`
	Modules   map[string]Module `json:"modules"`

	// Files holds the source files, and the files and folders that they read.
	Files map[string]File `json:"files,omitzero"`
	// VarFiles holds the variable files that were named, in order.
	VarFiles  []string                 `json:"var_files,omitzero"`
	Variables map[string]Variable      `json:"variables"`
	Objects   map[plan.Address]*Object `json:"objects"`
	// Lookups holds what the data sources were asked, and what they answered.
	Lookups map[plan.Address]*Object `json:"lookups,omitzero"`
	// Approvals holds the ids of the committed approvals by fingerprint. It is nil outside git.
	Approvals map[string]string `json:"approvals,omitzero"`

	// Unfinished holds what requests have yet to do to objects, and no edit will show.
	Unfinished map[plan.Address]*Unfinished `json:"unfinished,omitzero"`
	// Earlier speaks for the objects that a partial apply left out.
	Earlier *Receipt `json:"earlier,omitzero"`

	key []byte
	// current means that nothing has written the state since.
	current bool
	// overrides and compared remember answers.
	overrides []string
	compared  map[fileIn]File
}

// Module is a module that is not local. Credentials are removed from Source.
type Module struct {
	Source     string `json:"source"`
	Constraint string `json:"constraint,omitzero"`
	Version    string `json:"version,omitzero"`
}

// Object is one object as it was applied.
type Object struct {
	// ID is a digest of the id in the state. Only version 1 has it.
	ID string `json:"id,omitzero"`
	// State is a digest of the object's values, by which a later write shows.
	State string `json:"state,omitzero"`
	// Secretive means that the object holds a secret, so State covers only its
	// plain arguments: what a provider computes may be derived from the secret.
	Secretive bool `json:"secretive,omitzero"`
	// Unapplied means that nothing is known of what was last applied to it.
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
	for apply := range r.Applies {
		if key != "" && apply.KeyID == keyID(key) {
			apply.key = []byte(key)
		}
		// A hand-edited file may have null in the place of an object.
		maps.DeleteFunc(apply.Objects, func(_ plan.Address, object *Object) bool { return object == nil })
	}
	return r, nil
}

// Applies yields the receipt and the earlier ones inside it, newest first.
func (r *Receipt) Applies(yield func(*Receipt) bool) {
	for r != nil && yield(r) {
		r = r.Earlier
	}
}

// KnowsContent reports whether the receipt has the files, routes and look-ups.
func (r *Receipt) KnowsContent() bool { return r != nil && r.Version > 1 }

// IsGuess reports whether the receipt has to be held against the state, as a
// base from git is. Version 1 cannot tell a dirty apply's content, or a later write.
func (r *Receipt) IsGuess() bool {
	if r.KnowsContent() {
		return false
	}
	return r.Dirty || !r.current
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
