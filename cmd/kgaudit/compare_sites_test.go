package main

import (
	"encoding/json"
	"fmt"
	"html"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"kgaudit/cmd/internal/folder"
	"kgaudit/crawl/testenv"
	"kgaudit/explore"
	"kgaudit/explore/content"
	"kgaudit/explore/question"
	"kgaudit/jsonld/graph"
	"kgaudit/metrics/diff"
)

// compared is a finished comparison.
type compared struct {
	diff.Comparison
	ran
	dir string
}

func readComparison(t *testing.T, r ran, dir string) compared {
	t.Helper()
	c := compared{ran: r, dir: dir}
	if !exists(dir, "diff.json") {
		t.Fatalf("no diff.json; exit code %d\n%s%s", r.code, r.stdout, r.stderr)
	}
	if err := json.Unmarshal(readFile(t, dir, "diff.json"), &c.Comparison); err != nil {
		t.Fatal(err)
	}
	return c
}

func compare(t *testing.T, before, after string) compared {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "comparison")
	return readComparison(t, run(t, "diff", before, after, "-o", dir, "--fail-on-regression"), dir)
}

func reaudit(t *testing.T, baseline, source string, flags ...string) compared {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "audit")
	return readComparison(t, run(t, append([]string{"audit", source, "-o", dir, "--baseline", baseline, "--fail-on-regression"}, flags...)...), dir)
}

// is checks the verdict, and the exit code that --fail-on-regression makes of it.
func (c compared) is(t *testing.T, verdicts ...diff.Verdict) compared {
	t.Helper()
	if code := map[diff.Verdict]int{diff.Worse: 1, diff.NotComparable: 3}[c.Verdict]; !slices.Contains(verdicts, c.Verdict) || c.code != code {
		t.Fatalf("verdict %s and exit code %d, want %s\n%s%s", c.Verdict, c.code, verdicts, c.stdout[max(0, strings.Index(c.stdout, "Verdict")):], c.stderr)
	}
	return c
}

// blames checks for a regression of one kind, and that no lost question lacks a cause.
func (c compared) blames(t *testing.T, kind diff.ChangeKind, template string) diff.Change {
	t.Helper()
	c.is(t, diff.Worse)
	for _, q := range c.Questions.Lost {
		if q.Cause == "" || len(q.Before.Path) == 0 && q.Kind != question.Trap {
			t.Errorf("%q was lost without a cause or an earlier path", q.Question)
		}
	}
	at := slices.IndexFunc(c.Regressions, func(r diff.Change) bool { return r.Kind == kind && (template == "" || r.Template == template) })
	if at < 0 {
		t.Fatalf("no %s in %q:\n%s", kind, template, c.stdout)
	}
	return c.Regressions[at]
}

// A trial is a real site with its baseline.
type trial struct {
	testenv.Site
	root     string
	baseline audited
	site     *explore.Site
}

func forEachTrial(t *testing.T, test func(*testing.T, trial)) {
	forEachSite(t, func(t *testing.T, site testenv.Site, root string) {
		tr := trial{Site: site, root: root, baseline: audit(t, serve(t, staticHost(root)), "--origin", site.Origin, "--modes", "guided")}
		var err error
		if tr.site, err = folder.ReadSite(tr.baseline.dir); err != nil {
			t.Fatal(err)
		}
		test(t, tr)
	})
}

func (tr trial) served(t *testing.T, handler http.Handler, flags ...string) compared {
	t.Helper()
	return reaudit(t, tr.baseline.dir, serve(t, handler), append([]string{"--origin", tr.Origin, "--modes", "guided"}, flags...)...)
}

func (tr trial) edited(t *testing.T, change edit) compared {
	t.Helper()
	return tr.served(t, editing(tr.root, change))
}

func keyOf(address string) string {
	parsed, _ := url.Parse(address)
	return pathKey(parsed.Path)
}

// asked returns some of the pages that the baseline's questions are about, by path.
func (tr trial) asked(count int, seed uint64) map[string]*content.Page {
	pages := map[string]*content.Page{}
	for _, i := range rand.New(rand.NewPCG(seed, 0)).Perm(len(tr.baseline.Questions)) {
		p := &tr.site.Content().Pages[tr.site.Content().Index.Find(tr.baseline.Questions[i].Gold.Page)]
		if len(pages) < count && !p.IsHome {
			pages[keyOf(p.URL)] = p
		}
	}
	return pages
}

func TestUnchangedSiteIsTheSame(t *testing.T) {
	runs := uint64(20)
	if testing.Short() {
		runs = 2
	}
	forEachTrial(t, func(t *testing.T, tr trial) {
		for seed := range runs {
			site := editing(tr.root, restyled(seed))
			c := tr.served(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				// Slow answers here and there change the order in which pages arrive.
				if (uint64(len(r.URL.Path))+seed)%16 == 0 {
					time.Sleep(2 * time.Millisecond)
				}
				site(w, r)
			}), "--concurrency", fmt.Sprint(1+seed*7%16), "--fail-on-new", "note").is(t, diff.Same)
			if turned := len(c.Questions.Lost) + len(c.Questions.Gained) + c.Entities.Removed.Count + c.Links.Removed.Count; turned > 0 {
				t.Errorf("run %d: %d things turned\n%s", seed, turned, c.stdout)
			}
		}
	})
}

// answering gives some pages a status of their own.
func answering(next http.Handler, pages map[string]*content.Page, status int) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if pages[pathKey(r.URL.Path)] != nil {
			w.WriteHeader(status)
		} else {
			next.ServeHTTP(w, r)
		}
	}
}

// moving sends some pages to /moved/ by redirect.
func moving(next http.Handler, pages map[string]*content.Page) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if pages[pathKey(r.URL.Path)] != nil {
			http.Redirect(w, r, (&url.URL{Path: pathKey(r.URL.Path) + "-moved" + strings.TrimPrefix(r.URL.Path, pathKey(r.URL.Path))}).String(), http.StatusMovedPermanently)
			return
		}
		if old := strings.Replace(r.URL.Path, "-moved", "", 1); pages[pathKey(old)] != nil {
			r.URL.Path = old
		}
		next.ServeHTTP(w, r)
	}
}

func wantNoneLost(t *testing.T, c compared, pages map[string]*content.Page) {
	t.Helper()
	for _, q := range c.Questions.Lost {
		if pages[keyOf(q.Page)] != nil {
			t.Errorf("%q was lost: %s", q.Question, q.Cause)
		}
	}
}

func TestPagesThatComeAndGoAreNoRegression(t *testing.T) {
	forEachTrial(t, func(t *testing.T, tr trial) {
		t.Run("removed, and added", func(t *testing.T) {
			pages := tr.asked(5, 1)
			c := tr.served(t, answering(staticHost(tr.root), pages, http.StatusNotFound)).is(t, diff.Same)
			if wantNoneLost(t, c, pages); c.Pages.Removed.Count == 0 || !slices.ContainsFunc(c.Questions.SetAside, func(q diff.Unasked) bool { return q.Status == question.Retired }) {
				t.Errorf("%d pages removed, and these set aside: %v", c.Pages.Removed.Count, c.Questions.SetAside)
			}
			compare(t, c.dir, tr.baseline.dir).is(t, diff.Same)
		})
		t.Run("the most cited unreachable", func(t *testing.T) {
			pages := map[string]*content.Page{}
			for _, i := range mostReferred(tr.site, 3) {
				pages[keyOf(tr.site.Snapshot.Pages[i].URL)] = &tr.site.Content().Pages[i]
			}
			c := tr.served(t, answering(staticHost(tr.root), pages, http.StatusForbidden)).is(t, diff.Same)
			if c.Pages.NotReached.Count < 3 || c.Pages.Removed.Count+len(c.Questions.Lost)+c.Entities.Removed.Count > 0 {
				t.Errorf("pages %+v, entities removed %+v\n%s", c.Pages, c.Entities.Removed, c.stdout)
			}
		})
		t.Run("redirected", func(t *testing.T) {
			pages := tr.asked(8, 2)
			var renames []string
			for key := range pages {
				for _, end := range []string{`"`, "/\"", "/#", "#", ".html"} {
					renames = append(renames, key+end, key+"-moved"+end, strings.ReplaceAll(key+end, "/", `\/`), strings.ReplaceAll(key+"-moved"+end, "/", `\/`))
				}
			}
			replacer := strings.NewReplacer(renames...)
			for _, change := range []edit{
				func(_, html string) string { return html },
				func(path, html string) string {
					if pages[path] == nil {
						return html
					}
					return replacer.Replace(html)
				},
			} {
				c := tr.served(t, moving(editing(tr.root, change), pages)).is(t, diff.Same)
				// A page's relative links may lead elsewhere once it has moved.
				if c.Pages.Moved.Count < len(pages) || slices.ContainsFunc(c.Questions.SetAside, func(q diff.Unasked) bool { return !strings.Contains(q.Why, "no longer refers") }) {
					t.Errorf("pages %+v, set aside %v", c.Pages, c.Questions.SetAside)
				}
			}
		})
		t.Run("a page limit", func(t *testing.T) {
			tr.served(t, staticHost(tr.root), "--max-pages", fmt.Sprint(tr.baseline.Coverage.Pages*3/4)).is(t, diff.Same)
			tr.served(t, staticHost(tr.root), "--max-pages", "20").is(t, diff.NotComparable)
		})
	})
}

func TestOrdinaryEditingIsNoRegression(t *testing.T) {
	forEachTrial(t, func(t *testing.T, tr trial) {
		pages := tr.asked(25, 3)
		var titles []string
		for i, key := range slices.Sorted(maps.Keys(pages)) {
			if subject := pages[key].Subject; len(subject) > 12 {
				title := fmt.Sprintf("Fresh Heading Number %c", 'A'+i)
				titles = append(titles, subject, title, html.EscapeString(subject), title)
			}
		}
		retitle := strings.NewReplacer(titles...)
		onPages := func(change func(string) string) edit {
			return func(path, html string) string {
				if pages[path] == nil {
					return html
				}
				return change(html)
			}
		}
		for name, change := range map[string]edit{
			"headings only":       onPages(func(html string) string { return headingEnd.ReplaceAllString(html, ", revised$0") }),
			"titles on the page":  onPages(retitle.Replace),
			"titles on all pages": func(_, html string) string { return retitle.Replace(html) },
		} {
			t.Run(name, func(t *testing.T) {
				c := tr.edited(t, change).is(t, diff.Same)
				// A heading with tags inside escapes the edit, which then renames the markup alone.
				after, err := folder.ReadSite(c.dir)
				if err != nil {
					t.Fatal(err)
				}
				retitled := maps.Clone(pages)
				maps.DeleteFunc(retitled, func(_ string, p *content.Page) bool {
					return after.Content().Pages[after.Content().Index.Find(p.URL)].Subject == p.Subject
				})
				if wantNoneLost(t, c, retitled); len(retitled) == 0 {
					t.Error("no page was retitled")
				}
				// Setting a question aside also keeps it from being lost.
				if q := c.Questions; q.Reworded <= len(q.SetAside) {
					t.Errorf("%d questions were reworded, and these set aside: %v", q.Reworded, q.SetAside)
				}
			})
		}
		t.Run("prices and dates", func(t *testing.T) {
			tr.edited(t, func(_, html string) string {
				return withNodes(html, "", func(n node) {
					for key, value := range map[string]string{"price": "19.99", "dateModified": "2031-01-02T03:04:05Z", "ratingValue": "4.1"} {
						if n[key] != nil {
							n[key] = value
						}
					}
				})
			}).is(t, diff.Same)
		})
		for name, scope := range map[string]func(path string) string{"shared ids": func(string) string { return "/" }, "ids by page": func(path string) string { return path }} {
			t.Run(name, func(t *testing.T) {
				c := tr.edited(t, func(path, html string) string {
					return withNodes(html, "", func(n node) {
						if name, named := n["name"].(string); named && n["@id"] == nil && slices.Contains([]any{"Organization", "Person", "Product", "Restaurant"}, n["@type"]) {
							n["@id"] = fmt.Sprintf("%s%s#%s-%x", tr.Origin, (&url.URL{Path: scope(path)}).EscapedPath(), n["@type"], name)
						}
					})
				}).is(t, diff.Same, diff.Better)
				if c.Entities.Removed.Count > 0 {
					t.Errorf("entities went: %+v", c.Entities.Removed)
				}
			})
		}
		t.Run("its own fixes", func(t *testing.T) {
			reaudit(t, tr.baseline.dir, tr.baseline.dir, "--modes", "guided", "--with", filepath.Join(tr.baseline.dir, "fixes.jsonl")).is(t, diff.Better)
		})
		t.Run("staging", func(t *testing.T) {
			const staging = "staging.example"
			address := serve(t, editing(tr.root, func(_, html string) string {
				return strings.ReplaceAll(html, "/"+strings.TrimPrefix(tr.Origin, "https://"), "/"+staging)
			}))
			c := reaudit(t, tr.baseline.dir, address, "--origin", "https://"+staging, "--modes", "guided").is(t, diff.Same)
			if len(c.Questions.SetAside)+len(c.Questions.Lost) > 0 || *c.After.Score != *c.Before.Score {
				t.Errorf("own scores %d and %d\n%s", *c.Before.Score, *c.After.Score, c.stdout)
			}
		})
	})
}

// templates returns the paths of the largest and of the smallest template with valid JSON-LD.
func (tr trial) templates() map[string]map[string]bool {
	all := map[string]map[string]bool{}
	for i, p := range tr.site.Content().Pages {
		if blocks := tr.site.Dataset.Documents[i].Blocks; len(blocks) > 0 && len(blocks[0].Quads) > 0 && p.Blocks[0].Syntax == "json-ld" {
			if all[p.Section] == nil {
				all[p.Section] = map[string]bool{}
			}
			all[p.Section][keyOf(p.URL)] = true
		}
	}
	names := slices.Sorted(maps.Keys(all))
	slices.SortStableFunc(names, func(a, b string) int { return len(all[a]) - len(all[b]) })
	maps.DeleteFunc(all, func(name string, _ map[string]bool) bool { return name != names[0] && name != names[len(names)-1] })
	return all
}

// referencedIDs returns ids with a fragment that some object only points at, the most used first.
func (tr trial) referencedIDs() []string {
	uses, described := map[string]int{}, map[string]bool{}
	for _, p := range tr.site.Snapshot.Pages {
		for _, block := range p.Blocks {
			var value any
			_ = json.Unmarshal([]byte(block.Text), &value)
			eachNode(value, func(n node) {
				if id, _ := n["@id"].(string); strings.Contains(id, "#") && len(n) == 1 {
					uses[id]++
				} else {
					described[id] = true
				}
			})
		}
	}
	ids := slices.DeleteFunc(slices.Sorted(maps.Keys(uses)), func(id string) bool { return !described[id] })
	slices.SortStableFunc(ids, func(a, b string) int { return uses[b] - uses[a] })
	return ids
}

func TestRegressionsAreTracedToTheirCause(t *testing.T) {
	forEachTrial(t, func(t *testing.T, tr trial) {
		for template, paths := range tr.templates() {
			for kind, change := range map[diff.ChangeKind]func(string) string{diff.MarkupRemoved: withoutScripts, diff.BlockBroken: withBrokenScripts} {
				t.Run(fmt.Sprint(kind, " in ", template), func(t *testing.T) {
					c := tr.edited(t, func(path, html string) string {
						if !paths[path] {
							return html
						}
						return change(html)
					})
					if found := c.blames(t, kind, template); found.Pages != len(paths) || len(c.Regressions) > 1 {
						t.Errorf("%d pages were changed\n%s", len(paths), c.stdout)
					}
				})
			}
		}
		ids := tr.referencedIDs()
		for i, id := range ids {
			if i > 1 && i < len(ids)-1 {
				continue
			}
			t.Run("new id for "+id, func(t *testing.T) {
				c := tr.edited(t, func(_, html string) string {
					return withNodes(html, "", func(n node) {
						if n["@id"] == id && len(n) > 1 {
							n["@id"] = id + "-new"
						}
					})
				})
				if found := c.blames(t, diff.IDChanged, ""); !strings.Contains(found.Examples[0].Message, id[strings.Index(id, "#"):]) {
					t.Errorf("the example does not name the id: %s", found.Examples[0].Message)
				}
			})
		}
		if slices.ContainsFunc(tr.site.Graph.Links, func(l graph.Link) bool { return l.Path == "author" }) {
			t.Run("authors as strings", func(t *testing.T) {
				if found := tr.edited(t, authorsAsStrings).blames(t, diff.BecameText, ""); found.Subject != "author" {
					t.Errorf("blamed on %s", found.Subject)
				}
			})
		}
	})
}

// countingWriter adds up the bytes of a response, its headers included.
type countingWriter struct {
	http.ResponseWriter
	bytes *atomic.Int64
}

func (w countingWriter) Write(data []byte) (int, error) {
	w.bytes.Add(int64(len(data)))
	return w.ResponseWriter.Write(data)
}

func TestReauditMovesFewBytes(t *testing.T) {
	forEachSite(t, func(t *testing.T, site testenv.Site, root string) {
		var sent atomic.Int64
		address := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			staticHost(root)(countingWriter{w, &sent}, r)
			var headers strings.Builder
			_ = w.Header().Write(&headers)
			sent.Add(int64(headers.Len()))
		}))
		first := audit(t, address, "--origin", site.Origin, "--modes", "guided")
		whole := sent.Swap(0)
		reaudit(t, first.dir, address, "--origin", site.Origin, "--modes", "guided").is(t, diff.Same)
		if t.Logf("%d bytes, then %d", whole, sent.Load()); 10*sent.Load() >= whole {
			t.Error("the re-audit moved a tenth of the bytes or more")
		}
	})
}
