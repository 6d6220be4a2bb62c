package enginetest

import (
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
)

// Backend is an http backend on loopback.
type Backend struct {
	URL string

	mutex  sync.Mutex
	state  []byte
	counts map[string]int
}

// NewBackend starts a backend with no state.
func NewBackend(t *testing.T) *Backend {
	b := &Backend{counts: map[string]int{}}
	server := httptest.NewServer(http.HandlerFunc(b.serve))
	t.Cleanup(server.Close)
	b.URL = server.URL
	return b
}

func (b *Backend) serve(w http.ResponseWriter, r *http.Request) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.counts[r.Method]++
	switch r.Method {
	case http.MethodGet:
		_, _ = w.Write(b.state)
	case http.MethodPost:
		b.state, _ = io.ReadAll(r.Body)
	}
}

// Requests counts the requests since the last call, by method: GET, POST, LOCK and UNLOCK.
func (b *Backend) Requests() map[string]int {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	counts := b.counts
	b.counts = map[string]int{}
	return counts
}

// Flags returns the flags for init that lead an empty http block here.
func (b *Backend) Flags() []string {
	return []string{"-backend-config=address=" + b.URL, "-backend-config=lock_address=" + b.URL, "-backend-config=unlock_address=" + b.URL}
}
