package provider

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/provider/plugin"
	"github.com/planblame/planblame/internal/provider/sandbox"
)

const (
	setupTimeout       = 2 * time.Minute
	defaultCallTimeout = 10 * time.Second
)

// errCallsAPI is the error of a plan that failed after the provider tried the network.
var errCallsAPI = errors.New("the provider calls its API to plan this")

// worker runs one provider process, one call at a time, so that a crash has
// one suspect. It starts the process again whenever it is gone.
type worker struct {
	prober     *Prober
	box        *sandbox.Sandbox
	client     *plugin.Client
	configured bool
	schema     *plugin.Schema
	settings   *settings
}

// start makes sure that the process runs and that its schema is known.
func (w *worker) start(ctx context.Context) (err error) {
	if w.client != nil {
		return nil
	}
	if w.box == nil {
		if w.box, err = sandbox.New(); err != nil {
			return err
		}
	}
	p := w.prober
	if w.client, err = plugin.Start(p.lifetime, p.binary, w.box.Dir, w.box.Env()); err != nil {
		return fmt.Errorf("%s did not start as a provider (%s); name a terraform-provider-* binary for this platform that speaks plugin protocol 5 or 6", p.binary, plan.Quote(err.Error()))
	}
	ctx, cancel := context.WithTimeout(ctx, setupTimeout)
	defer cancel()
	p.calls.Add(1)
	if w.schema, err = w.client.Schema(ctx); err != nil {
		w.stop()
		return fmt.Errorf("%s gave no schema: %s", p.binary, plan.Quote(err.Error()))
	}
	if w.settings, err = newSettings(w.schema, p.given); err != nil {
		w.stop()
	}
	return err
}

// ready makes sure that the process runs and is configured.
func (w *worker) ready(ctx context.Context) error {
	if err := w.start(ctx); err != nil || w.configured {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, setupTimeout)
	defer cancel()
	w.prober.calls.Add(1)
	if err := w.client.Configure(ctx, w.settings.schema, w.settings.value); err != nil {
		w.stop()
		return fmt.Errorf("%s could not be configured: %s; give it made-up settings that need no network with %s FILE",
			w.prober.binary, plan.Quote(w.settings.redact(err.Error())), settingsFile)
	}
	w.configured = true
	return nil
}

// call runs one call on a ready worker. Its error is a plugin.Rejection,
// plugin.ErrCrashed, errCallsAPI or the context's.
func (w *worker) call(ctx context.Context, do func(context.Context, *plugin.Client) error) error {
	ctx, cancel := context.WithTimeout(ctx, w.prober.callTimeout)
	defer cancel()
	refused := w.box.Refused()
	w.prober.calls.Add(1)
	err := do(ctx, w.client)
	if _, rejected := errors.AsType[plugin.Rejection](err); err != nil && !rejected {
		w.stop()
	}
	if err != nil && w.box.Refused() > refused {
		return fmt.Errorf("%w: %w", errCallsAPI, err)
	}
	return err
}

func (w *worker) stop() {
	if w.client != nil {
		w.client.Close()
	}
	w.client, w.configured = nil, false
}

func (w *worker) close() error {
	w.stop()
	if w.box == nil {
		return nil
	}
	return w.box.Close()
}
