package page

import (
	"bytes"

	"github.com/tdewolff/parse/v2"
	lex "github.com/tdewolff/parse/v2/html"
)

type tokenKind uint8

const (
	endOfFile tokenKind = iota
	textToken
	cdataToken
	startTagToken
	endTagToken
)

// tokenizer splits a document into text and tags. The library lexer reads the
// inside of each tag. What lies between tags is skipped with the vectorised
// searches of package bytes, which is faster, and keeps the lexer from taking
// an unclosed <svg> or a stray <![CDATA[ to run to the end of the page.
type tokenizer struct {
	source []byte
	offset int
	input  *parse.Input
	// insideTag is a lexer that has just read a tag's name. Each tag starts
	// from a copy of it.
	insideTag lex.Lexer

	// data is the latest text, or the latest tag's name in lower case.
	data        []byte
	attributes  attributes
	selfClosing bool
}

func (t *tokenizer) reset(source []byte) {
	*t = tokenizer{source: source, input: parse.NewInputString("<a ")}
	t.insideTag = *lex.NewLexer(t.input)
	t.insideTag.Next()
	*t.input = *parse.NewInputBytes(source)
}

// release gives back the byte after the source, which the lexer borrows.
func (t *tokenizer) release() {
	t.input.Restore()
	*t = tokenizer{}
}

// next reads a token, passing over comments and doctypes. CDATA sections exist
// only in foreign content, that is, inside svg and math.
func (t *tokenizer) next(foreign bool) tokenKind {
	for t.offset < len(t.source) {
		rest := t.source[t.offset:]
		switch {
		case rest[0] != '<' || len(rest) < 3:
			return t.text(rest)
		case isLetter(rest[1]):
			return t.tag(startTagToken, t.offset+1)
		case rest[1] == '/' && isLetter(rest[2]):
			return t.tag(endTagToken, t.offset+2)
		case hasPrefix(rest, "<!--"):
			t.offset += commentLength(rest)
		case foreign && hasPrefix(rest, "<![CDATA["):
			t.data, _, _ = bytes.Cut(rest[len("<![CDATA["):], []byte("]]>"))
			t.offset += len("<![CDATA[]]>") + len(t.data)
			return cdataToken
		case rest[1] == '!' || rest[1] == '?' || rest[1] == '/':
			t.offset += indexOrEnd(rest, '>') + 1
		default:
			return t.text(rest)
		}
	}
	return endOfFile
}

func (t *tokenizer) text(rest []byte) tokenKind {
	t.data = rest[:1+indexOrEnd(rest[1:], '<')]
	t.offset += len(t.data)
	return textToken
}

func (t *tokenizer) tag(kind tokenKind, nameStart int) tokenKind {
	source, end := t.source, nameStart
	for ; end < len(source) && !endsName(source[end]); end++ {
		if c := source[end]; 'A' <= c && c <= 'Z' {
			source[end] = lower(c)
		}
	}
	t.data, t.attributes.present, t.selfClosing = source[nameStart:end], 0, false
	t.attributes.tagStart, t.attributes.nameEnd = t.offset, end
	if end < len(source) && source[end] == '>' {
		t.offset = end + 1
		return kind
	}
	t.input.Move(end - t.input.Offset())
	t.input.Skip()
	for lexer := t.insideTag; ; {
		switch token, _ := lexer.Next(); token {
		case lex.AttributeToken:
			t.attributes.set(lexer.AttrKey(), unquote(lexer.AttrVal()))
		case lex.ErrorToken:
			t.offset = len(source)
			return endOfFile
		default:
			t.offset, t.selfClosing = t.input.Offset(), token == lex.StartTagVoidToken
			return kind
		}
	}
}

// rawText reads the content of an element that cannot hold tags, and stops
// before its end tag.
func (t *tokenizer) rawText(name string) []byte {
	rest := t.source[t.offset:]
	if name != "plaintext" {
		rest = rest[:rawTextLength(rest, name)]
	}
	t.offset += len(rest)
	return rest
}

// rawTextLength finds the end tag. In a script, a <script> that follows <!--
// takes the next </script> for itself, unless --> comes first.
func rawTextLength(text []byte, name string) int {
	inComment, nested := false, false
	for at := indexOrEnd(text, '<'); at < len(text); {
		rest := text[at+1:]
		switch {
		case hasPrefix(rest, "/") && startsWithName(rest[1:], name):
			if !nested {
				return at
			}
			nested = false
		case inComment:
			nested = nested || startsWithName(rest, name)
		default:
			inComment = name == "script" && hasPrefix(rest, "!--")
		}
		rest = rest[:indexOrEnd(rest, '<')]
		if inComment && bytes.Contains(rest, []byte("-->")) {
			inComment, nested = false, false
		}
		at += 1 + len(rest)
	}
	return len(text)
}

// commentLength measures the comment with which text starts.
func commentLength(text []byte) int {
	for at := len("<!--"); ; at++ {
		at += indexOrEnd(text[at:], '>')
		if at == len(text) || bytes.HasSuffix(text[:at], []byte("--")) || bytes.HasSuffix(text[len("<!--"):at], []byte("--!")) {
			return at + 1
		}
	}
}

func unquote(value []byte) []byte {
	if len(value) >= 2 && (value[0] == '"' || value[0] == '\'') {
		return value[1 : len(value)-1]
	}
	return value
}

func startsWithName(text []byte, name string) bool {
	return len(text) > len(name) && endsName(text[len(name)]) && equalFold(text[:len(name)], name)
}

func indexOrEnd(text []byte, c byte) int {
	if at := bytes.IndexByte(text, c); at >= 0 {
		return at
	}
	return len(text)
}

func hasPrefix(text []byte, prefix string) bool {
	return len(text) >= len(prefix) && string(text[:len(prefix)]) == prefix
}

// equalFold compares text with a lower-case word, ignoring ASCII case.
func equalFold(text []byte, word string) bool {
	if len(text) != len(word) {
		return false
	}
	for i, c := range text {
		if lower(c) != word[i] {
			return false
		}
	}
	return true
}

func lower(c byte) byte {
	if 'A' <= c && c <= 'Z' {
		return c + 'a' - 'A'
	}
	return c
}

func isLetter(c byte) bool { return (c|0x20)-'a' < 26 }
func isDigit(c byte) bool  { return c-'0' < 10 }
func endsName(c byte) bool { return c <= '>' && (c == '>' || c == '/' || isSpace(c)) }

func isSpace(c byte) bool {
	return c <= ' ' && (c == ' ' || c == '\n' || c == '\t' || c == '\r' || c == '\f')
}
