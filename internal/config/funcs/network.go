package funcs

import (
	"errors"
	"math/big"
	"net"
	"regexp"
	"strings"

	"github.com/apparentlymart/go-cidr/cidr"
	cidrfuncs "github.com/hashicorp/go-cty-funcs/cidr"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

// addNetworkFunctions takes only cidrsubnets from go-cty-funcs, whose others
// stop at numbers that are too small for IPv6.
func addNetworkFunctions(table Table) {
	table["cidrsubnets"] = cidrfuncs.SubnetsFunc
	table["cidrhost"] = ofNetwork(func(network *net.IPNet, rest []cty.Value) (cty.Value, error) {
		host, err := cidr.HostBig(network, whole(rest[0]))
		return cty.StringVal(host.String()), err
	}, cty.Number)
	table["cidrsubnet"] = ofNetwork(func(network *net.IPNet, rest []cty.Value) (cty.Value, error) {
		subnet, err := cidr.SubnetBig(network, int(whole(rest[0]).Int64()), whole(rest[1]))
		return cty.StringVal(subnet.String()), err
	}, cty.Number, cty.Number)
	table["cidrnetmask"] = ofNetwork(func(network *net.IPNet, _ []cty.Value) (cty.Value, error) {
		if network.IP.To4() == nil {
			return cty.NilVal, errors.New("IPv6 has no netmask")
		}
		return cty.StringVal(net.IP(network.Mask).String()), nil
	})
	table["cidrcontains"] = define(cty.Bool, func(arguments []cty.Value) (cty.Value, error) {
		outer, errOuter := parseNetwork(arguments[0].AsString())
		inner, errInner := parseNetwork(asPrefix(arguments[1].AsString()))
		if errOuter != nil || errInner != nil || len(outer.IP) != len(inner.IP) {
			return cty.NilVal, errors.New("not two addresses of one family")
		}
		first, last := cidr.AddressRange(inner)
		return cty.BoolVal(outer.Contains(first) && outer.Contains(last)), nil
	}, cty.String, cty.String)
}

func ofNetwork(impl func(*net.IPNet, []cty.Value) (cty.Value, error), rest ...cty.Type) function.Function {
	return define(cty.String, func(arguments []cty.Value) (cty.Value, error) {
		network, err := parseNetwork(arguments[0].AsString())
		if err != nil {
			return cty.NilVal, err
		}
		return impl(network, arguments[1:])
	}, append([]cty.Type{cty.String}, rest...)...)
}

var leadingZeros = regexp.MustCompile(`\b0+(\d)`)

// parseNetwork reads 010 as ten, as the engines do and Go no longer does.
func parseNetwork(text string) (*net.IPNet, error) {
	_, network, err := net.ParseCIDR(leadingZeros.ReplaceAllString(text, "$1"))
	return network, err
}

func asPrefix(address string) string {
	switch {
	case strings.Contains(address, "/"):
		return address
	case strings.Contains(address, ":"):
		return address + "/128"
	}
	return address + "/32"
}

func whole(number cty.Value) *big.Int {
	integer, _ := number.AsBigFloat().Int(nil)
	return integer
}
