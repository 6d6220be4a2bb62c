package report

// Approval is a committed approval.
type Approval struct {
	// File is as seen from the repository's top.
	File   string `json:"file"`
	Reason string `json:"reason"`
	// Expires is the last day, in UTC.
	Expires string `json:"expires"`
	// Commit is the one that added it, when the clone shows that.
	Commit *Commit `json:"commit,omitzero"`
}

// Loosening is a pending edit of the policy without which changes would be blocked.
type Loosening struct {
	// File is relative to the plan's Dir.
	File      string   `json:"file"`
	Addresses []string `json:"addresses"`
}
