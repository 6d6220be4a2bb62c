package git

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os/exec"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Tree is the files of one commit, as seen from a folder of the repository.
type Tree struct {
	Repo   *Repo
	Commit string
	Dir    string
}

// Blob returns a file's id and its content as git stores it, through any links.
func (t Tree) Blob(name string) (id string, content []byte, err error) {
	name = path.Join(t.Dir, name)
	object, err := t.Repo.objects.read(t.Commit, name)
	if err != nil || object.kind != "blob" {
		return "", nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	return object.id, object.content, nil
}

// ReadFile returns a file as git stores it.
func (t Tree) ReadFile(name string) ([]byte, error) {
	_, content, err := t.Blob(name)
	return content, err
}

// Pointer returns the commit that the tree names for a submodule, or "".
func (t Tree) Pointer(name string) string {
	id, _ := t.Repo.run("rev-parse", "--verify", "--quiet", t.Commit+":"+path.Join(t.Dir, name))
	return id
}

// Filtered returns a blob as a checkout would write it under that name.
func (r *Repo) Filtered(id, name string) ([]byte, error) {
	content, err := r.output("cat-file", "--filters", "--path="+name, id)
	return []byte(content), err
}

// ReadDir lists a folder in name order; the names of folders end in a slash.
func (t Tree) ReadDir(name string) ([]string, error) {
	object, err := t.Repo.objects.read(t.Commit, path.Join(t.Dir, name))
	if err != nil || object.kind != "tree" {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	var names []string
	idBytes := len(object.id) / 2
	for rest := object.content; len(rest) > 0; {
		entry, tail, ok := bytes.Cut(rest, []byte{0})
		if !ok || len(tail) < idBytes {
			break
		}
		mode, name, _ := strings.Cut(string(entry), " ")
		if mode == "40000" || mode == submoduleMode {
			name += "/"
		}
		names, rest = append(names, name), tail[idBytes:]
	}
	slices.Sort(names)
	return names, nil
}

type object struct {
	id, kind string
	content  []byte
}

// objectReader keeps one `git cat-file` running, started on first use.
type objectReader struct {
	repo *Repo
	mu   sync.Mutex
	cmd  *exec.Cmd
	in   io.WriteCloser
	out  *bufio.Reader
}

func (o *objectReader) start() error {
	cmd := o.repo.command("cat-file", "--batch", "--follow-symlinks")
	in, errIn := cmd.StdinPipe()
	out, errOut := cmd.StdoutPipe()
	if err := errors.Join(errIn, errOut, cmd.Start()); err != nil {
		return err
	}
	o.cmd, o.in, o.out = cmd, in, bufio.NewReader(out)
	return nil
}

func (o *objectReader) read(commit, name string) (object, error) {
	if name == ".." || strings.HasPrefix(name, "../") || strings.ContainsAny(name, "\r\n") {
		return object{}, fs.ErrNotExist
	}
	if name == "." {
		name = ""
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.cmd == nil {
		if err := o.start(); err != nil {
			return object{}, err
		}
	}
	if _, err := fmt.Fprintf(o.in, "%s:%s\n", commit, name); err != nil {
		return object{}, err
	}
	header, err := o.out.ReadString('\n')
	fields := strings.Fields(header)
	if err != nil || len(fields) < 2 {
		return object{}, fs.ErrNotExist
	}
	// The header is "ID KIND SIZE", "PROBLEM SIZE" for a link, or "NAME missing".
	size, err := strconv.Atoi(fields[len(fields)-1])
	if err != nil {
		return object{}, fs.ErrNotExist
	}
	content := make([]byte, size+1)
	if _, err := io.ReadFull(o.out, content); err != nil {
		return object{}, err
	}
	return object{id: fields[0], kind: fields[1], content: content[:size]}, nil
}

func (o *objectReader) close() {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.cmd != nil {
		_ = o.in.Close()
		_ = o.cmd.Wait()
		o.cmd = nil
	}
}
