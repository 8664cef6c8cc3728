//! This machine's own addresses. Listing them sends nothing.

use std::net::IpAddr;

use if_addrs::{IfAddr, Interface};

/// An address of this machine, with the length of its network's prefix in bits.
#[derive(Clone, Copy, Debug)]
pub(super) struct Subnet {
    pub(super) ip: IpAddr,
    pub(super) prefix: u8,
}

impl Subnet {
    /// The subnets of the interfaces that are up.
    pub(super) fn all() -> Vec<Self> {
        let subnet = |interface: Interface| Self {
            ip: interface.ip(),
            prefix: match interface.addr {
                IfAddr::V4(address) => address.prefixlen,
                IfAddr::V6(address) => address.prefixlen,
            },
        };
        let is_up = |interface: &Interface| {
            use if_addrs::IfOperStatus::{Down, LowerLayerDown, NotPresent};
            ![Down, LowerLayerDown, NotPresent].contains(&interface.oper_status)
        };
        let interfaces = if_addrs::get_if_addrs().unwrap_or_default();
        interfaces.into_iter().filter(is_up).map(subnet).collect()
    }

    /// Whether `other` is reached without a router.
    pub(super) fn contains(self, other: IpAddr) -> bool {
        let shared_bits = match (self.ip, other) {
            (IpAddr::V4(a), IpAddr::V4(b)) => (a.to_bits() ^ b.to_bits()).leading_zeros(),
            (IpAddr::V6(a), IpAddr::V6(b)) => (a.to_bits() ^ b.to_bits()).leading_zeros(),
            (IpAddr::V4(_), IpAddr::V6(_)) | (IpAddr::V6(_), IpAddr::V4(_)) => return false,
        };
        shared_bits >= self.prefix.into()
    }
}

/// Where guests can reach a socket that is bound to `bound`, likeliest first, and in the same order
/// every time. A machine without a network has only its loopback address.
pub(super) fn reachable_at(bound: IpAddr, subnets: &[Subnet]) -> Vec<IpAddr> {
    if !bound.is_unspecified() {
        return vec![bound];
    }
    // A link-local IPv6 address is of no use without its interface, which an invite cannot name.
    let is_usable = |ip: &IpAddr| match ip {
        IpAddr::V4(_) => bound.is_ipv4(),
        IpAddr::V6(ip) => bound.is_ipv6() && !ip.is_unicast_link_local(),
    };
    let ips = subnets.iter().map(|subnet| subnet.ip);
    let mut ips: Vec<_> = ips.filter(is_usable).collect();
    if ips.iter().any(|ip| !ip.is_loopback()) {
        ips.retain(|ip| !ip.is_loopback());
    }
    // Homes use 192.168 and 10. Containers and virtual machines mostly use 172.16 to 172.31.
    let rank = |ip: &IpAddr| match ip {
        IpAddr::V4(ip) if ip.is_private() => match ip.octets()[0] {
            192 => 0,
            10 => 1,
            _ => 3,
        },
        IpAddr::V4(_) | IpAddr::V6(_) => 2,
    };
    ips.sort_by_key(|ip| (rank(ip), *ip));
    ips.dedup();
    ips
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ip(text: &str) -> IpAddr {
        text.parse().unwrap()
    }

    #[test]
    fn the_home_network_comes_first_and_loopback_only_for_want_of_another() {
        let subnets = [
            "127.0.0.1",
            "172.17.0.1",
            "fe80::1",
            "fd00::2",
            "192.168.1.7",
        ];
        let subnets = subnets.map(|text| Subnet {
            ip: ip(text),
            prefix: 8,
        });
        let any = ip("0.0.0.0");
        assert_eq!(
            reachable_at(any, &subnets),
            [ip("192.168.1.7"), ip("172.17.0.1")]
        );
        assert_eq!(reachable_at(any, &subnets[..1]), [ip("127.0.0.1")]);
        assert_eq!(reachable_at(ip("::"), &subnets), [ip("fd00::2")]);
        assert_eq!(reachable_at(ip("127.0.0.2"), &subnets), [ip("127.0.0.2")]);
    }
}
