package job

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"strings"

	"kgaudit/crawl/wordlift"
)

// Secrets open a protected site. They have no flags, since other users of a
// machine can read a command line.
type Secrets struct {
	// BasicAuth is "user:password".
	BasicAuth string
	Headers   http.Header
	Cookies   []string
	// WordLiftKey, if set, is used in place of the key in the environment.
	WordLiftKey string
	// oneOfMany is set for a site to which the key in the environment may not belong.
	oneOfMany bool
}

// secretSeparators names the secret settings, each with what joins a pair that is written as a mapping.
var secretSeparators = map[string]string{"basic-auth": ":", "headers": ":", "cookies": "=", "wordlift-key": ""}

// Reference is the pattern of ${NAME} in a secret.
const Reference = `\$\{\w+\}`

// resolve reads one secret. ${NAME} stands for an environment variable, so that
// the file can be committed. Errors never quote the value.
func (s *Secrets) resolve(name string, values []string) (err error) {
	for i := range values {
		values[i] = regexp.MustCompile(Reference).ReplaceAllStringFunc(values[i], func(reference string) string {
			value, found := os.LookupEnv(reference[2 : len(reference)-1])
			if !found {
				err = fmt.Errorf("%s needs the environment variable %s", name, reference)
			}
			return value
		})
	}
	if err != nil {
		return err
	}
	return s.parse(name, values)
}

func (s *Secrets) parse(name string, values []string) error {
	switch name {
	case "basic-auth":
		if len(values) != 1 || !strings.Contains(values[0], ":") {
			return errors.New(`basic-auth is written "user:password"`)
		}
		s.BasicAuth = values[0]
	case "wordlift-key":
		s.WordLiftKey = wordlift.KeyFrom(func(string) string { return strings.Join(values, "") })
	case "cookies":
		s.Cookies = values
	case "headers":
		s.Headers = http.Header{}
		for _, line := range values {
			header, value, found := strings.Cut(line, ":")
			if !found {
				return errors.New(`each header is written "Name: value"`)
			}
			s.Headers.Add(strings.TrimSpace(header), strings.TrimSpace(value))
		}
	}
	return nil
}

// ReadEnvironment takes the secrets in KGAUDIT_BASIC_AUTH, KGAUDIT_HEADERS and
// KGAUDIT_COOKIES, where a settings file gave none.
func (s *Secrets) ReadEnvironment() error {
	var found Secrets
	for _, name := range []string{"basic-auth", "headers", "cookies"} {
		variable := "KGAUDIT_" + strings.ToUpper(strings.ReplaceAll(name, "-", "_"))
		if lines := strings.FieldsFunc(os.Getenv(variable), func(r rune) bool { return r == '\n' || r == '\r' }); len(lines) > 0 {
			if err := found.parse(name, lines); err != nil {
				return Usage(fmt.Errorf("%s: %w", variable, err))
			}
		}
	}
	s.fillFrom(found)
	return nil
}

func (s *Secrets) fillFrom(other Secrets) {
	if s.BasicAuth == "" {
		s.BasicAuth = other.BasicAuth
	}
	if s.WordLiftKey == "" {
		s.WordLiftKey = other.WordLiftKey
	}
	if s.Headers == nil {
		s.Headers = other.Headers
	}
	if s.Cookies == nil {
		s.Cookies = other.Cookies
	}
}
