package queue

import (
	"fmt"
	"strings"
	"testing"

	"kgaudit/cmd/internal/job"
)

func TestAWorkersSecretsGoOnlyToTheirOrigins(t *testing.T) {
	t.Setenv("TOKEN_ORIGIN", "https://Shop.test/, https://staging.shop.test:8443")
	t.Setenv("KEY_ORIGIN", "https://api.wordlift.io")
	t.Setenv("KGAUDIT_MODEL_KEY", "secret")
	t.Setenv("KGAUDIT_MODEL_KEY_ORIGIN", "https://models.test")
	t.Setenv("KGAUDIT_JUDGE_KEY", "")
	t.Setenv("KGAUDIT_EMBEDDING_KEY", "")
	type values = map[string]string
	token, key := map[string][]string{"cookies": {"id=${TOKEN}"}}, map[string][]string{"wordlift-key": {"${KEY}"}}
	for _, c := range []struct {
		plan job.Plan
		want string
	}{
		{job.Plan{Source: "https://shop.test/en/", Secrets: token, Values: values{"count": "40"}}, "<nil>"},
		{job.Plan{Source: "https://staging.shop.test:8443", Secrets: token}, "<nil>"},
		{job.Plan{Source: "https://other.test", Secrets: key}, "<nil>"},
		{job.Plan{Source: "https://other.test", Values: values{"model-url": "https://models.test/v1"}}, "<nil>"},
		{job.Plan{Source: "http://shop.test", Secrets: token}, "TOKEN_ORIGIN=http://shop.test "},
		{job.Plan{Source: "https://shop.test@other.test", Secrets: token}, "TOKEN_ORIGIN"},
		{job.Plan{Source: "https://shop.test", Secrets: map[string][]string{"headers": {"X: ${PGPASSWORD}"}}}, "PGPASSWORD_ORIGIN"},
		{job.Plan{Source: "wordlift", Secrets: key, Values: values{"wordlift-url": "https://other.test"}}, "KEY_ORIGIN=https://other.test"},
		{job.Plan{Source: "https://shop.test", Values: values{"model-url": "https://other.test"}}, "KGAUDIT_MODEL_KEY_ORIGIN"},
		{job.Plan{Source: "https://shop.test", Secrets: token, Values: values{"source": "https://other.test"}}, "did not write"},
		{job.Plan{Source: "https://other.test", Values: values{"cookies": "id=${TOKEN}"}}, "did not write"},
		{job.Plan{Source: "https://other.test", Values: values{"questions": "/notes.txt"}}, "did not write"},
	} {
		if got := fmt.Sprint(admit(&c.plan)); !strings.Contains(got, c.want) {
			t.Errorf("%+v: got %s, want %s", c.plan, got, c.want)
		}
	}
}
