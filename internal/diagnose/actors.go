package diagnose

import "context"

// attribute finds who made the changes that nobody asked for.
func (c *Case) attribute(ctx context.Context) error { return ctx.Err() }
