package render_test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"kgaudit/crawl/render"
	"kgaudit/crawl/testenv"
)

func TestPDF(t *testing.T) {
	if _, err := render.Find(); err != nil {
		testenv.Missing(t, "Chromium")
	}
	dir := t.TempDir()
	source, target := filepath.Join(dir, "report #1.html"), filepath.Join(dir, "report.pdf")
	if err := os.WriteFile(source, []byte("<title>Kiln Lane</title><h1>Report</h1>"), 0o644); err != nil {
		t.Fatal(err)
	}
	if err := render.PDF(t.Context(), source, target); err != nil {
		t.Fatal(err)
	}
	if pdf, _ := os.ReadFile(target); !bytes.HasPrefix(pdf, []byte("%PDF")) || !bytes.Contains(pdf, []byte("(Kiln Lane)")) {
		t.Errorf("got %.200q", pdf)
	}
}
