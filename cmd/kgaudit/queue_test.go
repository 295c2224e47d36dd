package main

import (
	"bytes"
	"context"
	"crypto/rand"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5"

	"kgaudit/crawl/testenv"
)

// newQueue makes an empty database, and returns its address and a connection.
func newQueue(t *testing.T) (*url.URL, *pgx.Conn) {
	t.Helper()
	address, err := url.Parse(os.Getenv("KGAUDIT_POSTGRES"))
	if err != nil || address.Host == "" {
		testenv.Missing(t, "KGAUDIT_POSTGRES set to the URL of a PostgreSQL server")
	}
	ctx := context.Background()
	open := func() *pgx.Conn {
		conn, err := pgx.Connect(ctx, address.String())
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { conn.Close(ctx) })
		return conn
	}
	server, name := open(), "test_"+strings.ToLower(rand.Text())
	if _, err := server.Exec(ctx, "CREATE DATABASE "+name); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = server.Exec(ctx, "DROP DATABASE "+name+" WITH (FORCE)") })
	address.Path = "/" + name
	return address, open()
}

func queryText(t *testing.T, conn *pgx.Conn, query string) (text string) {
	t.Helper()
	if err := conn.QueryRow(t.Context(), query).Scan(&text); err != nil {
		t.Fatal(err)
	}
	return text
}

// queueWorker has a TOKEN for one site.
func queueWorker(t *testing.T, address *url.URL, site *clientSite, log *bytes.Buffer) *exec.Cmd {
	cmd := command(t, "worker", "--queue", address.String(), "--parallel=1", "--takeover=4s")
	cmd.Env, cmd.Stderr = append(cmd.Env, "TOKEN=t0ken", "TOKEN_ORIGIN="+site.url, "TMPDIR="+t.TempDir()), log
	return cmd
}

func stop(t *testing.T, worker *exec.Cmd, log *bytes.Buffer) {
	t.Helper()
	if err := worker.Process.Signal(syscall.SIGTERM); err != nil {
		t.Skip("this system has no SIGTERM")
	}
	if err := worker.Wait(); err != nil {
		t.Fatalf("%v\n%s", err, log)
	}
}

func TestQueueOutlivesAKilledWorker(t *testing.T) {
	t.Parallel()
	address, db := newQueue(t)
	a, b, c := newClientSite(t), newClientSite(t), newClientSite(t)
	dir := writeFiles(t, map[string]string{
		"own.txt":    "Who wrote about oolong?\n",
		"shapes.ttl": "@prefix sh: <http://www.w3.org/ns/shacl#> . <urn:s> sh:targetClass <http://schema.org/Product>; sh:property [sh:path <http://schema.org/award>; sh:minCount 1] .",
		"sites.yaml": "sites:\n" + a.entry("a", "headers: {Authorization: 'Bearer ${TOKEN}'}", "count: 40 # was t0ken") + b.entry("b", "questions: own.txt", "shapes: shapes.ttl") + c.entry("c"),
	})
	file, local, queued := filepath.Join(dir, "sites.yaml"), t.TempDir(), t.TempDir()
	// The first run is the baseline of both a local and a queued one.
	for range 2 {
		cmd := command(t, "portfolio", file, "-o", local)
		cmd.Env = append(cmd.Env, "TOKEN=t0ken")
		if finish(t, cmd).want(t, 0); !exists(queued, "a") {
			if err := os.CopyFS(queued, os.DirFS(local)); err != nil {
				t.Fatal(err)
			}
			c.broken.Store(true)
		}
	}

	a.hangs.Store(true)
	var victimLog, survivorLog bytes.Buffer
	args := []string{"portfolio", file, "-o", queued, "--queue", address.String()}
	killVictim, killSubmitter := background(t, queueWorker(t, address, a, &victimLog)), background(t, command(t, args...))
	a.awaitHang(t)
	survivor := queueWorker(t, address, a, &survivorLog)
	background(t, survivor)
	stored := queryText(t, db, `SELECT string_agg(t::text, '') || (SELECT string_agg(j::text, '') FROM kgaudit.river_job j) FROM kgaudit.task t`)
	if strings.Contains(stored, "t0ken") || !strings.Contains(stored, "${TOKEN}") {
		t.Errorf("the database must hold the secret's name alone: %s", stored)
	}
	killVictim()
	killSubmitter()
	resumed := run(t, args...).want(t, 0, "3 sites audited, 1 worse")
	// A kill could come between its last result and its line in the log.
	stop(t, survivor, &survivorLog)

	logs := victimLog.String() + survivorLog.String()
	if password, _ := address.User.Password(); password != "" && strings.Contains(logs+resumed.stdout+resumed.stderr, password) {
		t.Error("the database's password was printed")
	}
	if strings.Count(logs, "msg=finished site=a ") != 1 || !strings.Contains(survivorLog.String(), `did not finish" site=a`) {
		t.Errorf("the other worker must take site a over, and finish it once:\n%s", logs)
	}
	a.wantCredentials(t, "Bearer t0ken")
	want, got := readOverview(t, local).Sites, readOverview(t, queued).Sites
	if folders, _ := filepath.Glob(filepath.Join(queued, "*", "2*")); len(got) != 3 || len(folders) != 6 {
		t.Fatalf("%d sites in the folders %v", len(got), folders)
	}
	for i := range want {
		here, there := readAudit(t, filepath.Join(local, want[i].Folder)), readAudit(t, filepath.Join(queued, got[i].Folder))
		there.Source.Taken = here.Source.Taken
		if !reflect.DeepEqual(here.Result, there.Result) || !reflect.DeepEqual(want[i].SiteOutcome, got[i].SiteOutcome) {
			t.Errorf("site %s differs from a local run", want[i].Name)
		}
	}
}

func TestStoppedWorkerHandsItsSiteBack(t *testing.T) {
	t.Parallel()
	address, db := newQueue(t)
	site, log := newClientSite(t), new(bytes.Buffer)
	site.hangs.Store(true)
	first, submitter := queueWorker(t, address, site, log), command(t, "portfolio", sitesFile(t, "sites:\n"+site.entry("a")), "--queue", address.String())
	background(t, first)
	background(t, submitter)
	site.awaitHang(t)
	stop(t, first, log)
	if state := queryText(t, db, `SELECT state::text FROM kgaudit.river_job`); state != "available" {
		t.Errorf("the job is %s\n%s", state, log)
	}
	background(t, queueWorker(t, address, site, log))
	if err := submitter.Wait(); err != nil {
		t.Fatal(err)
	}
	if left := queryText(t, db, `SELECT count(*)::text FROM kgaudit.file`); left != "0" {
		t.Errorf("%s files stayed in the database", left)
	}
}

func TestWorkerKeepsASecretFromOtherSites(t *testing.T) {
	t.Parallel()
	address, _ := newQueue(t)
	own, other := newClientSite(t), newClientSite(t)
	background(t, queueWorker(t, address, own, new(bytes.Buffer)))
	run(t, "portfolio", sitesFile(t, "sites:\n"+other.entry("other", "cookies: id=${TOKEN}")), "--queue", address.String()).want(t, 2, "TOKEN_ORIGIN="+other.url)
	if other.requests.Load() > 0 {
		t.Error("the other site was contacted")
	}
}

func TestQueueRefusesLiteralSecrets(t *testing.T) {
	t.Parallel()
	address, db := newQueue(t)
	site := newClientSite(t)
	sites := "sites:\n" + site.entry("a", "basic-auth: ${USER}:s3cret") + site.entry("b", "cookies: a=${A}; b=s3cret") + site.entry("c", "headers: {X-Key: s3cret}") +
		"  - " + strings.Replace(site.url, "//", "//me:s3cret@", 1) + "\n  - " + site.url + "/a?token=s3cret\n" + site.entry("fine", "basic-auth: me:${A}")
	r := run(t, "portfolio", sitesFile(t, sites), "--queue", address.String(), "--wait=1s").want(t, 2, "no worker was at work")
	if strings.Count(r.stdout, "stores no secrets") != 5 || strings.Contains(r.stdout+r.stderr, "s3cret") {
		t.Errorf("five sites must be refused, unquoted:\n%s%s", r.stdout, r.stderr)
	}
	if jobs := queryText(t, db, `SELECT count(*)::text FROM kgaudit.river_job`); jobs != "1" {
		t.Errorf("%s jobs were queued, want 1", jobs)
	}
}

func TestQueuePasswordIsNeverPrinted(t *testing.T) {
	t.Parallel()
	host := strings.TrimPrefix(newClientSite(t).url, "http://")
	address := "postgres://me:s3cret@" + host + "/db"
	for _, args := range [][]string{
		{"worker", "--queue", address + "?connect_timeout=1"}, {"worker", "--queue", address + "?sslmode=odd"}, {"worker", address},
		{"worker", "-queue=" + address}, {"portfolio", address}, {"worker", "--queue", "postgres://me:x@s3cret@" + host},
	} {
		if r := run(t, args...); r.code < 2 || strings.Contains(r.stdout+r.stderr, "s3cret") {
			t.Errorf("%v: exit code %d: %s", args, r.code, r.stderr)
		}
	}
}
