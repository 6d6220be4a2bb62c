package provider

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/go-json-experiment/json"
)

// methodVersion is part of the cache's key. Raise it when probing would answer differently.
const methodVersion = 2

// cache keeps answers for one binary and one configuration. It only saves
// time: a damaged entry is a miss, and a failed write is passed over.
type cache struct{ dir string }

func openCache(root, binary string, config []byte) (cache, error) {
	file, err := os.Open(binary)
	if err != nil {
		return cache{}, err
	}
	defer file.Close()
	hash := sha256.New()
	fmt.Fprintf(hash, "%d %x\n", methodVersion, sha256.Sum256(config))
	if _, err := io.Copy(hash, file); err != nil {
		return cache{}, err
	}
	if root == "" {
		user, err := os.UserCacheDir()
		if err != nil {
			return cache{}, nil // No home, as in some containers: go without.
		}
		root = CacheIn(user)
	}
	return cache{dir: filepath.Join(root, hex.EncodeToString(hash.Sum(nil)))}, nil
}

func digest(data []byte) []byte { return fmt.Appendf(nil, "%x", sha256.Sum256(data)) }

// path hashes the name, which comes from the provider.
func (c cache) path(name string) string {
	return filepath.Join(c.dir, string(digest([]byte(name))[:32]))
}

func (c cache) load(name string, into any) bool {
	if c.dir == "" {
		return false
	}
	content, err := os.ReadFile(c.path(name))
	sum, data, _ := bytes.Cut(content, []byte("\n"))
	return err == nil && bytes.Equal(sum, digest(data)) && json.Unmarshal(data, into) == nil
}

func (c cache) store(name string, value any) {
	data, err := json.Marshal(value)
	if err != nil || c.dir == "" || os.MkdirAll(c.dir, 0o700) != nil {
		return
	}
	file, err := os.CreateTemp(c.dir, "new")
	if err != nil {
		return
	}
	_, err = fmt.Fprintf(file, "%s\n%s", digest(data), data)
	if errors.Join(err, file.Close()) != nil || os.Rename(file.Name(), c.path(name)) != nil {
		_ = os.Remove(file.Name())
	}
}
