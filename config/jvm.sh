# For ./tenon and bin/tenon, which set $java, $class_path, $lib and $config: the JVM's flags, and its cache of classes.

flags=(-XX:MaxRAMPercentage=60 --enable-native-access=ALL-UNNAMED "@$config/jvm.flags")
user_flags="${JAVA_OPTS:-} ${JAVA_TOOL_OPTIONS:-} ${JDK_JAVA_OPTIONS:-} ${_JAVA_OPTIONS:-}"

# In the C locale, Java can read neither arguments nor file names beyond ASCII.
case ${LC_ALL:-${LC_CTYPE:-${LANG:-C}}} in C | POSIX) export LC_ALL=C.UTF-8 ;; esac

# The user's flags are for the command alone: an agent among them may open a port.
without_user_flags() {
  env -u JAVA_TOOL_OPTIONS -u JDK_JAVA_OPTIONS -u _JAVA_OPTIONS "$@"
}

# Sets $cache to a name in the given folder. A cache serves one JDK and one width of pointers: a heap of 32 GB or more has wide
# ones, and one that the user sizes is taken to be smaller.
name_cache() {
  jdk=$(readlink -f "$(command -v "$java")") || jdk=$(command -v "$java")
  if [[ ! -f ${jdk%/bin/*}/lib/modules ]]; then
    # This is a wrapper, such as a version manager's, which may start another JDK each time.
    jdk=$(without_user_flags "$java" -XshowSettings:properties -version 2>&1 </dev/null |
      sed -n 's|^ *java.home = \(.*\)|\1/bin/java|p') || true
  fi
  # These paths and sizes change when the JDK or Tenon is moved or upgraded.
  fingerprint=$(LC_ALL=C wc -c "${jdk%/bin/*}/lib/modules" "$lib"/*.jar 2>&1) || true
  cache_flags=("${flags[@]}")
  cache=$1/jdk${jdk//[^[:alnum:]]/-}
  if [[ $user_flags == *-Xmx* ]]; then
    cache_flags+=(-Xmx1g)
    cache+=-sized
  fi
}

has_cache() {
  [[ -f $cache.stamp && $(<"$cache.stamp") == "$fingerprint" ]]
}

# Runs the rehearsal, and keeps the classes that it loads. From Java 25 they are kept linked, with the profiles of their methods.
# If a JVM can make neither kind of cache, it runs without.
make_cache() (
  trap 'exit 130' INT
  mkdir -p "${cache%/*}"
  exec 8>"$cache.lock"
  if command -v flock; then
    flock -n 8 || return 0
    # A rehearsal that was killed, as with its container, has left its folder.
    rm -rf "$cache".rehearsal.*
  fi
  rm -f "$cache".{stamp,aot,jsa}
  # The rehearsal writes files into the current folder, and "set -e" does not hold where the caller tests the status.
  folder=$(mktemp -d "$cache.rehearsal.XXXXXX") || return
  trap 'rm -rf "$folder"' EXIT
  cd "$folder" || return
  jvm=(without_user_flags nice "$jdk" "${cache_flags[@]}" -cp "$class_path")
  rehearsal=(dev.tenon.cli.Main -f "$config/rehearsal.sql")
  if "${jvm[@]}" -XX:AOTCacheOutput=classes.aot "${rehearsal[@]}"; then
    mv classes.aot "$cache.aot"
  elif "${jvm[@]}" -XX:DumpLoadedClassList=classes.list "${rehearsal[@]}" &&
    "${jvm[@]}" -Xshare:dump -XX:SharedClassListFile=classes.list -XX:SharedArchiveFile=classes.jsa; then
    mv classes.jsa "$cache.jsa"
  fi
  echo "$fingerprint" >"$cache.stamp"
) </dev/null >/dev/null 2>&1

# A JVM that cannot use the cache would say so on stdout, among the results. The user may name another cache, or none.
use_cache() {
  if [[ $user_flags =~ -Xshare|-XX:AOT|-XX:SharedArchiveFile|-XX:ArchiveClassesAtExit ]] || ! has_cache; then
    return
  elif [[ -f $cache.aot ]]; then
    flags+=(-XX:AOTCache="$cache.aot" '-Xlog:aot*=off,cds*=off')
  elif [[ -f $cache.jsa ]]; then
    flags+=(-XX:SharedArchiveFile="$cache.jsa" '-Xlog:cds*=off')
  fi
}
