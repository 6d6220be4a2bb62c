package render

import (
	"fmt"
	"io"
	"strings"

	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/provider/facts"
	"github.com/planblame/planblame/internal/report"
	"github.com/planblame/planblame/internal/words"
)

// Diff writes findings as "text", "json" or "markdown".
func Diff(w io.Writer, findings []facts.Finding, format string) error {
	var out strings.Builder
	switch format {
	case "text":
		diffText(&out, findings)
	case "markdown":
		diffMarkdown(&out, findings)
	case "json":
		return diffJSON(w, findings)
	default:
		return fmt.Errorf("provider diff has no format %q; use text, json or markdown", format)
	}
	_, err := io.WriteString(w, out.String())
	return err
}

func diffJSON(w io.Writer, findings []facts.Finding) error {
	type described struct {
		facts.Finding
		Message string `json:"message"`
	}
	list := make([]described, len(findings))
	for i, finding := range findings {
		list[i] = described{finding, describe(finding, plan.Value.String)}
	}
	return report.WriteJSON(w, struct {
		FormatVersion string      `json:"format_version"`
		Findings      []described `json:"findings"`
	}{formatVersion, list})
}

type section struct {
	title    string
	findings []facts.Finding
}

// sections returns the destructive findings and the others, where there are any.
func sections(findings []facts.Finding) []section {
	var destructive, other []facts.Finding
	for _, finding := range findings {
		if finding.Destructive {
			destructive = append(destructive, finding)
		} else {
			other = append(other, finding)
		}
	}
	var all []section
	if destructive != nil {
		all = append(all, section{"Can replace existing objects", destructive})
	}
	if other != nil {
		all = append(all, section{"Other differences", other})
	}
	return all
}

func diffText(out *strings.Builder, findings []facts.Finding) {
	for _, section := range sections(findings) {
		fmt.Fprintf(out, "%s:\n", section.title)
		for _, f := range section.findings {
			fmt.Fprintf(out, "  %s [%s]\n", report.Printable(subject(f)), f.Kind)
			writeWrapped(out, "      ", describe(f, plan.Value.String))
		}
		out.WriteByte('\n')
	}
	writeWrapped(out, "", summary(findings))
}

func writeWrapped(out *strings.Builder, indent, text string) {
	const width = 80
	for _, line := range report.Wrap(text, width-len(indent)) {
		fmt.Fprintln(out, indent+line)
	}
}

func diffMarkdown(out *strings.Builder, findings []facts.Finding) {
	fmt.Fprintf(out, "**%s**\n", summary(findings))
	code := func(v plan.Value) string { return report.CodeCell(v.String()) }
	for _, section := range sections(findings) {
		fmt.Fprintf(out, "\n### %s\n\n| Where | Kind | What changed |\n|---|---|---|\n", section.title)
		for _, f := range section.findings {
			fmt.Fprintf(out, "| %s | %s | %s |\n", report.CodeCell(subject(f)), f.Kind, describe(f, code))
		}
	}
}

func summary(findings []facts.Finding) string {
	if len(findings) == 0 {
		return "No differences in defaults, replacement or arguments that existing configurations would feel."
	}
	return fmt.Sprintf("%s, %d destructive.", words.Count(len(findings), "finding"), facts.CountDestructive(findings))
}

func subject(f facts.Finding) string { return strings.TrimSuffix(f.Type+"."+f.Argument, ".") }

var plainFindings = map[facts.Kind]string{
	facts.ReplacementRemoved: "A change no longer forces replacement.",
	facts.ComputedGained:     "Now computed: when it is unset, the value that the API returns is kept.",
	facts.NowRequired:        "Now required: a configuration without it is rejected.",
	facts.ArgumentRemoved:    "It can no longer be set.",
	facts.TypeRemoved:        "The resource type is gone.",
}

func describe(f facts.Finding, spell func(plan.Value) string) string {
	switch f.Kind {
	case facts.DefaultChanged:
		return fmt.Sprintf("The default moved from %s to %s.", spell(f.Old.Default), spell(f.New.Default)) + harm(f, "leave it unset")
	case facts.DefaultAdded:
		text := "It now defaults to %s."
		if f.Old == nil {
			text = "A new argument that defaults to %s."
		}
		return fmt.Sprintf(text, spell(f.New.Default)) + harm(f, "are not read back with that value")
	case facts.DefaultRemoved:
		return fmt.Sprintf("It no longer defaults to %s.", spell(f.Old.Default)) + harm(f, "leave it unset")
	case facts.ComputedLost:
		return "No longer computed: when it is unset, the plan removes the value that the API returns." + harm(f, "hold such a value")
	case facts.ReplacementAdded:
		return "A change now " + replacementText(*f.New) + "."
	}
	return plainFindings[f.Kind]
}

func harm(f facts.Finding, objectsThat string) string {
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
