// Package provider learns from a provider's binary what its schema does not
// say: each argument's default, and whether changing it forces replacement.
// It asks for plans of made-up objects, with no cloud and no credentials.
package provider

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/agext/levenshtein"
	"golang.org/x/sync/errgroup"

	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/provider/facts"
)

const (
	// maxWorkers bounds memory: a large provider takes hundreds of megabytes.
	maxWorkers = 8
	// typesPerWorker is about how many types repay the start of another process.
	typesPerWorker = 32
	// typesEntry is the cache's name for the list of types, which no type can have.
	typesEntry = ""
)

// Options adjusts Open. The zero value works for google, aws and azurerm.
type Options struct {
	// Config holds the provider's settings, in HCL or JSON.
	Config []byte
	// CacheDir defaults to a folder below os.UserCacheDir.
	CacheDir string
	// Progress, if set, is called after each type that was not cached, never concurrently.
	Progress func(done, total int)
	// CallTimeout is how long one plan may take. It defaults to ten seconds.
	CallTimeout time.Duration
}

// Prober probes one binary. It is safe for concurrent use.
type Prober struct {
	binary      string
	given       plan.Value
	cache       cache
	types       []string
	progress    func(done, total int)
	callTimeout time.Duration
	calls       atomic.Int64

	// lifetime is the context of every process.
	lifetime context.Context
	end      context.CancelFunc

	mu      sync.Mutex // held while the workers are in use
	workers []*worker
}

// Open prepares to probe a provider binary, and runs it only if the cache does
// not know it. Close the Prober. Cancelling ctx, or that of a Probe, ends its
// processes for good.
func Open(ctx context.Context, binary string, options Options) (*Prober, error) {
	p := &Prober{progress: options.Progress, callTimeout: cmp.Or(options.CallTimeout, defaultCallTimeout)}
	var err error
	if p.binary, err = findBinary(binary); err != nil {
		return nil, err
	}
	if p.given, err = parseSettings(options.Config); err != nil {
		return nil, err
	}
	if p.cache, err = openCache(options.CacheDir, p.binary, options.Config); err != nil {
		return nil, err
	}
	p.cache.index(p.binary)
	p.lifetime, p.end = context.WithCancel(ctx)
	if p.cache.load(typesEntry, &p.types) {
		return p, nil
	}
	p.hire(1)
	first := p.workers[0]
	if err := first.start(ctx); err != nil {
		return nil, errors.Join(cmp.Or(ctx.Err(), err), p.Close())
	}
	p.types = first.schema.Types()
	p.cache.store(typesEntry, p.types)
	return p, nil
}

func findBinary(path string) (string, error) {
	const hint = "after `init`, provider binaries are below .terraform/providers"
	info, err := os.Stat(path)
	if err != nil {
		return "", fmt.Errorf("no provider binary: %w; %s", err, hint)
	}
	if !info.Mode().IsRegular() {
		return "", fmt.Errorf("%s is not a file: name the terraform-provider-* binary itself; %s", path, hint)
	}
	return filepath.Abs(path)
}

// Types returns the provider's resource types in order.
func (p *Prober) Types() []string { return slices.Clone(p.types) }

// Has reports whether the provider has that resource type.
func (p *Prober) Has(name string) bool {
	_, found := slices.BinarySearch(p.types, name)
	return found
}

// Calls returns how many plugin calls have been made.
func (p *Prober) Calls() int { return int(p.calls.Load()) }

// Probe returns the facts of the named types, or of all when none is named.
func (p *Prober) Probe(ctx context.Context, types ...string) (facts.Provider, error) {
	if len(types) == 0 {
		types = p.types
	}
	return p.probe(ctx, types)
}

func (p *Prober) probe(ctx context.Context, types []string) (facts.Provider, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	result := facts.Provider{Resources: map[string]facts.Resource{}}
	var missing []string
	for _, name := range slices.Compact(slices.Sorted(slices.Values(types))) {
		var resource facts.Resource
		switch {
		case !p.Has(name):
			return facts.Provider{}, p.unknownType(name)
		case p.cache.load(name, &resource):
			result.Resources[name] = resource
		default:
			missing = append(missing, name)
		}
	}
	defer context.AfterFunc(ctx, p.end)()
	if err := p.probeAll(ctx, missing, result); err != nil {
		return facts.Provider{}, cmp.Or(ctx.Err(), p.lifetime.Err(), err)
	}
	return result, nil
}

func (p *Prober) probeAll(ctx context.Context, types []string, result facts.Provider) error {
	queue := make(chan string, len(types))
	for _, name := range types {
		queue <- name
	}
	close(queue)
	var mu sync.Mutex
	done := 0
	record := func(name string, resource facts.Resource) {
		mu.Lock()
		defer mu.Unlock()
		result.Resources[name] = resource
		if done++; p.progress != nil {
			p.progress(done, len(types))
		}
	}
	count := min(runtime.GOMAXPROCS(0), maxWorkers, (len(types)+typesPerWorker-1)/typesPerWorker)
	p.hire(count)
	group, ctx := errgroup.WithContext(ctx)
	for _, w := range p.workers[:count] {
		group.Go(func() error {
			for name := range queue {
				resource, repeatable, err := probeType(ctx, w, name)
				if err != nil {
					return err
				}
				if repeatable {
					p.cache.store(name, resource)
				}
				record(name, resource)
			}
			return nil
		})
	}
	return group.Wait()
}

// hire makes sure of that many workers. Each starts its process when it is first used.
func (p *Prober) hire(count int) {
	for len(p.workers) < count {
		p.workers = append(p.workers, &worker{prober: p})
	}
}

func (p *Prober) unknownType(name string) error {
	message := fmt.Sprintf("%s has no resource type %s", filepath.Base(p.binary), plan.Quote(name))
	if len(p.types) == 0 {
		return errors.New(message + ", nor any other")
	}
	nearest := slices.MinFunc(p.types, func(a, b string) int {
		return levenshtein.Distance(name, a, nil) - levenshtein.Distance(name, b, nil)
	})
	return fmt.Errorf("%s; the nearest is %s", message, plan.Quote(nearest))
}

// Close ends the provider's processes and removes their folders.
func (p *Prober) Close() error {
	p.end()
	p.mu.Lock()
	defer p.mu.Unlock()
	var errs []error
	for _, w := range p.workers {
		errs = append(errs, w.close())
	}
	p.workers = nil
	return errors.Join(errs...)
}

// Compare probes two versions and returns facts.Diff of them, for the named
// types or for all. A type need be in only one of the two.
func Compare(ctx context.Context, older, newer *Prober, types ...string) ([]facts.Finding, error) {
	for _, name := range types {
		if !older.Has(name) && !newer.Has(name) {
			return nil, newer.unknownType(name)
		}
	}
	if len(types) == 0 {
		types = older.types
	}
	var shared, removed []string
	for _, name := range types {
		if older.Has(name) && newer.Has(name) {
			shared = append(shared, name)
		} else if older.Has(name) {
			removed = append(removed, name)
		}
	}
	before, err := older.probe(ctx, shared)
	if err != nil {
		return nil, err
	}
	after, err := newer.probe(ctx, shared)
	if err != nil {
		return nil, err
	}
	for _, name := range removed {
		before.Resources[name] = nil
	}
	return facts.Diff(before, after), nil
}
