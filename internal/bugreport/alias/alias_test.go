package alias_test

import (
	"flag"
	"net/netip"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/planblame/planblame/internal/bugreport/alias"
	"github.com/planblame/planblame/internal/plan"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	m.Run()
}

func TestTextKeepsTheFormAndLosesTheIdentity(t *testing.T) {
	for _, c := range []struct{ text, form, gone string }{
		{"projects/acme-prod/regions/europe-west4/subnetworks/fraud", `projects/[a-z]{4}-prod/regions/europe-west4/subnetworks/[a-z]{5}`, "acme|fraud"},
		{"arn:aws:iam::481516234200:role/AcmeBilling", `arn:aws:iam::\d{12}:role/[A-Z][a-z]{3}[A-Z][a-z]{6}`, "481516|Acme|Billing"},
		{"arn:aws:sns:eu-west-1:481516234200:orders", `arn:aws:sns:eu-west-1:\d{12}:[a-z]{6}`, "481516|orders"},
		{"/subscriptions/3F2504E0-4F89-41D3-9A0C-0305E82C3301/resourceGroups/Payroll", `/subscriptions/[0-9A-F]{8}-[0-9A-F]{4}-4[0-9A-F]{3}-9[0-9A-F]{3}-[0-9A-F]{12}/resourceGroups/[A-Z][a-z]{6}`, "3F2504E0|0305E82|Payroll"},
		{"user:Jo.Doe@acme.co.uk", `user:[A-Z][a-z]\.[A-Z][a-z]{2}@[a-z]{4}\.[a-z]{2}\.uk\.example`, "Jo|Doe|acme"},
		{"ci@acme-prod.iam.gserviceaccount.com", `[a-z]{2}@[a-z]{4}-prod\.iam\.gserviceaccount\.com`, "acme"},
		{"https://ledger.s3.amazonaws.com/a%2Fpayroll", `https://[a-z]{6}\.s3\.amazonaws\.com/a%2F[a-z]{7}`, "ledger|payroll"},
		{"sg-0a1b2c3d4e5f60718", `sg-[0-9a-f]{17}`, "0a1b2c3d"},
		{"203.0.113.7", `100\.\d+\.113\.7`, `203\.0`},
		{"172.20.4.0/22", `10\.\d+\.4\.0/22`, `172\.20`},
		{"2a02:c7f:1234:5600::/56", `2001:db8:1:5600::/56`, "2a02"},
		{"00:1b:44:11:3a:b7", `(?:[0-9a-f]{2}:){5}[0-9a-f]{2}`, "1b:44"},
		{"x7K2p9Q4", `[a-zA-Z]{8}`, `\d`},
		{"Zürich-東京", `[A-Z][a-z]{5}-[a-z]{2}`, "rich|東"},
	} {
		got := alias.New().Text(c.text)
		if !regexp.MustCompile(`^`+c.form+`$`).MatchString(got) || regexp.MustCompile(c.gone).MatchString(got) {
			t.Errorf("%s became %s; want the form %s without %s", c.text, got, c.form, c.gone)
		}
	}
}

func TestTextKeepsWhatEveryoneHas(t *testing.T) {
	for _, text := range []string{
		"0.0.0.0/0", "::/0", "10.0.0.0/8", "169.254.10.1/30", "us-east-1a", "West Europe", "604800s", "2024-01-08T09:30:00.000000Z", "roles/run.invoker",
		"https://www.googleapis.com/compute/v1/", `{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":"s3:GetObject"}]}`,
	} {
		if got := alias.New().Text(text); got != text {
			t.Errorf("%s became %s", text, got)
		}
	}
}

func TestDifferencesSurvive(t *testing.T) {
	name := rapid.StringMatching(`[a-cA-C]{1,3}([-./][a-cA-C]{1,3}){0,2}`)
	rapid.Check(t, func(t *rapid.T) {
		book, x, y := alias.New(), name.Draw(t, "x"), name.Draw(t, "y")
		gotX, gotY := book.Text(x), book.Text(y)
		if (x == y) != (gotX == gotY) || strings.EqualFold(x, y) != strings.EqualFold(gotX, gotY) || book.Text(x) != gotX {
			t.Fatalf("%s and %s became %s and %s", x, y, gotX, gotY)
		}
	})
}

func TestRangesStayAlignedAndHoldTheirHosts(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		host := netip.AddrFrom4([4]byte(rapid.SliceOfN(rapid.Byte(), 4, 4).Draw(t, "host")))
		book, network := alias.New(), netip.PrefixFrom(host, rapid.IntRange(16, 32).Draw(t, "bits")).Masked()
		if network.Addr().IsUnspecified() || network.String() == "192.168.0.0/16" {
			t.Skip("these stay as they are")
		}
		got := netip.MustParsePrefix(book.Text(network.String()))
		if got != got.Masked() || !got.Contains(netip.MustParseAddr(book.Text(host.String()))) {
			t.Fatalf("%s with %s became %s with %s", network, host, got, book.Text(host.String()))
		}
	})
}

func TestValueGoesByTheArgumentsName(t *testing.T) {
	book := alias.New()
	book.Learn(plan.Object(map[string]plan.Value{"project": plan.String("acme-prod")}))
	for _, c := range []struct {
		path  plan.Path
		value plan.Value
		stays bool
	}{
		{plan.Path{plan.Attr("machine_type")}, plan.String("c3-megamem-8"), true},
		{plan.Path{plan.Attr("disk_encryption")}, plan.String("GMEK"), true},
		{plan.Path{plan.Attr("max_bytes")}, plan.Number("1073741824"), true},
		{plan.Path{plan.Attr("machine_type")}, plan.String("acme-large"), false},
		{plan.Path{plan.Attr("service")}, plan.String("storefront"), false},
		{plan.Path{plan.Attr("name")}, plan.String("PAYROLL"), false},
		{plan.Path{plan.Attr("project_number")}, plan.Number("481516234200"), false},
		{plan.Path{plan.Attr("tags"), plan.Attr("type")}, plan.String("PAYROLL"), false},
		{plan.Path{plan.Attr("quotas")}, plan.Object(map[string]plan.Value{"globex": plan.Number("1")}), false},
	} {
		if got := book.Value(c.path, c.value); got.Equal(c.value) != c.stays {
			t.Errorf("%s = %s became %s", c.path, c.value, got)
		}
	}
}

func TestPathTellsNestedObjectsFromMaps(t *testing.T) {
	book := alias.New()
	inner := plan.Object(map[string]plan.Value{"flatten_cname": plan.Bool(true), "ttl": {}})
	quotas := plan.Object(map[string]plan.Value{"flatten_cname": plan.Bool(true)})
	book.LearnNesting(plan.Object(map[string]plan.Value{"settings": inner, "input": inner, "quotas": quotas}))
	for name, stays := range map[string]bool{"settings": true, "input": false, "quotas": false} {
		path := plan.Path{plan.Attr(name), plan.Attr("flatten_cname")}
		if got := book.Path(path); (got.String() == path.String()) != stays || got.Root() != name {
			t.Errorf("%s became %s", path, got)
		}
	}
}
