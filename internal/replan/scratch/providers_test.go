package scratch

import (
	"archive/zip"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/planblame/planblame/e2e/toolchain"
	"github.com/planblame/planblame/internal/engine/enginetest"
	"github.com/planblame/planblame/internal/lockfile"
	"github.com/planblame/planblame/internal/paths"
)

// release publishes a program as a packed release of a provider.
func release(t *testing.T, mirror, address, version string, program []byte) {
	t.Helper()
	name := "terraform-provider-" + filepath.Base(address)
	file, err := os.Create(filepath.Join(mirror, address, name+"_"+version+"_"+runtime.GOOS+"_"+runtime.GOARCH+".zip"))
	check(t, err)
	archive := zip.NewWriter(file)
	header := &zip.FileHeader{Name: name + "_v" + version}
	header.SetMode(0o755)
	member, err := archive.CreateHeader(header)
	check(t, err)
	_, err = member.Write(program)
	check(t, errors.Join(err, archive.Close(), file.Close()))
}

func TestSwappingAProvider(t *testing.T) {
	for name, host := range map[string]string{"terraform": "registry.terraform.io", "tofu": "registry.opentofu.org"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			random, local := host+"/hashicorp/random", host+"/hashicorp/local"
			mirror := toolchain.Mirror(t, "random=3.9.0", "local=2.9.0")
			p := enginetest.New(t, toolchain.Env(t, mirror, toolchain.Engine(t, name, toolchain.DefaultVersion(name))), "app", map[string]string{
				"cache/.keep":       "",
				"app/main.tf":       "module \"m\" { source = \"./m\" }\nterraform {\n required_providers {\n random = { version = \"~> 3.9\" }\n }\n}\n",
				"app/m/main.tf":     `resource "random_pet" "a" { provider = dice }`,
				"app/m/pin.tf.json": `{"terraform": {"required_providers": {"dice": {"source": "hashicorp/random", "version": "3.9.0"}}}}`,
			})
			p.Env = p.Env.With("TF_PLUGIN_CACHE_DIR", filepath.Join(p.Root, "cache"))
			p.Run(name, "init")
			p.Run(name, "apply", "-auto-approve")
			program, err := os.ReadFile(toolchain.Provider(t, "random", "3.9.0"))
			check(t, err)
			release(t, mirror, random, "4.0.0", program)
			release(t, mirror, random, "3.9.1", []byte("#!/bin/sh\nexit 1\n"))

			lab := open(t, p, Options{})
			upgraded := run(t, lab, Experiment{Providers: map[string]string{random: "4.0.0"}})
			wantChanges(t, upgraded.JSON)
			added := run(t, lab, withFile("file.tf", "resource \"local_file\" \"f\" {\n filename = \"f\"\n content = \"\"\n}\n"))
			wantChanges(t, added.JSON, "local_file.f [create]")
			if diff := cmp.Diff([]map[string]string{{random: "4.0.0"}, {random: "3.9.0", local: "2.9.0"}},
				[]map[string]string{upgraded.Providers, added.Providers}); diff != "" {
				t.Error(diff)
			}
			if path, err := lab.ProviderBinary(t.Context(), random, "4.0.0"); err != nil || !strings.HasSuffix(path, "_v4.0.0") || !paths.Exists(path) {
				t.Errorf("got %q, %v", path, err)
			}
			wantFailure(t, lab, Experiment{Providers: map[string]string{random: "3.9.1"}}, ProviderCrashed)
			wantFailure(t, lab, Experiment{Providers: map[string]string{random: "9.9.9"}}, CannotInstall)
			wantFailure(t, lab, withFile(lockfile.Name, string(lockfile.Pin(nil, random, "4.0.0"))), CannotInstall)
			wantChanges(t, run(t, lab, Experiment{}).JSON)
		})
	}
}

func TestStateFromANewerProvider(t *testing.T) {
	t.Parallel()
	p := enginetest.New(t, envFor(t, "terraform", "random=3.9.0"), ".", map[string]string{
		"main.tf": `resource "random_pet" "a" {}`,
		"terraform.tfstate": `{"version": 4, "serial": 1, "lineage": "l", "resources": [{"mode": "managed", "type": "random_pet", "name": "a",
			"provider": "provider[\"registry.terraform.io/hashicorp/random\"]", "instances": [{"schema_version": 9, "attributes": {"id": "a"}}]}]}`,
	})
	wantFailure(t, open(t, p, Options{}), Experiment{}, UnreadableState)
}

func TestForcedVersions(t *testing.T) {
	const text = `provider "google" { version = %s }
provider "google-beta" { version = "1" }
terraform {
  required_providers {
    google = %s
    gcp    = { source = "HashiCorp/google", configuration_aliases = [gcp.a], "version" = %s }
    fork   = { source = "acme/google", version = "1" }
  }
}`
	path := filepath.Join(t.TempDir(), "main.tf")
	check(t, os.WriteFile(path, []byte(strings.ReplaceAll(text, "%s", `"< 4"`)), 0o600))
	got := readRequirements(filepath.Dir(path)).forced(map[string]string{"registry.terraform.io/hashicorp/google": "4.61.0"})
	if diff := cmp.Diff(strings.ReplaceAll(text, "%s", `"4.61.0"`), string(got[path])); diff != "" {
		t.Error(diff)
	}
}

func TestProviderThatOnlyTheStateNeeds(t *testing.T) {
	for _, version := range []string{"0.13.7", "1.5.7", toolchain.Terraform} {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			mirror := toolchain.Mirror(t, "random=3.9.0")
			p := enginetest.New(t, toolchain.Env(t, mirror, toolchain.Engine(t, "terraform", version)), ".", map[string]string{"main.tf": `resource "random_pet" "a" {}`})
			p.Run("terraform", "init")
			p.Run("terraform", "apply", "-auto-approve")
			p.Write("main.tf", "locals {}")
			p.Write("empty.tfrc", "provider_installation {\n}")
			p.Env = p.Env.With("TF_CLI_CONFIG_FILE", filepath.Join(p.Root, "empty.tfrc")) // What is installed must do.
			lab := open(t, p, Options{})
			wantChanges(t, run(t, lab, Experiment{}).JSON, "random_pet.a [delete]")
			if lab.Plans() != 1 {
				t.Errorf("it took %d plans", lab.Plans())
			}
		})
	}
}

func TestDevOverrideIsNotTakenForASwap(t *testing.T) {
	t.Parallel()
	const random = "registry.terraform.io/hashicorp/random"
	mirror, binary := toolchain.Mirror(t, "random=3.9.0"), toolchain.Provider(t, "random", "3.9.0")
	p := enginetest.New(t, toolchain.Env(t, mirror, toolchain.Engine(t, "terraform", toolchain.Terraform)), ".", map[string]string{"main.tf": `resource "random_pet" "a" {}`})
	p.Run("terraform", "init")
	release(t, mirror, random, "4.0.0", []byte("never run"))
	p.Write("dev.tfrc", fmt.Sprintf("provider_installation {\n dev_overrides { \"hashicorp/random\" = %q }\n filesystem_mirror { path = %q }\n}", filepath.Dir(binary), mirror))
	p.Env = p.Env.With("TF_CLI_CONFIG_FILE", filepath.Join(p.Root, "dev.tfrc"))
	diagnostics := wantFailure(t, open(t, p, Options{}), Experiment{Providers: map[string]string{random: "4.0.0"}}, CannotInstall)
	if !strings.Contains(fmt.Sprint(diagnostics), "dev_overrides") {
		t.Errorf("got %v", diagnostics)
	}
}

func TestPluginDirOfTheUsersInit(t *testing.T) {
	t.Parallel()
	p := enginetest.New(t, envFor(t, "terraform"), ".", map[string]string{"main.tf": `resource "random_pet" "a" {}`})
	toolchain.AddProviders(t, filepath.Join(p.Dir, "vendored"), "random=3.9.0")
	p.Env = p.Env.With("TF_CLI_ARGS_init", "-plugin-dir=vendored")
	const random = "registry.terraform.io/hashicorp/random"
	wantChanges(t, run(t, open(t, p, Options{}), Experiment{Providers: map[string]string{random: "3.9.0"}}).JSON, "random_pet.a [create]")
}
