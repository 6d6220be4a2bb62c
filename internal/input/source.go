package input

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/planblame/planblame/internal/paths"
)

// Source is one file to read, or standard input when Path is empty.
type Source struct {
	Name, Path string
	// Unit is the file's folder below the folder that was given.
	Unit string
	// Saved is the saved plan that lies beside a JSON plan in such a folder.
	Saved string
}

// Sources expands the command line's arguments: "-" is standard input, and a
// folder stands for the plans and reports below it.
func Sources(arguments []string) ([]Source, error) {
	var sources []Source
	for _, argument := range arguments {
		if argument == "-" {
			sources = append(sources, Source{Name: "standard input"})
			continue
		}
		if !paths.IsDir(argument) {
			sources = append(sources, Source{Name: argument, Path: argument})
			continue
		}
		found, err := sourcesIn(argument)
		if err != nil {
			return nil, err
		}
		sources = append(sources, found...)
	}
	return sources, nil
}

func sourcesIn(dir string) ([]Source, error) {
	var sources []Source
	err := filepath.WalkDir(dir+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		relative, _ := filepath.Rel(dir, path)
		if relative != "." && strings.HasPrefix(entry.Name(), ".") && entry.IsDir() {
			return filepath.SkipDir
		}
		source := Source{Name: path, Path: path, Unit: filepath.ToSlash(filepath.Dir(relative))}
		switch stem := strings.TrimSuffix(path, ".json"); {
		case entry.IsDir():
		case isJSONName(entry.Name()):
			for _, beside := range []string{stem + ".tfplan", stem} {
				if isSavedName(filepath.Base(beside)) && isFile(beside) {
					source.Saved = beside
				}
			}
			sources = append(sources, source)
		case isSavedName(entry.Name()) && !isFile(path+".json") && !isFile(strings.TrimSuffix(path, ".tfplan")+".json"):
			sources = append(sources, source)
		}
		return nil
	})
	if err == nil && len(sources) == 0 {
		err = fmt.Errorf("there is no plan in %s (no *.json, *.tfplan or tfplan); to plan a configuration's folder, use --run --dir %[1]s", dir)
	}
	return sources, err
}

// isJSONName leaves out the JSON that belongs to a configuration.
func isJSONName(name string) bool {
	stem, isJSON := strings.CutSuffix(strings.TrimSuffix(name, ".gz"), ".json")
	extension := filepath.Ext(stem)
	return isJSON && !strings.HasPrefix(name, ".") && extension != ".tf" && extension != ".tofu" && extension != ".tfvars" && extension != ".hcl"
}

func isSavedName(name string) bool {
	return name == "tfplan" || strings.HasSuffix(name, ".tfplan") || strings.HasSuffix(name, ".plan")
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}
