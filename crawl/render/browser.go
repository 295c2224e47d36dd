// Package render drives an installed Chromium: to see what a page's scripts
// add to it, and to print a report.
package render

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chromedp/chromedp"
)

// ErrNoBrowser is returned when there is no Chromium that will start.
var ErrNoBrowser = errors.New("no Chromium browser is available")

// Find returns the path of the browser: KGAUDIT_CHROMIUM if that is set, else
// the first Chromium, Chrome or Edge on PATH or in a usual place.
func Find() (string, error) {
	if chosen := os.Getenv("KGAUDIT_CHROMIUM"); chosen != "" {
		path, err := exec.LookPath(chosen)
		if err != nil {
			return "", fmt.Errorf("%w: KGAUDIT_CHROMIUM names %q, which is not a program. Set it to the browser's path", ErrNoBrowser, chosen)
		}
		return path, nil
	}
	candidates := []string{
		"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "chrome-headless-shell", "microsoft-edge",
		"/snap/bin/chromium", "/opt/google/chrome/chrome",
		"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
		"/Applications/Chromium.app/Contents/MacOS/Chromium",
		"/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
	}
	for _, variable := range []string{"ProgramFiles", "ProgramFiles(x86)", "LocalAppData"} {
		if folder := os.Getenv(variable); folder != "" {
			candidates = append(candidates, folder+`\Google\Chrome\Application\chrome.exe`, folder+`\Microsoft\Edge\Application\msedge.exe`)
		}
	}
	for _, candidate := range candidates {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("%w: install Chrome, Edge or Chromium (on Debian, apt install chromium), or set KGAUDIT_CHROMIUM to its path", ErrNoBrowser)
}

// Start runs a headless browser with a new profile and no traffic of its own,
// and returns a chromedp context for it. Stop ends the browser. Its sandbox is
// off only for root, for whom chromedp turns it off.
func Start(ctx context.Context, options ...chromedp.ExecAllocatorOption) (browser context.Context, stop func(), err error) {
	path, err := Find()
	if err != nil {
		return nil, nil, err
	}
	quiet := []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(path), chromedp.DisableGPU,
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-popup-blocking", false), chromedp.Flag("no-proxy-server", true),
		resolveOnly("localhost", "127.0.0.1"),
	}
	allocator, stopAllocator := chromedp.NewExecAllocator(ctx, slices.Concat(chromedp.DefaultExecAllocatorOptions[:], quiet, options)...)
	browser, stopBrowser := chromedp.NewContext(allocator, chromedp.WithErrorf(func(string, ...any) {}))
	stop = func() { stopBrowser(); stopAllocator() }
	if err := chromedp.Do(browser); err != nil {
		stop()
		if ctx.Err() != nil {
			return nil, nil, ctx.Err()
		}
		return nil, nil, fmt.Errorf("%w: %s did not start (%w). Set KGAUDIT_CHROMIUM to one that does", ErrNoBrowser, path, err)
	}
	return browser, stop, nil
}

// resolveOnly cuts the browser off from all other hosts, IP addresses included.
func resolveOnly(hosts ...string) chromedp.ExecAllocatorOption {
	return chromedp.Flag("host-resolver-rules", strings.Join(append([]string{"MAP * ~NOTFOUND"}, hosts...), ", EXCLUDE "))
}

// PDF prints an HTML file, with no network. The paper is A4 unless the file's
// style sheet says otherwise.
func PDF(ctx context.Context, htmlPath, pdfPath string) error {
	path, err := filepath.Abs(htmlPath)
	if err != nil {
		return err
	}
	browser, stop, err := Start(ctx, resolveOnly())
	if err != nil {
		return err
	}
	defer stop()
	file := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
	var pdf []byte
	if err = chromedp.Do(browser, chromedp.Navigate(file.String())); err == nil {
		pdf, err = chromedp.Run(browser, chromedp.PrintToPDF(chromedp.PDFPaper(chromedp.PaperA4),
			chromedp.PDFPreferCSSPageSize(), chromedp.PDFPrintBackground(), chromedp.PDFOutlineAndTagged()))
	}
	if err != nil {
		return fmt.Errorf("cannot print %s: %w", htmlPath, err)
	}
	return os.WriteFile(pdfPath, pdf, 0o644)
}
