package dev.landfall;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.landfall.util.Resources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.landfall");

    /** A package may use only those before it. */
    private static final List<String> LAYERS = List.of(
            ("util data config storage parquet ledger transform source fabric target sql pipeline load alert status workflow engine service cli")
                    .split(" "));

    private static String[] packages(String names) {
        return Stream.of(names.split(" "))
                .map(name -> "dev.landfall." + name + "..")
                .toArray(String[]::new);
    }

    @Test
    void dependenciesPointOneWay() {
        classes()
                .should()
                .resideInAnyPackage(packages(String.join(" ", LAYERS)))
                .check(PRODUCT);
        for (int layer = 0; layer < LAYERS.size() - 1; layer++) {
            knowsNothingOf(LAYERS.get(layer), String.join(" ", LAYERS.subList(layer + 1, LAYERS.size())));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "source transform storage ledger, parquet",
        "storage, data",
        "target, source",
        "load, source.jdbc source.odata source.file source.job source.http source.rest source.camel source.paged source.compass source.salesforce",
        "pipeline workflow engine service status, source.odata source.compass source.salesforce source.job"
    })
    void knowsNothingOf(String some, String others) {
        noClasses()
                .that()
                .resideInAnyPackage(packages(some))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(packages(others))
                .check(PRODUCT);
    }

    @ParameterizedTest
    @CsvSource({"target.mirroring", "target.delta"})
    void nothingKnowsAParticularTarget(String target) {
        noClasses()
                .that()
                .resideOutsideOfPackages(packages(target))
                .and()
                .haveNameNotMatching(".*\\.NativeImage.*")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(packages(target))
                .check(PRODUCT);
    }

    /** The compiler copies a constant into its user, so the classes do not show that dependency. */
    @Test
    void importsPointOneWayToo() throws IOException {
        Path root = Path.of("src/main/java/dev/landfall");
        try (Stream<Path> files = Files.walk(root)) {
            for (Path file : files.filter(each ->
                            Files.isRegularFile(each) && !each.getParent().equals(root))
                    .toList()) {
                int own = LAYERS.indexOf(root.relativize(file).getName(0).toString());
                assertThat(Pattern.compile("import (?:static )?dev\\.landfall\\.(\\w+)")
                                .matcher(Files.readString(file))
                                .results()
                                .map(found -> found.group(1)))
                        .as("%s", file)
                        .allMatch(used -> LAYERS.indexOf(used) <= own);
            }
        }
    }

    @Test
    void onlyTheEngineImportsCamel() {
        noClasses()
                .that()
                .resideOutsideOfPackages(packages("engine"))
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.apache.camel..")
                .check(PRODUCT);
    }

    /** A native build runs static initialisers, and would keep the build machine's cores, memory, time and threads. */
    @Test
    void whatDependsOnTheMachineIsInitialisedAtRunTime() {
        String deferred = Resources.text("META-INF/native-image/dev.landfall/landfall/native-image.properties");
        String machine =
                "java.lang.(Runtime|System|ProcessHandle|Thread)\\.(?!getLogger).*|.*\\.(Executors|\\w*Random|InetAddress|Files)\\..*"
                        + "|java.time.*\\.(now|systemDefault)|(com.azure|software.amazon|org.duckdb)\\..*";

        assertThat(PRODUCT.stream()
                        .flatMap(type -> type.getStaticInitializer().stream())
                        .filter(initialiser -> initialiser.getAccessesFromSelf().stream()
                                .anyMatch(access ->
                                        (access.getTargetOwner().getName() + "." + access.getName()).matches(machine)))
                        .map(initialiser -> initialiser.getOwner().getName()))
                .containsExactlyInAnyOrderElementsOf(Pattern.compile("dev\\.landfall[\\w.$]+")
                        .matcher(deferred)
                        .results()
                        .map(MatchResult::group)
                        .toList());
    }

    @Test
    void decisionsNeedNoQuarkus() {
        noClasses()
                .that()
                .resideOutsideOfPackages(packages("engine service cli"))
                .should()
                .dependOnClassesThat()
                .resideInAPackage("io.quarkus..")
                .check(PRODUCT);
    }

    @Test
    void onlyQueriesRowStepsAndParquetFilesLoadDuckDb() {
        noClasses()
                .that()
                .resideOutsideOfPackages(packages("target.mirroring target.query util.duckdb"))
                .and()
                .haveNameNotMatching(".*\\.(ParquetRecords|DeltaView|RowExpressions|BatchQuery(\\$.*)?)")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("org.duckdb..", "dev.landfall.util.duckdb..")
                .check(PRODUCT);
    }
}
