package main

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"kgaudit/cmd/internal/demo"
	"kgaudit/explore/views"
)

func demoAudit(t *testing.T) audited { return audit(t, demoFolder(t), "--origin", demo.Origin) }

// folderContent maps each file under a folder to what it holds.
func folderContent(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name] = string(readFile(t, dir, name))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestDescribePrintsTheCard(t *testing.T) {
	card := run(t, "describe", demoAudit(t).dir).want(t, 0, "Product (", "brand>Organization", "offers[price").stdout
	if len(card) > views.CardSize+1 {
		t.Errorf("the card has %d bytes", len(card))
	}
	run(t, "describe", t.TempDir()).want(t, 2, "not an audit folder")
}

type agent struct{ *mcp.ClientSession }

func (a agent) call(t *testing.T, tool, arguments string) (text string, failed bool) {
	t.Helper()
	result, err := a.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
	if err != nil {
		t.Fatal(err)
	}
	return result.Content[0].(*mcp.TextContent).Text, result.IsError
}

func (a agent) want(t *testing.T, tool, arguments, want string) string {
	t.Helper()
	text, failed := a.call(t, tool, arguments)
	if failed || !strings.Contains(text, want) || len(text) > views.MaxResultBytes {
		t.Fatalf("%s(%s) lacks %q: %s", tool, arguments, want, text)
	}
	return text
}

func TestAnAgentMendsASiteOverMCP(t *testing.T) {
	site := demoFolder(t)
	a := audit(t, site, "--origin", demo.Origin)
	before := folderContent(t, a.dir)
	server := command(t, "mcp", a.dir)
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: server, TerminateDuration: 5 * time.Minute}, nil)
	if err != nil {
		t.Fatal(err)
	}
	client := agent{session}
	for tool, err := range session.Tools(t.Context(), nil) {
		if err != nil || !tool.Annotations.ReadOnlyHint || tool.Description == "" {
			t.Fatalf("%+v, %v", tool, err)
		}
		if schema, _ := json.Marshal(tool.InputSchema); !strings.Contains(string(schema), `"properties":{`) {
			t.Errorf("OpenAI would refuse the schema of %s: %s", tool.Name, schema)
		}
	}
	client.want(t, "summary", `{}`, fmt.Sprintf(`"score":%d`, *a.Score))
	client.want(t, "findings", `{}`, fmt.Sprintf(`"total":%d`, len(a.Findings)))
	for _, finding := range a.Findings {
		client.want(t, "finding", fmt.Sprintf(`{"id": %q}`, finding.ID), `"advice"`)
	}
	client.want(t, "fixes", `{"limit": 1}`, a.Fixes[0].ID)
	client.want(t, "unanswered", `{}`, `"cause"`)
	client.want(t, "search", `{"text": "oolong"}`, "Cloud Ladder Oolong")
	client.want(t, "describe", `{"entity": "`+demo.Origin+`/teas/cloud-ladder-oolong"}`, "offers.price")
	client.want(t, "ask", `{"question": "What is the price of Cloud Ladder Oolong?"}`, `"stop":"answered"`)
	client.want(t, "query", `{"sparql": "SELECT * { ?s ?p ?o . ?a ?b ?c }", "limit": 100000}`, `"handle":"r1"`)
	client.want(t, "group", `{"handle": "r1", "column": "p"}`, "schema:name")
	for tool, arguments := range map[string]string{"query": `{"sparql": "CLEAR ALL"}`, "finding": `{"id": "none"}`, "fix_blocks": `{"fix": "none"}`, "search": `{}`} {
		if text, failed := client.call(t, tool, arguments); !failed {
			t.Errorf("%s(%s) gave %s", tool, arguments, text)
		}
	}

	// What the agent pages through is all that the audit measured.
	var lines []string
	for total := 1; len(lines) < total; {
		var page struct {
			Total int
			Items []struct {
				Fix, Page, JSONLD string
				Replaces          json.RawMessage
			}
		}
		if err := json.Unmarshal([]byte(client.want(t, "fix_blocks", fmt.Sprintf(`{"offset": %d}`, len(lines)), "jsonld")), &page); err != nil {
			t.Fatal(err)
		}
		total = page.Total
		for _, b := range page.Items {
			if b.Replaces != nil {
				b.JSONLD += `,"replaces":` + string(b.Replaces)
			}
			lines = append(lines, fmt.Sprintf(`{"fix":%q,"page":%q,"jsonld":%s}`+"\n", b.Fix, b.Page, b.JSONLD))
		}
	}
	if got := strings.Join(lines, ""); got != before["fixes.jsonl"] {
		t.Errorf("the blocks differ from fixes.jsonl:\n%s", got)
	}
	if err := session.Close(); err != nil || server.ProcessState.ExitCode() != 0 {
		t.Errorf("the server ended with %v, %v", server.ProcessState, err)
	}
	if !maps.Equal(before, folderContent(t, a.dir)) {
		t.Error("the server changed the audit")
	}
	run(t, "mcp", t.TempDir()).want(t, 2, "not an audit folder")
	run(t, "mcp", a.dir, "--mount", "missing.ttl").want(t, 2, "missing.ttl")
}
