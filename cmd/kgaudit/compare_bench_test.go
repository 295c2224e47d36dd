package main

import (
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"kgaudit/cmd/internal/sitegen"
)

// BenchmarkDiffAgainstAudit compares two audits of 10,000 pages: of one site,
// and of a site that gained pages, which makes both graphs be built twice.
func BenchmarkDiffAgainstAudit(b *testing.B) {
	self, err := os.Executable()
	if err != nil {
		b.Fatal(err)
	}
	dir := b.TempDir()
	cpuSeconds := func(args ...string) float64 {
		cmd := exec.Command(self, args...)
		cmd.Env = []string{"KGAUDIT_TEST_AS_COMMAND=1"}
		if output, err := cmd.CombinedOutput(); err != nil {
			b.Fatalf("%v\n%s", err, output)
		}
		return (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds()
	}
	auditOf := func(name string, pages int) float64 {
		server := httptest.NewServer(sitegen.Site{Shape: sitegen.Newsroom, Pages: pages})
		defer server.Close()
		return cpuSeconds("audit", server.URL, "--origin", sitegen.Origin, "--max-pages", "20000", "--force", "-o", filepath.Join(dir, name))
	}
	diffWith := func(name string) float64 {
		return cpuSeconds("diff", filepath.Join(dir, "before"), filepath.Join(dir, name), "-o", filepath.Join(dir, "comparison"))
	}
	for b.Loop() {
		b.ReportMetric(auditOf("before", 10_000), "audit-cpu-s")
		b.ReportMetric(diffWith("before"), "diff-same-cpu-s")
		auditOf("grown", 10_010)
		b.ReportMetric(diffWith("grown"), "diff-grown-cpu-s")
	}
}
