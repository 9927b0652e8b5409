package dev.landfall.cli;

import dev.landfall.alert.Delivery;
import dev.landfall.alert.Trouble;
import dev.landfall.fabric.TableReport;
import dev.landfall.landing.Archive;
import dev.landfall.landing.JournalRecord;
import dev.landfall.landing.LandingZone;
import dev.landfall.mirror.inspect.Inspection;
import dev.landfall.plan.Checkpoint;
import dev.landfall.run.Alerts;
import dev.landfall.run.AuditTrail;
import dev.landfall.run.ControlRun;
import dev.landfall.run.Controls;
import dev.landfall.run.Errand;
import dev.landfall.run.Errands;
import dev.landfall.run.Landing;
import dev.landfall.run.Lanes;
import dev.landfall.run.Passes;
import dev.landfall.run.PlainErrand;
import dev.landfall.run.Report;
import dev.landfall.run.Reseeds;
import dev.landfall.run.Run;
import dev.landfall.run.StatusFile;
import dev.landfall.run.TableRun;
import dev.landfall.run.TaskLog;
import dev.landfall.run.TaskRun;
import dev.landfall.run.Tasks;
import dev.landfall.service.TableView;
import dev.landfall.service.web.Pages;
import dev.landfall.source.Proposal;
import dev.landfall.sql.SqlBatch;
import dev.landfall.sql.Statements;
import dev.landfall.step.DropColumns;
import dev.landfall.step.HashColumns;
import dev.landfall.step.RenameColumns;
import dev.landfall.step.Step;
import dev.landfall.table.Extract;
import dev.landfall.table.Feed;
import dev.landfall.table.Schema;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.io.Console;
import java.util.List;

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
                QueryCommand.class,
                CompareCommand.class,
                RereadCommand.class,
                ReseedCommand.class,
                InspectCommand.class,
                Console.class
            },
            ignoreNested = false)
    static final class Commands {}

    /** The routes call their methods. */
    @RegisterForReflection(
            targets = {
                Passes.class,
                Errands.class,
                Errand.class,
                TaskRun.class,
                ControlRun.class,
                PlainErrand.class,
                Tasks.class,
                Controls.class,
                AuditTrail.class,
                Statements.class,
                SqlBatch.class,
                Alerts.class,
                Reseeds.class,
                Run.class,
                TableRun.class,
                Landing.class,
                Lanes.Lane.class,
                Delivery.class,
                Extract.class,
                Schema.class,
                Step.class,
                RenameColumns.class,
                DropColumns.class,
                HashColumns.class,
                Feed.class,
                List.class
            },
            classNames = "dev.landfall.source.file.DropExtract")
    static final class Beans {}

    /** Stored or printed as JSON, or shown by a template. */
    @RegisterForReflection(
            targets = {
                Checkpoint.class,
                JournalRecord.class,
                Report.class,
                StatusFile.class,
                TaskLog.Success.class,
                Archive.class,
                Trouble.class,
                Proposal.class,
                Inspection.class,
                TableView.class,
                TableReport.class,
                Pages.class,
                Checklist.class,
                LandingZone.class
            },
            classNames = {"dev.landfall.landing.TableFolder$Owner", "dev.landfall.service.web.Site$Detail"},
            ignoreNested = false,
            registerFullHierarchy = true)
    static final class Data {}

    /** Found by name: drivers by the pool, and the rest by the library that has them. */
    @RegisterForReflection(
            classNames = {
                "org.postgresql.Driver",
                "org.postgresql.core.QueryExecutorBase",
                "org.postgresql.core.PGStream",
                "dev.landfall.source.jdbc.dialect.GatheringSockets",
                "org.mariadb.jdbc.Driver",
                "org.h2.Driver",
                "oracle.jdbc.OracleDriver",
                "com.microsoft.sqlserver.jdbc.SQLServerDriver",
                "com.fasterxml.aalto.stax.InputFactoryImpl",
                "com.azure.core.http.jdk.httpclient.JdkHttpClientProvider"
            })
    static final class Libraries {}
}
