package cli

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/agext/levenshtein"
	"github.com/spf13/cobra"

	"github.com/planblame/planblame/docs"
	"github.com/planblame/planblame/internal/blame/cause"
)

func (a *app) causesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "causes [CAUSE]",
		Short: "List the causes, or explain one",
		Long: "Explain a cause that a report names in brackets: what it means, how it is told\n" +
			"from its look-alike, and how to fix it. Without a CAUSE, list them all.",
		Example: "  planblame causes default-changed",
	}
	for _, c := range cause.All {
		cmd.ValidArgs = append(cmd.ValidArgs, c.Name)
	}
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if len(args) == 0 {
			_, err := io.WriteString(a.stdout, listOfCauses())
			return err
		}
		name := strings.NewReplacer("_", "-", " ", "-").Replace(strings.ToLower(strings.Trim(strings.Join(args, " "), "[]")))
		page := docs.Cause(name)
		if page == "" {
			return fmt.Errorf("no cause is named %q; the nearest is %s, and `planblame causes` lists them all", strings.Join(args, " "), nearest(name, cmd.ValidArgs))
		}
		_, err := io.WriteString(a.stdout, string(page))
		return err
	}
	return cmd
}

func listOfCauses() string {
	var list strings.Builder
	for _, c := range cause.All {
		fmt.Fprintf(&list, "%-20s %s\n", c.Name, docs.Cause(c.Name).Summary())
	}
	return list.String() + "\nFor the whole page: planblame causes CAUSE\n"
}

// nearest returns the name that is most like typed, preferring one that holds it.
func nearest(typed string, names []string) string {
	likeness := func(name string) float64 {
		score := levenshtein.Similarity(typed, name, nil)
		if strings.Contains(name, typed) {
			score++
		}
		return score
	}
	return slices.MaxFunc(names, func(x, y string) int { return cmp.Compare(likeness(x), likeness(y)) })
}
