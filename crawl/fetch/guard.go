package fetch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"
)

// ErrPrivateAddress is returned when a site leads to an address that the user
// did not choose and the public cannot reach.
var ErrPrivateAddress = errors.New("it leads to a private address")

// IsLoopback reports whether a host, without its port, names this machine.
func IsLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return err == nil && address.IsLoopback() || host == "localhost" || strings.HasSuffix(host, ".localhost")
}

// zone is how far from the public internet an address lies.
type zone int

const (
	public zone = iota
	private
	loopback
	// linkLocal is where clouds serve their credentials.
	linkLocal
)

var reserved = sync.OnceValue(func() (ranges []netip.Prefix) {
	for _, text := range []string{"0.0.0.0/8", "100.64.0.0/10", "192.0.0.0/24", "198.18.0.0/15", "240.0.0.0/4", "::/96", "64:ff9b:1::/48", "2002::/16", "fec0::/10"} {
		ranges = append(ranges, netip.MustParsePrefix(text))
	}
	return ranges
})

func zoneOf(address netip.Addr) zone {
	address = address.Unmap().WithZone("")
	if netip.MustParsePrefix("64:ff9b::/96").Contains(address) {
		// NAT64 carries an IPv4 address in the last four bytes.
		address = netip.AddrFrom4([4]byte(address.AsSlice()[12:]))
	}
	switch {
	case address.IsLoopback(), address.IsUnspecified():
		return loopback
	case address.IsLinkLocalUnicast():
		return linkLocal
	case !address.IsGlobalUnicast(), address.IsPrivate(),
		slices.ContainsFunc(reserved(), func(r netip.Prefix) bool { return r.Contains(address) }):
		return private
	}
	return public
}

// guard lets connections go only to public addresses and to the zone in which
// the source was first found. It dials the address that it checked, so a name
// that changes its answer gains nothing.
type guard struct {
	options Options
	source  string

	mutex      sync.Mutex
	sourceZone *zone
	// proxies holds the hosts and ports of the proxies that the user set.
	proxies map[string]bool
}

func newGuard(sourceHost string, options Options) *guard {
	if options.Lookup == nil {
		options.Lookup = func(ctx context.Context, host string) ([]netip.Addr, error) {
			return net.DefaultResolver.LookupNetIP(ctx, "ip", host)
		}
	}
	if options.Dial == nil {
		options.Dial = (&net.Dialer{Timeout: 10 * time.Second}).DialContext
	}
	if options.Proxy == nil {
		options.Proxy = http.ProxyFromEnvironment
	}
	return &guard{options: options, source: sourceHost, proxies: map[string]bool{}}
}

func (g *guard) resolve(ctx context.Context, host string) ([]netip.Addr, error) {
	if address, err := netip.ParseAddr(host); err == nil {
		return []netip.Addr{address}, nil
	}
	if IsLoopback(host) {
		return []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1}), netip.IPv6Loopback()}, nil
	}
	return g.options.Lookup(ctx, host)
}

// permitted returns those of a host's addresses that may be reached.
func (g *guard) permitted(host string, addresses []netip.Addr) ([]netip.Addr, error) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	if g.sourceZone == nil && host == g.source {
		// One public address makes the source public, whatever others it lists.
		g.sourceZone = new(linkLocal)
		for _, address := range addresses {
			*g.sourceZone = min(*g.sourceZone, zoneOf(address))
		}
		if len(addresses) == 0 {
			*g.sourceZone = public
		}
	}
	kept := slices.DeleteFunc(slices.Clone(addresses), func(address netip.Addr) bool {
		z := zoneOf(address)
		return z != public && (g.sourceZone == nil || z != *g.sourceZone)
	})
	if len(kept) == 0 && len(addresses) > 0 {
		return nil, fmt.Errorf("%w, %s", ErrPrivateAddress, addresses[0].Unmap())
	}
	return kept, nil
}

// proxyFor chooses a request's proxy. A proxy resolves names itself, so the
// target is checked here, as far as this machine can resolve it.
func (g *guard) proxyFor(request *http.Request) (*url.URL, error) {
	proxy, err := g.options.Proxy(request)
	if err != nil {
		// The cause would quote the address, password and all.
		return nil, errors.New("the proxy's address is not a URL: check HTTP_PROXY and HTTPS_PROXY")
	}
	g.mutex.Lock()
	isProxy := g.proxies[hostAndPort(request.URL)]
	if proxy != nil {
		g.proxies[hostAndPort(proxy)] = true
	}
	g.mutex.Unlock()
	if proxy == nil && !isProxy {
		return nil, nil
	}
	host := request.URL.Hostname()
	addresses, _ := g.resolve(request.Context(), host)
	_, err = g.permitted(host, addresses)
	return proxy, err
}

func hostAndPort(u *url.URL) string {
	defaults := map[string]string{"http": "80", "https": "443", "socks5": "1080", "socks5h": "1080"}
	return net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), defaults[u.Scheme]))
}

func (g *guard) dial(ctx context.Context, network, target string) (net.Conn, error) {
	host, port, err := net.SplitHostPort(target)
	if err != nil {
		return nil, err
	}
	addresses, err := g.resolve(ctx, host)
	g.mutex.Lock()
	isProxy := g.proxies[target]
	g.mutex.Unlock()
	if err == nil && !isProxy {
		addresses, err = g.permitted(host, addresses)
	}
	if err != nil {
		return nil, err
	}
	// IPv4 goes first, since a network without IPv6 may only time out.
	slices.SortStableFunc(addresses, func(a, b netip.Addr) int { return a.Unmap().BitLen() - b.Unmap().BitLen() })
	var first error
	for _, address := range addresses {
		connection, err := g.options.Dial(ctx, network, net.JoinHostPort(address.Unmap().String(), port))
		if err == nil {
			return connection, nil
		}
		first = cmp.Or(first, err)
	}
	return nil, cmp.Or(first, error(&net.DNSError{Err: "no such host", Name: host, IsNotFound: true}))
}
