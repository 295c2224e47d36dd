package questionfile

import (
	"archive/zip"
	"bytes"
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	_ "kgaudit/crawl/testenv/seeded"
)

func read(t *testing.T, name, content string) (*File, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return Read(path)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// sheet is a named table, written as CSV.
type sheet struct{ name, text string }

func zipped(sheets ...sheet) string {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, s := range sheets {
		must(must(archive.Create(s.name + ".csv")).Write([]byte(s.text)))
	}
	must(0, archive.Close())
	return out.String()
}

func workbook(sheets ...sheet) string {
	book := excelize.NewFile()
	for _, s := range sheets {
		must(book.NewSheet(s.name))
		for i, row := range must(newCSVReader(s.text, ',', false).ReadAll()) {
			must(0, book.SetSheetRow(s.name, fmt.Sprint("A", i+1), &row))
		}
	}
	return must(book.WriteToBuffer()).String()
}

const ownQuestions = "question,answer,url,impressions,pinned\n" +
	"\"Is the café open, or shut?\",Open,https://example.com/cafe,2400,yes\nWho makes the kettle?,,,12,\n"

var ownSpellings = map[string]string{
	"plain.csv":  ownQuestions,
	"named.txt":  ownQuestions,
	"mac.csv":    "\ufeff" + strings.ReplaceAll(ownQuestions, "\n", "\r"),
	"utf16.csv":  must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(ownQuestions)),
	"titled.csv": "Questions,,,,\nExported:,today\n\n" + ownQuestions + ",,,,\nTotal,,,2412,\n",
	"german.csv": "sep=;\nFRAGE;Antwort;URL;Impressionen;Pinned\nIs the café open, or shut?;Open;https://example.com/cafe;2.400;ja\nWho makes the kettle?;;;12,0;nein\n",
	"moved.tsv":  "\tPin\tExpected_Answer\tnote\tQuery\tImpressions\tPage\n\tX\tOpen\t12\" pipe\tIs the cafe\u0301  open, or shut?\t2\u202f400\thttps://example.com/cafe\n\t\t\t\tWho makes the kettle?\t12\n",
	"lines.jsonl": `{"question":"Is the café open, or shut?","expectedAnswer":"Open","url":"https://example.com/cafe","impressions":2400,"pinned":true}` +
		"\n\n" + `{"Question":"Who makes the kettle?","answer":null,"impressions":"12"}`,
	"book.xlsx": workbook(sheet{"Notes", "Ask the client\n"}, sheet{"Ours", "Our list\n" + ownQuestions}),
	"one.zip":   zipped(sheet{"a/own", ownQuestions}, sheet{"__MACOSX/a/._own", "\x00\x05"}),
}

func TestEverySpellingOfAFileReadsTheSame(t *testing.T) {
	want := []Row{
		{"Is the café open, or shut?", "Open", "https://example.com/cafe", 2400, true},
		{Question: "Who makes the kettle?", Impressions: 12},
	}
	for name, content := range ownSpellings {
		if file, err := read(t, name, content); err != nil || !slices.Equal(file.Rows, want) {
			t.Errorf("%s: got %+v, %v", name, file, err)
		}
	}
}

func TestCommasDoNotMakeATable(t *testing.T) {
	want := []Row{{Question: "Question, or answer?"}, {Question: "Is it 1,000 g, or more?"}}
	for name, content := range map[string]string{
		"a.txt":    "Question, or answer?\nIs it 1,000 g, or more?",
		"list.txt": "# Ours\n1. Question, or answer?\n2.\tIs it 1,000 g, or more?\n",
		"head.csv": "question\n\"Question, or answer?\"\nIs it 1,000 g, or more?\n",
		"bare.csv": "Question, or answer?\nIs it 1,000 g, or more?\n",
		"a.json":   `["Question, or answer?", "Is it 1,000 g, or more?"]`,
	} {
		if file, err := read(t, name, content); err != nil || !slices.Equal(file.Rows, want) {
			t.Errorf("%s: got %+v, %v", name, file, err)
		}
	}
}

// export builds Search Console's tables, with the queries last. No header is
// one that the package knows.
func export(query, country, device string) []sheet {
	const figures = ",k,n,c,s\n"
	return []sheet{
		{"1", "d1" + figures + "2026-01-01,30,5000,1%,3\n"},
		{"2", "d2" + figures + "https://example.com/,30,5100,1%,3\n"},
		{"3", "d3" + figures + country + ",30,5000,1%,3\n"},
		{"4", "d4" + figures + device + ",30,5000,1%,3\n"},
		{"5", "Filter,Value\nSearch type,Web\nQuery,+kettle\nDate,Last 3 months\n"},
		{"6", "d6" + figures + query + ",12,\"2.400\",\"0,5 %\",\"8,2\"\n"},
	}
}

func TestSearchConsoleInAnyLanguage(t *testing.T) {
	for _, words := range [][3]string{{"paras vedenkeitin", "Suomi", "Mobiili"}, {"電気ケトル", "日本", "モバイル"}} {
		sheets := export(words[0], words[1], words[2])
		want := []Row{{Question: words[0], Impressions: 2400}}
		for name, content := range map[string]string{"a.zip": zipped(sheets...), "a.xlsx": workbook(sheets...), "a.csv": sheets[5].text} {
			if file, err := read(t, name, content); err != nil || !slices.Equal(file.Rows, want) {
				t.Errorf("%s, %s: got %+v, %v", words[0], name, file, err)
			}
		}
		if file, err := read(t, "a.zip", zipped(sheets[:5]...)); err == nil {
			t.Errorf("an export without queries gave %+v", file)
		}
	}
	for _, other := range export("", "Suomi", "Mobiili")[:5] {
		if file, err := read(t, "a.csv", other.text); err == nil {
			t.Errorf("%q gave %+v", other.text, file)
		}
	}
}

func TestAnEditedExportKeepsItsShape(t *testing.T) {
	file, err := read(t, "a.csv", "Kyselyt,k,n,c,s,note\n\x1b[32mtee\x1b[0m,1,,2%,3,ours\nkahvi,1,50,2%,3\n")
	if err != nil || !slices.Equal(file.Rows, []Row{{Question: "tee"}, {Question: "kahvi", Impressions: 50}}) {
		t.Errorf("got %+v, %v", file, err)
	}
}

func TestComparedPeriodsUseTheFirst(t *testing.T) {
	file, err := read(t, "a.csv", "Top queries,New Clicks,Old Clicks,New Impressions,Old Impressions,New CTR,Old CTR,New Position,Old Position\nkettle,1,2,30,40,3%,5%,1.5,2\n")
	if err != nil || !slices.Equal(file.Rows, []Row{{Question: "kettle", Impressions: 30}}) {
		t.Errorf("got %+v, %v", file, err)
	}
}

func TestSkippedRowsAreCounted(t *testing.T) {
	file := must(read(t, "a.csv", "Report\nquery,impressions\nkettle,1\n,5\n???,5\nKettle,2\nquery,impressions\n"+strings.Repeat("a", 1001)+",1\n"))
	want := []Skip{{skipTitle, 1, 1}, {skipNoQuestion, 2, 4}, {skipRepeat, 1, 6}, {skipHeader, 1, 7}, {skipTooLong, 1, 8}}
	if !slices.Equal(file.Skipped, want) || !slices.Equal(file.Rows, []Row{{Question: "kettle", Impressions: 3}}) {
		t.Errorf("got %+v", file)
	}
}

func TestRefusalsNameTheirCause(t *testing.T) {
	var bomb bytes.Buffer
	archive := zip.NewWriter(&bomb)
	must(archive.CreateRaw(&zip.FileHeader{Name: "a.csv", UncompressedSize64: maxUnzippedBytes + 1}))
	must(0, archive.Close())
	for _, c := range []struct{ name, content, want string }{
		{"a.txt", " \n", "no questions"},
		{"a.txt", "tea\ncaf\xe9\n", "line 2 is not UTF-8"},
		{"a.txt", "t\x00e\x00a\x00", "line 1 is not UTF-8"},
		{"a.csv", "answer\nAda\n", "line 1 is a header without a column of questions"},
		{"a.csv", "Who?,Ada\nWhen?\n", "line 1 has several columns"},
		{"a.csv", "question,answer\nRed, or blue?,red\n", "line 2 has 3 cells"},
		{"a.csv", "question,answer\n\"Who?,Ada\nWhen?,now\n", "line 2 opens a quote"},
		{"a.csv", "query,impressions\ntea,lots\n", `line 2: "lots" is not a number`},
		{"a.csv", "query,impressions\ntea,1.234\npot,1.5\n", "thousands or a fraction"},
		{"a.csv", "question,pinned\nWho?,maybe\n", "write yes or no"},
		{"a.csv", "国,a,b,c,d\n日本,1,2,50%,3\n", "not queries"},
		{"a.jsonl", "{\"question\":\"Who?\"}\n{\"question\":\n", "line 2 is not valid JSON"},
		{"a.jsonl", `{"question":"Who?","answer":["a","b"]}`, "give it one value"},
		{"a.xls", "\xd0\xcf\x11\xe0", "save it as .xlsx"},
		{"a.xlsx", ownSpellings["book.xlsx"][:900], "damaged"},
		{"a.xlsx", workbook(sheet{"A", ownQuestions}, sheet{"B", ownQuestions}), `both "A" and "B"`},
		{"a.zip", bomb.String(), "more than 128 MiB"},
		{"a.txt", strings.Repeat("a\n", maxRows+2), "more than 200000 rows"},
		{"a.txt", strings.Repeat("a", maxFileBytes+1), "larger than 32 MiB"},
	} {
		if file, err := read(t, c.name, c.content); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.40q: got %+v, %v; want %q", c.content, file, err, c.want)
		}
	}
}

func TestNumbersOfAnyLocale(t *testing.T) {
	for text, want := range map[string]float64{
		"1,234": 1234, "1.234.567": 1234567, "1'234": 1234, "12,34,567": 1234567, "1.234,5": 1234.5,
		"1,234.500": 1234.5, "0,125": 0.125, "1234.567": 1234.567, "2.4E+03": 2400, "２４００": 2400,
	} {
		if got, _, ok := parseNumber(text); !ok || got != want {
			t.Errorf("%s: got %v, %v", text, got, ok)
		}
	}
}

func TestWhatACSVWriterWritesIsReadBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.Map(rapid.StringMatching(`w[a-zé1 ,;|"\t\n?]{0,20}`), func(s string) string { return s + "?" })
		asked := rapid.SliceOfNDistinct(text, 1, 6, clean).Draw(t, "questions")
		var out bytes.Buffer
		writer := csv.NewWriter(&out)
		writer.Comma = rapid.SampledFrom([]rune(separators)).Draw(t, "separator")
		records := [][]string{{"answer", "question"}}
		var want []Row
		for _, q := range asked {
			a := text.Draw(t, "answer")
			records = append(records, []string{a, q})
			want = append(want, Row{Question: clean(q), Answer: clean(a)})
		}
		must(0, writer.WriteAll(records))
		if file, err := parse("a.csv", out.Bytes()); err != nil || !slices.Equal(file.Rows, want) {
			t.Fatalf("%q: got %+v, %v", out.String(), file, err)
		}
	})
}

func FuzzParse(f *testing.F) {
	for name, content := range ownSpellings {
		f.Add(name, []byte(content))
	}
	f.Add("a.csv", []byte(export("tea", "", "")[5].text))
	f.Fuzz(func(t *testing.T, name string, content []byte) {
		file, err := parse(name, content)
		if err != nil {
			return
		}
		if len(file.Rows) == 0 {
			t.Fatal("no rows and no error")
		}
		for _, row := range file.Rows {
			if row.Question == "" || strings.ContainsAny(row.Question, "\n\x1b") || !(row.Impressions >= 0) {
				t.Fatalf("bad row %+v", row)
			}
		}
	})
}
