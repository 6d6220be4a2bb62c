// Package folders names the folders that the engines and Terragrunt keep beside a configuration.
package folders

import (
	"slices"
	"strings"
)

const (
	// Data is what init fills, unless DataVariable names another folder.
	Data         = ".terraform"
	DataVariable = "TF_DATA_DIR"
	// Workspaces holds the local states of the workspaces other than the default one.
	Workspaces = "terraform.tfstate.d"
	// LocalPlugins is where init looks for providers before it asks a registry.
	LocalPlugins = "terraform.d"

	// TerragruntCache is the folder of a unit in which Terragrunt runs the engine.
	TerragruntCache = ".terragrunt-cache"
	// TerragruntStack holds the units that a stack file generates.
	TerragruntStack = ".terragrunt-stack"
)

// The folders inside Data that hold downloads.
const (
	Modules   = "modules"
	Providers = "providers"
	// OldProviders takes the place of Providers before Terraform 0.14.
	OldProviders = "plugins"
)

// IsCache reports whether a folder of that name is one that init can fill again.
func IsCache(name string) bool { return name == Data || name == TerragruntCache }

// IsDownload reports whether a folder of that name, inside parent, holds what init downloaded.
func IsDownload(parent, name string) bool {
	return parent == Data && slices.Contains([]string{Modules, Providers, OldProviders}, name)
}

// InCache reports whether a slash path leads through a cache.
func InCache(path string) bool { return slices.ContainsFunc(strings.Split(path, "/"), IsCache) }

// Through reports whether a slash path leads through a folder of that name.
func Through(path, name string) bool { return slices.Contains(strings.Split(path, "/"), name) }
