package job

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func FuzzAListOfURLsGivesOnlyAddresses(f *testing.F) {
	f.Add("Address;Status\r\n\"https://a.example/x,y\";200\n# /skipped\n/about\t301")
	path := filepath.Join(f.TempDir(), "urls.csv")
	f.Fuzz(func(t *testing.T, text string) {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		var in inputs
		if err := in.readURLs(path); (err == nil) != (len(in.urls) > 0) {
			t.Fatalf("%q gives %q and %v", text, in.urls, err)
		}
		for _, address := range in.urls {
			if strings.ContainsAny(address, "\r\n\t\" ") || !isURL(address) && address[0] != '/' {
				t.Errorf("%q gives the address %q", text, address)
			}
		}
	})
}
