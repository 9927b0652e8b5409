package dev.landfall.target.delta;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.data.Batch;
import dev.landfall.data.Column;
import dev.landfall.data.ColumnType;
import dev.landfall.data.LongVector;
import dev.landfall.data.Schema;
import dev.landfall.data.TableName;
import dev.landfall.data.WriteMode;
import dev.landfall.parquet.FileLimits;
import dev.landfall.storage.LocalStorage;
import dev.landfall.support.DeltaReader;
import dev.landfall.support.Landed;
import dev.landfall.support.OnDelta;
import dev.landfall.target.ChangeWriter;
import dev.landfall.target.ClaimHolder;
import dev.landfall.target.RowChanges;
import dev.landfall.target.StagedChanges;
import dev.landfall.target.TableWriter;
import dev.landfall.target.TargetContract;
import dev.landfall.target.TargetTable;
import dev.landfall.target.WriteOptions;
import dev.landfall.target.WriteRequest;
import dev.landfall.target.delta.log.Action;
import dev.landfall.target.delta.log.AddFile;
import dev.landfall.target.delta.log.DeltaLog;
import dev.landfall.target.delta.log.Metadata;
import dev.landfall.target.delta.log.Protocol;
import dev.landfall.util.Cancellation;
import dev.landfall.util.Json;
import dev.landfall.util.TempFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Other engines' commits, written by hand around DuckDB's files. {@link SparkTest} and {@link DeltaRsTest} have the real ones. */
class ForeignChangesTest extends OnDelta {
    /** Slices that are ready together share a commit, and these tests count versions. */
    @BeforeEach
    void commitEachSlice() {
        project.set("defaults.parallelism", 1);
    }

    /** Leaves only the newest checkpoint, and what follows it. */
    static void cleanUpLog(DeltaReader table) throws IOException {
        Path log = table.folder().resolve("_delta_log");
        List<String> names = new Landed(log).names();
        String newest = names.stream()
                .filter(name -> name.matches("\\d+\\.checkpoint.*"))
                .reduce((older, newer) -> newer)
                .orElseThrow()
                .substring(0, 20);
        for (String name : names) {
            if (name.matches("\\d.*") && name.compareTo(newest) < 0) {
                Files.delete(log.resolve(name));
            }
        }
    }

    private DeltaLog log() {
        return new DeltaLog(new LocalStorage(project.zone()), "t");
    }

    private void commit(String operation, Action... actions) {
        List<Action> all = new ArrayList<>(List.of(actions));
        all.add(Action.ofInfo(
                Json.MAPPER.createObjectNode().put("operation", operation).put("timestamp", 1)));
        log().create();
        log().storage().write("t/_delta_log/%020d.json".formatted(log().list().latest() + 1), DeltaLog.toJson(all));
    }

    private void addColumn(String name, ColumnType type) {
        Metadata metadata = log().latest().metadata();
        Schema added = new Schema(List.of(new Column(name, type)), List.of());
        commit("ADD COLUMNS", Action.of(metadata.with(metadata.schema().including(added))));
    }

    /** Replaces all files by one, without statistics. In the query, {@code t} is the table. */
    private void rewrite(String operation, String select) {
        boolean changes = !operation.equals("OPTIMIZE");
        Path file = table.folder().resolve("other " + UUID.randomUUID() + ".parquet");
        String files = table.files().stream()
                .map(name -> "'" + table.folder().resolve(name.replace("%20", " ")) + "'")
                .collect(joining(", "));
        Landed.write("WITH t AS (FROM read_parquet([" + files + "])) " + select, file);
        AddFile added = new AddFile(
                file.getFileName().toString().replace(" ", "%20"),
                Map.of(),
                file.toFile().length(),
                1,
                changes,
                null,
                null,
                null);
        commit(
                operation,
                Stream.concat(
                                Stream.of(Action.of(added)),
                                log().latest().files().stream()
                                        .map(old -> Action.of(old.removed(Instant.now(), changes))))
                        .toArray(Action[]::new));
    }

    private void forgetHistory() throws IOException {
        commit("SET TBLPROPERTIES");
        log().checkpoint(log().latest(), Instant.now(), file -> {
            String draft = UUID.randomUUID().toString();
            log().storage().upload(draft, file);
            return draft;
        });
        cleanUpLog(table);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aCompactionIsAcceptedEvenIfTheLogNoLongerShowsIt(boolean cleanedUp) throws IOException {
        project.land();
        rewrite("OPTIMIZE", "FROM t ORDER BY v");
        if (cleanedUp) {
            forgetHistory();
        }
        db.execute("UPDATE t SET v = 'new' WHERE id = 5");

        assertThat(project.land().count("sent")).isEqualTo(1);

        assertTableEqualsSource();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "false; ; SELECT id, if(id = 1, 'x', v) AS v FROM t; UPDATE in version 3",
                "true; ; SELECT id, if(id = 1, 'x', v) AS v FROM t; its rows have another checksum",
                "true; ; SELECT 31 - id AS id, v FROM t; its rows have another checksum",
                "true; ; FROM t UNION ALL FROM t WHERE id = 4; it has 31 rows, and had 30",
                "false; writeMode: append; FROM t WHERE id > 1; UPDATE in version",
                "false; writeMode: overwrite; FROM t UNION ALL FROM t WHERE id = 4; UPDATE in version"
            },
            quoteCharacter = '"')
    void aChangeStopsRunsUntilItIsRepaired(boolean cleanedUp, String options, String select, String evidence)
            throws IOException {
        project.table(requireNonNullElse(options, "")).land();
        rewrite("UPDATE", select);
        if (cleanedUp) {
            forgetHistory();
        }
        String stored = project.everythingIn(table.folder());

        for (String command : List.of("run", "check", "maintain")) {
            project.execute(command)
                    .fails(1, "Another engine has changed the rows", evidence, "landfall compare t --repair");
        }
        project.execute("compare").fails(1, "DIFFERS");
        project.execute("inspect", project.zone().toString()).fails(1, "that Landfall committed");
        assertThat(project.everythingIn(table.folder())).isEqualTo(stored);

        project.execute("compare", "--repair").ok();
        project.land();
        assertTableEqualsSource();
        project.execute("inspect", project.zone().toString()).ok();
    }

    @Test
    void aRepairThatFindsNoDifferenceStillEndsTheStop() {
        project.land();
        rewrite("WRITE", "FROM t");
        project.execute("run").fails(1, "WRITE in version");

        assertThat(project.execute("compare", "--repair").ok().out()).contains("0 sent");

        project.land();
    }

    @Test
    void withDeletionVectorsAndNoLogOnlyTheCountIsKnown() throws IOException {
        project.table("deletionVectors: true").land();
        db.execute("UPDATE t SET v = 'new' WHERE id = 1");
        project.land();
        rewrite("OPTIMIZE", "FROM t WHERE v <> 'v1'");
        forgetHistory();

        assertThat(project.execute("run").ok().out()).contains("Prove the rest with: landfall compare t");
    }

    @ParameterizedTest
    @ValueSource(strings = {"OPTIMIZE", "UPDATE", "VACUUM"})
    void aCommitThatComesFirstIsBuiltOnOnlyIfItChangedNoRow(String operation) {
        project.land();
        AtomicBoolean raced = new AtomicBoolean();
        TargetContract.Calls racing = (name, call, halfDone) -> {
            if (name.startsWith("renameIfFirst") && !operation.equals("VACUUM") && !raced.getAndSet(true)) {
                rewrite(operation, "FROM t");
            }
            return call.get();
        };
        DeltaSettings settings = new DeltaSettings(
                Optional.of(project.zone()),
                Optional.empty(),
                new FileLimits(100, 1 << 20),
                100,
                null,
                Duration.ofDays(7));
        TargetTable ours = new DeltaTarget(
                        new Lakehouse(
                                racing.around(new LocalStorage(project.zone())),
                                settings,
                                "test",
                                ClaimHolder.thisProcess(),
                                Clock.systemUTC()),
                        null)
                .table(new TableName(null, "t"));
        Schema schema = new Schema(
                List.of(new Column("id", ColumnType.INT), new Column("v", ColumnType.STRING)), List.of("id"));
        Batch batch = new Batch(schema.newVectors());
        ((LongVector) batch.columns()[0]).add(7);
        batch.columns()[1].addNull();
        batch.endRow(Batch.UNDATED, false);
        RowChanges changes = new RowChanges();
        changes.reset(1);

        try (TempFolder temp = new TempFolder();
                TableWriter writer = ours.open(new WriteRequest(
                        schema.keys(),
                        new WriteOptions(WriteMode.MERGE, false),
                        List.of(),
                        WriteRequest.Intent.CONTINUE,
                        new Cancellation()))) {
            writer.declare(schema, false, null);
            ChangeWriter slice = writer.newChanges(schema, temp);
            slice.write(batch, changes);
            StagedChanges staged = slice.finish();
            Runnable commit = () -> writer.commit(staged, writer.checkpoint(), List.of(), true);
            if (operation.equals("VACUUM")) {
                Set<String> needed = log().latest().filesNeededSince(Instant.EPOCH);
                new Landed(table.folder())
                        .files().stream()
                                .filter(file -> !needed.contains(file.toFile().getName()))
                                .forEach(TempFolder::discard);
                assertThatThrownBy(commit::run).hasMessageMatching(".*(vacuumed|is missing).*");
                assertThat(table.version()).isEqualTo(2);
                return;
            } else if (operation.equals("UPDATE")) {
                assertThatThrownBy(commit::run).hasMessageContaining("UPDATE in version 3");
            } else {
                commit.run();
            }
        }

        assertThat(table.rows()).hasSize(30).contains(operation.equals("UPDATE") ? "7|v7" : "7|NULL");
        assertThat(new Landed(table.folder()).names())
                .as("nothing is left of the attempt that lost")
                .hasSize(operation.equals("UPDATE") ? 6 : 8);
    }

    @ParameterizedTest
    @CsvSource({
        "rowTracking, , has the table feature rowTracking",
        "changeDataFeed, delta.enableChangeDataFeed, has the property delta.enableChangeDataFeed",
        "checkConstraints, delta.constraints.positive, has the property delta.constraints.positive",
        "appendOnly, delta.appendOnly, has the property delta.appendOnly"
    })
    void aFeatureThatWeCannotHonourIsRefusedUntouched(String feature, String property, String reason) {
        project.land();
        Metadata metadata = log().latest().metadata();
        commit(
                "UPGRADE PROTOCOL",
                Action.of(new Protocol(1, 7, null, List.of(feature))),
                Action.of(property == null ? metadata : metadata.with(property, "true")));
        String stored = project.everythingIn(table.folder());
        db.execute("DELETE FROM t WHERE id = 1");

        project.execute("run").fails(1, reason, "left untouched");
        project.execute("reseed", "t", "--yes").fails(1, reason);

        assertThat(project.everythingIn(table.folder())).isEqualTo(stored);
    }

    @Test
    void aColumnThatOthersHaveAddedIsKept() {
        project.land();
        addColumn("note", ColumnType.INT);
        db.execute("DELETE FROM t WHERE id = 1");
        project.land();
        assertThat(table.rows()).hasSize(29).allMatch(row -> row.endsWith("|NULL"));

        db.execute("ALTER TABLE t ADD note text");
        project.execute("run").fails(1, "its column 'note' has type integer");
    }

    @Test
    void othersTablesAreRefusedAndOnlyAnUnownedOneCanBeTakenOver() {
        Metadata theirs = Metadata.newTable(Instant.now());
        commit(
                "CREATE TABLE",
                Action.of(Protocol.PLAIN),
                Action.of(theirs.with(theirs.schema()
                        .including(new Schema(List.of(new Column("x", ColumnType.DATE)), List.of())))));
        String stored = project.everythingIn(table.folder());
        project.table("reseedEpoch: a").execute("run").fails(1, "Landfall did not create", "landfall reseed t --yes");
        project.execute("drop", "t", "--yes").fails(1, "Landfall did not create", "landfall reseed t --yes");
        assertThat(project.everythingIn(table.folder())).isEqualTo(stored);

        project.execute("reseed", "t", "--yes").ok();
        assertTableEqualsSource();
        assertThat(log().latest().metadata().id()).isEqualTo(theirs.id());

        project.set("pipeline", "other").execute("reseed", "t", "--yes").fails(1, "belongs to pipeline 'test'");
        project.table("targetTable: t.below").execute("run").fails(1, "would lie inside the table 't'");
        project.write("zone/plain/data.csv", "")
                .table("targetTable: plain")
                .execute("run")
                .fails(1, "is no Delta table");
    }

    @Test
    void lostStateNeedsAReseedAndAGapInTheLogIsNeverWrittenOver() throws IOException {
        project.land();
        Files.delete(table.folder()
                .resolve("_landfall/"
                        + DeltaFolder.stateFile(
                                DeltaFolder.ownerOf(log().latest()).orElseThrow())));
        project.table("reseedEpoch: a").execute("run").fails(1, "is missing", "landfall reseed t --yes");
        project.execute("reseed", "t", "--yes").ok();

        Files.delete(table.folder().resolve("_delta_log/%020d.json".formatted(1)));

        project.execute("run").fails(1, "lacks version 1");
        project.execute("inspect", project.zone().toString()).fails(1, "lacks version 1");
    }

    @Test
    void aRepairDoesNotVouchForClosedVersionsThatHaveChanged() {
        project.table("writeMode: history").land();
        db.execute("UPDATE t SET v = 'new' WHERE id = 1");
        project.land();
        rewrite("DELETE", "FROM t WHERE id <> 2");
        project.execute("compare", "--repair").ok();

        rewrite("DELETE", "FROM t WHERE _is_current");

        project.execute("compare").fails(1, "its closed versions", "Restore version");
        project.execute("compare", "--repair").fails(1, "landfall compare t --repair --yes");
        project.execute("compare", "--repair", "--yes").ok();
        project.land();
    }

    @Test
    void aRepairDoesNotVouchForTheRowsOfFilesThatHaveGone() throws IOException {
        project.set("connections.in.url", "./in")
                .routeOfKind("file-drop", "t", "connection: in, keys: id, settle: 0")
                .write("in/1.csv", "id,v\n1,a\n2,b\n")
                .land();
        Files.delete(project.folder.resolve("in/1.csv"));
        project.write("in/2.csv", "id,v\n3,c\n").land();

        rewrite("DELETE", "FROM t WHERE id <> 2");

        project.execute("compare", "--repair").fails(1, "the rows of files that have gone");
    }

    @Test
    void aRepairClosesOneOfTwoCurrentVersions() {
        project.table("writeMode: history").land();
        rewrite("WRITE", "FROM t UNION ALL FROM t WHERE id = 1");
        db.execute("UPDATE t SET v = 'new' WHERE id = 1");
        project.execute("compare").fails(1, "1 different");

        project.execute("compare", "--repair").ok();

        assertThat(query("SELECT _is_current FROM t WHERE id = 1 ORDER BY 1")).containsExactly("false", "true");
    }

    @Test
    void aColumnThatAnotherEngineAddedKeepsItsCaseInOurFiles() {
        project.land();
        addColumn("Region", ColumnType.STRING);
        db.execute("ALTER TABLE t ADD region text DEFAULT 'north'");

        project.land();

        assertThat(Landed.query("FROM '%s' LIMIT 1"
                                .formatted(table.folder().resolve(table.files().get(0))))
                        .get(0))
                .containsEntry("Region", "north");
    }
}
