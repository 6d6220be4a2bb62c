package facts

import (
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
)

// Readers returns the managed objects whose arguments read an object, by the configuration alone.
func (s *Scene) Readers(address plan.Address) []*config.Instance {
	if s.readers == nil {
		s.readers = map[plan.Address][]*config.Instance{}
		for _, instance := range s.Now.Instances() {
			if instance.Address.Data {
				continue
			}
			for _, read := range instance.Reads().Of(config.ReadsObject) {
				s.readers[read.Address] = append(s.readers[read.Address], instance)
			}
		}
	}
	return s.readers[address]
}
