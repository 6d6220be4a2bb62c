package engine

import (
	"bytes"
	"regexp"
)

// Completion is a step that the engine said it finished. A replacement has two.
type Completion struct {
	Address string
	// Step is "create", "update", "delete" or "import".
	Step string
	// Deposed marks the deletion of an object that was set aside by create_before_destroy.
	Deposed bool
}

var (
	completedLine = regexp.MustCompile(`^((?:[^\s"]|"(?:[^"\\]|\\.)*")+)( \(deposed object \w+\))?: (Creation|Modifications|Destruction|Import) complete`)
	stepNames     = map[string]string{"Creation": "create", "Modifications": "update", "Destruction": "delete", "Import": "import"}
)

// completions picks the finished steps out of the engine's text.
type completions struct {
	steps   []Completion
	partial []byte
}

func (c *completions) Write(p []byte) (int, error) {
	c.partial = append(c.partial, p...)
	for {
		line, rest, whole := bytes.Cut(c.partial, []byte("\n"))
		if !whole {
			return len(p), nil
		}
		c.partial = rest
		if match := completedLine.FindSubmatch(escapeCode.ReplaceAll(line, nil)); match != nil {
			c.steps = append(c.steps, Completion{string(match[1]), stepNames[string(match[3])], match[2] != nil})
		}
	}
}
