package fix

import (
	"strings"

	"github.com/planblame/planblame/internal/plan"
)

// steps is an address, cut wherever what a moved block names may end: after a
// call, a resource or a key.
type steps []string

func stepsOf(instance plan.Instance) (s steps) {
	add := func(name string, key plan.Key) {
		if s = append(s, name); key != "" {
			s = append(s, key.String())
		}
	}
	for _, call := range instance.Module {
		add("module."+call.Name, call.Key)
	}
	add(instance.Resource(), instance.Key)
	return s
}

func isKey(step string) bool { return strings.HasPrefix(step, "[") }

func (s steps) String() string {
	var b strings.Builder
	for i, step := range s {
		if i > 0 && !isKey(step) {
			b.WriteByte('.')
		}
		b.WriteString(step)
	}
	return b.String()
}

// commonTail counts the last steps that two addresses share, short of a whole one.
func commonTail(a, b steps) (n int) {
	for n < min(len(a), len(b))-1 && a[len(a)-1-n] == b[len(b)-1-n] {
		n++
	}
	return n
}

// widener returns a function that gives the widest addresses which a rename can be
// written with: those of a module or a resource that moves whole, to a free place.
func (s *Situation) widener(renames []rename) func(rename) (from, to steps) {
	// These tell, for each start of an address, what is at or below it.
	declared, stored, renamed, along := map[string]bool{}, map[string]bool{}, map[string]int{}, map[Move]int{}
	note := func(address plan.Address, isDeclared, isStored bool) {
		all := stepsOf(s.instance(address).Address)
		for n := range all {
			start := all[:n+1].String()
			declared[start], stored[start] = declared[start] || isDeclared, stored[start] || isStored
		}
	}
	for _, address := range s.Plan.Unchanged {
		note(address, true, true)
	}
	for _, change := range s.Plan.Changes {
		note(change.Address, change.Action != plan.Delete, change.Action != plan.Create)
	}
	for _, r := range renames {
		from, to := stepsOf(r.from.Address), stepsOf(r.to.Address)
		for n := range from {
			renamed[from[:n+1].String()]++
		}
		for n := range commonTail(from, to) + 1 {
			along[Move{from[:len(from)-n].String(), to[:len(to)-n].String()}]++
		}
	}
	return func(r rename) (from, to steps) {
		from, to = stepsOf(r.from.Address), stepsOf(r.to.Address)
		for n := commonTail(from, to); n > 0; n-- {
			m := Move{from[:len(from)-n].String(), to[:len(to)-n].String()}
			if !declared[m.From] && !s.declares(from[:len(from)-n]) && !stored[m.To] && along[m] == renamed[m.From] {
				return from[:len(from)-n], to[:len(to)-n]
			}
		}
		return from, to
	}
}

// declares reports whether the configuration has the block that an address ends
// in, even if it has no instance.
func (s *Situation) declares(address steps) bool {
	last := len(address) - 1
	var calls []string
	for _, step := range address[:last] {
		if name, isCall := strings.CutPrefix(step, "module."); isCall {
			calls = append(calls, name)
		}
	}
	module := s.Now.Config.Module(strings.Join(calls, "."))
	if module == nil {
		return false
	}
	return module.Resources[address[last]] != nil || module.Calls[strings.TrimPrefix(address[last], "module.")] != nil
}
