package testenv

import (
	"path/filepath"
	"runtime"
)

// CaseOrigin is the origin of every small, awkward site in testdata/cases.
const CaseOrigin = "https://example.com"

// Case returns the document root of one of those sites.
func Case(name string) string {
	_, thisFile, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(thisFile), "testdata", "cases", name)
}
