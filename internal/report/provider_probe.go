package report

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/planblame/planblame/internal/provider/facts"
	"github.com/planblame/planblame/internal/words"
)

// WriteProbe writes facts as "text" or "json". Names and defaults come from a
// provider's binary and stay inert text.
func WriteProbe(w io.Writer, provider facts.Provider, format string) error {
	switch format {
	case "text":
		return probeText(w, provider)
	case "json":
		return WriteJSON(w, struct {
			FormatVersion string                    `json:"format_version"`
			Resources     map[string]facts.Resource `json:"resources"`
		}{FormatVersion, provider.Resources})
	}
	return fmt.Errorf("provider probe has no format %q; use text or json", format)
}

func probeText(w io.Writer, provider facts.Provider) error {
	var out strings.Builder
	arguments, undecided := 0, 0
	for _, name := range slices.Sorted(maps.Keys(provider.Resources)) {
		resource := provider.Resources[name]
		fmt.Fprintln(&out, Printable(name))
		table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
		for _, path := range slices.Sorted(maps.Keys(resource)) {
			argument := resource[path]
			fmt.Fprintf(table, "  %s\t%s\t%s\n", Printable(path), argumentUsage(argument), Printable(probedAnswers(argument)))
			if arguments++; argument.Undecided != "" {
				undecided++
			}
		}
		if err := table.Flush(); err != nil {
			return err
		}
		out.WriteByte('\n')
	}
	fmt.Fprintf(&out, "%s, %s, %d undecided.\n", words.Count(len(provider.Resources), "type"), words.Count(arguments, "argument"), undecided)
	_, err := io.WriteString(w, out.String())
	return err
}

func argumentUsage(a facts.Argument) string {
	switch {
	case a.Required:
		return "required"
	case a.Computed:
		return "optional, computed"
	}
	return "optional"
}

var replacementWords = map[facts.Replacement]string{
	facts.ReplacementForced:    "forces replacement",
	facts.ReplacementSometimes: "forces replacement for some values",
	facts.ReplacementIndirect:  "forces replacement",
	facts.ReplacementInPlace:   "updates in place",
	facts.ReplacementUndecided: "replacement undecided",
}

func replacementText(a facts.Argument) string {
	if a.Through != "" {
		return replacementWords[a.Replacement] + " through " + a.Through
	}
	return replacementWords[a.Replacement]
}

func probedAnswers(a facts.Argument) string {
	text := replacementText(a)
	switch a.DefaultKind {
	case facts.DefaultValue:
		text += "; default " + a.Default.String()
	case facts.DefaultDerived:
		text += "; default follows other settings"
	case facts.DefaultUndecided:
		text += "; default undecided"
	}
	if a.Undecided != "" {
		text += " (" + a.Undecided + ")"
	}
	if a.Truncated {
		text += "; its own arguments are too many to probe"
	}
	return text
}
