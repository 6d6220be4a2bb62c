//go:build unix

package atomicfile

import (
	"io/fs"
	"os"
	"syscall"
)

// ownLike gives a file the owner and the group of another.
func ownLike(file *os.File, other fs.FileInfo) error {
	stat := other.Sys().(*syscall.Stat_t)
	return file.Chown(int(stat.Uid), int(stat.Gid))
}
