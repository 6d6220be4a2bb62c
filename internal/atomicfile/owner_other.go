//go:build !unix

package atomicfile

import (
	"io/fs"
	"os"
)

// ownLike has nothing to do where a file inherits its folder's access rules.
func ownLike(*os.File, fs.FileInfo) error { return nil }
