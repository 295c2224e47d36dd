package walk

import "kgaudit/jsonld/graph"

// guided is our own policy. It takes the steps that the properties asked for
// call for, explores the frontier where there are none, and stops at an answer.
type guided struct {
	*state
	frontier *frontier
	// topic is what the question is about if it reads as a search query, or graph.None.
	topic graph.EntityID
}

func (g *guided) propose() []candidate {
	end := g.conclude()
	if len(end.needs) > 0 {
		candidates := make([]candidate, len(end.needs))
		for i, step := range end.needs {
			candidates[i] = candidate{Step: step, score: 1, needed: true}
		}
		return candidates
	}
	// A passage that lacks part of the question may yet be bettered.
	if end.confidence >= confident && !end.partial {
		return nil
	}
	// If the subject is beyond doubt and lacks the fact, others can only mislead.
	if g.quoted && g.fit >= confident && len(g.rest) == 0 {
		return nil
	}
	if g.frontier == nil {
		g.frontier = newFrontier(g.state)
	}
	return g.frontier.candidates()
}

func (g *guided) took(candidate) {}

func (g *guided) conclude() conclusion {
	if g.topic != graph.None {
		end := g.fromTopic(g.topic)
		if end.Text != "" || len(end.needs) > 0 {
			return end
		}
		// The topic has only a name, yet another entity's text may answer.
		if other := g.fromText(g.visited); other.confidence >= confident {
			return other
		}
		return end
	}
	end := g.fromSubjects()
	if end.Text != "" && len(g.rest) == 0 || len(end.needs) > 0 {
		return end
	}
	if g.fit >= confident && g.quoted {
		return better(end, g.fromText(g.subjects))
	}
	text := g.fromText(g.visited)
	if text.confidence < confident && end.note != "" && !g.quoted {
		return end // It says why there is no answer.
	}
	return better(end, text)
}
