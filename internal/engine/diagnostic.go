package engine

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Diagnostic is one of the engine's errors, without the source lines and
// expression values that it prints. A provider or a validation rule may still
// quote a value in Summary or Detail, so redact them by value.
type Diagnostic struct {
	Summary, Detail string
	// Address names the object concerned, if the engine does.
	Address string
	// File is relative to the engine's folder, or empty.
	File string
	Line int
}

func (d Diagnostic) String() string {
	text := d.Summary
	if d.File != "" {
		text = fmt.Sprintf("%s:%d: %s", d.File, d.Line, text)
	}
	if d.Detail != "" {
		text += ": " + d.Detail
	}
	return text
}

// Error is a failure that the engine reported.
type Error struct {
	// Command is such as "tofu plan".
	Command     string
	ExitCode    int
	Diagnostics []Diagnostic
}

func (e *Error) Error() string {
	const shown = 5
	var text strings.Builder
	fmt.Fprintf(&text, "%s failed", e.Command)
	if len(e.Diagnostics) == 0 {
		fmt.Fprintf(&text, " with exit code %d; run it yourself to see why", e.ExitCode)
	}
	for _, diagnostic := range e.Diagnostics[:min(shown, len(e.Diagnostics))] {
		fmt.Fprintf(&text, "\n  %s", diagnostic)
	}
	if more := len(e.Diagnostics) - shown; more > 0 {
		fmt.Fprintf(&text, "\n  and %d more", more)
	}
	return text.String()
}

// Mentions reports whether any diagnostic matches.
func (e *Error) Mentions(pattern *regexp.Regexp) bool {
	return slices.ContainsFunc(e.Diagnostics, func(d Diagnostic) bool {
		return pattern.MatchString(d.Summary + " " + d.Detail)
	})
}

var initAdvice = regexp.MustCompile(`(?i)(terraform|tofu) init|initialization required|plugins are not installed|inconsistent dependency lock file`)

// NeedsInit reports whether the engine asks for init.
func (e *Error) NeedsInit() bool { return e.Mentions(initAdvice) }

var (
	escapeCode   = regexp.MustCompile(`\x1b\[[0-9;]*[A-Za-z]`)
	frame        = regexp.MustCompile(`(?m)^[│╷╵] ?`)
	location     = regexp.MustCompile(`^  on (.+?) line (\d+)[,:]`)
	subject      = regexp.MustCompile(`^  with (.+),$`)
	sourceLine   = regexp.MustCompile(`^\d+:`)
	listItem     = regexp.MustCompile(`^\s{1,4}[-*] `)
	advisedLine  = regexp.MustCompile(`^\s+(terraform|tofu) (init|providers)[ a-z-]*$`)
	sectionEnd   = regexp.MustCompile(`^(Warning: |Stack trace from |panic: |\d{4}[-/]\d\d[-/]\d\d[T ]|\d\d:\d\d:\d\d\.\d+ )`)
	wrapperLine  = regexp.MustCompile(`(?m)^\d\d:\d\d:\d\d\.\d+ ERROR +(.+)$`)
	wrapperItem  = regexp.MustCompile(`(?m)^\* (.+)$`)
	wrapperPlace = regexp.MustCompile(`^(.+?\.hcl(?:\.json)?):(\d+),[\d,-]+: (.+)$`)
)

// staleSchema is how show fails, with no diagnostic.
var staleSchema = regexp.MustCompile(`(?m)^Failed to marshal plan to json: .*schema version \d+ for (.+) in state does not match`)

func newError(command string, exitCode int, stderr string) *Error {
	stderr = frame.ReplaceAllString(escapeCode.ReplaceAllString(strings.ReplaceAll(stderr, "\r", ""), ""), "")
	diagnostics := parseDiagnostics(stderr)
	if match := staleSchema.FindStringSubmatch(stderr); match != nil {
		diagnostics = append(diagnostics, Diagnostic{
			Summary: "The state has " + oneLine(match[1]) + " as another provider version wrote it",
			Detail:  "The engine cannot show a plan that leaves such an object out, so plan without -target or -exclude.",
		})
	}
	if len(diagnostics) == 0 {
		diagnostics = terragruntErrors(stderr)
	}
	return &Error{command, exitCode, diagnostics}
}

// parseDiagnostics reads the engines' text, which unlike -json is the same
// for every subcommand and version and can be shown to the user meanwhile.
func parseDiagnostics(text string) []Diagnostic {
	var diagnostics []Diagnostic
	for _, section := range strings.Split("\n"+text, "\nError: ")[1:] {
		if diagnostic := parseDiagnostic(strings.Split(section, "\n")); !slices.Contains(diagnostics, diagnostic) {
			diagnostics = append(diagnostics, diagnostic)
		}
	}
	return diagnostics
}

func parseDiagnostic(lines []string) Diagnostic {
	diagnostic := Diagnostic{Summary: oneLine(lines[0])}
	var detail []string
	inSnippet := false
	for _, line := range lines[1:] {
		if sectionEnd.MatchString(line) {
			break
		}
		if match := subject.FindStringSubmatch(line); match != nil && !inSnippet {
			diagnostic.Address = oneLine(match[1])
		}
		if match := location.FindStringSubmatch(line); match != nil && diagnostic.File == "" {
			diagnostic.File, inSnippet = oneLine(match[1]), true
			diagnostic.Line, _ = strconv.Atoi(match[2])
		}
		switch {
		case line == "":
			inSnippet = false
		case inSnippet, sourceLine.MatchString(line):
		case advisedLine.MatchString(line):
			detail = append(detail, "`"+strings.TrimSpace(line)+"`")
		case listItem.MatchString(line), line[0] != ' ' && line[0] != '\t':
			detail = append(detail, line)
		}
	}
	diagnostic.Detail = oneLine(strings.Join(detail, " "))
	return diagnostic
}

// terragruntErrors reads Terragrunt's own errors from its closing list, or
// else from its log unless that quotes source and values. It leaves out
// command lines, which may hold a -var.
func terragruntErrors(text string) []Diagnostic {
	matches := wrapperLine.FindAllStringSubmatch(text, -1)
	if _, list, ok := strings.Cut(text, " occurred:\n"); ok {
		matches = wrapperItem.FindAllStringSubmatch(list, -1)
	} else if first := slices.IndexFunc(matches, func(m []string) bool { return strings.HasPrefix(m[1], "Error: ") }); first >= 0 {
		matches = append(matches[:first:first], slices.DeleteFunc(matches[first:], func(m []string) bool { return !wrapperPlace.MatchString(m[1]) })...)
	}
	var diagnostics []Diagnostic
	for _, match := range matches {
		message, _, _ := strings.Cut(match[1], `Failed to execute "`)
		diagnostic := Diagnostic{Summary: oneLine(message)}
		if place := wrapperPlace.FindStringSubmatch(diagnostic.Summary); place != nil {
			diagnostic = Diagnostic{Summary: place[3], File: place[1]}
			diagnostic.Line, _ = strconv.Atoi(place[2])
		}
		if diagnostic.Summary != "" && !slices.Contains(diagnostics, diagnostic) {
			diagnostics = append(diagnostics, diagnostic)
		}
	}
	return diagnostics
}

func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
}
