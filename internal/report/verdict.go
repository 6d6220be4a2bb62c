package report

// The verdicts as a report spells them.
const (
	Requested   = requested
	Unrequested = unrequested
)
