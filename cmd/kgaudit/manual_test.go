package main

import (
	"bytes"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"kgaudit/cmd/internal/demo"
	"kgaudit/crawl/render"
	"kgaudit/crawl/testenv"
)

const repository = "../.."

// manualPage is a Markdown page, parted into its prose and its code blocks.
type manualPage struct {
	prose  string
	blocks []codeBlock
}

// codeBlock is fenced or indented. An indented one is taken to be shell.
type codeBlock struct{ language, text string }

// readManual reads the pages by their slash-separated paths in the repository.
func readManual(t *testing.T) map[string]manualPage {
	t.Helper()
	names, err := filepath.Glob(filepath.Join(repository, "docs", "*.md"))
	if err != nil || len(names) == 0 {
		t.Fatal("there is no manual:", err)
	}
	pages := map[string]manualPage{"README.md": parsePage(string(readFile(t, repository, "README.md")))}
	for _, name := range names {
		pages["docs/"+filepath.Base(name)] = parsePage(string(readFile(t, name)))
	}
	return pages
}

func parsePage(text string) (page manualPage) {
	code := regexp.MustCompile("(?m)^```(\\w*)\n((?s:.*?))^```$|^\n((?:    .*\n)+)")
	text = strings.ReplaceAll(text, "\r\n", "\n")
	for _, match := range code.FindAllStringSubmatch(text, -1) {
		if match[3] != "" {
			match[1] = "sh"
		}
		page.blocks = append(page.blocks, codeBlock{match[1], match[2] + match[3]})
	}
	page.prose = code.ReplaceAllString(text, "\n")
	return page
}

func TestManualsLinksLeadSomewhere(t *testing.T) {
	t.Parallel()
	pages, listed := readManual(t), map[string]bool{"README.md": true}
	link, span := regexp.MustCompile(`\]\(([^)\s]+)\)`), regexp.MustCompile("`[^`\n]*`")
	goPackage := regexp.MustCompile(`\bgo (?:run|test|install) (\./[\w/]+)`)
	for name, page := range pages {
		for _, match := range link.FindAllStringSubmatch(span.ReplaceAllString(page.prose, ""), -1) {
			if strings.Contains(match[1], "://") {
				continue
			}
			target, anchor, _ := strings.Cut(match[1], "#")
			if target == "" {
				target = filepath.Base(name)
			}
			target = filepath.ToSlash(filepath.Join(filepath.Dir(name), target))
			listed[target] = listed[target] || name == "README.md"
			if !exists(repository, target) || anchor != "" && !slices.Contains(anchors(pages[target].prose), anchor) {
				t.Errorf("%s links to %s, which is not there", name, match[1])
			}
		}
		for _, match := range goPackage.FindAllSubmatch(readFile(t, repository, name), -1) {
			if !exists(repository, string(match[1])) {
				t.Errorf("%s has %q, and there is no such package", name, match[0])
			}
		}
	}
	for name := range pages {
		if !listed[name] {
			t.Errorf("README.md does not link to %s", name)
		}
	}
}

// anchors returns the names that GitHub gives a page's headings.
func anchors(prose string) (names []string) {
	dropped := regexp.MustCompile(`[^\pL\d_ -]`)
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(prose, -1) {
		names = append(names, strings.ReplaceAll(dropped.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-"))
	}
	return names
}

// Each page's commands run in order, in a folder of their own. A block whose
// first line is "# NAME" is saved there as that file. A command within a
// sentence has no such context, so only its flags are parsed.
func TestManualsCommandsRun(t *testing.T) {
	t.Parallel()
	reader := newReader(t)
	fileName, inSentence := regexp.MustCompile(`^# ([\w-]+\.\w+)\n`), regexp.MustCompile("`(kgaudit [a-z-][^`]*)`")
	for name, page := range readManual(t) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			for _, block := range page.blocks {
				if file := fileName.FindStringSubmatch(block.text); file != nil {
					writeFile(t, filepath.Join(dir, file[1]), []byte(reader.onLoopback(t, block.text)))
					reader.fetchProps(t, dir, block.text)
				} else if block.language == "sh" {
					reader.follow(t, dir, block.text)
				}
			}
			for _, match := range inSentence.FindAllStringSubmatch(page.prose, -1) {
				reader.parse(t, dir, match[1])
			}
		})
	}
}

func TestEveryHelpHasExamplesThatRun(t *testing.T) {
	t.Parallel()
	reader := newReader(t)
	var visit func(t *testing.T, path []string)
	visit = func(t *testing.T, path []string) {
		help := run(t, append(slices.Clone(path), "--help")...).want(t, 0, "\nExamples:\n").stdout
		section := func(heading string) string {
			_, text, _ := strings.Cut(help, "\n"+heading+":\n")
			text, _, _ = strings.Cut(text, "\n\n")
			return text
		}
		reader.follow(t, t.TempDir(), section("Examples"))
		for line := range strings.Lines(section("Available Commands")) {
			name := strings.Fields(line)[0]
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				visit(t, append(slices.Clone(path), name))
			})
		}
	}
	visit(t, nil)
}

// reader types the manual's commands into a shell, with the demo's site on
// loopback in place of every example host.
type reader struct {
	bash, bin     string
	live, staging string
	// props holds the files and audits that the examples take for granted.
	props      string
	hasBrowser bool
}

func newReader(t *testing.T) *reader {
	t.Helper()
	r := &reader{bash: testenv.Program(t, "bash"), bin: t.TempDir()}
	if err := os.Symlink(command(t).Path, filepath.Join(r.bin, "kgaudit")); err != nil {
		testenv.Missing(t, "symbolic links")
	}
	_, err := render.Find()
	r.hasBrowser = err == nil

	live := httptest.NewUnstartedServer(nil)
	r.live = "http://" + live.Listener.Addr().String()
	site := demoFolder(t)
	for _, name := range []string{"robots.txt", "sitemap.xml"} {
		writeFile(t, filepath.Join(site, name), r.moved(readFile(t, site, name)))
	}
	site = edited(t, site, func(_ string, html []byte) []byte { return r.moved(html) })
	live.Config.Handler = staticHost(site)
	live.Start()
	t.Cleanup(live.Close)
	r.staging = serve(t, http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if user, password, _ := request.BasicAuth(); user != "user" || password != "password" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		staticHost(site)(w, request)
	}))

	const claim = `{"id": "1", "question": "What is Assam?", "evidence": ["Assam is a black tea."], "answer": "Assam is a black tea."}`
	r.props = writeFiles(t, map[string]string{
		"Queries.csv":     "Top queries,Clicks,Impressions,CTR,Position\ngreen tea,12,400,3%,4.2\n",
		"questions.csv":   "question,impressions\nDo you ship abroad?,310\n",
		"acme.svg":        `<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8"/>`,
		"sites.yaml":      "sites:\n  - " + r.live + "\n",
		"answers.jsonl":   claim,
		"said.jsonl":      claim,
		"action/audit.sh": string(readFile(t, repository, "action", "audit.sh")),
	})
	copyTree(t, site, filepath.Join(r.props, "public"))
	done := audit(t, r.live)
	for _, name := range []string{"before", "after", "production", "staging", "kgaudit-reports/site"} {
		copyTree(t, done.dir, filepath.Join(r.props, name))
	}
	return r
}

func (r *reader) moved(content []byte) []byte {
	return bytes.ReplaceAll(content, []byte(demo.Origin), []byte(r.live))
}

func copyTree(t *testing.T, from, to string) {
	t.Helper()
	if err := os.CopyFS(to, os.DirFS(from)); err != nil {
		t.Fatal(err)
	}
}

// onLoopback swaps the example hosts for the test's servers.
func (r *reader) onLoopback(t *testing.T, text string) string {
	t.Helper()
	text = regexp.MustCompile(`https://staging\.example\.\w+`).ReplaceAllString(text, r.staging)
	text = regexp.MustCompile(`https://(\w+\.)?example(\.\w+)?`).ReplaceAllString(text, r.live)
	if strings.Contains(text, "example.") {
		t.Fatalf("write the example host with https://, so that it is not contacted: %s", text)
	}
	return text
}

// follow runs the lines of a script that concern kgaudit. It only parses a
// synopsis, and a command that needs a model, WordLift, PostgreSQL or another host.
func (r *reader) follow(t *testing.T, dir, script string) {
	t.Helper()
	concerns := regexp.MustCompile(`(^|\s)kgaudit(\s|$)|audit\.sh|^grep `)
	synopsis := regexp.MustCompile(`\[-|\b(DIR|FILE|SOURCE|URL|NAME)\b`)
	needsMore := regexp.MustCompile(`--model|--queue|\bwordlift\b|://`)
	for line := range strings.Lines(strings.ReplaceAll(script, "\\\n", " ")) {
		line, _, _ = strings.Cut(strings.TrimSpace(line), " # ")
		line = strings.NewReplacer("go run ./cmd/kgaudit", "kgaudit", " AUDIT ", " before ").Replace(line)
		if !concerns.MatchString(line) {
			continue
		}
		elsewhere := regexp.MustCompile(`https://[\w.]*\bexample\b`).ReplaceAllString(line, "")
		needsBrowser := strings.Contains(line, "--pdf") || strings.Contains(line, "--render")
		if synopsis.MatchString(line) || needsMore.MatchString(elsewhere) || needsBrowser && !r.hasBrowser {
			r.parse(t, dir, line)
			continue
		}
		r.fetchProps(t, dir, line)
		// The scheduled job's line ends well whatever happens, but prints only on failure.
		got, hushed := r.shell(t, dir, r.onLoopback(t, line)), strings.Contains(line, "|| cat")
		gateFailed := got.code == 1 && strings.Contains(got.stdout, "Gate failed")
		if got.code != 0 && !gateFailed || hushed && got.stdout != "" {
			t.Errorf("%s\nexit code %d\n%s%s", line, got.code, got.stdout, got.stderr)
		}
	}
}

// parse has the real command read a line's flags and stop there, as --help makes it.
func (r *reader) parse(t *testing.T, dir, line string) {
	t.Helper()
	plain := regexp.MustCompile(`[\[\]]|\\?\|[\w-]+`).ReplaceAllString(line, "")
	plain = regexp.MustCompile(`\b(N|SCORE)\b`).ReplaceAllString(plain, "1")
	if got := r.shell(t, dir, `kgaudit() { command kgaudit "$@" --help; }; `+plain); got.code != 0 {
		t.Errorf("%s\nexit code %d\n%s", line, got.code, got.stderr)
	}
}

// fetchProps copies in what a command or a settings file reads, unless an earlier command made it.
func (r *reader) fetchProps(t *testing.T, dir, text string) {
	t.Helper()
	words := strings.Fields(text)
	for i, word := range words[1:] {
		name, _, _ := strings.Cut(strings.TrimPrefix(word, "./"), "/")
		info, err := os.Stat(filepath.Join(r.props, name))
		switch {
		case err != nil || words[i] == "-o" || exists(dir, name):
		case info.IsDir():
			copyTree(t, filepath.Join(r.props, name), filepath.Join(dir, name))
		default:
			writeFile(t, filepath.Join(dir, name), readFile(t, r.props, name))
		}
	}
}

func (r *reader) shell(t *testing.T, dir, line string) ran {
	t.Helper()
	cmd := exec.Command(r.bash, "-c", line)
	cmd.Dir, cmd.Env = dir, append(command(t).Env, "PATH="+r.bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	return finish(t, cmd)
}
