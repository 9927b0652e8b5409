package dev.landfall;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.landfall");

    private static String[] packages(String... names) {
        return Stream.of(names).map(name -> "dev.landfall." + name + "..").toArray(String[]::new);
    }

    @Test
    void dependenciesPointOneWay() {
        layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .ensureAllClassesAreContainedInArchitecture()
                .layer("table")
                .definedBy(packages("table"))
                .layer("source")
                .definedBy(packages("source"))
                .layer("step")
                .definedBy(packages("step"))
                .layer("parquet")
                .definedBy(packages("parquet"))
                .layer("landing")
                .definedBy(packages("landing"))
                .layer("tools")
                .definedBy(packages("azure", "duck", "ledger"))
                .layer("planning")
                .definedBy(packages("plan"))
                .layer("application")
                .definedBy(packages("config", "run", "mirror", "alert", "fabric", "sql"))
                .layer("cli")
                .definedBy(packages("cli", "service"))
                .whereLayer("table")
                .mayNotAccessAnyLayer()
                .whereLayer("tools")
                .mayOnlyAccessLayers("table")
                .whereLayer("source")
                .mayOnlyAccessLayers("table", "tools")
                .whereLayer("step")
                .mayOnlyAccessLayers("table")
                .whereLayer("parquet")
                .mayOnlyAccessLayers("table")
                .whereLayer("landing")
                .mayOnlyAccessLayers("table", "tools")
                .whereLayer("planning")
                .mayOnlyAccessLayers("table", "tools")
                .whereLayer("cli")
                .mayNotBeAccessedByAnyLayer()
                .check(PRODUCT);
        slices().matching("dev.landfall.(*)..").should().beFreeOfCycles().check(PRODUCT);
    }

    @Test
    void decisionsNeedNoFramework() {
        noClasses()
                .that()
                .resideInAnyPackage(
                        packages("table", "source", "step", "parquet", "landing", "ledger", "plan", "azure", "fabric"))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("org.apache.camel..", "io.quarkus..")
                .check(PRODUCT);
    }

    @Test
    void onlyTheMirrorAndParquetFilesLoadDuckDb() {
        noClasses()
                .that()
                .resideOutsideOfPackages(packages("mirror", "duck"))
                .and()
                .doNotHaveSimpleName("ParquetRecords")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("org.duckdb..", "dev.landfall.duck..")
                .check(PRODUCT);
    }
}
