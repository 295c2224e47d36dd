package sparql

import (
	"fmt"
	"math"
	"strings"

	"kgaudit/jsonld/xsd"
)

// withText returns a string in the same language as v.
func withText(v xsd.Value, text string) xsd.Value {
	v.Text = text
	return provided(v.IsString(), v)
}

// searchable reports whether one string may be sought in another.
func searchable(text, sought *xsd.Value) bool {
	return text.IsString() && (sought.Kind == xsd.String || sought.Kind == text.Kind && sought.Tag == text.Tag)
}

func textTest(test func(text, sought string) bool) function {
	return function{2, 2, func(_ *run, a []xsd.Value) xsd.Value {
		return *boolean(test(a[0].Text, a[1].Text), searchable(&a[0], &a[1]))
	}}
}

// cut gives side 0 or 1 of the first occurrence.
func cut(side int) function {
	return binary(func(text, sought xsd.Value) xsd.Value {
		before, after, found := strings.Cut(text.Text, sought.Text)
		if !found {
			return provided(searchable(&text, &sought), xsd.NewString(""))
		}
		return provided(searchable(&text, &sought), withText(text, [2]string{before, after}[side]))
	})
}

// substring counts characters from 1.
func substring(_ *run, a []xsd.Value) xsd.Value {
	first, limit := a[1].Number, math.Inf(1)
	if len(a) == 3 {
		limit = first + a[2].Number
	}
	text := a[0].Text
	start, end, position := len(text), len(text), 1.0
	for offset := range text {
		if position >= limit {
			end = offset
			break
		}
		if position >= first {
			start = min(start, offset)
		}
		position++
	}
	return provided(a[1].Kind == xsd.Integer && a[len(a)-1].Kind == xsd.Integer, withText(a[0], text[min(start, end):end]))
}

func concat(_ *run, a []xsd.Value) xsd.Value {
	var text strings.Builder
	like := xsd.NewString("")
	for i, v := range a {
		if !v.IsString() {
			return xsd.Value{}
		}
		if text.WriteString(v.Text); i == 0 {
			like = v
		} else if v.Tag != like.Tag {
			like = xsd.NewString("")
		}
	}
	return withText(like, text.String())
}

// pattern returns nil if the arguments are no regular expression, or the text is no string.
func (r *run) pattern(text, source xsd.Value, optionalFlags []xsd.Value) *xsd.Pattern {
	flags := xsd.NewString("")
	if len(optionalFlags) > 0 {
		flags = optionalFlags[0]
	}
	if !text.IsString() || source.Kind != xsd.String || flags.Kind != xsd.String {
		return nil
	}
	key := [2]string{source.Text, flags.Text}
	pattern, known := r.regexps[key]
	if !known {
		const keptPatterns = 64
		if r.regexps == nil || len(r.regexps) == keptPatterns {
			r.regexps = map[[2]string]*xsd.Pattern{}
		}
		// A bad pattern that came from the data is an error in that row alone.
		pattern, _ = xsd.NewPattern(source.Text, flags.Text)
		r.regexps[key] = pattern
		r.checkTime()
	}
	if pattern == nil {
		return nil
	}
	// A match cannot be interrupted, so one that could take many seconds is not begun.
	const mostSteps = 1 << 29
	steps := pattern.Size * len(text.Text)
	if steps > mostSteps {
		r.stop(fmt.Errorf("%w: a regular expression is too large for a text of %d bytes", ErrLimit, len(text.Text)))
	}
	if !r.spend(steps / 16) {
		return nil
	}
	return pattern
}

func regex(r *run, a []xsd.Value) xsd.Value {
	pattern := r.pattern(a[0], a[1], a[2:])
	return *boolean(pattern != nil && pattern.MatchString(a[0].Text), pattern != nil)
}

func replace(r *run, a []xsd.Value) xsd.Value {
	pattern, text, replacement := r.pattern(a[0], a[1], a[3:]), a[0].Text, a[2].Text
	if pattern == nil || a[2].Kind != xsd.String || pattern.MatchString("") {
		return xsd.Value{}
	}
	// Matches do not overlap, so each $ adds at most the whole text once.
	matches := 0
	pattern.ReplaceAllStringFunc(text, func(string) string {
		matches++
		return ""
	})
	if !r.fits(len(text)*(1+strings.Count(replacement, "$")) + matches*len(replacement)) {
		return xsd.Value{}
	}
	return withText(a[0], pattern.ReplaceAllString(text, goReplacement.Replace(replacement)))
}

// goReplacement rewrites XPath's replacement text. Go would read "$1x" as a group named 1x.
var goReplacement = strings.NewReplacer(`\\`, `\`, `\$`, "$$",
	"$0", "${0}", "$1", "${1}", "$2", "${2}", "$3", "${3}", "$4", "${4}",
	"$5", "${5}", "$6", "${6}", "$7", "${7}", "$8", "${8}", "$9", "${9}", "$", "$$")
