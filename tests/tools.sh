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

# Starts a throwaway server on a free loopback port until the shell exits, and sets POSTGRES_URL.
start_postgres() {
  postgres_folder >/dev/null || install_packages postgresql postgresql
  POSTGRES_DATA=$(mktemp -d)
  [ "$(id -u)" != 0 ] || chown nobody "$POSTGRES_DATA"
  local port
  port=$(node -e 'const s = net.createServer().listen(0, "127.0.0.1", () => { console.log(String(s.address().port)); s.close(); })')
  postgres_command initdb -D "$POSTGRES_DATA" -U prose --auth=trust --encoding=UTF8 --no-locale --no-sync >/dev/null
  trap 'postgres_command pg_ctl -D "$POSTGRES_DATA" -m immediate stop >/dev/null; rm -rf "$POSTGRES_DATA"' EXIT
  postgres_command pg_ctl -D "$POSTGRES_DATA" -l "$POSTGRES_DATA/log" -w start \
    -o "-h 127.0.0.1 -p $port -k '' -c max_connections=500" >/dev/null
  POSTGRES_URL=postgres://prose@127.0.0.1:$port
}
