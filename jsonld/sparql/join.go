package sparql

import (
	"slices"

	"kgaudit/jsonld/rdf"
)

// join plans a join with a table, which is made once for each graph that
// active holds, and indexed by the columns whose values are known.
func (p *planner) join(part *pattern, columns []variable, active variable, makeRows func(graph rdf.ID) table) stage {
	row := p.row
	keyColumns := part.certain.among(p.bound).list()
	key, saved := make([]rdf.ID, len(keyColumns)), make([]rdf.ID, len(columns))
	type indexed struct {
		table
		keys    *rowSet
		matches [][]int32
	}
	tables := map[rdf.ID]*indexed{}
	load := func(graph rdf.ID) *indexed {
		t := &indexed{table: makeRows(graph), keys: newRowSet(len(key))}
		for i := range t.count {
			for k, column := range keyColumns {
				key[k] = t.row(i)[slices.Index(columns, column)]
			}
			number, added := t.keys.insert(p.run, key)
			if added {
				t.matches = append(t.matches, nil)
			}
			t.matches[number] = append(t.matches[number], int32(i))
		}
		p.hold(256 + 32*len(t.matches))
		tables[graph] = t
		return t
	}
	return func(next step) step {
		return func() bool {
			t := tables[row[active]]
			if t == nil {
				t = load(row[active])
			}
			gather(key, row, keyColumns)
			number := *t.keys.slot(key)
			if number == 0 {
				return p.err == nil
			}
			gather(saved, row, columns)
			return !slices.ContainsFunc(t.matches[number-1], func(i int32) bool {
				proceed := p.spend(1) && (!unify(row, columns, t.row(int(i))) || next())
				scatter(saved, row, columns)
				return !proceed
			})
		}
	}
}

func gather(values, row []rdf.ID, columns []variable) {
	for i, column := range columns {
		values[i] = row[column]
	}
}

func scatter(values, row []rdf.ID, columns []variable) {
	for i, column := range columns {
		row[column] = values[i]
	}
}

// unify fills the row's gaps from values, and reports false if the two disagree.
func unify(row []rdf.ID, columns []variable, values []rdf.ID) bool {
	for i, column := range columns {
		if row[column] == 0 {
			row[column] = values[i]
		} else if values[i] != 0 && values[i] != row[column] {
			return false
		}
	}
	return true
}

func overlap(a, b []rdf.ID) bool {
	for i := range a {
		if a[i] != 0 && b[i] != 0 {
			return true
		}
	}
	return false
}
