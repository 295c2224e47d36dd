package job

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"

	"kgaudit/cmd/internal/folder"
)

// usageError is a fault in what the user asked for, as opposed to the source.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

// Error puts advice in place of the system's words for a file that cannot be read.
func (e usageError) Error() string {
	text := e.error.Error()
	fault, is := errors.AsType[*fs.PathError](e.error)
	if !is {
		return text
	}
	advice := fault.Error()
	if errors.Is(fault, fs.ErrNotExist) {
		advice = "there is no file " + fault.Path + ": check its path"
	} else if info, err := os.Stat(fault.Path); err == nil && info.IsDir() && fault.Op == "read" {
		advice = fault.Path + " is a folder: name the file in it"
	}
	return strings.Replace(text, fault.Error(), advice, 1)
}

// Usage marks an error as the user's to mend.
func Usage(err error) error {
	if err == nil {
		return nil
	}
	return usageError{err}
}

// IsUsage reports whether an error is the user's to mend.
func IsUsage(err error) bool {
	_, marked := errors.AsType[usageError](err)
	return marked || errors.Is(err, folder.ErrNotAudit)
}

// CheckAudit returns nil for a folder that holds an audit or its result, and
// otherwise points to the audit that was probably meant.
func CheckAudit(path string) error {
	if folder.IsAudit(path) || folder.Holds(path, folder.ResultFile) {
		return nil
	}
	if isURL(path) {
		return Usage(errors.New("an address is not an audit folder: audit it with kgaudit audit URL -o DIR, then name that DIR"))
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return Usage(fmt.Errorf("%q is not an audit folder, and does not exist: name the folder that kgaudit audit wrote", path))
	case !info.IsDir() && folder.IsAudit(filepath.Dir(path)):
		return Usage(fmt.Errorf("%s is not an audit folder, but a file in one: give %s", path, filepath.Dir(path)))
	}
	// Without -o, audits lie two levels down, and their names sort by date.
	for _, below := range []string{"*", "*/*"} {
		if found, _ := fs.Glob(os.DirFS(path), below+"/"+folder.ResultFile); len(found) > 0 {
			return Usage(fmt.Errorf("%s is not an audit folder, but has audits in it: name one, such as %s", path, filepath.Dir(filepath.Join(path, found[len(found)-1]))))
		}
	}
	return Usage(fmt.Errorf("%s %w", path, folder.ErrNotAudit))
}

// Closest returns the flag, or other name, that a mistyped name likely stands for, or "".
func Closest(name string, flags *pflag.FlagSet, others ...string) string {
	best, bestShared := "", max(3, len(name)*2/3)
	consider := func(candidate string) {
		start, end, shorter := 0, 0, min(len(name), len(candidate))
		for start < shorter && name[start] == candidate[start] {
			start++
		}
		for start+end < shorter && name[len(name)-1-end] == candidate[len(candidate)-1-end] {
			end++
		}
		if start+end >= bestShared {
			best, bestShared = candidate, start+end+1
		}
	}
	flags.VisitAll(func(flag *pflag.Flag) { consider(flag.Name) })
	for _, candidate := range others {
		consider(candidate)
	}
	return best
}
