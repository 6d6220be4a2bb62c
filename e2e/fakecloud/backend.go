package fakecloud

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
)

// A Backend keeps one state for the engines' http backend.
type Backend struct {
	url string

	mu     sync.Mutex
	status BackendStatus
	holder []byte
}

// BackendStatus is what a backend holds and what was asked of it so far.
type BackendStatus struct {
	State  []byte
	Locked bool
	// Locks counts attempts to lock, Writes attempts to store or delete the state.
	Locks, Writes int
}

// NewBackend starts a backend that stops when the test ends. The state may be nil.
func NewBackend(t testing.TB, state []byte) *Backend {
	b := &Backend{status: BackendStatus{State: state}}
	server := httptest.NewServer(http.HandlerFunc(b.serve))
	t.Cleanup(server.Close)
	b.url = server.URL + "/state"
	return b
}

// URL is the state's address, and the lock's.
func (b *Backend) URL() string { return b.url }

// Config is a file's worth of HCL that selects this backend.
func (b *Backend) Config() string {
	return fmt.Sprintf(`terraform {
  backend "http" {
    address        = %[1]q
    lock_address   = %[1]q
    unlock_address = %[1]q
  }
}
`, b.url)
}

// Status returns a copy of the backend's status.
func (b *Backend) Status() BackendStatus {
	b.mu.Lock()
	defer b.mu.Unlock()
	status := b.status
	status.State = bytes.Clone(status.State)
	return status
}

func (b *Backend) serve(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	status, answer := b.route(r.Method, body)
	w.WriteHeader(status)
	_, _ = w.Write(answer) // fails only when the client has gone
}

func (b *Backend) route(method string, body []byte) (int, []byte) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch method {
	case http.MethodGet:
		if len(b.status.State) == 0 {
			return http.StatusNotFound, nil
		}
		return http.StatusOK, b.status.State
	case http.MethodPost, http.MethodDelete:
		b.status.Writes++
		b.status.State = body
	case "LOCK":
		b.status.Locks++
		if b.status.Locked {
			return http.StatusLocked, b.holder
		}
		b.status.Locked, b.holder = true, body
	case "UNLOCK":
		b.status.Locked = false
	default:
		return http.StatusMethodNotAllowed, nil
	}
	return http.StatusOK, nil
}
