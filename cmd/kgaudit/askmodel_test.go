package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"kgaudit/cmd/internal/demo"
	"kgaudit/crawl/testenv"
	"kgaudit/explore/ask"
	"kgaudit/explore/llm/llmtest"
)

// A scripted model gives its programs in turn, and then repeats the last. It
// echoes sub-calls, judges every run a success and always draws the same lesson.
type scriptedModel struct {
	url   string
	mutex sync.Mutex
	// told holds the message that opened each turn.
	told []string
}

func scripted(t *testing.T, programs ...string) *scriptedModel {
	m := &scriptedModel{}
	m.url = llmtest.New(t, func(call llmtest.Call) llmtest.Response {
		switch {
		case strings.HasPrefix(call.System, "Answer briefly"):
			return llmtest.Say("echo of " + call.User)
		case strings.HasPrefix(call.System, "You judge"):
			return llmtest.Say(`{"reason": "It quotes the evidence.", "success": true}`)
		case strings.HasPrefix(call.System, "You draw"):
			return llmtest.Say(`{"lessons": [{"title": "Prices are in offers", "when": "price or cost of a product", "steps": "read offers.price of the hit"}]}`)
		}
		m.mutex.Lock()
		defer m.mutex.Unlock()
		m.told = append(m.told, call.User)
		return llmtest.Say("I will look.\n```python\n" + programs[min(len(m.told), len(programs))-1] + "\n```")
	}).URL
	return m
}

// ask returns the reply and the saved trajectory.
func (m *scriptedModel) ask(t *testing.T, dir, question string, flags ...string) (reply ask.Reply, trajectory string) {
	t.Helper()
	ran := run(t, append([]string{"ask", dir, question, "--json", "--model", "scripted", "--model-url", m.url}, flags...)...).want(t, 0)
	if err := json.Unmarshal([]byte(ran.stdout), &reply); err != nil {
		t.Fatal(err)
	}
	_, path, _ := strings.Cut(ran.stderr, "Trajectory: ")
	return reply, string(readFile(t, strings.TrimSpace(path)))
}

func (m *scriptedModel) wasTold(t *testing.T, turn int, texts ...string) {
	t.Helper()
	m.mutex.Lock()
	defer m.mutex.Unlock()
	for _, text := range texts {
		if turn > len(m.told) || !strings.Contains(m.told[turn-1], text) {
			t.Errorf("turn %d was not told %q:\n%s", turn, text, strings.Join(m.told, "\n=====\n"))
			return
		}
	}
}

func wantReply(t *testing.T, reply ask.Reply, stop, answer string) {
	t.Helper()
	if string(reply.Stop) != stop || reply.Answer != answer {
		t.Errorf("got %s %q (%s), want %s %q", reply.Stop, reply.Answer, reply.Note, stop, answer)
	}
}

// No answer is in the scripts: each is put together from what the views return.
func TestFourTasksOnTheProvOntology(t *testing.T) {
	dir := audit(t, testenv.Data(t, "eval/ontology/prov.ttl")).dir
	const names = "def names(links): return ', '.join(sorted([l['name'] for l in links]))\n"
	for _, task := range []struct {
		question, look, conclude, stop, answer string
	}{
		{
			"What is InstantaneousEvent, and which properties does it have?",
			"hit = search('InstantaneousEvent')[0]\nprint(describe(hit))\nprops = relationships(hit, 'rdfs:domain')['incoming']\nprint(props)",
			names + "final(hit['name'] + ' is a class. It is the domain of ' + names(props) + '.')",
			"answered", "InstantaneousEvent is a class. It is the domain of atTime.",
		},
		{
			"What are the subclasses and superclasses of Activity?",
			"r = relationships('prov:Activity', 'rdfs:subClassOf')\nr",
			names + "final('The subclasses of Activity are ' + names(r['incoming']) + '. ' + (names(r['outgoing']) or 'The markup does not give a superclass.'))",
			"answered", "The subclasses of Activity are Accept, Contribute, Copyright, Modify, Publish, Replace, RightsAssignment, Submit.",
		},
		{
			"What is the class QuantumTeleporter?",
			"hits = search('QuantumTeleporter')\nhits",
			"final(hits[0]['name'] if hits else 'The markup does not mention it.')",
			"dead_end", "The site's markup does not tell.",
		},
		{
			"Search for Activity.",
			"hits = search('Activity')\nhits",
			"final(hits[0]['name'] + ' is a ' + hits[0]['type'].split(':')[1] + '.')",
			"answered", "Activity is a Class.",
		},
	} {
		// Two turns leave no room to correct an answer, so it must pass the checker whole.
		reply, trajectory := scripted(t, task.look, task.conclude).ask(t, dir, task.question, "--turns", "2")
		wantReply(t, reply, task.stop, task.answer)
		if reply.Note != "" || (len(reply.Evidence) > 0) != (task.stop == "answered") {
			t.Error(trajectory)
		}
	}
	reply, _ := scripted(t, "search('QuantumTeleporter')", "final('QuantumTeleporter is a class of Activity.')").ask(t, dir, "What is the class QuantumTeleporter?")
	wantReply(t, reply, "dead_end", "I can't tell.")
}

const (
	priceQuestion = "What is the price of Cloud Ladder Oolong?"
	lookAtPrice   = "price = describe('Cloud Ladder Oolong', 'price')['facts'][0]['value']\nprice"
	givePrice     = "final('Cloud Ladder Oolong costs ' + price + '.')"
)

func TestTheLoopAnswersOnlyFromEvidence(t *testing.T) {
	dir := demoAudit(t).dir
	model := scripted(t, lookAtPrice+"\n"+givePrice, "print(price, '\\x1b[2J')", givePrice)
	reply, trajectory := model.ask(t, dir, priceQuestion)
	model.wasTold(t, 2, "you have not seen the graph yet")
	if reply.Stop != "answered" || reply.Evidence[0].URL != demo.Origin+"/teas/cloud-ladder-oolong" ||
		!strings.Contains(trajectory, "## Turn 3") || !strings.Contains(trajectory, "kept: "+reply.Answer) || strings.Contains(trajectory, "\x1b") {
		t.Errorf("%+v\n%s", reply, trajectory)
	}

	// Printing a claim, having a model say it, noting it or putting it in a query does not make it evidence.
	model = scripted(t, lookAtPrice, `claim = "It is grown in Portugal."
print(claim, llm_query(claim), mem_add("urn:tea", "schema:description", claim))
print(mem_query("SELECT ?o { ?s schema:description ?o }"), query("SELECT ('" + claim + "' AS ?x) {}"))`,
		"final('Cloud Ladder Oolong costs ' + price + '. ' + claim)")
	checked, trajectory := model.ask(t, dir, priceQuestion)
	model.wasTold(t, 4, "Portugal is not in the evidence")
	wantReply(t, checked, "answered", reply.Answer)
	if checked.Confidence != 0.5 || !strings.Contains(trajectory, "dropped: It is grown in Portugal.") {
		t.Error(trajectory)
	}

	count := `n = query("SELECT (COUNT(*) AS ?products) { ?p a schema:Product }")["rows"][0]["products"]` + "\nn"
	reply, _ = scripted(t, count, "final('There are ' + n + ' products.')").ask(t, dir, "How many products are there?")
	wantReply(t, reply, "answered", fmt.Sprintf("There are %s products.", strings.Fields(run(t, "query", dir, "SELECT (COUNT(*) AS ?n) { ?p a schema:Product }", "--format", "csv").stdout)[1]))
	reply, _ = scripted(t, count, "final(int(n) + 30)").ask(t, dir, "How many products are there?")
	wantReply(t, reply, "dead_end", "I can't tell.")
}

func TestTheLoopOutlastsEndlessAndHostilePrograms(t *testing.T) {
	dir := demoAudit(t).dir
	steps := [][2]string{
		{"while True: pass", "more than 1000000 steps"},
		{"x = 'a' * 1000000000", "more than 256 MiB"},
		{"while True: stats()", "may make 500 calls"},
		{"print('a' * 1000000)", "bytes were cut"},
		{"import os", "Error: program:1"},
		{"query('SELECT * { SERVICE <urn:x> { ?s ?p ?o } }')", "SERVICE"},
		{"llm_query(['a', 'b'])", `["echo of a", "echo of b"]`},
		{"for i in range(99): llm_query(str(i))", "only 0 of the 3 calls"},
	}
	var programs []string
	for _, step := range steps {
		programs = append(programs, step[0])
	}
	model := scripted(t, programs...)
	reply, _ := model.ask(t, dir, priceQuestion, "--turns", "9", "--sub-calls", "3")
	wantReply(t, reply, "budget", "I can't tell.")
	for i, step := range steps {
		model.wasTold(t, i+2, step[1])
	}
	reply, _ = scripted(t, "stats()").ask(t, dir, priceQuestion, "--budget-calls", "2")
	if !strings.Contains(reply.Note, "budget") {
		t.Errorf("%+v", reply)
	}
}

func TestMemoryStaysWithOneClientAndOutOfTheAudit(t *testing.T) {
	ours, shared := demoAudit(t), t.TempDir()
	before := folderContent(t, ours.dir)
	scripted(t, "mem_add(search('oolong')[0], 'schema:comment', 'best seller', 'the owner said so')\n"+lookAtPrice, givePrice).ask(t, ours.dir, priceQuestion, "--memory", shared)

	const recall = `mem_query("SELECT ?note ?why { ?s schema:comment ?note . GRAPH <urn:kgaudit:prov> { ?e rdf:subject ?s; rdfs:comment ?why } }")`
	recipes := filepath.Join(writeFiles(t, map[string]string{"r.txt": "\ufeffAuthors are plain text.\r\n \r\nPrices are in pounds.\r\n"}), "r.txt")
	model := scripted(t, recall, lookAtPrice, givePrice)
	_, trajectory := model.ask(t, demoAudit(t).dir, priceQuestion, "--memory", shared, "--recipes", recipes)
	model.wasTold(t, 1, run(t, "describe", ours.dir).stdout, "Prices are in offers: ", "(worked 1 of 1 times)", "Recipes:\nPrices are in pounds.\nAuthors", "Statistics: 1 notes")
	model.wasTold(t, 2, `"note": "best seller", "why": "the owner said so"`)
	if !strings.Contains(trajectory, `merged lessons: ["Prices are in offers"]`) {
		t.Error(trajectory)
	}

	theirs := audit(t, edited(t, demoFolder(t), func(_ string, html []byte) []byte {
		return []byte(strings.ReplaceAll(string(html), demo.Origin, "https://rival.example"))
	}), "--origin", "https://rival.example")
	model = scripted(t, recall)
	model.ask(t, theirs.dir, priceQuestion, "--memory", shared, "--turns", "2")
	if told := strings.Join(model.told, "\n"); strings.Contains(told, "Prices are") || strings.Contains(told, "best seller") {
		t.Errorf("another client was told:\n%s", told)
	}

	scripted(t, "mem_add('urn:x', 'rdf:type', 'schema:Product')\n"+lookAtPrice, givePrice).ask(t, ours.dir, priceQuestion)
	after := folderContent(t, ours.dir)
	maps.DeleteFunc(after, func(name, _ string) bool {
		return strings.HasPrefix(name, "memory/") || strings.HasPrefix(name, "trajectories/")
	})
	again := audit(t, ours.dir)
	if !maps.Equal(before, after) || *again.Score != *ours.Score || again.Metrics.Entities != ours.Metrics.Entities {
		t.Error("asking changed the audit")
	}
}

func TestMountedFilesReachTheLoop(t *testing.T) {
	dir := demoAudit(t).dir
	mounts := writeFiles(t, map[string]string{"house.ttl": `@prefix sh: <http://www.w3.org/ns/shacl#> . @prefix s: <https://schema.org/> .
		<urn:house:ProductShape> sh:targetClass s:Product; sh:property [sh:path s:gtin; sh:minCount 1] .
		<urn:house:q1> s:keywords "glossary"; sh:select "SELECT ?name { [] a schema:DefinedTermSet; schema:name ?name }" .`})
	model := scripted(t, `print(describe_shape(search_shapes("product")["matches"][0]))
query(describe_query(search_queries("glossary")["matches"][0])["sparql"])`, `final("It is called Tea Words.")`)
	reply, _ := model.ask(t, dir, "What is the glossary called?", "--mount", mounts, "--no-memory")
	model.wasTold(t, 2, `"minCount": "1", "path": "schema:gtin"`)
	wantReply(t, reply, "answered", "It is called Tea Words.")
	if exists(dir, "memory") {
		t.Error("a memory was kept")
	}

	run(t, "ask", dir, "Why?", "--mount", mounts).want(t, 2, "--mount needs --model")
	for flag, want := range map[string]string{"--turns=1": "at least 2", "--mount=none.ttl": "none.ttl", "--recipes=none.txt": "none.txt"} {
		run(t, "ask", dir, "Why?", "--model", "scripted", "--model-url", model.url, flag).want(t, 2, want)
	}
	refusing := llmtest.New(t, llmtest.InTurn(llmtest.Fail(401, "bad key")))
	run(t, "ask", dir, "Why?", "--model", "scripted", "--model-url", refusing.URL).want(t, 3)
}
