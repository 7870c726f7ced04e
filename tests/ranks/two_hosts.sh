#!/usr/bin/env bash
# Runs a program as four ranks on two hosts, which are network namespaces joined by a cable: two_hosts.sh PROGRAM ARGUMENT...
# It leaves the bytes that crossed the cable in the file `crossed`. All that it makes ends with its process.
set -euo pipefail

# What mpirun calls in place of ssh.
if [[ $1 == --enter ]]; then
    exec ip netns exec far unshare --uts sh -c "hostname far; ${*:3}"
fi
if [[ $1 != --apart ]]; then
    exec unshare --map-root-user --net --mount "$0" --apart "$@"
fi

mount -t tmpfs none /run
ip netns add far
ip link add cable type veth peer name cable netns far
ip address add 192.0.2.1/24 dev cable
ip -n far address add 192.0.2.2/24 dev cable
for device in lo cable; do
    ip link set $device up
    ip -n far link set $device up
done
mpirun --quiet --allow-run-as-root --bind-to none --host 192.0.2.1:2,192.0.2.2:2 -np 4 \
    --mca plm_rsh_agent "$0 --enter" --mca pml ob1 --mca btl self,tcp --mca btl_tcp_if_include cable "${@:2}"
awk '$1 == "cable:" { print $2 + $10 }' /proc/net/dev >crossed
