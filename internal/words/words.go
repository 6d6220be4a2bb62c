// Package words spells counts, lists and commands the same way in every report.
package words

import (
	"fmt"
	"strconv"
	"strings"
)

// Number groups digits in threes.
func Number(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", Number(n/1000), n%1000)
}

// Count gives a number with its noun, in the plural if need be.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Number(n) + " " + noun
}

// List joins as prose does: a, b and c.
func List(parts []string) string {
	if last := len(parts) - 1; last > 0 {
		return strings.Join(parts[:last], ", ") + " and " + parts[last]
	}
	return strings.Join(parts, "")
}

// Some lists the first few parts and counts the rest.
func Some(parts []string, few int) string {
	if len(parts) > few {
		parts = append(parts[:few:few], Number(len(parts)-few)+" more")
	}
	return List(parts)
}

// Shell quotes text for a POSIX shell, if it needs that.
func Shell(text string) string {
	if text != "" && strings.Trim(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-=./") == "" {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
