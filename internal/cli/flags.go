package cli

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/planblame/planblame/internal/diagnose/gather"
	"github.com/planblame/planblame/internal/engine"
	"github.com/planblame/planblame/internal/gate"
	"github.com/planblame/planblame/internal/paths"
	"github.com/planblame/planblame/internal/report"
)

// flags holds the shared flags. Each is defined once, in add, so it means the
// same in every command that takes it.
type flags struct {
	gather.Options
	engine, savedPlan string
	run, prove        bool
	// proveIfBlocked means that --prove was neither given nor declined.
	proveIfBlocked bool
	format         string
	formats        []string
	commands       commandLines
}

// Groups of shared flags.
var (
	folderFlags = []string{"dir", "var-file", "engine"}
	baseFlags   = []string{"base", "base-dir", "receipt"}
	gateFlags   = []string{"policy", "enforce", "fail-on", "approve"}
	driftFlags  = []string{"audit-log", "ask-cloud", "since"}
	planSources = []string{"run", "saved-plan", "log"}
)

func (f *flags) add(cmd *cobra.Command, groups ...[]string) {
	set := cmd.Flags()
	set.SortFlags = false
	for _, name := range slices.Concat(groups...) {
		switch name {
		case "dir":
			set.StringVar(&f.Dir, name, "", "the configuration's `folder` (default: the current one)")
		case "var-file":
			set.StringArrayVar(&f.VarFiles, name, nil, "a variable `file` that the plan uses; repeatable")
		case "engine":
			set.StringVar(&f.engine, name, "", "terraform, tofu, terragrunt, or the `path` of one (default: found from the plan and the lock file)")
		case "base":
			set.StringVar(&f.Base, name, "", "the git `revision` that was last applied")
		case "base-dir":
			set.StringVar(&f.BaseDir, name, "", "a `folder` with the configuration as last applied")
		case "receipt":
			set.StringVar(&f.Receipt, name, "", "the receipt's `file` (default: under .planblame/)")
		case "policy":
			set.StringVar(&f.Policy, name, "", "the policy `file` (default: the nearest .planblame.hcl)")
		case "enforce":
			set.StringArrayVar(&f.Enforce, name, nil, "a policy `file` from outside the repository, which the repository's own cannot loosen; repeatable, and adds to $PLANBLAME_ENFORCE")
		case "receipt-in-state":
			set.BoolVar(&f.ReceiptInState, name, false, "keep the receipt in the state, where every check of a saved plan finds it")
		case "fail-on":
			set.StringVar(&f.FailOn, name, "", "`what` to block when nobody asked for it: destroy (the default) or change")
		case "approve":
			set.StringSliceVar(&f.Approve, name, nil, "let the change with this `fingerprint` through; repeatable")
		case "run":
			set.BoolVar(&f.run, name, false, "plan the folder, in place of a PLAN")
		case "saved-plan":
			set.StringVar(&f.savedPlan, name, "", "the saved plan `file` that the JSON was made from")
		case "log":
			set.StringArrayVar(&f.Logs, name, nil, "a debug log `file` of a plan or apply; repeatable")
		case "prove":
			set.BoolVar(&f.prove, name, false, "settle verdicts by planning the base too, in a scratch copy (apply and --run do when that would settle something blocked, unless --prove=false)")
		case "audit-log":
			set.StringArrayVar(&f.AuditLogs, name, nil, "a `file` or folder of a cloud's audit events, to name who made the drift; repeatable")
		case "ask-cloud":
			set.BoolVar(&f.AskCloud, name, false, "ask the cloud for those events, read-only, through your own aws, gcloud or az")
		case "since":
			set.StringVar(&f.Since, name, "", "an earlier JSON `report`, to tell what is new")
		default:
			panic("no shared flag is named " + name)
		}
	}
}

// addFormat adds --format; the first format is the default.
func (f *flags) addFormat(cmd *cobra.Command, formats ...string) {
	f.formats = formats
	cmd.Flags().StringVar(&f.format, "format", formats[0], "the output's `format`: "+strings.Join(formats, ", "))
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(formats, cobra.ShellCompDirectiveNoFileComp))
}

// parse checks the flags, takes the engine's flags off args, and returns the rest.
func (f *flags) parse(a *app, cmd *cobra.Command, args []string) ([]string, error) {
	f.Env, f.Now = a.env, time.Now()
	if f.formats != nil && !slices.Contains(f.formats, f.format) {
		return nil, fmt.Errorf("--format %s is not known here; use one of %s", f.format, strings.Join(f.formats, ", "))
	}
	if err := gate.CheckFailOn(cmp.Or(f.FailOn, gate.FailOnDestroy)); err != nil {
		return nil, fmt.Errorf("--fail-on: %w", err)
	}
	for _, name := range []string{"dir", "base", "base-dir", "receipt", "policy", "fail-on", "saved-plan", "since"} {
		if flag := cmd.Flags().Lookup(name); flag != nil && flag.Changed && flag.Value.String() == "" {
			a.progress("planblame: --%s is empty, as when a variable is not set, so it counts as not given", name)
		}
	}
	// After "--", what starts with a dash is for the engine, unless a file has that name.
	if dash := cmd.ArgsLenAtDash(); dash >= 0 && dash < len(args) && len(args[dash]) > 1 && args[dash][0] == '-' && !paths.Exists(args[dash]) {
		args, f.PlanFlags = args[:dash], args[dash:]
	}
	given, err := engine.ParseFlags(f.PlanFlags)
	if err != nil {
		return nil, err
	}
	f.commands = newCommandLines(cmd, given, a.env)
	for _, name := range slices.Backward(f.VarFiles) {
		if inDir := filepath.Join(f.Dir, name); !filepath.IsAbs(name) && !paths.Exists(inDir) {
			name, _ = filepath.Abs(name)
		}
		f.PlanFlags = slices.Insert(f.PlanFlags, 0, "-var-file="+name)
	}
	for _, flag := range given {
		if flag.Name == "var-file" {
			f.VarFiles = append(f.VarFiles, flag.Value)
		}
	}
	f.Planned, f.proveIfBlocked = f.Planned || f.run, !cmd.Flags().Changed("prove")
	return args, nil
}

func (f *flags) addReportFormat(cmd *cobra.Command) { f.addFormat(cmd, report.Formats...) }

// takes checks the number of arguments before any "--". what names them.
func takes(n int, what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) == n {
			return nil
		}
		if flagsFollow := cmd.ArgsLenAtDash() == n && len(args[n]) > 1 && args[n][0] == '-'; flagsFollow {
			return nil
		}
		return fmt.Errorf("%s takes %s; see `%s --help`", cmd.Name(), what, cmd.CommandPath())
	}
}
