// Package e2e tests the planblame binary against real engines and providers.
// Only the cloud is a stand-in.
//
// A test starts from a scenario: applied gives a repository whose base has been
// applied, and stage gives it after the scenario's event has been committed.
// Package toolchain installs the programs, and package fakecloud is the API.
package e2e
