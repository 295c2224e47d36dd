# Sourced by a shell: starts a PostgreSQL on loopback until that shell exits,
# and names it in KGAUDIT_POSTGRES.
postgres_bin=$(printf '%s\n' /usr/lib/postgresql/*/bin | sort -V | tail -n 1)
postgres_home=$(mktemp -d /tmp/kgaudit-postgres.XXXXXX)
postgres_password=$(python3 -c 'import secrets; print(secrets.token_hex(16))')
postgres_port=$(python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])')
echo "$postgres_password" >"$postgres_home/password"

# PostgreSQL refuses to run as root.
postgres_user=()
if ((EUID == 0)); then
  chown -R postgres "$postgres_home"
  postgres_user=(runuser -u postgres --)
fi
postgres_do() { (cd "$postgres_home" && "${postgres_user[@]}" "$postgres_bin/$1" -D data "${@:2}" >/dev/null); }

trap 'postgres_do pg_ctl -m immediate stop || true; rm -rf "$postgres_home"' EXIT
postgres_do initdb -U kgaudit -A scram-sha-256 --pwfile password -E UTF8 --no-locale --no-sync
postgres_do pg_ctl -l log -o "-h 127.0.0.1 -p $postgres_port -k '' -F" -w start
export KGAUDIT_POSTGRES="postgres://kgaudit:$postgres_password@127.0.0.1:$postgres_port/postgres?sslmode=disable"
