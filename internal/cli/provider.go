package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/planblame/planblame/internal/provider"
	"github.com/planblame/planblame/internal/provider/facts"
	"github.com/planblame/planblame/internal/report"
	"github.com/planblame/planblame/internal/textfile"
)

func (a *app) providerCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "provider",
		Short:   "Learn defaults and forced replacement from provider binaries",
		Example: "  planblame provider diff OLD_BINARY NEW_BINARY",
		RunE: func(*cobra.Command, []string) error {
			return errors.New("provider takes the command probe or diff; see `planblame provider --help`")
		},
	}
	cmd.AddCommand(a.probeCommand(), a.diffCommand())
	return cmd
}

// probeFlags are the flags of the provider commands.
type probeFlags struct {
	flags
	types    []string
	settings string
}

func (f *probeFlags) addProbing(cmd *cobra.Command, formats ...string) {
	cmd.Flags().StringSliceVar(&f.types, "type", nil, "only this resource `type`; repeatable (default: all, which can take minutes)")
	cmd.Flags().StringVar(&f.settings, "provider-config", "", "a `file` with made-up provider settings, in HCL or JSON; google, aws and azurerm need none")
	f.addFormat(cmd, formats...)
}

func (a *app) probeCommand() *cobra.Command {
	var f probeFlags
	cmd := &cobra.Command{
		Use:   "probe BINARY [flags]",
		Short: "List each argument's default, and whether it forces replacement",
		Long: `Ask a provider's binary for each argument's default, and whether changing it
forces replacement. It needs no cloud and no credentials. After init, binaries
are below .terraform/providers.`,
		Example: "  planblame provider probe ./terraform-provider-google_v4.61.0 \\\n    --type google_vpc_access_connector",
		Args:    takes(1, "the path of one provider binary"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if _, err := f.parse(a, cmd, args); err != nil {
				return err
			}
			prober, err := a.prober(cmd.Context(), args[0], f.settings)
			if err != nil {
				return err
			}
			probed, err := prober.Probe(cmd.Context(), f.types...)
			if err := errors.Join(err, prober.Close()); err != nil {
				return err
			}
			return report.WriteProbe(a.stdout, probed, f.format)
		},
	}
	f.addProbing(cmd, "text", "json")
	return cmd
}

func (a *app) diffCommand() *cobra.Command {
	var f probeFlags
	cmd := &cobra.Command{
		Use:   "diff OLD NEW [flags]",
		Short: "Compare two binaries of a provider, destructive findings first",
		Long: `Compare the defaults and forced replacement of two binaries of a provider.
Exit with 2 if the new one can replace an object that the old one kept.`,
		Example: "  planblame provider diff ./terraform-provider-google_v4.60.2 \\\n    ./terraform-provider-google_v4.61.0",
		Args:    takes(2, "the paths of two provider binaries, the older first"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if _, err := f.parse(a, cmd, args); err != nil {
				return err
			}
			findings, err := a.compareBinaries(cmd.Context(), &f, args[0], args[1])
			if err != nil {
				return err
			}
			if err := report.WriteProviderDiff(a.stdout, findings, f.format); err != nil || facts.CountDestructive(findings) == 0 {
				return err
			}
			return exitError(exitBlocked)
		},
	}
	f.addProbing(cmd, "text", "json", "markdown")
	return cmd
}

func (a *app) compareBinaries(ctx context.Context, f *probeFlags, oldBinary, newBinary string) ([]facts.Finding, error) {
	older, err := a.prober(ctx, oldBinary, f.settings)
	if err != nil {
		return nil, err
	}
	newer, err := a.prober(ctx, newBinary, f.settings)
	if err != nil {
		return nil, errors.Join(err, older.Close())
	}
	findings, err := provider.Compare(ctx, older, newer, f.types...)
	return findings, errors.Join(err, older.Close(), newer.Close())
}

// probeProgressEvery keeps a long probe visibly alive, and a short one silent.
const probeProgressEvery = 5 * time.Second

// prober opens a binary. settings names a file, or is empty.
func (a *app) prober(ctx context.Context, binary, settings string) (*provider.Prober, error) {
	last := time.Now()
	options := provider.Options{Progress: func(done, total int) {
		if time.Since(last) >= probeProgressEvery {
			last = time.Now()
			a.progress("Probed %d of %d resource types", done, total)
		}
	}}
	if settings != "" {
		data, err := os.ReadFile(settings)
		if err != nil {
			return nil, fmt.Errorf("--provider-config: %w; give a file with the body of a provider block", err)
		}
		options.Config = textfile.Decode(data)
	}
	return provider.Open(ctx, binary, options)
}
