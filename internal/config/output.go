package config

// Output returns a root output of the same version of the configuration, as an
// instance whose argument is "value". Its Block is nil if there is no such output.
func (i *Instance) Output(name string) *Instance {
	root := i.scope.root
	output := &Instance{Presence: Absent, Block: root.module.Outputs[name], scope: root}
	if output.Block != nil {
		output.Presence, output.Location = Present, output.Block.Location
	}
	return output
}
