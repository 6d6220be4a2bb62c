package cli

import (
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/planblame/planblame/internal/report"
	"github.com/planblame/planblame/internal/textfile"
)

// readEarlier returns the report that --since names, and when it was written.
func readEarlier(path string, now time.Time) (r report.Report, written time.Time, err error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return r, written, fmt.Errorf("--since %s: %w; on the first run, leave --since out", path, errors.Unwrap(err))
	case info.IsDir():
		return r, written, fmt.Errorf("--since %s is a folder; join its reports with `planblame explain %[1]s --format json`", path)
	}
	if r, err = readReport(path); err != nil {
		return r, written, fmt.Errorf("--since %s: %w", path, err)
	}
	if info.ModTime().After(now) {
		return r, now, nil
	}
	return r, info.ModTime(), nil
}

func readReport(path string) (report.Report, error) {
	file, err := os.Open(path)
	if err != nil {
		return report.Report{}, errors.Unwrap(err)
	}
	defer func() { _ = file.Close() }()
	text, err := textfile.Reader(file)
	if err != nil {
		return report.Report{}, err
	}
	return report.Read(text)
}
