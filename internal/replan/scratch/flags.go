package scratch

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/planblame/planblame/internal/engine"
)

const (
	writesFiles = "an experiment writes nothing outside its copy"
	ownState    = "an experiment plans on its own copy of the backend's state"
)

// refused gives the reason against each flag that an experiment cannot take.
var refused = map[string]string{
	"out":                 writesFiles,
	"generate-config-out": writesFiles,
	"json-into":           writesFiles,
	"state":               ownState,
	"state-out":           ownState,
	"backup":              ownState,
	"chdir":               "--dir names the configuration",
	"refresh-only":        "such a plan has no changes to compare",
}

// ignored lists the flags that make no difference to an experiment.
var ignored = []string{"lock", "lock-timeout", "input", "json", "no-color", "detailed-exitcode", "refresh"}

// planFlags returns the flags of the environment and the user's own.
func planFlags(user *engine.Workspace, args []string) ([]engine.Flag, error) {
	given, err := engine.ParseFlags(args)
	if err != nil {
		return nil, err
	}
	for _, flag := range given {
		if reason, ok := refused[flag.Name]; ok {
			return nil, fmt.Errorf("cannot plan again with -%s, since %s; leave it out", flag.Name, reason)
		}
		if on, _ := strconv.ParseBool(flag.Value); flag.Name == "refresh" && flag.Value != "" && !on {
			return nil, fmt.Errorf("cannot plan again with %s, since only a refresh shows what the provider reads; leave it out", flag)
		}
	}
	hidden, err := user.EnvFlags("plan")
	if err != nil {
		return nil, err
	}
	return usable(slices.Concat(hidden, given))
}

// usable drops the flags that an experiment cannot take: those of the
// environment and of Terragrunt were not written with experiments in mind.
// Without -state, though, it would plan on another state than the user does.
func usable(flags []engine.Flag) ([]engine.Flag, error) {
	if len(engine.Args(flags, "state")) > 0 {
		return nil, fmt.Errorf("cannot plan again with the -state in TF_CLI_ARGS* or extra_arguments, since %s; "+
			"give the path in a local backend", ownState)
	}
	return slices.DeleteFunc(flags, func(flag engine.Flag) bool {
		return refused[flag.Name] != "" || slices.Contains(ignored, flag.Name)
	}), nil
}

func namesFile(flag engine.Flag) bool {
	return flag.Name == "var-file" || flag.Name == "target-file" || flag.Name == "exclude-file"
}
