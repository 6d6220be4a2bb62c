package planjson

import "github.com/planblame/planblame/internal/plan"

// ReadOutputs returns the root outputs that a plan's JSON changes, by name. Their
// Before and After are the output's own values.
func ReadOutputs(data []byte) (map[string]*plan.Change, error) {
	outputs := map[string]*plan.Change{}
	err := walkBytes(data, func(w *walker) {
		d := document{walker: w}
		d.object(func(section []byte) {
			if string(section) != "output_changes" {
				d.skipLarge(1)
				return
			}
			d.object(func(key []byte) {
				name := string(key)
				var e entry
				if d.change(&e); e.Action != noOp {
					outputs[name] = e.decode()
				}
			})
		})
	})
	return outputs, err
}
