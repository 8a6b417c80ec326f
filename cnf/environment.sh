# Sourced by ./tensite, bench/run and .ci/run, which set $root to the checkout first.

source "$root/cnf/java.sh"

use_jdk_25() {
  use_java_25 javac
}

# is_stale FILE: true when FILE is missing or older than something that the build reads.
is_stale() {
  [ -e "$1" ] || return 0
  [ -n "$(find "$root"/{pom.xml,bnd.bnd,cnf/*.*} "$root"/{*,*/*}/{pom.xml,*.bnd,src/main} \
    -newer "$1" -print -quit 2>/dev/null)" ]
}

# locked COMMAND...: runs COMMAND while no other script builds this checkout.
locked() {
  mkdir -p "$root/target" || die "cannot write to $root/target"
  local lock=$root/target/build.lock holder waited=
  # Making a symbolic link is atomic everywhere, and this one names its holder. macOS has no flock.
  until ln -s $$ "$lock" 2>/dev/null; do
    [ -w "$root/target" ] || die "cannot write to $root/target"
    holder=$(readlink "$lock") || continue
    if kill -0 "$holder" 2>/dev/null; then
      [ -n "$waited" ] || echo "Waiting for the build in process $holder..." >&2
      waited=yes
      sleep 0.5
    elif [ "$(readlink "$lock")" = "$holder" ]; then
      rm -f "$lock"
    fi
  done
  trap 'rm -f "$root/target/build.lock"' EXIT
  "$@"
  rm -f "$lock"
  trap - EXIT
}

# package MODULE: builds MODULE and what it needs, without tests, leaving standard input and output alone.
package() {
  command -v mvn >/dev/null || die 'building needs Apache Maven 3.8 or newer: put mvn on PATH'
  echo "Building $1 (the first build also downloads its libraries and the demo's model)..." >&2
  MAVEN_OPTS="-XX:TieredStopAtLevel=1 --sun-misc-unsafe-memory-access=allow --enable-native-access=ALL-UNNAMED \
    -Djansi.noreset=true ${MAVEN_OPTS:-}" \
    mvn -B -q -f "$root/pom.xml" -pl "$1" -am -Dmaven.test.skip -Darchive.skip package </dev/null >&2 ||
    die 'the build failed; the cause is above'
}
