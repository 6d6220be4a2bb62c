package lockfile

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const (
	google      = "registry.terraform.io/hashicorp/google"
	random      = "registry.terraform.io/hashicorp/random"
	googleBlock = `provider "` + google + `" {
  version     = "4.60.2"
  constraints = "~> 4.0" # }
  hashes = [
    "h1:abc=",
  ]
}`
	header = "# Maintained by init.\n\n"
	rest   = "\n\nprovider \"" + random + "\" { version = \"3.9.0\" }"
	sample = header + googleBlock + rest
)

func TestParse(t *testing.T) {
	for _, text := range []string{sample, "\ufeff" + sample, strings.Replace(sample, "hashicorp", "HashiCorp", 1)} {
		got, err := Parse([]byte(text))
		if diff := cmp.Diff(map[string]string{google: "4.60.2", random: "3.9.0"}, got); err != nil || diff != "" {
			t.Error(err, diff)
		}
	}
}

func TestParseNamesTheDamagedLine(t *testing.T) {
	for text, want := range map[string]string{
		"\n<<<<<<< HEAD\n":                 ":2: ",
		`provider "a/b/c" {}`:              "has no version",
		`provider "a/b/c" { version = 1 }`: "has no version",
		googleBlock + "\n" + googleBlock:   ":8: provider",
	} {
		if _, err := Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Parse(%q) = %v, want %q", text, err, want)
		}
	}
}

func TestPinKeepsOtherBytes(t *testing.T) {
	want := "\ufeff" + header + "provider \"" + google + "\" {\n  version = \"4.61.0\"\n}" + rest
	for _, newline := range []string{"\n", "\r\n"} {
		got := Pin([]byte(strings.ReplaceAll("\ufeff"+sample, "\n", newline)), google, "4.61.0")
		if diff := cmp.Diff(strings.ReplaceAll(want, "\n", newline), string(got)); diff != "" {
			t.Error(diff)
		}
	}
}

func TestPinAppendsAndEscapes(t *testing.T) {
	const version = "1\"\n${x}"
	for _, text := range []string{"", sample, "# no newline"} {
		got, err := Parse(Pin([]byte(text), "a/b/c", version))
		if err != nil || got["a/b/c"] != version {
			t.Errorf("after %q: %v, %v", text, got, err)
		}
	}
}

func TestBlock(t *testing.T) {
	if start, end, _ := Block([]byte(sample), google); sample[start:end] != googleBlock {
		t.Errorf("got %q", sample[start:end])
	}
	if _, _, found := Block([]byte(sample), google+"-beta"); found {
		t.Error("found a provider that is not locked")
	}
}

func TestResolve(t *testing.T) {
	addresses := []string{google, google, google + "-beta", random, "example.com/acme/random"}
	for name, want := range map[string]string{
		"google": google, "HashiCorp/google": google, google: google, "hashicorp/random": random,
		"random": "give the full address", "oogle": "does not use", "": "does not use",
	} {
		got, err := Resolve(name, addresses)
		if got != want && (err == nil || !strings.Contains(want, " ") || !strings.Contains(err.Error(), want)) {
			t.Errorf("Resolve(%q) = %q, %v; want %q", name, got, err, want)
		}
	}
}

func TestEngineComesFromTheHeaderAlone(t *testing.T) {
	const maintained = "# This file is maintained automatically by "
	for data, want := range map[string]string{
		maintained + "\"tofu init\".\nprovider \"registry.terraform.io/a/b\" {}": "tofu",
		"\ufeff" + maintained + "\"terraform init\".\r\n":                        "terraform",
		"provider \"registry.opentofu.org/a/b\" {}\n# Run \"tofu init\".":        "",
		"": "",
	} {
		if got := Engine([]byte(data)); got != want {
			t.Errorf("%q gave %q", data, got)
		}
	}
}

func TestIsAddress(t *testing.T) {
	for address, want := range map[string]bool{
		"example.com/acme/a":          true,
		"example.com:8443/my_org/a-b": true,
		"bücher.example/acme/a":       true,
		"acme/a":                      false,
		"../acme/a":                   false,
		"example.com/../a":            false,
		"example.com/acme/a?b":        false,
		`example.com\b/acme/a`:        false,
		"user@example.com/acme/a":     false,
	} {
		if IsAddress(address) != want {
			t.Errorf("%s: want %t", address, want)
		}
	}
}
