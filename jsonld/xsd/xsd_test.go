package xsd

import (
	"testing"

	"kgaudit/jsonld/rdf"
)

func TestLexicalForms(t *testing.T) {
	for datatype, forms := range map[string][2][]string{
		"integer":  {{"0", "-12", "+007"}, {"", "1.", "1.0", "1e3", " 1", "1_0", "INF"}},
		"byte":     {{"-128"}, {"128"}},
		"decimal":  {{"1", "1.", ".5", "-1.50"}, {".", "1,5", "1e3", "1.5.", "NaN"}},
		"double":   {{"4.5E0", "1.e3", "-INF", "NaN"}, {"inf", "0x10", "1e"}},
		"boolean":  {{"true", "0"}, {"True", ""}},
		"date":     {{"2024-02-29", "2024-02-01Z", "2024-02-01-05:00"}, {"2023-02-29", "2024-2-1", "2024-02-01T00:00:00"}},
		"dateTime": {{"2024-02-01T10:00:00", "2024-02-01T10:00:00.5+09:00"}, {"2024-02-01", "2024-02-01T1:00:00Z", "2024-02-01 10:00:00"}},
	} {
		for side, texts := range forms {
			for _, text := range texts {
				if malformed := Typed(text, rdf.XSD+datatype).Kind == Malformed; malformed != (side == 1) {
					t.Errorf("%q as %s: malformed is %v", text, datatype, malformed)
				}
			}
		}
	}
}

func TestCompare(t *testing.T) {
	typed := func(text, datatype string) Value { return Typed(text, rdf.XSD+datatype) }
	tenth := 0.1
	for _, c := range []struct {
		a, b Value
		want int
	}{
		{typed("9", "integer"), typed("10.5", "decimal"), -1},
		{NewNumber(Decimal, tenth+0.2), typed("0.30", "decimal"), 0},
		{typed("9007199254740993", "integer"), typed("9007199254740992", "long"), 1},
		{typed("2024-01-01T08:00:00+09:00", "dateTime"), typed("2023-12-31T23:00:00Z", "dateTime"), 0},
	} {
		if got, ok := Compare(&c.a, &c.b); !ok || got != c.want {
			t.Errorf("%v against %v: got %d, %v", c.a, c.b, got, ok)
		}
	}
	if _, ok := Compare(new(NewString("1")), new(typed("1", "integer"))); ok {
		t.Error("a string was ordered against a number")
	}
}

func TestPatterns(t *testing.T) {
	for _, c := range [][3]string{{`^\w+$`, "", "café"}, {`^[\w ]+$`, "", "名古屋 x"}, {`^a b$`, "xi", "AB"}, {`a.(`, "q", "a.("}} {
		if pattern, err := NewPattern(c[0], c[1]); err != nil || !pattern.MatchString(c[2]) {
			t.Errorf("%q does not match: %v", c, err)
		}
	}
	for _, c := range [][2]string{{`(a)\1`, ""}, {`(?=a)`, ""}, {`[a-z-[aeiou]]`, ""}, {"a", "ig"}} {
		if _, err := NewPattern(c[0], c[1]); err == nil {
			t.Errorf("%q was accepted", c)
		}
	}
}

func FuzzValueKeepsItsKindAsATerm(f *testing.F) {
	for text, datatype := range map[string]string{
		"+007": "integer", "-.5": "decimal", "1e-3": "double", "INF": "float", "1": "boolean", "2024-02-29Z": "date", "2024-12-31T24:00:00+14:00": "dateTime",
	} {
		f.Add(text, datatype)
	}
	f.Fuzz(func(t *testing.T, text, datatype string) {
		value := Typed(text, rdf.XSD+datatype)
		if again := Of(value.Term()); again.Kind != value.Kind {
			t.Errorf("%+v came back as %+v", value, again)
		}
	})
}

func FuzzPattern(f *testing.F) {
	f.Add(`^[\w-]+\d{2} \W$`, "ix")
	f.Add(`[a-z-[aeiou]]\`, "q")
	f.Fuzz(func(t *testing.T, text, flags string) {
		pattern, err := NewPattern(text, flags)
		if err == nil && (pattern.Size > maxPatternSize || flags == "q" && !pattern.MatchString(text)) {
			t.Errorf("got %v, of %d steps", pattern, pattern.Size)
		}
	})
}
