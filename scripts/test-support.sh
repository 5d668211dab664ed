# Shared by scripts/test and scripts/bench, which source it from the project's root.

# Installs those of the named Debian packages that are missing, without starting their services.
install_packages() {
    local package missing=() as_root=()
    for package; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || as_root=(sudo)
    if ! command -v apt-get >/dev/null || ! "${as_root[@]}" true; then
        echo "These programs are needed, and cannot be installed here without apt-get and root: ${missing[*]}" >&2
        echo "Install them, and set MQSH_SKIP_INSTALL=1." >&2
        exit 1
    fi
    echo "Installing with apt-get (no service is started or enabled): ${missing[*]}" >&2
    "${as_root[@]}" bash -e -s -- "${missing[@]}" <<'INSTALL'
policy=/usr/sbin/policy-rc.d
if [[ ! -e $policy ]]; then
    trap 'rm -f $policy' EXIT
    printf '#!/bin/sh\nexit 101\n' >$policy
    chmod +x $policy
fi
apt-get update -qq </dev/null
DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "$@" </dev/null >/dev/null
for package; do
    [[ ! -e /lib/systemd/system/$package.service ]] || systemctl disable "$package" 2>/dev/null || true
done
INSTALL
}

require_packages() {
    [[ ${MQSH_SKIP_INSTALL:-} ]] || install_packages "$@"
}

listening() {
    (: <"/dev/tcp/127.0.0.1/$1") 2>/dev/null
}

rabbitmq_pids=()
rabbitmq_folders=()
rabbitmq_port=$((24000 + RANDOM % 600 * 10))

# start_rabbitmq SERIES VARIABLE: starts a private node for the life of this script and exports its folder, unless the
# variable names the folder of a running one. It does not wait for the node: whoever needs it does.
start_rabbitmq() {
    local series=$1 variable=$2 folder
    [[ -z ${!variable:-} ]] || return 0
    [[ ${RABBITMQ_BIN:-} ]] || scripts/install-rabbitmq "$series" >/dev/null
    while rabbitmq_port=$((rabbitmq_port + 10)) && listening "$rabbitmq_port"; do :; done
    folder=$(mktemp -d "${TMPDIR:-/tmp}/mqsh-rabbitmq.XXXXXX")
    export "$variable=$folder"
    RABBITMQ_SERIES=$series scripts/rabbitmq "$folder" "$rabbitmq_port" >"$folder/console.log" 2>&1 &
    rabbitmq_pids+=($!)
    rabbitmq_folders+=("$folder")
    trap stop_rabbitmq EXIT
}

# How a node ends must not change the script's exit status.
stop_rabbitmq() {
    kill "${rabbitmq_pids[@]}" 2>/dev/null || true
    wait "${rabbitmq_pids[@]}" || true
    rm -rf "${rabbitmq_folders[@]}"
}
