package fakecloud_test

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/planblame/planblame/e2e/fakecloud"
)

const (
	firewalls = "compute/v1/projects/p/global/firewalls"
	firewall  = firewalls + "/ssh"
)

// call fails the test unless the answer has this status, and returns its body.
func call(t *testing.T, method, url, body string, status int) string {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, url, strings.NewReader(body))
	if err != nil {
		t.Error(err)
		return ""
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Error(err)
		return ""
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != status {
		t.Errorf("%s %s: status %d, want %d (%v)\n%s", method, url, response.StatusCode, status, err, answer)
	}
	return string(answer)
}

func TestWritesAreStoredAndCounted(t *testing.T) {
	cloud := fakecloud.New(t)
	url := cloud.URL() + "/" + firewall

	call(t, "POST", cloud.URL()+"/"+firewalls, `{"name":"ssh","description":"old","priority":1}`, http.StatusOK)
	call(t, "POST", cloud.URL()+"/"+firewalls, `{"name":"ssh"}`, http.StatusConflict)
	call(t, "PATCH", url, `{"priority":`, http.StatusBadRequest)
	call(t, "PATCH", url+"?updateMask=description,priority", `{"priority":2}`, http.StatusOK)
	if got := call(t, "GET", url, "", http.StatusOK); !strings.Contains(got, `"priority":2`) || strings.Contains(got, "old") {
		t.Errorf("after the patch: %s", got)
	}
	call(t, "DELETE", url, "", http.StatusOK)
	call(t, "GET", url, "", http.StatusNotFound)

	if got := cloud.Writes(); got != 5 {
		t.Errorf("%d writes, want 5", got)
	}
}

func TestQuirksAndOutsideChangesAreNoWrites(t *testing.T) {
	cloud := fakecloud.New(t)
	url := cloud.URL() + "/" + firewall
	want := func(answer string) {
		t.Helper()
		if got := call(t, "GET", url, "", http.StatusOK); got != answer {
			t.Errorf("got %s, want %s", got, answer)
		}
	}

	cloud.Put(firewall, fakecloud.Object{"name": "ssh"})
	cloud.Change(firewall, fakecloud.Object{"priority": 7})
	cloud.SetQuirks(&fakecloud.Quirk{Kind: "compute/firewalls", Answer: func(o fakecloud.Object) { delete(o, "priority") }})
	want(`{"name":"ssh"}`)
	cloud.SetQuirks()
	want(`{"name":"ssh","priority":7}`)
	cloud.Delete(firewall)
	call(t, "GET", url, "", http.StatusNotFound)

	if got := cloud.Writes(); got != 0 {
		t.Errorf("%d writes, want 0", got)
	}
}

func TestHoldStopsOneRequestUntilReleased(t *testing.T) {
	cloud := fakecloud.New(t)
	url := cloud.URL() + "/" + firewall
	arrived, release := cloud.Hold("firewalls")
	answered := make(chan string)
	go func() { answered <- call(t, "GET", url, "", http.StatusOK) }()

	<-arrived
	call(t, "GET", url, "", http.StatusNotFound)
	cloud.Put(firewall, fakecloud.Object{"name": "ssh"})
	release()

	if got := <-answered; got != `{"name":"ssh"}` {
		t.Errorf("the held request got %s", got)
	}
}

func TestBackendCountsLocksAndWrites(t *testing.T) {
	backend := fakecloud.NewBackend(t, nil)
	url := backend.URL()

	call(t, "GET", url, "", http.StatusNotFound)
	call(t, "LOCK", url, `{"ID":"first"}`, http.StatusOK)
	if holder := call(t, "LOCK", url, `{"ID":"second"}`, http.StatusLocked); holder != `{"ID":"first"}` || !backend.Status().Locked {
		t.Errorf("the lock is held by %s", holder)
	}
	call(t, "POST", url, `{"serial":1}`, http.StatusOK)
	call(t, "UNLOCK", url, `{"ID":"first"}`, http.StatusOK)

	state := call(t, "GET", url, "", http.StatusOK)
	if got := backend.Status(); state != `{"serial":1}` || string(got.State) != state || got.Locked || got.Locks != 2 || got.Writes != 1 {
		t.Errorf("served %s with status %+v", state, got)
	}
}
