package fetch

import (
	"context"
	"encoding/pem"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

func newClient(t *testing.T, source string, options Options) *Client {
	t.Helper()
	parsed, _ := url.Parse(source)
	client, err := New(parsed, "test", options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(client.Close)
	return client
}

func get(t *testing.T, client *Client, url string) (*Response, error) {
	return client.Do(t.Context(), Request{URL: url, Limit: 1 << 20})
}

// host answers without a network, so that tests of pace can run on a fake clock.
type host struct {
	delay  time.Duration
	answer func(request int) (status int, header http.Header)

	mutex          sync.Mutex
	asked          []time.Time
	open, mostOpen int
}

func (h *host) RoundTrip(*http.Request) (*http.Response, error) {
	h.mutex.Lock()
	h.asked = append(h.asked, time.Now())
	response := &http.Response{StatusCode: http.StatusOK, Body: http.NoBody}
	if h.answer != nil {
		response.StatusCode, response.Header = h.answer(len(h.asked))
	}
	h.open++
	h.mostOpen = max(h.mostOpen, h.open)
	h.mutex.Unlock()
	time.Sleep(h.delay)
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.open--
	return response, nil
}

// flood makes so many requests at once, and returns how many succeeded.
func (h *host) flood(t *testing.T, url string, count int, options Options) int {
	options.Transport = h
	client := newClient(t, url, options)
	succeeded := make(chan bool, count)
	var all sync.WaitGroup
	for range count {
		all.Go(func() {
			if response, err := get(t, client, url); err == nil && response.Status == http.StatusOK {
				succeeded <- true
			}
		})
	}
	all.Wait()
	return len(succeeded)
}

func TestPace(t *testing.T) {
	const ms = time.Millisecond
	for _, c := range []struct {
		name, url   string
		options     Options
		delay, span time.Duration
		open        int
	}{
		{"ten a second", "https://shop.test/", Options{}, 50 * ms, 3900 * ms, 1},
		{"four at a time", "https://shop.test/", Options{}, 1000 * ms, 9300 * ms, 4},
		{"no limit", "https://shop.test/", Options{Rate: new(0.0), Concurrency: 20}, 100 * ms, 100 * ms, 20},
		{"loopback", "http://localhost/", Options{}, 100 * ms, 400 * ms, 8},
		{"loopback with a rate", "http://127.0.0.1/", Options{Rate: new(2.0)}, 100 * ms, 19500 * ms, 1},
	} {
		synctest.Test(t, func(t *testing.T) {
			h := &host{delay: c.delay}
			h.flood(t, c.url, 40, c.options)
			if span := h.asked[39].Sub(h.asked[0]); span != c.span || h.mostOpen != c.open {
				t.Errorf("%s: 40 requests spanned %v, %d at a time", c.name, span, h.mostOpen)
			}
		})
	}
}

func TestRetryAfterPausesEveryWorker(t *testing.T) {
	for _, header := range []http.Header{
		{"Retry-After": {"30"}},
		{"Retry-After": {"Mon, 01 Jan 1990 00:00:30 GMT"}, "Date": {"Mon, 01 Jan 1990 00:00:00 GMT"}},
	} {
		synctest.Test(t, func(t *testing.T) {
			h := &host{answer: func(request int) (int, http.Header) {
				if request == 3 {
					return http.StatusTooManyRequests, header
				}
				return http.StatusOK, nil
			}}
			succeeded := h.flood(t, "https://shop.test/", 10, Options{})
			if pause, gap := h.asked[3].Sub(h.asked[2]), h.asked[4].Sub(h.asked[3]); succeeded != 10 || pause != 30*time.Second || gap <= time.Second/10 {
				t.Errorf("%d succeeded, after a pause of %v and then gaps of %v", succeeded, pause, gap)
			}
		})
	}
}

func TestClientSettlesUnderAServersLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		perSecond := map[int64]int{}
		h := &host{delay: 50 * time.Millisecond, answer: func(int) (int, http.Header) {
			if perSecond[time.Now().Unix()]++; perSecond[time.Now().Unix()] > 2 {
				return http.StatusTooManyRequests, nil
			}
			return http.StatusOK, nil
		}}
		if succeeded := h.flood(t, "https://shop.test/", 200, Options{}); succeeded != 200 || len(h.asked) > 280 {
			t.Errorf("%d succeeded in %d requests", succeeded, len(h.asked))
		}
	})
}

func TestLastPageRefusedBeforeARecoveryIsRetried(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		down := true
		h := &host{delay: time.Millisecond, answer: func(int) (int, http.Header) { return http.StatusTooManyRequests, nil }}
		client := newClient(t, "https://shop.test/", Options{Transport: h})
		for range 3 {
			_, _ = get(t, client, "https://shop.test/")
		}
		h.answer = func(int) (int, http.Header) {
			if down {
				down = false
				return http.StatusTooManyRequests, nil
			}
			return http.StatusOK, nil
		}
		if response, err := get(t, client, "https://shop.test/"); err != nil || response.Status != http.StatusOK {
			t.Errorf("got %+v, %v", response, err)
		}
	})
}

func TestLongPauseIsRefused(t *testing.T) {
	h := &host{answer: func(int) (int, http.Header) {
		return http.StatusServiceUnavailable, http.Header{"Retry-After": {"3600"}}
	}}
	if _, err := get(t, newClient(t, "https://shop.test/", Options{Transport: h}), "https://shop.test/"); !errors.Is(err, ErrPaused) || len(h.asked) != 1 {
		t.Errorf("got %v after %d requests", err, len(h.asked))
	}
}

func TestSlowBody(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for r.Context().Err() == nil {
			_, _ = io.WriteString(w, " ")
			w.(http.Flusher).Flush()
			time.Sleep(10 * time.Millisecond)
		}
	}))
	defer server.Close()
	if _, err := get(t, newClient(t, server.URL, Options{Timeout: 100 * time.Millisecond}), server.URL); !errors.Is(err, ErrTooSlow) || !strings.Contains(err.Error(), "100ms") {
		t.Errorf("got %v", err)
	}
}

func TestCAFile(t *testing.T) {
	server := httptest.NewUnstartedServer(http.NotFoundHandler())
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	if _, err := get(t, newClient(t, server.URL, Options{}), server.URL); err == nil {
		t.Error("trusted an unknown certificate")
	}
	name := filepath.Join(t.TempDir(), "ca.pem")
	if err := os.WriteFile(name, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o644); err != nil {
		t.Fatal(err)
	}
	if _, err := get(t, newClient(t, server.URL, Options{CAFile: name}), server.URL); err != nil {
		t.Error(err)
	}
}

func TestBadHeaderIsNotEchoed(t *testing.T) {
	if _, err := New(new(url.URL), "test", Options{Cookies: []string{"id=secret\n"}}); err == nil || strings.Contains(err.Error(), "secret") {
		t.Errorf("got %v", err)
	}
}

func TestProxy(t *testing.T) {
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, r.RequestURI) }))
	defer proxy.Close()
	address, _ := url.Parse(proxy.URL)
	client := newClient(t, "http://shop.test", Options{
		Rate: new(0.0), Proxy: http.ProxyURL(address),
		Lookup: func(context.Context, string) ([]netip.Addr, error) { return nil, &net.DNSError{IsNotFound: true} },
	})
	if response, err := get(t, client, "http://shop.test/a"); err != nil || string(response.Body) != "http://shop.test/a" {
		t.Errorf("got %+v, %v", response, err)
	}
	if _, err := get(t, client, "http://10.0.0.1/"); !errors.Is(err, ErrPrivateAddress) {
		t.Errorf("a private address through the proxy gave %v", err)
	}
}

func TestSourceThatTurnsPrivate(t *testing.T) {
	var answer []netip.Addr
	var dialed []string
	g := newGuard("shop.test", Options{
		Lookup: func(context.Context, string) ([]netip.Addr, error) { return answer, nil },
		Dial: func(_ context.Context, _, address string) (net.Conn, error) {
			dialed = append(dialed, address)
			return nil, io.EOF
		},
	})
	answer = []netip.Addr{netip.MustParseAddr("10.0.0.1"), netip.MustParseAddr("203.0.113.1")}
	_, _ = g.dial(t.Context(), "tcp", "shop.test:80")
	for _, text := range []string{"127.0.0.1", "0.0.0.0", "172.16.0.1", "100.64.0.1", "169.254.0.9", "::1", "::ffff:10.0.0.1", "fd00::1", "fe80::1%eth0", "64:ff9b::a00:1"} {
		answer = []netip.Addr{netip.MustParseAddr(text)}
		if _, err := g.dial(t.Context(), "tcp", "shop.test:80"); !errors.Is(err, ErrPrivateAddress) {
			t.Errorf("%s gave %v", text, err)
		}
	}
	if len(dialed) != 1 || dialed[0] != "203.0.113.1:80" {
		t.Errorf("dialed %q", dialed)
	}
}

func TestChallengeTextCountsOnlyInARefusal(t *testing.T) {
	for status, want := range map[int]string{200: "", 404: "", 403: "Cloudflare", 503: "Cloudflare"} {
		if got := firewall(&Response{Status: status, Body: []byte("<title>Just a moment...</title>")}); got != want {
			t.Errorf("status %d: got %q", status, got)
		}
	}
}
