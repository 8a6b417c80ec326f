# Finds Java and sets its flags, for the scripts of a checkout and for bin/tensite.

die() {
  printf 'tensite: %s\n' "$1" >&2
  exit "${2:-1}"
}

# is_java_25 FOLDER TOOL
is_java_25() {
  [ -x "$1/bin/$2" ] && grep -Eq '^JAVA_VERSION="(2[5-9]|[3-9][0-9])[."-]' "$1/release" 2>/dev/null
}

# use_java_25 TOOL: exports JAVA_HOME as a Java of version 25 or newer that has TOOL, which is java or javac.
use_java_25() {
  is_java_25 "${JAVA_HOME:-}" "$1" && return
  local tool candidate kind=Java
  tool=$(readlink -f "$(command -v "$1")" 2>/dev/null) || tool=
  for candidate in "${tool%/bin/"$1"}" /usr/lib/jvm/* /usr/lib64/jvm/* /usr/java/* /opt/java/* /opt/*jdk* \
    ~/.sdkman/candidates/java/* ~/.jdks/* ~/.asdf/installs/java/* ~/.local/share/mise/installs/java/* \
    {,~}/Library/Java/JavaVirtualMachines/*/Contents/Home \
    {/opt/homebrew,/usr/local}/opt/openjdk*/libexec/openjdk.jdk/Contents/Home; do
    if is_java_25 "$candidate" "$1"; then
      export JAVA_HOME=$candidate
      return
    fi
  done
  [ "$1" = java ] || kind=JDK
  die "found no $kind 25 or newer in JAVA_HOME, on PATH or in the usual folders; install one, or set JAVA_HOME to it"
}

# Java decodes arguments and file names by the locale, and loses all but ASCII in the C locale.
use_unicode_file_names() {
  case $(locale charmap 2>/dev/null) in
    ANSI_X3.4-1968 | ASCII | '') export LC_ALL=C.UTF-8 ;;
  esac
}

# What every JVM that runs Tensite needs. The last two keep the JVM from warning about Felix and protobuf.
java_flags=(--add-modules=jdk.incubator.vector --sun-misc-unsafe-memory-access=allow --enable-native-access=ALL-UNNAMED)
