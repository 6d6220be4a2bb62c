package engine

import "strings"

// AppendUserAgent has the providers add a tag to their calls from now on, after the user's own.
func (w *Workspace) AppendUserAgent(tag string) {
	const variable = "TF_APPEND_USER_AGENT"
	w.env = w.env.With(variable, strings.TrimSpace(w.env.Get(variable)+" "+tag))
}
