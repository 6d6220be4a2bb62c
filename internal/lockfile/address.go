package lockfile

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"
	tfaddr "github.com/hashicorp/terraform-registry-address"

	"github.com/planblame/planblame/internal/plan"
)

// IsAddress reports whether text is HOST/NAMESPACE/TYPE, and so safe in a path or URL.
func IsAddress(text string) bool { return tfaddr.ValidateProviderAddress(text) == nil }

// IsBuiltIn reports whether a provider is part of the engine, and so has no binary.
func IsBuiltIn(address string) bool {
	provider, err := tfaddr.ParseProviderSource(address)
	return err == nil && provider.IsBuiltIn()
}

// Resolve returns the one address that name stands for. The name is a type
// ("google"), a namespace and a type, or a full address.
func Resolve(name string, addresses []string) (string, error) {
	known := slices.Compact(slices.Sorted(slices.Values(addresses)))
	var matches []string
	for _, address := range known {
		if strings.HasSuffix("/"+strings.ToLower(address), "/"+strings.ToLower(name)) {
			matches = append(matches, address)
		}
	}
	switch {
	case len(matches) == 1:
		return matches[0], nil
	case len(matches) > 1:
		return "", fmt.Errorf("provider %q could be %s; give the full address", name, strings.Join(matches, " or "))
	case len(known) == 0:
		return "", fmt.Errorf("provider %q is not known here, since no provider is locked; run init first", name)
	}
	return "", fmt.Errorf("this configuration does not use provider %q; name one of %s", name, strings.Join(known, ", "))
}

// Counterpart returns the address under which locked has a provider. A state that
// came from the other engine names that one's registry.
func Counterpart(address string, locked map[string]string) string {
	_, name, _ := strings.Cut(address, "/")
	if other, err := Resolve(name, slices.Collect(maps.Keys(locked))); err == nil && locked[address] == "" && plan.EngineOf(address) != "" {
		return other
	}
	return address
}

// IsVersion reports whether text is a version in full, as a lock file spells it.
func IsVersion(text string) bool {
	parsed, err := version.NewSemver(text)
	return err == nil && parsed.String() == text
}

// ParseVersion returns a provider's version as registries spell it.
func ParseVersion(given string) (string, error) {
	bare := strings.TrimPrefix(given, "v")
	if !IsVersion(bare) {
		return "", fmt.Errorf("%q is no provider version; write it in full, such as 4.61.0", given)
	}
	return bare, nil
}
