package alias

import (
	"encoding/binary"
	"net/netip"
	"regexp"
	"slices"
	"strings"
)

var (
	// cloudDomain matches the end of a cloud's own host name, with the service where that is fixed.
	cloudDomain = regexp.MustCompile(`(?i)(?:^|\.)(?:[a-z0-9]+\.(?:googleapis|amazonaws)\.com|(?:amazonaws|gserviceaccount|google|googleusercontent|` +
		`azure|microsoft|github|gitlab|example)\.com|(?:windows|azure|azurewebsites|cloudfront)\.net|(?:gcr|kubernetes|k8s|docker|terraform|azurecr)\.io|pkg\.dev)$`)
	label = regexp.MustCompile(`[^.]+`)
	// everyones are the ranges that every network has.
	everyones = []string{"10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "100.64.0.0/10"}
)

// domain moves a user's domain under .example, where it cannot be anyone else's.
func (b *Book) domain(name string) string {
	if at := cloudDomain.FindStringIndex(name); at != nil {
		return label.ReplaceAllStringFunc(name[:at[0]], b.Text) + name[at[0]:]
	}
	last := strings.LastIndexByte(name, '.')
	return label.ReplaceAllStringFunc(name[:last], b.Text) + name[last:] + ".example"
}

// network gives an address or a range another network part: 16 bits of IPv4, 48
// of IPv6. The rest stays, so that ranges remain aligned and hold their hosts.
func (b *Book) network(text string) string {
	host, bits, isRange := strings.Cut(text, "/")
	address, err := netip.ParseAddr(host)
	switch {
	case err != nil:
		// A MAC address or a fingerprint.
		return hexGroup.ReplaceAllStringFunc(text, b.number)
	case !address.IsGlobalUnicast(), strings.HasPrefix(host, "255."), slices.Contains(everyones, text):
		return text
	}
	moved := b.moved(address).String()
	if isRange {
		moved += "/" + bits
		if was, err := netip.ParsePrefix(text); err == nil && was == was.Masked() {
			moved = netip.MustParsePrefix(moved).Masked().String()
		}
	}
	if text != strings.ToLower(text) {
		return strings.ToUpper(moved)
	}
	return moved
}

var hexGroup = regexp.MustCompile(`[[:xdigit:]]{2,}`)

func (b *Book) moved(address netip.Addr) netip.Addr {
	bytes := address.AsSlice()
	first := []byte{100, 64} // shared address space
	if address.Is6() {
		first = []byte{0x20, 0x01, 0x0d, 0xb8, 0, 0} // for documentation
	} else if address.IsPrivate() {
		first = []byte{10, 200}
	}
	original, last := string(bytes[:len(first)]), first[len(first)-2:]
	if b.networks[original] == 0 {
		b.networks[original] = len(b.networks) + 1
	}
	binary.BigEndian.PutUint16(last, binary.BigEndian.Uint16(last)+uint16(b.networks[original]))
	copy(bytes, first)
	moved, _ := netip.AddrFromSlice(bytes)
	return moved
}
