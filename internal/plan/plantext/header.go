package plantext

import (
	"regexp"
	"strings"

	"github.com/planblame/planblame/internal/plan"
)

// role tells where in a plan an entry belongs.
type role uint8

const (
	planned role = iota
	drifted
	// unchanged is an object that is only moved or imported.
	unchanged
	// applied comes from the progress lines of an apply.
	applied
	// ignored is parsed only so that its strings are not taken for anything else.
	ignored
)

type phrase struct {
	pattern string
	role    role
	action  plan.Action
	reason  plan.Reason
}

// phrases end the comment above an object. The first that matches counts.
var phrases = []phrase{
	{`will be created`, planned, plan.Create, ""},
	{`will be destroyed`, planned, plan.Delete, ""},
	{`will be updated(?: in[- ]place)?`, planned, plan.Update, ""},
	{`is tainted, so (?:it )?must be replaced`, planned, plan.Replace, plan.Tainted},
	{`will be replaced, as requested`, planned, plan.Replace, plan.ReplaceRequested},
	{`will be replaced due to changes in replace_triggered_by`, planned, plan.Replace, plan.ReplaceTriggered},
	{`(?:must|will) be replaced`, planned, plan.Replace, ""},
	{`will be read during apply`, planned, plan.Read, ""},
	{`will (?:no longer be managed by|be removed from) [\w ,]*`, planned, plan.Forget, ""},
	{`has (?:been )?changed`, drifted, plan.Update, ""},
	{`has been deleted`, drifted, plan.Delete, ""},
	{`has moved to`, unchanged, "", ""},
	{`will be imported`, unchanged, "", ""},
	{`will be (?:opened|invoked)[\w ]*|was deferred`, ignored, "", ""},
}

const (
	quoted      = `"(?:[^"\\]|\\.)*"`
	addressText = `(?:[^\s"\[<]|<[^<>"]*>|\[(?:` + quoted + `|[^\]"]*)\])+`
	markerText  = `-/\+|\+/-|\./\+|\+/\.|<=|[-+~!*.]`
)

var (
	headerLine = regexp.MustCompile(`^(?:(?:` + markerText + `) +)?(#+ *)?(` + addressText + `)(?: \(deposed object (\w+)\))? +(?:` + phrasePatterns() + `)`)
	// resourceLine also matches configuration, which is dropped for showing no change.
	resourceLine = regexp.MustCompile(`^(` + markerText + `)? *(resource|data|ephemeral|action) +"?([^\s"=]+)"? +(?:"([^"]*)"|([^\s"{=]+)) *(?:\{|$)`)
	legacyLine   = regexp.MustCompile(`^(?:(-/\+|\+/-|<=|[-+~!*]) *)?(` + addressText + `)((?: +\((?:new resource required|tainted|deposed[^)]*)\))*)(?:$| +([\w.#%]+: +["<].*))`)
	// typedAddress tells an address from a file or host name by the underscore in its type.
	typedAddress = regexp.MustCompile(`^(?:module\..+\.)?(?:data\.\w+|[a-z][a-z0-9-]*_[\w-]+)\.[^.]+(?:\.\d+|\[.*\])?$`)
	progressLine = regexp.MustCompile(`^(` + addressText + `)(?: \(deposed[^)]*\))?: (Refreshing state|Creating|Modifying|Destroying|Importing|Still \w+ing)\.\.\.`)
	// keptOld ends the header of a replacement under destroy = false.
	keptOld     = regexp.MustCompile(`^(?:, but the existing object|- older instance) will not be destroyed`)
	leadingName = regexp.MustCompile(`^` + addressText)
	// anchor finds the start of an object behind a prefix of unknown shape.
	anchor = regexp.MustCompile(`(?:  )?# ` + addressText + ` (?:` + phrasePatterns() + `)|(?:-/\+|\+/-|(?:  )?[-+~]) resource "[^"]+" "[^"]+" \{`)
)

func phrasePatterns() string {
	patterns := make([]string, len(phrases))
	for i, p := range phrases {
		patterns[i] = "(" + p.pattern + ")"
	}
	return strings.Join(patterns, "|")
}

// parseHeader reads "# ADDRESS will be ...", and returns what follows it.
func parseHeader(text string) (e *entry, rest string) {
	if !strings.Contains(text, " will ") && !strings.Contains(text, " must ") && !strings.Contains(text, " has ") && !strings.Contains(text, " was ") {
		return nil, ""
	}
	match := headerLine.FindStringSubmatch(text)
	if match == nil {
		return nil, ""
	}
	address, rest := strings.Trim(match[2], "`"), strings.TrimSpace(text[len(match[0]):])
	// An address that was redacted counts only in a comment that does not read like a sentence.
	isSentence := rest != "" && !strings.Contains(address, ".")
	unmistakable := match[1] != "" && !isSentence
	if !unmistakable && !typedAddress.MatchString(address) {
		return nil, ""
	}
	e = &entry{named: true, change: plan.Change{Address: plan.Address(address), Deposed: match[3]}}
	for i, p := range phrases {
		if match[4+i] != "" {
			e.role, e.change.Action, e.change.Reason = p.role, p.action, p.reason
		}
	}
	switch {
	case strings.HasSuffix(match[0], "imported"):
		e.change.Importing = true
	case strings.HasSuffix(match[0], "moved to"):
		target := leadingName.FindString(rest)
		e.movedFrom, e.change.Address, rest = e.change.Address, plan.Address(target), rest[len(target):]
	case strings.HasSuffix(match[0], "deferred"):
		e.deferred = true
	case keptOld.MatchString(rest):
		e.keepsOld, rest = true, strings.TrimSpace(keptOld.ReplaceAllString(rest, ""))
	}
	return e, rest
}

// parseLegacyHeader reads the "~ ADDRESS" of Terraform 0.11.
func parseLegacyHeader(text string) (e *entry, rest string) {
	isAssignment := strings.Contains(text, " = ") && !strings.Contains(text, ": ")
	if isAssignment || !strings.Contains(text, ".") {
		return nil, ""
	}
	match := legacyLine.FindStringSubmatch(text)
	if match == nil {
		return nil, ""
	}
	marker, address, notes := match[1], match[2], match[3]
	if strings.HasSuffix(address, ":") {
		return nil, ""
	}
	// A + or a - alone may start an item of any list.
	markedByEngine := marker == "~" || len(marker) > 1 || notes != ""
	unmistakable := markedByEngine && strings.Contains(strings.Trim(address, "."), ".")
	if !unmistakable && !typedAddress.MatchString(address) {
		return nil, ""
	}
	e = &entry{named: true, legacy: true, change: plan.Change{Address: plan.Address(address)}}
	e.takeMarker(marker)
	if strings.Contains(notes, "new resource required") {
		e.change.Action = plan.Replace
	}
	if strings.Contains(notes, "tainted") {
		e.change.Reason = plan.Tainted
	}
	if strings.Contains(notes, "deposed") {
		e.change.Deposed = "deposed"
	}
	return e, match[4]
}

var markerActions = map[string]plan.Action{
	"+": plan.Create, "-": plan.Delete, "~": plan.Update, "!": plan.Update, "<=": plan.Read, ".": plan.Forget,
	"-/+": plan.Replace, "+/-": plan.Replace, "./+": plan.Replace, "+/.": plan.Replace,
}

// takeMarker reads the symbol before an object. If it contradicts the header,
// the one that destroys counts.
func (e *entry) takeMarker(marker string) {
	action, known := markerActions[marker]
	if !known || e.role == ignored {
		return
	}
	e.change.CreateFirst = strings.HasPrefix(marker, "+/")
	e.keepsOld = action == plan.Replace && strings.Contains(marker, ".")
	stated := e.change.Action
	if stated != "" && stated != action && stated != plan.Forget {
		e.damaged = true
	}
	worse := action.Destroys() && !stated.Destroys() && stated != plan.Forget
	if stated == "" || e.keepsOld || worse {
		e.change.Action = action
	}
}

var reasonNotes = []struct {
	pattern *regexp.Regexp
	reason  plan.Reason
}{
	{regexp.MustCompile(`^because key \[.*\] is not in for_each`), plan.EachKey},
	{regexp.MustCompile(`^because index \[`), plan.CountIndex},
	{regexp.MustCompile(`^because resource (?:uses|does not use) `), plan.WrongRepetition},
	{regexp.MustCompile(`^because .* was moved to .*, which is not in configuration`), plan.NoMoveTarget},
	{regexp.MustCompile(`^because (?:module\.[\w-]+(?:\[(?:` + quoted + `|\d+)\])?\.?)+ is not in configuration`), plan.NoModule},
	{regexp.MustCompile(`^because .* is not in configuration`), plan.NoResourceConfig},
	{regexp.MustCompile(`^config refers to values not yet known`), plan.ConfigUnknown},
	{regexp.MustCompile(`^depends on a resource or a module with changes pending`), plan.DependencyPending},
}

var noteLine = regexp.MustCompile(`^(?:#+ *)?\(((?:` + quoted + `|[^"()])*)\)`)

// takeNote reads a "# (because ...)" line between the header and the object.
func (e *entry) takeNote(text string) (rest string, ok bool) {
	match := noteLine.FindStringSubmatch(text)
	if match == nil {
		return "", false
	}
	note := match[1]
	if from, moved := strings.CutPrefix(note, "moved from "); moved {
		e.movedFrom = plan.Address(from)
	}
	if strings.HasPrefix(note, "imported from ") || strings.HasPrefix(note, "will be imported first") {
		e.change.Importing = true
	}
	for _, candidate := range reasonNotes {
		if e.change.Reason == "" && candidate.pattern.MatchString(note) {
			e.change.Reason = candidate.reason
		}
	}
	return text[len(match[0]):], true
}
