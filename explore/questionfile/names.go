package questionfile

import (
	"slices"
	"strings"
	"sync"
)

// field is what a column or a JSON key holds.
type field int

const (
	question field = iota
	answer
	address
	impressions
	pinned
	fieldCount
)

// fieldNames lists the names of each field, separated by commas. Where a file
// has two of one field's names, the earlier one here wins.
var fieldNames = [fieldCount]string{
	question: "question,questions,question text,query,queries,top queries,search query,search queries,search term,search terms," +
		"keyword,keywords,prompt,prompts,q,frage,fragen,pregunta,preguntas,domanda,domande,pergunta,perguntas,vraag,vragen,質問," +
		"häufigste suchanfragen,suchanfrage,suchanfragen,requêtes les plus fréquentes,requête,requêtes," +
		"consultas principales,consulta,consultas,query più frequenti,上位のクエリ,クエリ",
	answer: "expected answer,expected answers,answer,answers,expected,expected text,a," +
		"antwort,réponse,respuesta,risposta,resposta,antwoord,回答",
	address:     "expected url,expected page,url,urls,page url,target url,landing page,page,link,seite,página,pagina",
	impressions: "impressions,impression,impr,impressionen,impresiones,impressioni,impressões,vertoningen,表示回数,search volume,volume",
	pinned:      "pinned,pin",
}

// otherReports names the first column of Search Console's other tables. Beside
// English it needs only scripts without capitals, where countries and devices
// look like queries.
const otherReports = "top pages,page,pages,country,countries,device,devices,date,dates,search appearance," +
	"国,デバイス,日付,検索での見え方,国家 地区,國家 地區,国家,國家,设备,裝置,日期,搜索结果呈现,搜尋外觀,국가,기기,날짜,검색 노출," +
	"البلد,الدولة,الجهاز,التاريخ,מדינה,ארץ,מכשיר,תאריך,کشور,دستگاه,देश,डिवाइस,দেশ,ডিভাইস,ประเทศ,อุปกรณ์"

// meaning is the field that a name stands for, and the name's place in its list.
type meaning struct {
	field field
	rank  int
}

var meanings = sync.OnceValue(func() map[string]meaning {
	all := map[string]meaning{}
	for f, names := range fieldNames {
		for rank, name := range strings.Split(names, ",") {
			all[fold(name)] = meaning{field(f), rank}
		}
	}
	return all
})

// fold gives one form to the ways of writing a name: Expected_Answer,
// "expected answer:", expectedAnswer and "Expected answer (optional)".
func fold(name string) string {
	name, _, _ = strings.Cut(name, "(")
	return strings.Map(func(r rune) rune {
		if isWordRune(r) {
			return r
		}
		return -1
	}, strings.ToLower(clean(name)))
}

func namesOtherReport(name string) bool {
	name = fold(name)
	return slices.ContainsFunc(strings.Split(otherReports, ","), func(other string) bool { return fold(other) == name })
}

// columns gives the place of each field in a row, or -1.
type columns [fieldCount]int

var noColumns = columns{-1, -1, -1, -1, -1}

// nameColumns finds the fields among a header's names, and counts them.
func nameColumns(names []string) (found columns, known int) {
	found = noColumns
	var ranks [fieldCount]int
	for i, name := range names {
		m, ok := meanings()[fold(name)]
		if !ok {
			continue
		}
		if found[m.field] < 0 {
			known++
		} else if ranks[m.field] <= m.rank {
			continue
		}
		found[m.field], ranks[m.field] = i, m.rank
	}
	return found, known
}

func (c columns) pick(row []string) cells {
	var picked cells
	for f, i := range c {
		if i >= 0 && i < len(row) {
			picked[f] = row[i]
		}
	}
	return picked
}
