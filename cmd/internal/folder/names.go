package folder

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode"
)

// Root holds all that the user names no folder for.
const Root = "kgaudit-reports"

// Slug makes a name fit for a folder.
func Slug(name string) string {
	return strings.Trim(strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '.' {
			return r
		}
		return '-'
	}, name), "-.")
}

// Choose returns the folder for an audit whose user named none: an unfinished
// audit of the same name if there is one, and otherwise a new folder.
func Choose(name string, now time.Time) string {
	parent := filepath.Join(Root, Slug(name))
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		if path := filepath.Join(parent, entry.Name()); IsAudit(path) && !IsFinished(path) {
			return path
		}
	}
	return Dated(parent, now)
}

// Dated returns an unused path in parent: DATE, else DATE-2 and so on.
func Dated(parent string, now time.Time) string {
	day := filepath.Join(parent, now.Format(time.DateOnly))
	path := day
	for n := 2; Exists(path); n++ {
		path = fmt.Sprintf("%s-%d", day, n)
	}
	return path
}
