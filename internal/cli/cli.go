// Package cli wires each command to its package: flags in, exit code out.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/planblame/planblame/internal/engine/process"
	"github.com/planblame/planblame/internal/report"
)

// The exit codes.
const (
	exitFine    = 0
	exitFailed  = 1
	exitBlocked = 2
)

// exitError ends a command that has already said why.
type exitError int

func (e exitError) Error() string { return fmt.Sprintf("exit code %d", int(e)) }

// version is set by the release build.
var version string

// Version returns the release's version, or that of the module it was installed from.
func Version() string {
	if info, ok := debug.ReadBuildInfo(); version == "" && ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return strings.TrimPrefix(info.Main.Version, "v")
	}
	return cmp.Or(version, "dev")
}

// app is what every command has: the streams and the environment.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	env            process.Env
}

// progress writes one line to stderr.
func (a *app) progress(format string, arguments ...any) {
	_, _ = fmt.Fprintln(a.stderr, report.Printable(fmt.Sprintf(format, arguments...)))
}

func (a *app) progressLines(text string) {
	for line := range strings.Lines(text) {
		a.progress("%s", strings.TrimSuffix(line, "\n"))
	}
}

// Main runs the process's command line and returns its exit code.
func Main() int {
	if os.Getenv("GOGC") == "" {
		paceCollector()
	}
	// Signals stay caught to the end, so that a second Ctrl-C cannot cut an apply
	// off or leave a scratch copy behind.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	// Ctrl-C ends the reader of a pipe too. A write to it must fail, and not end
	// the process before the receipt is written. Children would inherit Ignore.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	return Run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr, os.Environ())
}

// Run runs one command line and returns its exit code.
func Run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer, env []string) (code int) {
	a := &app{stdin: stdin, stdout: stdout, stderr: stderr, env: env}
	defer func() {
		// The runtime's own exit code for a panic is 2, which means "blocked" here.
		if recover() != nil {
			_, _ = fmt.Fprintf(stderr, "planblame: internal error; please report it with this trace:\n%s", debug.Stack())
			code = exitFailed
		}
	}()
	root := a.root()
	// The line that apply replaces spells this flag with one dash.
	if at := slices.Index(args, "-auto-approve"); at >= 0 && !slices.Contains(args[:at], "--") {
		args = slices.Replace(slices.Clone(args), at, at+1, "--auto-approve")
	}
	root.SetArgs(args)
	var exit exitError
	switch err := root.ExecuteContext(ctx); {
	case err == nil:
		return exitFine
	case errors.As(err, &exit):
		return int(exit)
	case ctx.Err() != nil:
		a.progress("planblame: interrupted")
	case errors.Is(err, syscall.EPIPE):
		// The reader, such as head, has seen enough.
	case strings.HasPrefix(err.Error(), "unknown command"):
		// cobra puts the nearest commands on further lines.
		a.progress("planblame: %s (`planblame --help` lists the commands)", strings.Join(strings.Fields(err.Error()), " "))
	default:
		for line := range strings.Lines("planblame: " + err.Error()) {
			a.progress("%s", strings.ReplaceAll(strings.TrimSuffix(line, "\n"), "\t", "  "))
		}
	}
	return exitFailed
}

// Root returns the command tree, for writing the manual page and completions.
func Root() *cobra.Command { return (&app{}).root() }

const helpTemplate = `{{if .HasExample}}Example:
{{.Example}}

{{end}}{{with (or .Long .Short)}}{{. | trimTrailingWhitespaces}}

{{end}}Usage:{{if .Runnable}}
  {{.UseLine}}{{end}}{{if .HasAvailableSubCommands}}
  {{.CommandPath}} COMMAND

Commands:{{range .Commands}}{{if .IsAvailableCommand}}
  {{rpad .Name .NamePadding}} {{.Short}}{{end}}{{end}}{{end}}{{if .HasAvailableLocalFlags}}

Flags:
{{.LocalFlags.FlagUsagesWrapped 80 | trimTrailingWhitespaces}}{{end}}
`

// Help lists the commands in the order in which people meet them.
func init() { cobra.EnableCommandSorting = false }

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "planblame",
		Short: "Say who asked for each change in a Terraform or OpenTofu plan",
		Long: `planblame says for each change in a Terraform or OpenTofu plan whether anybody
asked for it and what caused it. It blocks destruction that nobody asked for.

Exit codes: 0 fine, 1 could not do the job, 2 blocked.`,
		Example:       "  terraform plan -out=tfplan\n  planblame check tfplan",
		Version:       Version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetHelpTemplate(helpTemplate)
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help` (the engine's own flags go after --)", err, cmd.CommandPath())
	})
	root.AddCommand(
		a.explainCommand(),
		a.checkCommand(),
		a.applyCommand(),
		a.recordCommand(),
		a.approveCommand(),
		a.fixCommand(),
		a.patchCommand(),
		a.upgradeCommand(),
		a.bisectCommand(),
		a.auditCommand(),
		a.bugReportCommand(),
		a.commentCommand(),
		a.causesCommand(),
		a.providerCommand(),
	)
	addBuiltInCommands(root)
	return root
}

// addBuiltInCommands adds cobra's own commands early, to give them examples.
func addBuiltInCommands(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for words, example := range map[string]string{
		"help":                  "planblame help explain",
		"completion":            "source <(planblame completion bash)",
		"completion bash":       "source <(planblame completion bash)",
		"completion zsh":        "source <(planblame completion zsh)",
		"completion fish":       "planblame completion fish | source",
		"completion powershell": "planblame completion powershell | Out-String | Invoke-Expression",
	} {
		cmd, _, _ := root.Find(strings.Fields(words))
		cmd.Example, cmd.Long = "  "+example, ""
	}
}
