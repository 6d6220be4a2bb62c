package cli

import (
	"context"
	"io"
)

// interruptible lets Ctrl-C end a read from a pipe that never closes.
func interruptible(ctx context.Context, r io.Reader) io.Reader {
	return &lazyPipe{ctx: ctx, from: r}
}

type lazyPipe struct {
	ctx  context.Context //nolint:containedctx // Read has none
	from io.Reader
	out  *io.PipeReader
}

func (p *lazyPipe) Read(buffer []byte) (int, error) {
	if p.out == nil {
		out, in := io.Pipe()
		p.out = out
		context.AfterFunc(p.ctx, func() { in.CloseWithError(p.ctx.Err()) })
		go func() {
			_, err := io.Copy(in, p.from)
			in.CloseWithError(err)
		}()
	}
	return p.out.Read(buffer)
}
