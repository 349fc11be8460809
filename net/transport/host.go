package transport

import "net"

// FindNetworkHost returns this machine's first IPv4 address that others might reach.
func FindNetworkHost() string {
	interfaces, _ := net.Interfaces()
	for _, i := range interfaces {
		addresses, _ := i.Addrs()
		for _, a := range addresses {
			if n, ok := a.(*net.IPNet); ok && i.Flags&net.FlagRunning != 0 && n.IP.To4() != nil && n.IP.IsGlobalUnicast() {
				return n.IP.String()
			}
		}
	}
	return "127.0.0.1"
}

// IsLoopback reports whether a host's name or address can only mean this machine.
func IsLoopback(host string) bool { return host == "localhost" || net.ParseIP(host).IsLoopback() }

// GetReachableHost returns the host that others should dial for a listener on the given one.
func GetReachableHost(host string) string {
	if net.ParseIP(host).IsUnspecified() {
		return FindNetworkHost()
	}
	return host
}
