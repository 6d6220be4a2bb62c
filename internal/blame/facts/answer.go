// Package facts holds what is known of a plan's changes: read-only, and worked
// out on demand. It reaches no verdict and names no cause.
package facts

// Answer is a yes or no that the evidence may leave open.
type Answer uint8

// The answers, in order.
const (
	No Answer = iota
	Maybe
	Yes
)

// AnswerOf returns Yes or No.
func AnswerOf(condition bool) Answer {
	if condition {
		return Yes
	}
	return No
}

// Not swaps Yes and No.
func (a Answer) Not() Answer { return Yes - a }
