package verdict

import (
	"fmt"
	"slices"
)

// objection is a doubt or a gap as it applies to one question.
type objection struct {
	step     Step
	sentence string
}

func object(step Step, format string, arguments ...any) *objection {
	return &objection{step, fmt.Sprintf(format, arguments...)}
}

func (o *objection) evidence() []string {
	if o.sentence == "" {
		return nil
	}
	return []string{o.sentence}
}

// doubt is a reason not to believe a claim.
type doubt struct {
	// when is the manual's line on it.
	when string
	// raise returns nil if there is no such doubt.
	raise func(*claim) *objection
	// except holds the kinds of claim that it does not apply to.
	except []Kind
	// provable means that it falls when the base configuration, planned today,
	// leaves the attribute or the object alone.
	provable bool
}

// doubts applies to every claim, in order, but for the exceptions written beside each.
var doubts = []doubt{
	// Not behind.
	{when: "the state was applied from another folder, of which this one is a copy", raise: otherStack},
	{when: "the checkout lacks what was last applied, or is too shallow to show that it has it", raise: behind},
	{when: "a merge has put an older value in place of what was last applied, or the clone is too shallow to rule that out", raise: lostInMerge},
	{when: "there is only plan text and no base: anybody may have edited the text", raise: textAlone},

	// Sufficient.
	{when: "a variable came by another route or lost a part, or a data file that git does not hold has changed", raise: movedSource},
	{when: "it newly reads an outside variable or an ignored file, which is empty or missing", raise: missingSource},
	{when: "a default or another file takes the place of a value that nobody took out, as after a rename of a variable, a key or a file, or when a file is malformed", raise: strandedValue},
	{when: "another unit's output has lost a key, unless its instance goes, a list gets shorter or the new value is the output's", raise: lostKey},
	{
		when: "a look-up or another object that it reads has moved too", raise: movedInput,
		// The clock is not among what it reads.
		except: []Kind{Schedule},
	},
	{
		when: "it also follows a change that nobody asked for, and the request is not a new value for it", raise: unaskedRoot,
		// These replace the object, whatever its arguments do.
		except: []Kind{Operator, Schedule},
	},
	{
		when: "the object has drifted, and is replaced or the base is a guess", raise: metDrift,
		// A refresh is how a provider says that the time is up.
		except: []Kind{Schedule},
	},
	{when: "an experiment shows that the base's provider version would not do it", raise: needsUpgrade},
	{when: "it reads `terraform.workspace`, and nothing names the workspace", raise: assumedWorkspace},
	{when: "the plan does not have the value that the files give", raise: otherFiles},
	{when: "a local module was swapped for a downloaded one", raise: swappedModule},
	{when: "it is empty now, and an outside variable gave its value", raise: emptied},

	// Necessary, where the evidence falls short of showing it.
	{when: "its effect cannot be worked out without planning, as with an edited look-up whose result may also have moved", raise: unevaluated, provable: true},
	{when: "it may not follow from the requested change at all", raise: unsureRoot},
	{when: "it only reads a data source under a new name", raise: renamedLookup, provable: true},
	{when: "the object already has the new value in another spelling or order", raise: alreadySpelled},
	{when: "only the spelling was edited, and the plan changes more", raise: onlySpelling, provable: true},
	{when: "it may only spell out a default that the provider has gained", raise: spelledDefault, provable: true},
	{when: "it removes an argument while the provider moves or has no lock file", raise: removedDefault, provable: true},
	{
		when: "it reads something whose past is not known, and the base does not give what was applied", raise: unseenSource, provable: true,
		// What is due was set by the last apply, whatever that read.
		except: []Kind{Schedule},
	},
	{when: "the object does not have the base's value, and is replaced or the base is a guess", raise: notInPlace, provable: true},
	{when: "a guessed base adds it together with objects that exist already", raise: alreadyCreated},
}

func (c *claim) firstDoubt() *objection {
	for _, d := range doubts {
		lifted := d.provable && c.proved
		if lifted || slices.Contains(d.except, c.kind) {
			continue
		}
		if raised := d.raise(c); raised != nil {
			return raised
		}
	}
	return nil
}

// Doubts returns the manual's list: when a claim is unknown and not requested.
func Doubts() (lines []string) {
	for _, d := range doubts {
		lines = append(lines, d.when)
	}
	return lines
}
