# For ./tenon and bin/tenon, which set $java, $class_path, $lib and $config: the JVM's flags, and its cache of classes.

flags=(-XX:MaxRAMPercentage=60 --enable-native-access=ALL-UNNAMED "@$config/jvm.flags")

# Sets $cache to a name in the given folder. A cache serves one JDK and one width of pointers: a heap of 32 GB or more has wide
# ones, and one that the user sizes is taken to be smaller.
name_cache() {
  jdk=$(readlink -f "$(command -v "$java")") || jdk=$(command -v "$java")
  # These paths and sizes change when the JDK or Tenon is moved or upgraded.
  fingerprint=$(wc -c "${jdk%/bin/*}/lib/modules" "$lib"/*.jar 2>&1) || true
  cache_flags=("${flags[@]}")
  cache=$1/jdk${jdk//[^[:alnum:]]/-}
  if [[ ${JAVA_OPTS:-} == *-Xmx* ]]; then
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
  mkdir -p "${cache%/*}"
  exec 8>"$cache.lock"
  if command -v flock; then flock -n 8 || return 0; fi
  rm -f "$cache".{stamp,aot,jsa}
  folder=$(mktemp -d "$cache.XXXXXX")
  trap 'rm -rf "$folder"' EXIT
  cd "$folder"
  jvm=(nice "$jdk" "${cache_flags[@]}" -cp "$class_path")
  rehearsal=(dev.tenon.cli.Main -f "$config/rehearsal.sql")
  if "${jvm[@]}" -XX:AOTCacheOutput=classes.aot "${rehearsal[@]}"; then
    mv classes.aot "$cache.aot"
  elif "${jvm[@]}" -XX:DumpLoadedClassList=classes.list "${rehearsal[@]}" &&
    "${jvm[@]}" -Xshare:dump -XX:SharedClassListFile=classes.list -XX:SharedArchiveFile=classes.jsa; then
    mv classes.jsa "$cache.jsa"
  fi
  echo "$fingerprint" >"$cache.stamp"
) </dev/null >/dev/null 2>&1

# A JVM that cannot use the cache would say so on stdout, among the results. JAVA_OPTS may name another cache, or none.
use_cache() {
  if [[ ${JAVA_OPTS:-} =~ -Xshare|-XX:AOT|-XX:SharedArchiveFile|-XX:ArchiveClassesAtExit ]] || ! has_cache; then
    return
  elif [[ -f $cache.aot ]]; then
    flags+=(-XX:AOTCache="$cache.aot" '-Xlog:aot*=off,cds*=off')
  elif [[ -f $cache.jsa ]]; then
    flags+=(-XX:SharedArchiveFile="$cache.jsa" '-Xlog:cds*=off')
  fi
}
