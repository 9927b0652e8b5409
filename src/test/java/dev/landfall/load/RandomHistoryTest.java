package dev.landfall.load;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.support.Crashes;
import dev.landfall.support.DeltaReader;
import dev.landfall.support.OnPostgres;
import dev.landfall.support.Relay;
import dev.landfall.support.Result;
import dev.landfall.support.SettableClock;
import dev.landfall.support.TestDatabase;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Seeded histories of changes, slow transactions, schema changes, restores, clock jumps and crashes. The mirror must end as the source does. */
class RandomHistoryTest extends OnPostgres {
    private static final List<String> ROUTES = List.of(
            "",
            "watermarkColumn: changed, deletedFlag: gone, overlap: 0",
            "watermarkColumn: version, deletedFlag: gone, reconcileEvery: 1d",
            "watermarkColumn: changed, deletedFlag: gone, splitColumn: v",
            "appendOnly: true, watermarkColumn: version, overlap: 0",
            "appendOnly: true, splitColumn: v",
            "watermarkColumn: version, deletedFlag: gone, overlap: 0",
            "appendOnly: true, watermarkColumn: changed, overlap: 0");
    private static final String STAMP = "changed = " + SettableClock.NOW + ", version = nextval('versions')";

    @AutoClose
    private final Relay relay = new Relay(db);

    @AutoClose
    private TestDatabase slow;

    private final List<String> extraColumns = new ArrayList<>();
    private final SettableClock clock = new SettableClock(db);

    private Random random;
    private String route;
    private boolean delta;
    private boolean keepsHistory;
    private int ids;
    private int columns;
    private int restores;
    private boolean hasBackup;
    private boolean clockJumped;
    private boolean needsReconcile;
    private boolean needsRepair;

    /** One for each route on a mirror, in a Delta table and with history, unless {@code -Dseeds} asks for more. */
    static IntStream seeds() {
        return IntStream.range(0, Integer.getInteger("seeds", 3 * ROUTES.size()));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void mirrorEqualsSource(int seed) throws IOException {
        random = new Random(seed);
        route = ROUTES.get(seed % ROUTES.size());
        db.execute("CREATE SEQUENCE versions INCREMENT 7000")
                .table("id int PRIMARY KEY, v int, gone boolean DEFAULT false, changed timestamptz DEFAULT "
                        + SettableClock.NOW + ", version bigint DEFAULT nextval('versions')");
        project.set("connections.db.url", relay.url()).set("target.max-rows-per-file", 3 + random.nextInt(8));
        delta = seed / ROUTES.size() % 3 > 0;
        keepsHistory = seed / ROUTES.size() % 3 == 2;
        if (keepsHistory) {
            route = route.replace("appendOnly: true", "historyColumns: v");
        }
        if (delta) {
            project.delta()
                    .table((keepsHistory ? "writeMode: history, " : "") + "deletionVectors: " + random.nextBoolean()
                            + ", " + route);
        } else {
            project.set("target.strict-update", random.nextBoolean()).table(route);
        }
        for (int round = 0; round < 7; round++) {
            random.ints(1 + random.nextInt(6), 0, 14).forEach(this::change);
            addWhatChanceLeftOut(round);
            if (random.nextInt(3) == 0) {
                relay.cutAfter(3000 + random.nextInt(4000));
            }
            Result result = project.execute("run");
            relay.heal();
            if (result.status() != 0) {
                result.fails(1, "onnect");
            } else if (random.nextInt(3) == 0) {
                if (delta) {
                    project.execute("maintain").ok();
                } else {
                    Crashes.undoLastReveal(project.landed());
                }
            } else if (slow == null && !needsReconcile) {
                assertMirrorFollowsSource();
            }
            if (random.nextBoolean()) {
                commitSlow();
            }
        }
        commitSlow();
        project.land(needsReconcile ? new String[] {"--reconcile"} : new String[0]);
        assertMirrorFollowsSource();
        assertThat(project.land().count("files")).isZero();
        if (needsRepair && !isAppendOnly()) {
            project.execute("compare", "--repair").ok();
            needsRepair = false;
            assertMirrorFollowsSource();
        }
        if (!needsRepair) {
            assertThat(project.execute("compare").ok().out()).contains("0 pending");
        }
    }

    private boolean isAppendOnly() {
        return route.contains("appendOnly");
    }

    private void change(int kind) {
        boolean appendOnly = isAppendOnly();
        // Rows of the slow transaction are new, so no other statement waits for them.
        String some = " WHERE id % " + (3 + random.nextInt(6)) + " = " + random.nextInt(3);
        if (kind < 3 || (appendOnly && kind < 7)) {
            insert(db);
        } else if (kind < 5) {
            db.execute("UPDATE t SET v = " + value() + ", gone = false, " + STAMP + some);
        } else if (kind == 5 && route.contains("deletedFlag")) {
            db.execute("UPDATE t SET gone = true, " + STAMP + some);
        } else if (kind < 7 && (route.isEmpty() || route.contains("reconcileEvery"))) {
            db.execute("DELETE FROM t" + some);
            needsReconcile = !route.isEmpty();
        } else if (kind == 7 && slow == null) {
            slow = db.begin();
            insert(slow);
        } else if (kind == 8) {
            commitSlow();
            extraColumns.add("c" + ++columns);
            db.execute("ALTER TABLE t ADD c" + columns + " int DEFAULT " + (appendOnly ? "NULL" : value()));
        } else if (kind == 9 && !extraColumns.isEmpty()) {
            commitSlow();
            db.execute("ALTER TABLE t DROP " + extraColumns.remove(0));
        } else if (kind == 10) {
            setClock(List.of("0", "1 day", "1 year", "-1 day").get(random.nextInt(4)));
        } else if (kind > 10) {
            backUpOrRestore();
        }
    }

    /** So that even a few seeds take every route through a clock jump and a restore. */
    private void addWhatChanceLeftOut(int round) {
        if (round == 2 && !clockJumped) {
            setClock(random.nextBoolean() ? "1 day" : "-1 day");
        }
        if (restores == 0 && (round == 5 || (round == 3 && !hasBackup))) {
            backUpOrRestore();
        }
    }

    private void setClock(String ahead) {
        // Rows whose stamp goes back within their transaction are lost to any watermark, so none is open.
        commitSlow();
        clock.setAhead(ahead);
        clockJumped |= !ahead.equals("0");
    }

    /** In place, so that only the rows can show it. Ids and versions are handed out again. */
    private void backUpOrRestore() {
        commitSlow();
        if (!hasBackup) {
            db.execute("CREATE TABLE backup AS SELECT * FROM t");
        } else {

            db.execute(
                    "DELETE FROM t",
                    "INSERT INTO t SELECT (jsonb_populate_record(NULL::t, to_jsonb(backup))).* FROM backup",
                    "DROP TABLE backup",
                    "SELECT setval('versions', coalesce(max(version), 1)) FROM t");
            ids = Integer.parseInt(
                    db.select("SELECT coalesce(max(id), 0) FROM t").get(0));
            restores++;
            needsRepair = !route.isEmpty();
        }
        hasBackup = !hasBackup;
    }

    private void insert(TestDatabase through) {
        for (int row = random.nextInt(9); row >= 0; row--) {
            through.insert(++ids + ", " + value() + (random.nextInt(10) == 0 ? ", false, NULL, NULL" : ""));
        }
    }

    private String value() {
        return random.nextInt(5) == 0 ? "NULL" : "" + (4 * restores + random.nextInt(4));
    }

    private void commitSlow() {
        if (slow != null) {
            slow.commit();
            slow.close();
            slow = null;
        }
    }

    /** Columns that the source has dropped keep their old values in the mirror, so they are left out. */
    private List<String> compared() {
        return Stream.concat(Stream.of("id", "v", "version"), extraColumns.stream())
                .toList();
    }

    private List<String> sourceRows() {
        return db.select("SELECT " + String.join(", ", compared()) + " FROM t WHERE NOT gone");
    }

    /** After a restore, rows that the source has lost may stay. None may be missing, or there twice. */
    private void assertMirrorFollowsSource() {
        DeltaReader table = project.deltaTable("t");
        List<String> landed = delta
                ? table.columns().stream().map(column -> column.split(" ")[0]).toList()
                : List.copyOf(project.landed().columns().keySet());
        List<String> rows =
                keepsHistory ? currentVersions(table.rows(), landed) : delta ? table.rows() : project.rows();
        List<String> mirrored = rows.stream()
                .map(row -> compared().stream()
                        .map(name -> row.split("\\|")[landed.indexOf(name)])
                        .collect(joining("|")))
                .toList();
        if (needsRepair) {
            assertThat(mirrored).as(route).containsAll(sourceRows());
            assertThat(rows).doesNotHaveDuplicates();
        } else {
            assertThat(mirrored).as(route).containsExactlyInAnyOrderElementsOf(sourceRows());
        }
    }

    /** Each version of a key must end before the next begins, and only its last may be current. */
    private static List<String> currentVersions(List<String> rows, List<String> columns) {
        BiFunction<String, String, String> cell = (row, name) -> row.split("\\|")[columns.indexOf(name)];
        Map<String, Instant> ends = new HashMap<>();
        for (String row : rows.stream()
                .sorted(Comparator.comparing(each -> Instant.parse(cell.apply(each, "_valid_from"))))
                .toList()) {
            Instant start = Instant.parse(cell.apply(row, "_valid_from"));
            boolean open = cell.apply(row, "_valid_to").equals("NULL");
            Instant end = open ? Instant.MAX : Instant.parse(cell.apply(row, "_valid_to"));
            assertThat(cell.apply(row, "_is_current")).as(row).isEqualTo("" + open);
            assertThat(start)
                    .as(row)
                    .isBefore(end)
                    .isAfterOrEqualTo(requireNonNullElse(ends.put(cell.apply(row, "id"), end), Instant.MIN));
        }
        return rows.stream()
                .filter(row -> cell.apply(row, "_is_current").equals("true"))
                .toList();
    }
}
