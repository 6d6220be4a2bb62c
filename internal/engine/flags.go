package engine

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mattn/go-shellwords"

	"github.com/planblame/planblame/internal/engine/process"
)

// Flag is one of the engine's command-line flags, its name without dashes.
type Flag struct {
	Name, Value string
}

func (f Flag) String() string {
	if f.Value == "" && !slices.Contains(valued, f.Name) {
		return "-" + f.Name
	}
	return "-" + f.Name + "=" + f.Value
}

// valued lists the flags whose value may be the next argument.
var valued = []string{
	"backend-config", "backup", "deprecation", "exclude", "exclude-file", "from-module", "generate-config-out", "invoke",
	"json-into", "lock-timeout", "lockfile", "out", "parallelism", "plugin-dir", "replace", "state", "state-out",
	"target", "target-file", "test-directory", "var", "var-file",
}

// ParseFlags reads the arguments of plan, apply or init, in any of their spellings.
func ParseFlags(args []string) ([]Flag, error) {
	var flags []Flag
	for i := 0; i < len(args); i++ {
		name, value, joined := strings.Cut(strings.TrimLeft(args[i], "-"), "=")
		if !strings.HasPrefix(args[i], "-") || name == "" {
			// The argument itself may be half of a badly quoted secret.
			return nil, fmt.Errorf("argument %d for the engine is not a flag; write each as -name=value", i+1)
		}
		if !joined && slices.Contains(valued, name) {
			if i++; i == len(args) {
				return nil, fmt.Errorf("the engine's flag -%s needs a value", name)
			}
			value = args[i]
		}
		flags = append(flags, Flag{name, value})
	}
	return flags, nil
}

// Args spells the flags that have one of the names, or all when none is given.
func Args(flags []Flag, names ...string) []string {
	var args []string
	for _, flag := range flags {
		if len(names) == 0 || slices.Contains(names, flag.Name) {
			args = append(args, flag.String())
		}
	}
	return args
}

// EnvFlags returns what TF_CLI_ARGS and TF_CLI_ARGS_verb add to a subcommand.
func (w *Workspace) EnvFlags(verb string) ([]Flag, error) { return envFlags(w.env, verb) }

func envFlags(env process.Env, verb string) ([]Flag, error) {
	var flags []Flag
	for _, name := range []string{"TF_CLI_ARGS_" + verb, "TF_CLI_ARGS"} {
		words, err := shellwords.Parse(env.Get(name))
		if err != nil {
			return nil, fmt.Errorf("%s: %w; check its quotes", name, err)
		}
		parsed, err := ParseFlags(words)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		flags = append(flags, parsed...)
	}
	return flags, nil
}

// HasPlanFlag reports whether a plan gets one of those flags, also from the environment.
func HasPlanFlag(env process.Env, planFlags []string, names ...string) bool {
	return slices.ContainsFunc((&Workspace{env: env}).pick(planFlags, names...), func(flag string) bool { return !strings.HasSuffix(flag, "=false") })
}

// PluginDirs returns the folders that the environment gives init with
// -plugin-dir, as seen from dir. They displace every other source of providers.
func PluginDirs(dir string, env process.Env) (dirs []string) {
	flags, _ := envFlags(env, "init") // Left for init to report.
	for _, flag := range flags {
		if flag.Name == "plugin-dir" && filepath.IsAbs(flag.Value) {
			dirs = append(dirs, flag.Value)
		} else if flag.Name == "plugin-dir" {
			dirs = append(dirs, filepath.Join(dir, flag.Value))
		}
	}
	return dirs
}

// EarlyVariables returns the -var and -var-file flags of a plan if the engine
// needs them in another subcommand too: variables can choose modules, and in
// OpenTofu also the backend and encryption keys.
func (w *Workspace) EarlyVariables(verb string, planFlags []string) []string {
	terraformNeedsThem := w.is(Terraform, "1.15") && verb != "show" && verb != "workspace"
	if terraformNeedsThem || w.is(Tofu, "1.8") {
		return w.pick(planFlags, "var", "var-file")
	}
	return nil
}

// pick returns the named flags of a plan, those from the environment included.
// Flags that cannot be read are left for the plan itself to report.
func (w *Workspace) pick(planFlags []string, names ...string) []string {
	hidden, _ := w.EnvFlags("plan")
	given, _ := ParseFlags(planFlags)
	return Args(slices.Concat(hidden, given), names...)
}
