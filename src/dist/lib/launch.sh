# shellcheck shell=sh
# Starts the application in the folder $app. Both launchers end by reading this file. JAVA_OPTS go to the JVM.
jar=${app:?}/quarkus-run.jar

refuse() {
  echo "Landfall needs Java, version 17 or later. Install it, or set JAVA_HOME." >&2
  exit 2
}
java=$(command -v "${JAVA_HOME:+$JAVA_HOME/bin/}java") || refuse

# In an ASCII locale, such as cron's, Java can neither read other characters in an argument nor name a file with them.
case $(locale charmap 2>/dev/null) in
  ANSI_X3.4-1968) export LC_ALL=C.UTF-8 ;;
esac

# A class-data archive halves start-up. The demo shows the JVM which classes a run needs. Without one, all still works.
prepare() {
  if "$java" -version 2>&1 | grep -Eq 'version "(1[.0-6]|9)'; then refuse; fi
  draft=$(mkdir -p "$1" && mktemp -d "$1/draft.XXXXXX") 2>/dev/null || return 0
  trap 'rm -rf "$draft"; exit 130' INT TERM
  echo "Preparing Landfall to start quickly. This is done once." >&2
  {
    "$java" -XX:TieredStopAtLevel=1 -XX:DumpLoadedClassList="$draft/classes" -jar "$jar" demo --config "$draft" &&
      "$java" -cp "$app/app/*" dev.landfall.cli.ClassList "$app"/app/*.jar "$app"/lib/main/*.jar >>"$draft/classes" &&
      "$java" -Xshare:dump -XX:SharedClassListFile="$draft/classes" -XX:SharedArchiveFile="$draft/archive" -jar "$jar"
  } >/dev/null 2>&1 </dev/null || rm -f "$draft/archive"
  # After a failure an empty file stands in, so that not every start tries again.
  { touch "$draft/archive" && mv -f "$draft/archive" "$1/$name"; } || true
  rm -rf "$draft"
  # Each takes 110 MB, so only the two newest stay.
  # shellcheck disable=SC2012 # The names are ours.
  (cd "$1" && ls -t -- *.jsa | tail -n +3 | xargs rm -f)
}

# The JVM takes an archive only for the Java and the folder that it was made with, so both are in its name.
name=$({ echo "$app" && cat "$java"; } | cksum)
name=${name%% *}.jsa
cache=$app/cache
if [ ! -f "$cache/$name" ] && [ ! -w "$app" ]; then
  cache=${XDG_CACHE_HOME:-${HOME:-}/.cache}/landfall
fi
case ${JAVA_OPTS:-} in
  *-Xshare:off*) ;;
  *) [ -n "$(find "$cache/$name" -newer "$jar" 2>/dev/null)" ] || prepare "$cache" ;;
esac

# Hints name the command as it was typed.
typed=$0
[ "$(command -v landfall)" != "$0" ] || typed=landfall

# The serial collector costs a small machine least, and grows the heap only when it must.
case "${JAVA_OPTS:-} ${JAVA_TOOL_OPTIONS:-} ${JDK_JAVA_OPTIONS:-}" in
  *-XX:+Use*GC*) collector= ;;
  *) collector='-XX:+UseSerialGC -XX:InitialRAMPercentage=0 -XX:NewSize=16m -XX:MaxNewSize=16m -XX:OldSize=64m
    -XX:PretenureSizeThreshold=512k' ;;
esac

# Where Linux gives large pages only to those who ask, asking saves most page faults.
pages=
if grep -qs '\[madvise]' /sys/kernel/mm/transparent_hugepage/enabled; then
  pages=-XX:+UseTransparentHugePages
fi

# Start-up code runs too briefly to repay its compilation, and the compiler would take a core from the load.
# Hot code is profiled at once, even while the optimising compiler is behind.
# Most loops are over one short value, and gain nothing from being unrolled.
compiler='-XX:Tier3InvocationThreshold=1000 -XX:Tier3MinInvocationThreshold=500 -XX:Tier3CompileThreshold=5000
  -XX:Tier4InvocationThreshold=200000 -XX:Tier4MinInvocationThreshold=5000 -XX:Tier4CompileThreshold=200000
  -XX:Tier4BackEdgeThreshold=200000 -XX:Tier3DelayOn=50 -XX:Tier3DelayOff=40
  -XX:FreqInlineSize=100 -XX:InlineSmallCode=1000 -XX:LoopOptsCount=5 -XX:LoopMaxUnroll=4'

# These options only tune, and each release of Java drops some, so one that it does not know is passed over.
# shellcheck disable=SC2086 # The variables hold several words.
exec "$java" -XX:+IgnoreUnrecognizedVMOptions $collector $pages $compiler -XX:SharedArchiveFile="$cache/$name" -Xlog:disable \
  -Dpicocli.disable.closures=true '-Dpicocli.converters.excludes=java.(sql|time).*' -Dlauncher="$typed" \
  ${JAVA_OPTS:-} -jar "$jar" "$@"
