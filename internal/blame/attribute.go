package blame

import (
	"slices"

	"github.com/planblame/planblame/internal/blame/cause"
	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/blame/verdict"
)

// attribute has the verdict decided, and only then asks for the cause.
func (j *judge) attribute(a *facts.Attribute) *Finding {
	upstream := a.Upstream()
	f := j.sideEffect(a, upstream)
	if f == nil {
		root := j.worstRoot(upstream.Roots, a.Shown)
		switch ruling := verdict.Decide(root.question(a.Object, a, upstream.Unsure)); {
		case ruling.Claim == verdict.Cascade:
			f = root.followedBy(a.Path.String(), ruling)
			if a.Now.Block == nil {
				f.Candidates = append(f.Candidates, cause.DeferredRead)
			}
		case ruling.Verdict.Requested():
			f = granted(ruling)
		default:
			f = j.withLikeliestCause(a, ruling)
		}
	}
	if logged := a.Logged(); logged.Sentence != "" && !f.Verdict.Requested() {
		f.Evidence = append(slices.Clone(f.Evidence), logged.Sentence)
	}
	return f.orAt(a.Where())
}

func (j *judge) withLikeliestCause(a *facts.Attribute, ruling verdict.Ruling) *Finding {
	hearing := cause.Hear(a, ruling.Verdict == verdict.Unknown)
	unaided := heard(hearing, ruling)
	if hearing.Schema = j.schema(a.Object); !hearing.Schema.IsKnown() {
		return unaided
	}
	f := heard(hearing, ruling)
	f.unaided = unaided
	return f
}

func heard(hearing cause.Hearing, ruling verdict.Ruling) *Finding {
	ranked := hearing.Rank()
	if hearing.MayBeAsked {
		f := open(ruling, ranked...)
		if ruling.Claim == verdict.Lookup && ruling.Step == verdict.Prove && hearing.IsNewResult() {
			// The only question left is whether the edit is why.
			f.Cause, f.Other = cause.InputChanged, hearing.Argument.MovedInput()
		}
		return f
	}
	likeliest := append(ranked, cause.Unknown)[0]
	sentence, other := hearing.Explain(likeliest)
	f := found(ruling, likeliest, sentence).involving(other)
	f.Candidates, f.FromFiles = ranked, likeliest == cause.RunnerDiffers && hearing.ReadsLocalFiles()
	isAlike := likeliest == cause.Normalized || likeliest == cause.Reordered
	f.MayBeDrift = isAlike && hearing.MayBeByHand()
	return f
}
