package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/provider/facts"
	"github.com/planblame/planblame/internal/words"
)

// WriteProviderDiff writes findings as "text", "json" or "markdown".
func WriteProviderDiff(w io.Writer, findings []facts.Finding, format string) error {
	var out strings.Builder
	switch format {
	case "text":
		providerDiffText(&out, findings)
	case "markdown":
		providerDiffMarkdown(&out, findings)
	case "json":
		return providerDiffJSON(w, findings)
	default:
		return fmt.Errorf("provider diff has no format %q; use text, json or markdown", format)
	}
	_, err := io.WriteString(w, out.String())
	return err
}

func providerDiffJSON(w io.Writer, findings []facts.Finding) error {
	type described struct {
		facts.Finding
		Message string `json:"message"`
	}
	list := make([]described, len(findings))
	for i, finding := range findings {
		list[i] = described{finding, describeFinding(finding, plan.Value.String)}
	}
	return WriteJSON(w, struct {
		FormatVersion string      `json:"format_version"`
		Findings      []described `json:"findings"`
	}{FormatVersion, list})
}

type findingSection struct {
	title    string
	findings []facts.Finding
}

// findingSections returns the destructive findings and the others, where there are any.
func findingSections(findings []facts.Finding) []findingSection {
	var destructive, other []facts.Finding
	for _, finding := range findings {
		if finding.Destructive {
			destructive = append(destructive, finding)
		} else {
			other = append(other, finding)
		}
	}
	var all []findingSection
	if destructive != nil {
		all = append(all, findingSection{"Can replace existing objects", destructive})
	}
	if other != nil {
		all = append(all, findingSection{"Other differences", other})
	}
	return all
}

func providerDiffText(out *strings.Builder, findings []facts.Finding) {
	for _, section := range findingSections(findings) {
		fmt.Fprintf(out, "%s:\n", section.title)
		for _, f := range section.findings {
			fmt.Fprintf(out, "  %s [%s]\n", Printable(findingSubject(f)), f.Kind)
			writeWrapped(out, "      ", describeFinding(f, plan.Value.String))
		}
		out.WriteByte('\n')
	}
	writeWrapped(out, "", findingsTally(findings))
}

func writeWrapped(out *strings.Builder, indent, text string) {
	const width = 80
	for _, line := range Wrap(text, width-len(indent)) {
		fmt.Fprintln(out, indent+line)
	}
}

func providerDiffMarkdown(out *strings.Builder, findings []facts.Finding) {
	fmt.Fprintf(out, "**%s**\n", findingsTally(findings))
	code := func(v plan.Value) string { return CodeCell(v.String()) }
	for _, section := range findingSections(findings) {
		fmt.Fprintf(out, "\n### %s\n\n| Where | Kind | What changed |\n|---|---|---|\n", section.title)
		for _, f := range section.findings {
			fmt.Fprintf(out, "| %s | %s | %s |\n", CodeCell(findingSubject(f)), f.Kind, describeFinding(f, code))
		}
	}
}

func findingsTally(findings []facts.Finding) string {
	if len(findings) == 0 {
		return "No differences in defaults, replacement or arguments that existing configurations would feel."
	}
	return fmt.Sprintf("%s, %d destructive.", words.Count(len(findings), "finding"), facts.CountDestructive(findings))
}

func findingSubject(f facts.Finding) string { return strings.TrimSuffix(f.Type+"."+f.Argument, ".") }

var plainFindings = map[facts.Kind]string{
	facts.ReplacementRemoved: "A change no longer forces replacement.",
	facts.ComputedGained:     "Now computed: when it is unset, the value that the API returns is kept.",
	facts.NowRequired:        "Now required: a configuration without it is rejected.",
	facts.ArgumentRemoved:    "It can no longer be set.",
	facts.TypeRemoved:        "The resource type is gone.",
}

func describeFinding(f facts.Finding, spell func(plan.Value) string) string {
	switch f.Kind {
	case facts.DefaultChanged:
		return fmt.Sprintf("The default moved from %s to %s.", spell(f.Old.Default), spell(f.New.Default)) + findingHarm(f, "leave it unset")
	case facts.DefaultAdded:
		text := "It now defaults to %s."
		if f.Old == nil {
			text = "A new argument that defaults to %s."
		}
		return fmt.Sprintf(text, spell(f.New.Default)) + findingHarm(f, "are not read back with that value")
	case facts.DefaultRemoved:
		return fmt.Sprintf("It no longer defaults to %s.", spell(f.Old.Default)) + findingHarm(f, "leave it unset")
	case facts.ComputedLost:
		return "No longer computed: when it is unset, the plan removes the value that the API returns." + findingHarm(f, "hold such a value")
	case facts.ReplacementAdded:
		return "A change now " + replacementText(*f.New) + "."
	}
	return plainFindings[f.Kind]
}

func findingHarm(f facts.Finding, objectsThat string) string {
	switch {
	case f.Destructive && f.New.ForcesReplacement():
		return " Objects that " + objectsThat + " are replaced."
	case f.Destructive:
		return " Objects that " + objectsThat + " may be replaced."
	case f.New.Replacement == facts.ReplacementUndecided:
		return " Whether that forces replacement is undecided."
	}
	return ""
}
