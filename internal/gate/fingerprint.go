package gate

import (
	"crypto/pbkdf2"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"

	"github.com/planblame/planblame/internal/blame"
	"github.com/planblame/planblame/internal/blame/cause"
	"github.com/planblame/planblame/internal/plan"
)

const (
	fingerprintBytes = 6
	// stretching makes each guess at a pair of secrets cost this many hashes.
	stretching = 20_000
)

// Fingerprint names one exact change. It covers the object's identity and every
// known difference, but for a value that the sources show to be new on every run.
func Fingerprint(j *blame.Judgement) string {
	return fingerprint(j.Change, j.Differences, func(d plan.Difference) bool { return isUnstable(j, d) })
}

// Aliases returns the other fingerprints that --approve takes for the change, as the
// first release printed them. They are never shown.
func Aliases(j *blame.Judgement) (aliases []string) {
	// An unknown value has nothing to tell apart, with the sources or without.
	blank := func(d plan.Difference) bool {
		return d.After.Has(plan.KindUnknown) && slices.ContainsFunc(j.Attributes, func(a blame.Attribute) bool {
			return slices.Equal(a.Path, d.Path) && a.Unaided().Likeliest() == cause.UnstableExpression
		})
	}
	leftOut := func(d plan.Difference) bool { return blank(d) || isUnstable(j, d) }
	if slices.ContainsFunc(j.Differences, blank) {
		aliases = append(aliases, fingerprint(j.Change, j.Differences, leftOut))
	}
	for _, guessable := range j.Change.Barer {
		aliases = append(aliases, fingerprint(guessable, guessable.Differences(), leftOut))
	}
	return aliases
}

func isUnstable(j *blame.Judgement, d plan.Difference) bool {
	return slices.ContainsFunc(j.Attributes, func(a blame.Attribute) bool {
		return a.Unstable && a.Root == "" && !a.Verdict.Requested() && slices.Equal(a.Path, d.Path)
	})
}

func fingerprint(c *plan.Change, differences []plan.Difference, leftOut func(plan.Difference) bool) string {
	sum := sha256.New()
	fmt.Fprintf(sum, "%q %q %q %q %s %s\n", c.Address.Canonical(), c.Deposed, c.Action, c.Reason, c.Before.Field("id"), c.Before.Field("name"))
	if c.Before.IsNull() {
		fmt.Fprintln(sum, c.After)
	}
	for _, d := range differences {
		incidental := d.After.Kind() == plan.KindUnknown || d.Before.Equivalent(d.After)
		if incidental && !d.Forces {
			continue
		}
		if fmt.Fprintf(sum, "%s %t %s ", d.Path, d.Forces, withoutElided(d.Before)); !leftOut(d) {
			fmt.Fprintf(sum, "%s %x\n", withoutElided(d.After), secretPart(d, sum.Sum(nil)))
		}
	}
	return hex.EncodeToString(sum.Sum(nil)[:fingerprintBytes])
}

// withoutElided drops what only stands for elements that are not shown.
func withoutElided(value plan.Value) plan.Value {
	if value.Kind() == plan.KindList {
		value = plan.List(slices.DeleteFunc(slices.Clone(value.Items()), func(item plan.Value) bool {
			return item.Kind() == plan.KindString && item.Equal(plan.Elided)
		})...)
	}
	if len(value.Items()) == 0 {
		return value
	}
	return value.Map(func(_ plan.Step, item plan.Value) plan.Value { return withoutElided(item) })
}

// secretPart tells one change of a secret from another. The old and the new
// value enter only together, so a guess must hit both; a lone secret stays out.
func secretPart(d plan.Difference, salt []byte) []byte {
	holdsSecret := func(v plan.Value) bool { return v.Kind() == plan.KindSensitive && !v.IsZero() }
	if d.MarksOnly || !holdsSecret(d.Before) || !holdsSecret(d.After) {
		return nil
	}
	// The only error is a key length that is out of range.
	key, _ := pbkdf2.Key(sha256.New, plan.List(d.Before, d.After).Reveal().String(), salt, stretching, sha256.Size)
	return key
}
