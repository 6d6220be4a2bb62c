package cli

import (
	"cmp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/planblame/planblame/internal/engine"
	"github.com/planblame/planblame/internal/fix/search"
	"github.com/planblame/planblame/internal/secret"
	"github.com/planblame/planblame/internal/words"
)

const terragrunt = "terragrunt"

// commandLines spells further commands for the folder, the base and the variables of this run.
type commandLines struct {
	cmd *cobra.Command
	// given holds each flag with its values as they were typed.
	given     map[string][]string
	planFlags []string
	dir       string
	engine    string
}

var _ search.Commands = (*commandLines)(nil)

// newCommandLines is called before the flags are parsed further, which adds to them.
func newCommandLines(cmd *cobra.Command, f *flags, args []string) *commandLines {
	c := &commandLines{cmd: cmd, given: map[string][]string{}, dir: cmp.Or(f.Dir, "."), engine: cmp.Or(f.engine, engine.Terraform)}
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		if list, ok := flag.Value.(pflag.SliceValue); ok {
			c.given[flag.Name] = slices.Clone(list.GetSlice())
		} else if flag.Name != "format" && flag.Name != "write" {
			c.given[flag.Name] = []string{flag.Value.String()}
		}
	})
	if dash := cmd.ArgsLenAtDash(); dash >= 0 && dash < len(args) && strings.HasPrefix(args[dash], "-") {
		c.planFlags = args[dash:]
	}
	return c
}

// use takes the engine that was found, unless one was named.
func (c *commandLines) use(workspace *engine.Workspace) {
	switch {
	case workspace.IsTerragrunt():
		c.engine = terragrunt
	case c.given["engine"] == nil:
		c.engine = workspace.Name
	}
}

// Own spells one of planblame's commands, with those of the flags that it takes.
func (c *commandLines) Own(secrets *secret.Set, name string, arguments ...string) string {
	all := append([]string{"planblame", name}, arguments...)
	other, _, _ := c.cmd.Root().Find([]string{name})
	other.Flags().VisitAll(func(flag *pflag.Flag) {
		for _, value := range c.given[flag.Name] {
			all = append(all, "--"+flag.Name, value)
		}
	})
	if c.planFlags != nil {
		all = append(all, "--")
	}
	for _, flag := range c.planFlags {
		// A -var may hold a secret.
		if at := strings.LastIndex(strings.TrimRight(flag, "="), "="); at >= 0 && secrets.Holds(flag[at+1:]) {
			flag = flag[:at+1] + secret.Placeholder
		}
		all = append(all, secrets.Redact(flag))
	}
	return shellLine(all)
}

// Engine spells one of the engine's commands.
func (c *commandLines) Engine(arguments ...string) string {
	all := []string{c.engine}
	switch {
	case c.dir == ".":
	case c.engine == terragrunt:
		all = append(all, "--working-dir", c.dir)
	default:
		all = append(all, "-chdir="+c.dir)
	}
	return shellLine(append(all, arguments...))
}

func shellLine(all []string) string {
	for i, word := range all {
		all[i] = words.Shell(word)
	}
	return strings.Join(all, " ")
}
