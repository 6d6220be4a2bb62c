package facts

import "github.com/planblame/planblame/internal/config"

// A fileKey is a file in one version of the configuration.
type fileKey struct {
	version *config.Config
	name    string
}

type fileContent struct {
	text   string
	exists bool
}

func (s *Scene) content(version *config.Config, name string) fileContent {
	return s.files.Of(fileKey{version, name}, func() fileContent {
		data, err := version.Files.ReadFile(name)
		return fileContent{string(data), err == nil}
	})
}
