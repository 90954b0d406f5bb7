# Gets and starts the programs that the tests and benchmarks need. Source it from bash.

# install_packages "DEBIAN NAMES" "HOMEBREW NAMES"
install_packages() {
  local sudo=""
  [ "$(id -u)" = 0 ] || sudo=sudo
  if command -v apt-get >/dev/null; then
    $sudo apt-get update -qq
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $1
  elif command -v brew >/dev/null; then
    brew install $2
  else
    echo "Install $1, then run this again." >&2
    return 1
  fi
}

need_browser() {
  if [ -n "${PROSE_BROWSER:-}" ] || command -v chromium >/dev/null || command -v google-chrome >/dev/null; then
    return
  elif grep -qs '^ID=debian' /etc/os-release; then
    install_packages chromium ""
  else
    npx playwright install --with-deps chromium
  fi
}

need_cluster_tools() {
  export PATH=$PATH:/usr/sbin
  command -v redis-server >/dev/null || install_packages redis-server redis
  command -v pgbouncer >/dev/null || install_packages pgbouncer pgbouncer
  command -v nginx >/dev/null || install_packages nginx-light nginx
  command -v openssl >/dev/null || install_packages openssl openssl
}

# For the C API's test and the C++ example.
need_c_tools() {
  command -v cmake >/dev/null && command -v c++ >/dev/null && command -v curl-config >/dev/null ||
    install_packages "cmake make g++ libcurl4-openssl-dev" cmake
}

# Sets PROSE_WASM_RUST to the Rust that the modules are built with. It has the wasm target and the standard library's source.
need_pinned_rust() {
  [ -z "${PROSE_WASM_RUST:-}" ] || return 0
  local version target=wasm32-unknown-unknown
  version=$(sed -n 's/^const RUST = "\(.*\)";/\1/p' web/modules.mjs)
  export PROSE_WASM_RUST=$PWD/target/rust-$version
  if [ -d "$PROSE_WASM_RUST" ]; then
    :
  elif rustup toolchain install "$version" --profile minimal --target $target --component rust-src --no-self-update; then
    PROSE_WASM_RUST=$(rustup run "$version" rustc --print sysroot)
  else
    micromamba create --yes --quiet --prefix "$PROSE_WASM_RUST" --channel conda-forge {rust,rust-src,rust-std-$target}="$version"
  fi
}

# Debian keeps the server's programs off the PATH.
postgres_folder() {
  local initdb
  initdb=$(ls /usr/lib/postgresql/*/bin/initdb 2>/dev/null | sort -V | tail -n 1 || true)
  [ -n "$initdb" ] || initdb=$(command -v initdb) || return 1
  dirname "$initdb"
}

# PostgreSQL refuses to run as root.
postgres_command() {
  local program
  program=$(postgres_folder)/$1
  shift
  if [ "$(id -u)" = 0 ]; then (cd / && runuser -u nobody -- "$program" "$@"); else "$program" "$@"; fi
}

free_port() {
  node -e 'const s = net.createServer().listen(0, "127.0.0.1", () => { console.log(String(s.address().port)); s.close(); })'
}

# create_postgres FOLDER
create_postgres() {
  [ "$(id -u)" != 0 ] || chown nobody "$1"
  postgres_command initdb -D "$1" -U prose --auth=trust --encoding=UTF8 --no-locale --no-sync >/dev/null
}

# copy_postgres FOLDER PORT: the files of the server that is running on that port
copy_postgres() {
  [ "$(id -u)" != 0 ] || chown nobody "$1"
  postgres_command pg_basebackup -D "$1" -h 127.0.0.1 -p "$2" -U prose --checkpoint=fast --no-sync
}

# run_postgres FOLDER PORT
run_postgres() {
  postgres_command pg_ctl -D "$1" -l "$1/log" -w start -o "-h 127.0.0.1 -p $2 -k '' -c max_connections=500" >/dev/null
}

# crash_postgres FOLDER
crash_postgres() {
  [ ! -e "$1/postmaster.pid" ] || postgres_command pg_ctl -D "$1" -m immediate stop >/dev/null
}

# Starts a throwaway server on a free loopback port until the shell exits, and sets POSTGRES_URL.
start_postgres() {
  postgres_folder >/dev/null || install_packages postgresql postgresql
  POSTGRES_DATA=$(mktemp -d)
  local port
  port=$(free_port)
  trap 'crash_postgres "$POSTGRES_DATA"; rm -rf "$POSTGRES_DATA"' EXIT
  create_postgres "$POSTGRES_DATA"
  run_postgres "$POSTGRES_DATA" "$port"
  POSTGRES_URL=postgres://prose@127.0.0.1:$port
}
