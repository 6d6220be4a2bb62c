package report

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// pairStacks returns each plan's counterpart among the earlier ones, or nil.
// A pipeline may keep each night's plans under another folder or name.
func pairStacks(plans, earlier []Plan) []*Plan {
	partners, taken := make([]*Plan, len(plans)), map[*Plan]bool{}
	for _, keysOf := range []func([]Plan) []string{namesWithDirs, planNames, ownDirs, namesBelowTheirFolder} {
		keys, earlierKeys := keysOf(plans), keysOf(earlier)
		for i, key := range keys {
			if partners[i] != nil || key == "" {
				continue
			}
			for j := range earlier {
				if p := &earlier[j]; key == earlierKeys[j] && !taken[p] && !plans[i].liesElsewhere(p) {
					partners[i], taken[p] = p, true
					break
				}
			}
		}
	}
	return partners
}

// liesElsewhere tells apart two stacks whose plans have one name, such as tfplan.
func (p *Plan) liesElsewhere(other *Plan) bool {
	return p.Dir != "" && other.Dir != "" && p.Dir != other.Dir && p.Name == other.Name
}

func keysBy(plans []Plan, key func(Plan) string) (keys []string) {
	for _, p := range plans {
		keys = append(keys, key(p))
	}
	return keys
}

func namesWithDirs(plans []Plan) []string {
	return keysBy(plans, func(p Plan) string { return p.Dir + "\x00" + p.Name })
}

func planNames(plans []Plan) []string {
	return keysBy(plans, func(p Plan) string { return path.Clean(filepath.ToSlash(p.Name)) })
}

// ownDirs leaves out a folder that several plans share, as workspaces do.
func ownDirs(plans []Plan) []string {
	counts := map[string]int{}
	for _, p := range plans {
		counts[p.Dir]++
	}
	return keysBy(plans, func(p Plan) string {
		if counts[p.Dir] > 1 {
			return ""
		}
		return p.Dir
	})
}

// namesBelowTheirFolder gives a lone plan the same key whatever its name.
func namesBelowTheirFolder(plans []Plan) []string {
	keys := planNames(plans)
	if len(keys) == 1 {
		return []string{"."}
	}
	for len(keys) > 0 {
		top, _, _ := strings.Cut(keys[0], "/")
		if slices.ContainsFunc(keys, func(key string) bool { return !strings.HasPrefix(key, top+"/") }) {
			break
		}
		for i := range keys {
			keys[i] = keys[i][len(top)+1:]
		}
	}
	return keys
}
