# The part of scripts/mqsh that only a checkout needs: builds $jar when it is missing or older than its sources.

is_stale() {
    [[ ! -f $jar || -n $(cd "$root" && exec find pom.xml {core-engine,cli}/{pom.xml,src/main} -type f -newer "$jar" -print -quit) ]]
}

# Commands that start together wait for one build.
build() {
    local lock=$root/cli/target/build.lock status=0
    mkdir -p "$root/cli/target" 2>/dev/null && [[ -w $root/cli/target ]] || fail "cannot build in $root, which is read-only"
    until try_lock "$lock"; do
        sleep 0.2
    done
    if is_stale; then
        echo "mqsh: building (the first time, this downloads Maven and the libraries)" >&2
        (cd "$root" && MAVEN_OPTS="-XX:TieredStopAtLevel=1 ${MAVEN_OPTS:-}" \
            ./mvnw -B -q -ntp -Dmaven.test.skip=true -DskipArchives -pl cli -am package) </dev/null >&2 || status=$?
    fi
    rm -f "$lock"
    ((status == 0)) || fail "the build failed; see above. It needs a JDK 17 or newer"
}

if [[ -L $root/cli/target/build.lock ]] || is_stale; then
    build
fi
