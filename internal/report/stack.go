package report

import "cmp"

// label tells a plan from the report's others: by its name, or by its stack where the name is shared.
func (r Report) label(p *Plan) string {
	sharing := 0
	for i := range r.Plans {
		if r.Plans[i].Name == p.Name {
			sharing++
		}
	}
	if sharing == 1 {
		return p.Name
	}
	return cmp.Or(p.Stack, p.Dir, p.Name)
}
