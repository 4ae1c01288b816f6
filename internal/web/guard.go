package web

import (
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"slices"
	"strings"
)

// Guard refuses requests that another site makes a browser send. The Host must be loopback, the address that
// the request came in on, or one of names: any other name may be a stranger's that now resolves to this machine.
func Guard(next http.Handler, names ...string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Content-Security-Policy", "frame-ancestors 'none'")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("Cache-Control", "no-store")
		switch {
		case !isOwnHost(r, names):
			http.Error(w, "scrim does not answer to that host name; use the address that it printed", http.StatusForbidden)
		case isForeign(r):
			http.Error(w, "scrim refuses requests from other sites", http.StatusForbidden)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// OwnNames returns the names by which people may reach a listener that was asked for at an address.
func OwnNames(address string, listener net.Listener) []string {
	given, _, _ := net.SplitHostPort(address)
	machine, err := os.Hostname()
	if local, isTCP := listener.Addr().(*net.TCPAddr); err != nil || isTCP && local.IP.IsLoopback() {
		return []string{given}
	}
	return []string{given, machine, machine + ".local"}
}

func isOwnHost(r *http.Request, names []string) bool {
	host := (&url.URL{Host: r.Host}).Hostname()
	address, err := netip.ParseAddr(host)
	if err != nil {
		return strings.EqualFold(host, "localhost") || slices.ContainsFunc(names, func(name string) bool { return name != "" && strings.EqualFold(name, host) })
	}
	local, known := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	return address.IsLoopback() || slices.Contains(names, host) || known && local.IP.Equal(address.AsSlice())
}

// isForeign lets another site link to a page, and do nothing else.
func isForeign(r *http.Request) bool {
	if origin := r.Header.Get("Origin"); origin != "" {
		from, err := url.Parse(origin)
		return err != nil || !strings.EqualFold(from.Host, r.Host)
	}
	site := r.Header.Get("Sec-Fetch-Site")
	return site != "" && site != "same-origin" && site != "none" && (r.Method != http.MethodGet || r.Header.Get("Sec-Fetch-Dest") != "document")
}
