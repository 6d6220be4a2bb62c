package config

// Config returns the configuration that declares the instance.
func (i *Instance) Config() *Config { return i.scope.Config }
