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
  "$java" -version 2>&1 | grep -Eq 'version "(1[7-9]|[2-9][0-9])' || refuse
  draft=$({ mkdir -p "$jsa_folder" && mktemp -d "$jsa_folder/draft.XXXXXX"; } 2>/dev/null) || return 0
  trap 'rm -rf "$draft"; exit 130' HUP INT TERM
  echo "Preparing Landfall to start quickly. This is done once." >&2
  # The demo gets a temporary folder of its own, since the usual one may not allow native libraries.
  if ! {
    "$java" -XX:TieredStopAtLevel=1 -XX:DumpLoadedClassList="$draft/classes" -Djava.io.tmpdir="$draft" -jar "$jar" demo --config "$draft/demo" &&
      "$java" -cp "$app/app/*" dev.landfall.cli.ClassList "$app"/app/*.jar "$app"/lib/main/*.jar >>"$draft/classes" &&
      "$java" -Xshare:dump -XX:SharedClassListFile="$draft/classes" -XX:SharedArchiveFile="$draft/archive" -jar "$jar" &&
      mv -f "$draft/archive" "$jsa_folder/$jsa"
  } >/dev/null 2>&1 </dev/null; then
    touch "$jsa_folder/$jsa" || true
    echo "That did not work, so Landfall will start more slowly. To try again, delete $jsa_folder/$jsa" >&2
  fi
  rm -rf "$draft"
  # Each takes 110 MB, so only the two newest stay. An old draft is that of a start that was killed.
  # shellcheck disable=SC2012 # The names are ours.
  (cd "$jsa_folder" && ls -t -- *.jsa | tail -n +3 | xargs rm -f && find . -name 'draft.*' -prune -mtime +0 -exec rm -rf {} +) || true
}

# An archive fits only the folder, the build and the Java that it was made with, so its name is a checksum of those.
# A version manager's stand-in for java has no release file.
jsa=$({
  echo "$app" && date -r "$jar" +%s && cat "$jar" "$app"/app/*.jar "$app"/quarkus/*.jar
  cat "$(dirname -- "$(readlink -f -- "$java")")/../release" || "$java" -version
} 2>&1 | cksum)
jsa=${jsa%% *}.jsa
jsa_folder=$app/cache
if [ ! -f "$jsa_folder/$jsa" ] && [ ! -w "$app" ]; then
  jsa_folder=${XDG_CACHE_HOME:-${HOME:-}/.cache}/landfall
fi
case ${JAVA_OPTS:-} in
  *-Xshare:off*) ;;
  *) [ -f "$jsa_folder/$jsa" ] || prepare ;;
esac

# Hints name the command as it was typed.
typed_as=$0
[ "$(command -v landfall)" != "$0" ] || typed_as=landfall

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
exec "$java" -XX:+IgnoreUnrecognizedVMOptions $collector $pages $compiler -XX:SharedArchiveFile="$jsa_folder/$jsa" -Xlog:disable \
  -Dpicocli.disable.closures=true '-Dpicocli.converters.excludes=java.(sql|time).*' -Dlauncher="$typed_as" \
  ${JAVA_OPTS:-} -jar "$jar" "$@"
