package audit

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/diagnose/gather"
	"github.com/planblame/planblame/internal/engine"
	"github.com/planblame/planblame/internal/folders"
	"github.com/planblame/planblame/internal/lockfile"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/plan/planjson"
	"github.com/planblame/planblame/internal/provider"
	"github.com/planblame/planblame/internal/provider/facts"
	"github.com/planblame/planblame/internal/secret"
)

// Evidence is all that an audit goes by.
type Evidence struct {
	// Now evaluates the configuration over State.
	Now     *config.Evaluator
	State   *plan.State
	Secrets *secret.Set
	// Facts holds what probing showed of each block's type, by block address.
	Facts map[plan.Address]facts.Resource
	// Unlocked lists the providers in use that no committed lock file holds.
	Unlocked []string
}

// OpenProber opens the binary of the provider with that address.
type OpenProber func(address, binary string) (*provider.Prober, error)

// collect probes the installed providers for the types in a pulled state.
// A provider that cannot be probed leaves a note, unless that goes for all.
func collect(ctx context.Context, c *gather.Dossier, workspace *engine.Workspace, state []byte, open OpenProber) (e Evidence, notes []string, err error) {
	e = Evidence{Now: c.Evidence.Now, State: c.Plan.State, Secrets: c.Secrets, Facts: map[plan.Address]facts.Resource{}}
	blocks := map[string][]plan.Address{}
	for block, address := range planjson.StateProviders(state) {
		if !lockfile.IsBuiltIn(address) {
			address = lockfile.Counterpart(address, c.Config().Providers)
			blocks[address] = append(blocks[address], block)
		}
	}
	if e.State == nil || len(e.State.Objects) == 0 {
		e.State, notes = &plan.State{}, []string{"The state is empty, so there is nothing to replace yet. Check the workspace, or audit after the first apply."}
	}
	binaries, err := workspace.ProviderBinaries()
	if err != nil {
		return e, nil, err
	}
	for _, address := range slices.Sorted(maps.Keys(blocks)) {
		binary := binaries[address]
		if binary == "" && c.Config().Providers[address] == "" {
			binary = unlockedBinary(workspace, address)
		}
		if binary == "" {
			notes = append(notes, fmt.Sprintf("%s is not installed, so its resources were not audited. Run `%s init`.", address, workspace.Name))
		} else if err := probeBlocks(ctx, open, address, binary, blocks[address], e.Facts); err != nil {
			notes = append(notes, fmt.Sprintf("Resources of %s were not audited (it may need --provider-config %s=FILE): %v", address, path.Base(address), err))
		}
	}
	if len(blocks) > 0 && len(e.Facts) == 0 {
		return e, nil, errors.New("nothing could be audited.\n" + strings.Join(notes, "\n"))
	}
	e.Unlocked = unlocked(c, slices.Collect(maps.Keys(blocks)))
	return e, notes, ctx.Err()
}

// unlocked returns the providers that no committed lock file holds.
func unlocked(c *gather.Dossier, inState []string) []string {
	locked := c.Config().Providers
	providers := slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(inState, maps.Keys(locked)))))
	if c.Checkout != nil && !c.Checkout.Repo.Tracks(c.Checkout.FromTop(lockfile.Name)) {
		return providers
	}
	return slices.DeleteFunc(providers, func(address string) bool { return locked[address] != "" })
}

// unlockedBinary returns the one installed version of a provider, or "".
func unlockedBinary(workspace *engine.Workspace, address string) string {
	for _, folder := range []string{folders.Providers, folders.OldProviders} {
		root := filepath.Join(workspace.DataDir(), folder)
		if versions, _ := os.ReadDir(filepath.Join(root, filepath.FromSlash(address))); len(versions) == 1 {
			binary, _ := engine.ProviderBinary(root, address, versions[0].Name())
			return binary
		}
	}
	return ""
}

// probeBlocks adds the facts of each block's type to known.
func probeBlocks(ctx context.Context, open OpenProber, address, binary string, blocks []plan.Address, known map[plan.Address]facts.Resource) error {
	prober, err := open(address, binary)
	if err != nil {
		return err
	}
	types := map[plan.Address]string{}
	for _, block := range blocks {
		if instance, _ := block.Parse(); prober.Has(instance.Type) {
			types[block] = instance.Type
		}
	}
	if len(types) == 0 {
		return errors.Join(errors.New("this version has none of their types"), prober.Close())
	}
	probed, err := prober.Probe(ctx, slices.Compact(slices.Sorted(maps.Values(types)))...)
	for block, name := range types {
		if err == nil {
			known[block] = probed.Resources[name]
		}
	}
	return errors.Join(err, prober.Close())
}
