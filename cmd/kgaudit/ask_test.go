package main

import (
	"encoding/json"
	"strings"
	"testing"

	"kgaudit/explore/ask"
)

func TestAsk(t *testing.T) {
	product := func(name, rest string) string {
		block := `<script type="application/ld+json">{"@context":"https://schema.org","@type":"Product","name":"` + name + `"` + rest + `}</script>`
		return "<title>Shop</title>" + block + block + `<a href="/cup.html">Cup</a> <a href="/tray.html">Tray</a>`
	}
	dir := audit(t, writeFiles(t, map[string]string{
		"index.html": product("Kettle", `,"brand":{"@type":"Brand","name":"Luma"}`),
		"cup.html":   product("Cup", `,"brand":"Luma"`),
		"tray.html":  product(`Tray\u001b[2J\u202e`, ""),
	}), "--origin", "https://example.com").dir

	t.Run("the printed query gives the same count", func(t *testing.T) {
		var reply ask.Reply
		if err := json.Unmarshal([]byte(run(t, "ask", dir, "How many products are made by Luma?", "--json").want(t, 0).stdout), &reply); err != nil {
			t.Fatal(err)
		}
		if reply.Stop != "answered" || !strings.HasPrefix(reply.Answer, "2 ") || len(reply.Evidence) != 2 || reply.Evidence[0].URL == "" {
			t.Fatalf("%+v", reply)
		}
		run(t, "query", dir, reply.SPARQL, "--entities", "--format", "csv").want(t, 0, "count\r\n2\r\n")
	})
	t.Run("the prompt answers a line at a time, and keeps site text inert", func(t *testing.T) {
		cmd := command(t, "ask", dir)
		cmd.Stdin = strings.NewReader("Who makes Kettle?\r\n\nWhich products have no brand?\nHow many vegan products?\nexit\nHow many pages?\n")
		out := finish(t, cmd).want(t, 0, "Kettle -brand-> Luma", "1 product without brand: Tray", `I can't tell. I did not understand "vegan"`).stdout
		if strings.ContainsAny(out, "\x1b\u202e") || strings.Contains(out, "3 pages") {
			t.Errorf("%q", out)
		}
	})
	t.Run("wrong usage", func(t *testing.T) {
		run(t, "ask", dir, " ").want(t, 2, "the question is empty")
		run(t, "ask", t.TempDir(), "Who?").want(t, 2, "is not an audit folder")
	})
}
