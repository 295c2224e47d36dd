"""Answers queries with Oxigraph. Reads {NQuads, Queries} as JSON, and writes a list of results."""

import json
import sys
import time

import pyoxigraph as ox

request = json.load(sys.stdin)
store = ox.Store()
# Store.load would rename the blank nodes.
store.extend(ox.parse(request["NQuads"], ox.RdfFormat.N_QUADS, lenient=True))


def written(term):
    if term is None:
        return {}
    if isinstance(term, ox.Literal):
        plain = term.language or term.datatype.value.endswith("#string")
        return {"Kind": 3, "Value": term.value, "Language": term.language, "Datatype": "" if plain else term.datatype.value}
    return {"Kind": 1 if isinstance(term, ox.NamedNode) else 2, "Value": term.value}


def answer(query):
    start = time.process_time()
    results = store.query(query)
    if isinstance(results, ox.QueryBoolean):
        return {"Boolean": bool(results), "Seconds": time.process_time() - start}
    rows = list(results)
    seconds = time.process_time() - start
    if isinstance(results, ox.QuerySolutions):
        names = [variable.value for variable in results.variables]
    else:
        # A graph is a set, but Oxigraph streams some triples twice.
        names, rows = ["subject", "predicate", "object"], set(rows)
    return {"Variables": names, "Rows": [[written(term) for term in row] for row in rows], "Seconds": seconds}


def attempt(query):
    try:
        return answer(query)
    except (SyntaxError, RuntimeError) as error:
        return {"Error": str(error)}


json.dump([attempt(query) for query in request["Queries"]], sys.stdout)
