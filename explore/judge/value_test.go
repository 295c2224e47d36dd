package judge

import "testing"

func TestStates(t *testing.T) {
	for _, c := range []struct {
		answer, value string
		want          bool
	}{
		{"It costs £9.5 [1].", "9.50", true},
		{"It costs 140.", "40", false},
		{"It is cheap [1].", "1", false},
		{"It came out on March 4, 2024.", "2024-03-04T10:00:00+00:00", true},
		{"It came out on 2024-03-04T10:00:00+00:00.", "2024-03-04T10:00:00+00:00", true},
		{"It came out on March 5, 2024.", "2024-03-04", false},
		{"It came out on March 4, 2023.", "2024-03-04", false},
		{"It came out in 2024.", "2024-03-04", false},
		{"It takes 30 minutes.", "PT30M", true},
		{"It takes 20 minutes.", "PT30M", false},
		{"Yes, it is in stock.", "https://schema.org/InStock", true},
		{"It is not in stock.", "https://schema.org/InStock", false},
		{"It is sold out.", "http://schema.org/OutOfStock", true},
		{"It is in stock.", "OutOfStock", false},
		{"It is the elm joinery.", "Elm Joinery", true},
		{"It is Cloud Ladder Farm.", "Cloud Ladder Oolong", false},
		{"Anything.", "", false},
	} {
		if got := States(c.answer, c.value); got != c.want {
			t.Errorf("%q states %q: got %v", c.answer, c.value, got)
		}
	}
}

func TestASubjectMayGoByPartOfItsTitle(t *testing.T) {
	evidence := []string{"Review: Oak Stool – Elm Joinery: type WebPage; datePublished 2020-05-02"}
	for answer, want := range map[string]bool{"Oak Stool was published on 2020-05-02.": true, "Oak Stool was published on 2021-05-02.": false, "Oak Stool floats.": false} {
		if got := Check("When was “Oak Stool” published?", evidence, answer); got.Supported != want {
			t.Errorf("%q: %+v", answer, got)
		}
	}
}
