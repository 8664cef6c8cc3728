# shellcheck shell=bash
# Made-up networks for scripts/network, which sources this inside a network namespace of its own.
# That namespace holds only bridges, so nothing here has a route to the real machine or beyond.

mount -t tmpfs none /run
ip link set lo up

# Runs a command on machine $1.
on() { ip netns exec "$@"; }

# Makes the network $1.
network() {
    ip link add "$1" type bridge
    ip link set "$1" up
}

# Makes the machine $1. Without IPv6, its interfaces send nothing of their own accord.
machine() {
    ip netns add "$1"
    on "$1" sh -c 'echo 1 >/proc/sys/net/ipv6/conf/default/disable_ipv6'
    ip -n "$1" link set lo up
}

# Plugs machine $1 into network $2 with the address $3, and with the gateway $4 if there is one.
# The interface is named after the network.
plug() {
    ip link add "$1-$2" type veth peer name "$2" netns "$1"
    ip link set "$1-$2" master "$2" up
    ip -n "$1" address add "$3/24" dev "$2"
    ip -n "$1" link set "$2" up
    [[ -z ${4-} ]] || ip -n "$1" route add default via "$4"
}

# Puts the new machine $1 behind a home router, which is number $2 of the network `wan`. It lets in
# only answers. $3 is one more rule for what it forwards.
home() {
    network "lan$2"
    machine "nat$2"
    plug "nat$2" wan "198.51.100.$2"
    plug "nat$2" "lan$2" "192.168.$2.1"
    on "nat$2" sh -c 'echo 1 >/proc/sys/net/ipv4/ip_forward'
    on "nat$2" nft -f - <<END
table ip router {
    chain leaving { type nat hook postrouting priority 100; oifname wan masquerade; }
    chain own { type filter hook input priority 0; iifname wan drop; }
    chain passing { type filter hook forward priority 0; iifname wan ct state new drop; ${3-} }
}
END
    machine "$1"
    plug "$1" "lan$2" "192.168.$2.2" "192.168.$2.1"
}

# Delays the link of machine $1 to network $2 by $3 ms each way, give or take $4, and loses $5 % each way.
impair() {
    local near=$1-a far=$1-b
    network "$1-own"
    ip tuntap add "$near" mode tap
    ip tuntap add "$far" mode tap
    ip link set "$1-$2" master "$1-own"
    ip link set "$near" master "$1-own" up
    ip link set "$far" master "$2" up
    vde_switch --daemon --hub --tap "$near" --sock "/run/$1" </dev/null >/dev/null 2>&1
    setsid -f sh -c "sleep infinity | wirefilter -v /run/$1:tap://$far -d $3+$4" </dev/null >/dev/null 2>&1
    on "$1" nft -f - <<END
table ip loss {
    chain coming { type filter hook input priority 0; numgen random mod 100 < $5 drop; }
}
END
    nft -f - <<END
table bridge loss-$1 {
    chain going { type filter hook prerouting priority 0; iifname $1-$2 ether type ip numgen random mod 100 < $5 drop; }
}
END
}

# Prints the bytes that machine $1 has received and sent on network $2, with all headers.
traffic() {
    on "$1" awk -v name="$2:" '$1 == name { print $2, $10 }' /proc/net/dev
}
