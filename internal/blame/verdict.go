// Package blame says for each change in a plan whether anybody asked for it and
// what caused it. It takes evidence and returns judgements, and does no I/O.
package blame

// Verdict says whether anybody asked for a change. The zero Verdict is invalid,
// so one that was never set cannot pass for Requested.
type Verdict uint8

// The verdicts, from best to worst.
const (
	Requested Verdict = iota + 1
	Unknown
	Unrequested
)

func (v Verdict) String() string {
	switch v {
	case Requested:
		return "requested"
	case Unrequested:
		return "unrequested"
	}
	return "unknown"
}

// Basis is the strongest evidence that a verdict rests on.
type Basis uint8

// The bases, weakest first.
const (
	OnPlan Basis = iota
	OnBase
	OnReplan
)

func (b Basis) String() string { return [...]string{"plan", "base", "replan"}[b] }
