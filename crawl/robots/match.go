package robots

import (
	"encoding/hex"
	"strings"
)

// Match reports whether a URL's path and query fit a pattern in the notation
// of robots.txt: a prefix, in which * is any run and a final $ is the end.
// Either may be written as a whole URL, whose scheme and host are ignored.
func Match(pattern, url string) bool {
	return matches(normalize(pathOf(pattern)), normalize(pathOf(url)))
}

func pathOf(url string) string {
	url, _, _ = strings.Cut(url, "#")
	scheme, rest, _ := strings.Cut(url, "://")
	if scheme != "http" && scheme != "https" {
		return url
	}
	if i := strings.IndexAny(rest, "/?"); i >= 0 {
		return "/" + strings.TrimPrefix(rest[i:], "/")
	}
	return "/"
}

// matches takes the earliest place for each piece between stars, which is
// always safe, so that no pattern can make it backtrack.
func matches(pattern, path string) bool {
	pattern, anchored := strings.CutSuffix(pattern, "$")
	piece, pattern, starred := strings.Cut(pattern, "*")
	path, found := strings.CutPrefix(path, piece)
	for found && starred {
		if piece, pattern, starred = strings.Cut(pattern, "*"); anchored && !starred {
			return strings.HasSuffix(path, piece)
		}
		_, path, found = strings.Cut(path, piece)
	}
	return found && (!anchored || path == "")
}

// normalize gives equal paths one spelling (RFC 9309 section 2.2.2): escapes of
// unreserved characters are undone, and what a URL cannot hold is escaped.
func normalize(path string) string {
	if !strings.ContainsFunc(path, func(r rune) bool { return r == '%' || r <= ' ' || r > '~' }) {
		return path
	}
	var out strings.Builder
	for i := 0; i < len(path); i++ {
		c := path[i]
		escape := c <= ' ' || c > '~'
		if c == '%' && i+2 < len(path) {
			if decoded, err := hex.DecodeString(path[i+1 : i+3]); err == nil {
				c, i = decoded[0], i+2
				escape = !unreserved(c)
			}
		}
		if escape {
			const digits = "0123456789ABCDEF"
			out.Write([]byte{'%', digits[c>>4], digits[c&15]})
		} else {
			out.WriteByte(c)
		}
	}
	return out.String()
}

func unreserved(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || strings.IndexByte("-._~", c) >= 0
}
