package report

import (
	"cmp"
	"strings"

	"kgaudit/crawl/snapshot"
	"kgaudit/explore/question"
	"kgaudit/explore/walk"
	"kgaudit/metrics/shape"
)

// term is a name from the result in a reader's words.
type term struct{ title, meaning string }

func spaced(name string) string { return strings.ReplaceAll(name, "_", " ") }

func causeWords(cause question.Cause) string {
	switch cause {
	case question.NoEntity:
		return "No markup for the page’s subject"
	case question.NoText:
		return "The markup lacks the text"
	case question.NoValue:
		return "The markup lacks the fact"
	case question.NoLink:
		return "The markup lacks the link"
	case question.InvalidMarkup:
		return "The markup is invalid"
	case question.NeedsScripts:
		return "The markup needs JavaScript"
	case question.NotFound:
		return "In the markup, but not found"
	case question.TookBait:
		return "Answered a trap"
	case question.Retired:
		return "The page is gone (not counted)"
	case question.NotChecked:
		return "The page was not read (not counted)"
	}
	return cmp.Or(spaced(string(cause)), "Not answered")
}

func modeWords(mode walk.Mode) string {
	switch mode {
	case walk.Vanilla:
		return "no evidence at all"
	case walk.RAG:
		return "one search, best hit"
	case walk.GraphRAG:
		return "best hit and its neighbours"
	case walk.RLM:
		return "one chain of links"
	case walk.Guided:
		return "best next step; scored"
	}
	return ""
}

func stopWords(stop walk.Stop) string {
	switch stop {
	case walk.Answered:
		return "Gave an answer"
	case walk.DeadEnd:
		return "Met a dead end"
	case walk.Budget:
		return "Used all its steps"
	case walk.NoSeed:
		return "Found no start"
	}
	return spaced(string(stop))
}

func deadEndWords(cause shape.DeadEnd) term {
	switch cause {
	case shape.Isolated:
		return term{"Isolated", "no link, or only to a hub"}
	case shape.Leaf:
		return term{"Leaf", "only the way in"}
	case shape.Dangling:
		return term{"Dangling", "refers to nothing"}
	case shape.Unreadable:
		return term{"Nothing to read", "only a name"}
	}
	return term{title: spaced(string(cause))}
}

func outcomeWords(outcome snapshot.Outcome) string {
	words := map[snapshot.Outcome]string{
		snapshot.Read: "Read", snapshot.Redirected: "Redirected", snapshot.Duplicate: "Duplicate", snapshot.Gone: "Not found", snapshot.NotHTML: "Not HTML",
		snapshot.Disallowed: "Barred by robots.txt", snapshot.Excluded: "Excluded by settings", snapshot.Refused: "Refused", snapshot.Failed: "Failed",
		snapshot.OverLimit: "Over a limit", snapshot.Unvisited: "Past the page limit",
	}
	return cmp.Or(words[outcome], spaced(string(outcome)))
}
