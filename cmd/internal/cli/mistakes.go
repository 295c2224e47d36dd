package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"kgaudit/cmd/internal/job"
)

// This file words the mistakes that cobra catches. No message quotes a stray
// argument, which may be an address with a password in it.

// takes checks a command's arguments against their names in its usage line, of
// which the first few are required.
func takes(required int) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		names := strings.Fields(command.Use)[1:]
		if flag := slices.IndexFunc(names, func(name string) bool { return strings.HasPrefix(name, "-") }); flag >= 0 {
			names = names[:flag]
		}
		example, _, _ := strings.Cut(strings.TrimSpace(command.Example), "\n")
		switch {
		case len(args) < required:
			return fmt.Errorf("%s needs %s, as in: %s", command.Name(), strings.Join(names[:required], " and "), example)
		case len(args) > len(names) && len(names) == 0:
			return fmt.Errorf("%s takes only flags, as in: %s", command.Name(), example)
		case len(args) > len(names):
			return fmt.Errorf("%s takes only %s: give anything else after its flag, and put quotes around a value with spaces", command.Name(), strings.Join(names, " and "))
		}
		return nil
	}
}

// firstIsAudit checks that a command's first argument names an audit.
func firstIsAudit(_ *cobra.Command, args []string) error { return job.CheckAudit(args[0]) }

// oneDash finds a long flag written with one dash, as in -output, which would
// otherwise be read as -o with the value "utput".
func oneDash(command *cobra.Command, args []string) error {
	for _, arg := range args {
		if arg == "--" {
			break
		}
		name, _, _ := strings.Cut(arg, "=")
		if name, dashed := strings.CutPrefix(name, "-"); dashed && command.Flags().Lookup(name) != nil {
			return fmt.Errorf("write --%s, with two dashes", name)
		}
	}
	return nil
}

var credentialFlags = []string{"basic-auth", "auth", "user", "username", "password", "header", "headers", "cookie", "cookies"}

// flagError says what was probably meant by a flag that could not be read.
func flagError(command *cobra.Command, err error) error {
	if invalid, is := errors.AsType[*pflag.InvalidValueError](err); is {
		if wanted := job.Wanted(invalid.GetFlag()); wanted != "" {
			err = fmt.Errorf("--%s takes %s, not %q", invalid.GetFlag().Name, wanted, invalid.GetValue())
		}
	} else if unknown, is := errors.AsType[*pflag.NotExistError](err); is && unknown.GetSpecifiedShortnames() == "" {
		name := unknown.GetSpecifiedName()
		if slices.Contains(credentialFlags, name) && command.Name() == "audit" {
			return errors.New("credentials have no flags, since others on this machine can read a command line: " +
				"set KGAUDIT_BASIC_AUTH to user:password, or set KGAUDIT_HEADERS or KGAUDIT_COOKIES")
		}
		if meant := job.Closest(name, command.Flags()); meant != "" {
			err = fmt.Errorf("%w; did you mean --%s?", err, meant) //nolint:staticcheck // It is a question.
		}
	}
	if start, _, found := strings.Cut(err.Error(), "://"); found {
		return errors.New(start + "://...")
	}
	return err
}

// commandError explains a first argument that is no command, where cobra's own
// suggestions would not help.
func commandError(first string, err error) error {
	switch {
	case first == "version":
		return errors.New("for the version, run: kgaudit --version")
	case !strings.HasPrefix(first, "-") && strings.ContainsAny(first, `./\:`):
		return errors.New("the command comes first, as in: kgaudit audit https://example.com")
	}
	return err
}
