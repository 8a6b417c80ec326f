# Sourced by ./tensite, bench/run and .ci/run, which set $root to the checkout first.

die() {
  printf 'tensite: %s\n' "$1" >&2
  exit "${2:-1}"
}

is_jdk_25() {
  [ -x "$1/bin/javac" ] && grep -Eq '^JAVA_VERSION="(2[5-9]|[3-9][0-9])[."-]' "$1/release" 2>/dev/null
}

# Exports JAVA_HOME as a JDK of version 25 or newer.
use_jdk_25() {
  is_jdk_25 "${JAVA_HOME:-}" && return
  local javac candidate
  javac=$(readlink -f "$(command -v javac)" 2>/dev/null) || javac=
  for candidate in "${javac%/bin/javac}" /usr/lib/jvm/* /usr/lib64/jvm/* /usr/java/* /opt/java/* /opt/*jdk* \
    ~/.sdkman/candidates/java/* ~/.jdks/* ~/.asdf/installs/java/* ~/.local/share/mise/installs/java/* \
    {,~}/Library/Java/JavaVirtualMachines/*/Contents/Home \
    {/opt/homebrew,/usr/local}/opt/openjdk*/libexec/openjdk.jdk/Contents/Home; do
    if is_jdk_25 "$candidate"; then
      export JAVA_HOME=$candidate
      return
    fi
  done
  die 'found no JDK 25 or newer in JAVA_HOME, on PATH or in the usual folders; install one, or set JAVA_HOME to it'
}

# Java decodes arguments and file names by the locale, and loses all but ASCII in the C locale.
use_unicode_file_names() {
  case $(locale charmap 2>/dev/null) in
    ANSI_X3.4-1968 | ASCII | '') export LC_ALL=C.UTF-8 ;;
  esac
}

# is_stale FILE: true when FILE is missing or older than something that the build reads.
is_stale() {
  [ -e "$1" ] || return 0
  [ -n "$(find "$root"/{pom.xml,bnd.bnd,cnf/*.*} "$root"/*/{pom.xml,bnd.bnd,src/main} \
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
    mvn -B -q -f "$root/pom.xml" -pl "$1" -am -Dmaven.test.skip package </dev/null >&2 ||
    die 'the build failed; the cause is above'
}

# What every JVM that runs Tensite needs. The last two keep the JVM from warning about Felix and protobuf.
java_flags=(--add-modules=jdk.incubator.vector --sun-misc-unsafe-memory-access=allow --enable-native-access=ALL-UNNAMED)
