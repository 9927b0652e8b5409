package dev.landfall.cli;

import dev.landfall.alert.AlertState;
import dev.landfall.engine.Alerts;
import dev.landfall.engine.CardDelivery;
import dev.landfall.engine.Statements;
import dev.landfall.engine.Turns;
import dev.landfall.engine.WorkItems;
import dev.landfall.fabric.TableReport;
import dev.landfall.load.Archiver;
import dev.landfall.load.Comparer;
import dev.landfall.load.DeleteFinder;
import dev.landfall.load.Finisher;
import dev.landfall.load.Maintainer;
import dev.landfall.load.Overwriter;
import dev.landfall.load.PassPlanner;
import dev.landfall.load.Publisher;
import dev.landfall.load.RejectsTable;
import dev.landfall.load.Reseeder;
import dev.landfall.load.SchemaGuard;
import dev.landfall.load.SliceEncoder;
import dev.landfall.load.SliceWorkers;
import dev.landfall.load.SourceOpener;
import dev.landfall.load.TargetWaiter;
import dev.landfall.load.plan.Checkpoint;
import dev.landfall.service.TableView;
import dev.landfall.service.web.DayChart;
import dev.landfall.service.web.Pages;
import dev.landfall.source.DiscoveredTable;
import dev.landfall.sql.SqlBatch;
import dev.landfall.status.Pauses;
import dev.landfall.status.RunFiles;
import dev.landfall.status.RunReport;
import dev.landfall.status.StatusFile;
import dev.landfall.status.StoredRuns;
import dev.landfall.target.Claim;
import dev.landfall.target.delta.DeltaKind;
import dev.landfall.target.delta.log.Action;
import dev.landfall.target.inspect.Inspection;
import dev.landfall.target.mirroring.Archive;
import dev.landfall.target.mirroring.JournalRecord;
import dev.landfall.target.mirroring.LandingZone;
import dev.landfall.target.mirroring.MirroringKind;
import dev.landfall.workflow.AuditRow;
import dev.landfall.workflow.AuditTrail;
import dev.landfall.workflow.ControlTables;
import dev.landfall.workflow.Curator;
import dev.landfall.workflow.Run;
import dev.landfall.workflow.StepChecker;
import dev.landfall.workflow.StepClaims;
import dev.landfall.workflow.StepLog;
import dev.landfall.workflow.StepPlanner;
import dev.landfall.workflow.StepRunner;
import dev.landfall.workflow.TableChecker;
import dev.landfall.workflow.TableLister;
import io.agroal.pool.ConnectionHandler;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.io.Console;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.Statement;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;

/**
 * What a native image must keep for reflection, besides what Quarkus and the libraries register themselves. Resources are
 * in {@code application.properties}, and JNI in {@code META-INF/native-image}.
 */
final class NativeImage {
    private NativeImage() {}

    /** Picocli reads their annotations. */
    @RegisterForReflection(
            targets = {
                Landfall.class,
                Subcommand.class,
                ShardOption.class,
                DemoCommand.class,
                RunCommand.class,
                ServeCommand.class,
                CheckCommand.class,
                DiscoverCommand.class,
                StatusCommand.class,
                HistoryCommand.class,
                QueryCommand.class,
                CompareCommand.class,
                RereadCommand.class,
                ReseedCommand.class,
                DropCommand.class,
                MaintainCommand.class,
                InspectCommand.class,
                Console.class
            },
            ignoreNested = false)
    static final class Commands {}

    /** The routes call their methods. */
    @RegisterForReflection(
            targets = {
                SourceOpener.class,
                Reseeder.class,
                Overwriter.class,
                SchemaGuard.class,
                TableChecker.class,
                Maintainer.class,
                PassPlanner.class,
                Comparer.class,
                SliceWorkers.class,
                SliceEncoder.class,
                Publisher.class,
                DeleteFinder.class,
                Finisher.class,
                Archiver.class,
                TargetWaiter.class,
                StepPlanner.class,
                StepRunner.class,
                StepChecker.class,
                Curator.class,
                TableLister.class,
                ControlTables.class,
                AuditTrail.class,
                WorkItems.class,
                Turns.class,
                Statements.class,
                SqlBatch.class,
                Alerts.class,
                Run.class,
                CardDelivery.class,
                MirroringKind.class,
                DeltaKind.class
            })
    static final class Beans {}

    /** Stored or printed as JSON, or shown by a template. */
    @RegisterForReflection(
            targets = {
                Checkpoint.class,
                JournalRecord.class,
                RunReport.class,
                StatusFile.class,
                RunFiles.Line.class,
                StoredRuns.TableRun.class,
                Pauses.Stored.class,
                RejectsTable.Stored.class,
                AuditRow.Waiting.class,
                StepLog.Success.class,
                StepClaims.Stored.class,
                TableLister.Seen.class,
                Archive.class,
                AlertState.class,
                DiscoveredTable.class,
                Inspection.class,
                TableView.class,
                TableReport.class,
                Pages.class,
                DayChart.class,
                CheckCommand.Checklist.class,
                LandingZone.class,
                Action.class,
                Claim.class
            },
            classNames = {
                "dev.landfall.target.mirroring.TableFolder$Owner",
                "dev.landfall.status.RunFiles$Stage",
                "dev.landfall.target.delta.DeltaState",
                "dev.landfall.target.delta.Commit$Landed",
                "dev.landfall.target.delta.ChangeArchive$Index",
                "dev.landfall.service.web.StatusRoutes$Detail"
            },
            ignoreNested = false,
            registerFullHierarchy = true)
    static final class Data {}

    /** Those in {@code META-INF/services}, which ServiceLoader creates. */
    @RegisterForReflection(
            classNames = {
                "dev.landfall.source.jdbc.JdbcKind",
                "dev.landfall.source.odata.ODataKind",
                "dev.landfall.source.file.FileKind",
                "dev.landfall.source.compass.CompassKind",
                "dev.landfall.source.salesforce.SalesforceKind",
                "dev.landfall.source.rest.RestKind",
                "dev.landfall.source.camel.CamelKind"
            })
    static final class SourceKinds {}

    /** Found by name: drivers by the pool, and the rest by the library that has them. */
    @RegisterForReflection(
            classNames = {
                "org.postgresql.Driver",
                "org.mariadb.jdbc.Driver",
                "org.h2.Driver",
                "org.h2.store.fs.mem.FilePathMem",
                "org.h2.store.fs.retry.FilePathRetryOnInterrupt",
                "oracle.jdbc.OracleDriver",
                "com.microsoft.sqlserver.jdbc.SQLServerDriver",
                "com.fasterxml.aalto.stax.InputFactoryImpl",
                "dev.landfall.util.azure.AzureHttpClient$Provider"
            })
    static final class Libraries {}

    /** Quarkus registers these only for a pool that it makes itself. */
    @RegisterForReflection(
            targets = {ConnectionHandler.class, ConnectionHandler[].class, Statement[].class, ResultSet[].class})
    static final class Pool {}

    /** What users' own routes reach through Camel's SQL component, its Simple language and throwException. */
    @RegisterForReflection(
            targets = {
                Types.class,
                IllegalStateException.class,
                IllegalArgumentException.class,
                String.class,
                Integer.class,
                Long.class,
                BigDecimal.class,
                LocalDate.class,
                LocalDateTime.class,
                Timestamp.class,
                ArrayList.class,
                HashMap.class,
                LinkedHashMap.class
            },
            classNames = {"org.springframework.util.LinkedCaseInsensitiveMap", "dev.landfall.engine.OwnSql$Unpooled"})
    static final class OwnRoutes {}
}
