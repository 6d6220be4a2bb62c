package gate

import (
	"crypto/pbkdf2"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"

	"github.com/planblame/planblame/internal/blame"
	"github.com/planblame/planblame/internal/plan"
)

const (
	fingerprintBytes = 6
	// stretching makes each guess at a pair of secrets cost this many hashes.
	stretching = 20_000
)

// Fingerprint names one exact change. It covers the object's identity and every
// known difference, and none of the evidence, so every run gives the same.
func Fingerprint(j *blame.Judgement) string {
	c := j.Change
	sum := sha256.New()
	fmt.Fprintf(sum, "%q %q %q %q %s %s\n", c.Address.Canonical(), c.Deposed, c.Action, c.Reason, c.Before.Field("id"), c.Before.Field("name"))
	if c.Before.IsNull() {
		fmt.Fprintln(sum, c.After)
	}
	for _, d := range j.Differences {
		if !d.Forces && (d.After.Kind() == plan.KindUnknown || d.Before.Equivalent(d.After)) {
			continue
		}
		fmt.Fprintf(sum, "%s %t %s ", d.Path, d.Forces, d.Before)
		unstable := slices.ContainsFunc(j.Attributes, func(a blame.Attribute) bool {
			return a.Likeliest() == blame.UnstableExpression && slices.Equal(a.Path, d.Path)
		})
		if !unstable {
			fmt.Fprintf(sum, "%s %x\n", d.After, secretPart(d, sum.Sum(nil)))
		}
	}
	return hex.EncodeToString(sum.Sum(nil)[:fingerprintBytes])
}

// secretPart tells one change of a secret from another. The old and the new
// value enter only together, so a guess must hit both; a lone secret stays out.
func secretPart(d plan.Difference, salt []byte) []byte {
	if d.MarksOnly || d.Before.Kind() != plan.KindSensitive || d.After.Kind() != plan.KindSensitive || d.Before.IsZero() || d.After.IsZero() {
		return nil
	}
	// The only error is a key length that is out of range.
	key, _ := pbkdf2.Key(sha256.New, plan.List(d.Before, d.After).Reveal().String(), salt, stretching, sha256.Size)
	return key
}
