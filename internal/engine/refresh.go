package engine

import (
	"slices"

	"github.com/planblame/planblame/internal/engine/process"
)

// SkipsRefresh reports whether a plan gets -refresh=false, also from the environment.
func SkipsRefresh(env process.Env, planFlags []string) bool {
	return slices.Contains((&Workspace{env: env}).pick(planFlags, "refresh"), "-refresh=false")
}
