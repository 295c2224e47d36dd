package xsd

import (
	"fmt"
	"regexp"
	"regexp/syntax"
	"strings"
)

// maxPatternSize is in instructions, each of which may run once a character.
const maxPatternSize = 20_000

// Pattern is a regular expression as XPath reads it.
type Pattern struct {
	*regexp.Regexp
	// Size bounds the work that matching does on each character.
	Size int
}

// NewPattern compiles a regular expression with XPath's flags.
func NewPattern(pattern, flags string) (*Pattern, error) {
	if strings.Trim(flags, "smixq") != "" {
		return nil, fmt.Errorf("the flags %q are not supported; use s, m, i, x or q", flags)
	}
	if strings.Contains(flags, "q") {
		pattern = regexp.QuoteMeta(pattern)
	} else {
		var err error
		if pattern, err = translate(pattern, strings.Contains(flags, "x")); err != nil {
			return nil, err
		}
	}
	if flags = strings.NewReplacer("x", "", "q", "").Replace(flags); flags != "" {
		pattern = "(?" + flags + ")" + pattern
	}
	tree, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return nil, fmt.Errorf("%w (back-references and look-around are not supported)", err)
	}
	program, err := syntax.Compile(tree.Simplify())
	if err != nil || len(program.Inst) > maxPatternSize {
		return nil, fmt.Errorf("the regular expression is too large: the limit is %d steps", maxPatternSize)
	}
	compiled, err := regexp.Compile(pattern)
	return &Pattern{Regexp: compiled, Size: len(program.Inst)}, err
}

// translate widens \w and \d, which in Go cover ASCII alone, to all scripts.
func translate(pattern string, dropSpaces bool) (string, error) {
	const wordCharacters = `\pL\pM\pN\pS_`
	var out strings.Builder
	inClass := false
	for i := 0; i < len(pattern); i++ {
		piece := pattern[i : i+1]
		if piece == `\` && i+1 < len(pattern) {
			piece = pattern[i : i+2]
			i++
		}
		switch {
		case piece == `\d`:
			piece = `\p{Nd}`
		case piece == `\D`:
			piece = `\P{Nd}`
		case piece == `\w` && inClass:
			piece = wordCharacters
		case piece == `\w`:
			piece = "[" + wordCharacters + "]"
		case piece == `\W` && inClass:
			piece = `\pP\pZ\pC`
		case piece == `\W`:
			piece = "[^" + wordCharacters + "]"
		case inClass && strings.HasPrefix(pattern[i:], "-["):
			return "", fmt.Errorf("subtracting one character class from another, in %q, is not supported", pattern)
		case piece == "[" || piece == "]":
			inClass = piece == "["
		case dropSpaces && !inClass && strings.TrimSpace(piece) == "":
			piece = ""
		}
		out.WriteString(piece)
	}
	return out.String(), nil
}

// LanguageMatches reports whether a language tag falls in a range such as "en" or "*".
func LanguageMatches(tag, languageRange string) bool {
	if languageRange == "*" {
		return tag != ""
	}
	return strings.HasPrefix(strings.ToLower(tag)+"-", strings.ToLower(languageRange)+"-")
}
