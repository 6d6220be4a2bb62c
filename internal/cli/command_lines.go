package cli

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/planblame/planblame/internal/diagnose"
	"github.com/planblame/planblame/internal/diagnose/gather"
	"github.com/planblame/planblame/internal/engine"
	"github.com/planblame/planblame/internal/engine/process"
	"github.com/planblame/planblame/internal/lockfile"
	"github.com/planblame/planblame/internal/paths"
	"github.com/planblame/planblame/internal/receipt"
	"github.com/planblame/planblame/internal/secret"
	"github.com/planblame/planblame/internal/words"
)

const terragrunt = "terragrunt"

// carriedFlags say what is planned and what it is compared with. They pass from
// one command to the next, in this order.
var carriedFlags = []string{"dir", "var-file", "engine", "base", "base-dir", "receipt", "policy", "log", "plan"}

// commandLines spells further commands for the folder, the variables, the engine and the base of this run.
type commandLines struct {
	// takes holds the carried flags of each command, and given their values.
	takes, given map[string][]string
	planFlags    []engine.Flag
	// unseen names the variables whose values only the plan has.
	unseen []string
	// workspace is set unless the one that the folder has selected was planned.
	workspace string
	// program is what runs the engine. variables are the flags that give it this run's
	// variables, and early means that it reads them in init and state too.
	program   string
	variables []engine.Flag
	early     bool
	// secrets is nil while they are not known, and no variable's value is shown then.
	secrets *secret.Set
}

func newCommandLines(cmd *cobra.Command, planFlags []engine.Flag, env process.Env) commandLines {
	c := commandLines{takes: map[string][]string{}, given: map[string][]string{}, planFlags: planFlags}
	// The variable may have been set for this one command, and `state mv` must not reach another state.
	c.program, c.workspace = engine.Terraform, env.Get("TF_WORKSPACE")
	for _, name := range carriedFlags {
		for _, other := range cmd.Root().Commands() {
			if other.Flags().Lookup(name) != nil {
				c.takes[other.Name()] = append(c.takes[other.Name()], name)
			}
		}
		if !cmd.Flags().Changed(name) {
			continue
		}
		value := cmd.Flags().Lookup(name).Value
		if list, ok := value.(pflag.SliceValue); ok {
			c.given[name] = slices.Clone(list.GetSlice())
		} else {
			c.given[name] = []string{value.String()}
		}
	}
	return c
}

// commandsFor adds to the flags what this run found out about one plan, and another would not.
func (f *flags) commandsFor(found *diagnose.Case) commandLines {
	c, options := f.commands, f.Options
	c.given, c.secrets = maps.Clone(c.given), found.Secrets
	if found.Dir == "" {
		c.given["dir"] = []string{"FOLDER"}
		return c
	}
	if found.Unit != "" {
		options = f.forUnit(found.Unit).Options
	}
	c.setFolders(found.Dir, options)
	c.program = cmp.Or(c.value("engine"), found.Plan.Engine, c.program)
	if engine.IsUnit(found.Dir) && !strings.Contains(c.program, terragrunt) {
		c.program = terragrunt
	}
	for _, name := range found.VarFiles {
		c.variables = append(c.variables, engine.Flag{Name: "var-file", Value: name})
	}
	for _, flag := range c.planFlags {
		if flag.Name == "var" {
			c.variables = append(c.variables, flag)
		}
	}
	if found.Options.Planned {
		return c
	}
	if c.given["var-file"] == nil && engine.Args(c.planFlags, "var-file") == nil {
		c.given["var-file"] = found.VarFiles
	}
	// With no lock file to tell, terraform is tried first.
	lock, _ := os.ReadFile(paths.Resolve(found.Dir, lockfile.Name))
	if c.value("engine") == "" && c.program == engine.Tofu && lockfile.Engine(lock) != engine.Tofu {
		c.given["engine"] = []string{engine.Tofu}
	}
	if planned := found.Workspace(); planned != engine.LayoutOf(found.Dir, options.Env).Workspace {
		c.workspace = planned
	}
	c.unseen = unseenVariables(found)
	if c.unseen != nil && found.Path != "" {
		c.given["plan"] = []string{found.Path}
	}
	return c
}

// unseenVariables names those that no file gives, nor a flag or the environment of this run.
func unseenVariables(c *diagnose.Case) (names []string) {
	for _, name := range slices.Sorted(maps.Keys(c.Evidence.Arrivals)) {
		if c.Evidence.Now.Inputs[name].Outside && c.Evidence.Arrivals[name].Route.Way == receipt.ByFlagOrEnvironment {
			names = append(names, name)
		}
	}
	return names
}

// setFolders keeps the spelling of a --dir that names the absolute folder dir.
func (c commandLines) setFolders(dir string, options gather.Options) {
	if here, _ := os.Getwd(); paths.Resolve(here, cmp.Or(c.value("dir"), ".")) != dir {
		c.given["dir"] = []string{paths.Relative(here, dir)}
	}
	for name, value := range map[string]string{"base-dir": options.BaseDir, "receipt": options.Receipt} {
		if delete(c.given, name); value != "" {
			c.given[name] = []string{value}
		}
	}
}

// ownCommands is for a folder that this run planned, where no case tells the secrets.
func (f *flags) ownCommands() commandLines {
	c := f.commands
	c.given = maps.Clone(c.given)
	dir, _ := filepath.Abs(f.Dir)
	c.setFolders(dir, f.Options)
	return c
}

// use takes the engine that was found, unless one was named.
func (c *commandLines) use(workspace *engine.Workspace) {
	if c.value("engine") == "" && !workspace.IsTerragrunt() {
		c.program = workspace.Name
	}
	c.early = workspace.EarlyVariables("state", engine.Args(c.variables)) != nil
}

func (c commandLines) value(flag string) string { return cmp.Or(c.given[flag]...) }

// Own spells one of planblame's commands, with those of the flags that it takes.
func (c commandLines) Own(name string, arguments ...string) string {
	all := append([]string{"planblame", name}, arguments...)
	for _, flag := range c.takes[name] {
		for _, value := range c.given[flag] {
			all = append(all, "--"+flag, value)
		}
	}
	line := c.line(all)
	if !slices.Contains(c.takes[name], "var-file") {
		return line
	}
	// Only apply repeats a plan of a part, or one without a refresh.
	flags := slices.DeleteFunc(slices.Clone(c.planFlags), func(flag engine.Flag) bool { return name != "apply" && isPartial(flag) })
	spelled := c.spell(flags)
	if c.given["plan"] == nil || !slices.Contains(c.takes[name], "plan") {
		spelled = append(spelled, c.unseenFlags()...)
	}
	if spelled != nil {
		line += " -- " + strings.Join(spelled, " ")
	}
	return line
}

func isPartial(flag engine.Flag) bool {
	return slices.Contains(narrowingFlags, flag.Name) || slices.Contains([]string{"refresh", "refresh-only"}, flag.Name)
}

// spell quotes the engine's flags. The shell has to supply a variable that may be a secret.
func (c commandLines) spell(flags []engine.Flag) (spelled []string) {
	for _, flag := range flags {
		if name, value, _ := strings.Cut(flag.Value, "="); flag.Name == "var" && c.mayBeSecret(name, value) {
			spelled = append(spelled, fromEnvironment(name))
		} else {
			spelled = append(spelled, words.Shell(flag.String()))
		}
	}
	return spelled
}

func (c commandLines) unseenFlags() (spelled []string) {
	for _, name := range c.unseen {
		spelled = append(spelled, fromEnvironment(name))
	}
	return spelled
}

// opaque matches what may be a provider's credential, which nothing in a plan marks.
var opaque = regexp.MustCompile(`[A-Za-z0-9+]{16}`)

func (c commandLines) mayBeSecret(name, value string) bool {
	if c.secrets == nil || secret.Name(name) || opaque.MatchString(value) {
		return true
	}
	return c.secrets.Holds(value) || c.secrets.RedactLine(value) != value
}

var notInShellName = regexp.MustCompile(`\W`)

// fromEnvironment spells a -var at which a shell stops unless the value is exported.
func fromEnvironment(name string) string {
	return words.Shell("-var="+name+"=") + `"${TF_VAR_` + notInShellName.ReplaceAllString(name, "_") + `:?}"`
}

// Engine spells one of the engine's commands, with the variables that it needs.
func (c commandLines) Engine(command []string, operands ...string) string {
	all := []string{c.program}
	switch dir := c.value("dir"); {
	case dir == "":
	case c.program == terragrunt:
		all = append(all, "--working-dir", dir)
	default:
		all = append(all, "-chdir="+dir)
	}
	spelled := []string{c.line(append(all, command...))}
	if command[0] == "apply" {
		spelled = slices.Concat(spelled, c.spell(c.variables), c.unseenFlags())
	} else if c.early {
		spelled = slices.Concat(spelled, c.spell(c.variables))
	}
	for _, operand := range operands {
		spelled = append(spelled, words.Shell(operand))
	}
	return strings.Join(spelled, " ")
}

func (c commandLines) line(all []string) string {
	for i, word := range all {
		all[i] = words.Shell(word)
	}
	if c.workspace != "" {
		all = slices.Insert(all, 0, "TF_WORKSPACE="+words.Shell(c.workspace))
	}
	return strings.Join(all, " ")
}
