package dev.landfall.load.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.data.Column;
import dev.landfall.data.ColumnType;
import dev.landfall.data.Extract;
import dev.landfall.util.Failure;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SchemaMappingTest {
    private final FakeExtract source = new FakeExtract();
    private Checkpoint.LandedColumns landed;
    private boolean audited;

    private SchemaMapping map(String columns) {
        return map(FakeExtract.columns(columns));
    }

    private SchemaMapping map(List<Column> columns) {
        source.columns = columns;
        SchemaMapping mapping = SchemaMapping.of(source, landed, audited, List.of("__rowMarker__"));
        landed = mapping.shapeAfter(null, false);
        return mapping;
    }

    @Test
    void landedColumnsKeepTheirOrderAndSpelling() {
        map("id long, a int, b string");

        SchemaMapping mapping = map("c int, B string, id long");

        assertThat(mapping.landed().names()).containsExactly("id", "a", "b", "c");
        assertThat(mapping.sourceOf()).containsExactly(2, -1, 1, 0);
        assertThat(mapping.changed()).containsExactly(1, 3);
        assertThat(mapping.notes(true)).last().asString().contains("If 'a' was renamed to 'c'", "from 'c' to 'a'");
    }

    @Test
    void changeIsToldOnceAndAColumnThatReturnsIsNew() {
        assertThat(map("id long, a int").notes(true)).isEmpty();
        assertThat(map("id long").notes(true)).hasSize(1);
        assertThat(map("id long").notes(true)).isEmpty();

        SchemaMapping back = map("id long, a int");

        assertThat(back.notes(true)).containsExactly("New column 'a'.");
        assertThat(back.grew()).isFalse();
    }

    @ParameterizedTest
    @CsvSource({
        "true, true, sets it to NULL in every row",
        "true, false, the others keep their values until a reseed",
        "false, true, landed rows keep their values"
    })
    void lostColumnIsToldWithWhatBecomesOfItsValues(boolean keyed, boolean readsAll, String effect) {
        source.keys = keyed ? source.keys : List.of();
        map("id long, a int");

        assertThat(map("id long").notes(readsAll)).singleElement().asString().contains("Column 'a' is gone", effect);
    }

    @Test
    void narrowerTypeLandsAsTheFirstOne() {
        map("id long, a long");

        SchemaMapping mapping = map("id long, a int");

        assertThat(mapping.landed().type(1)).isEqualTo(ColumnType.LONG);
        assertThat(mapping.landsUnchanged("a")).isEmpty();
        assertThat(mapping.landsUnchanged("id")).hasValue(0);
    }

    @Test
    void auditColumnsLandLastAndAreNotTheSources() {
        audited = true;

        SchemaMapping mapping = map("id long");

        assertThat(mapping.landed().columns()).endsWith(AuditColumns.COLUMNS.toArray(Column[]::new));
        assertThat(mapping.supplied()).containsExactly(0);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            quoteCharacter = '`',
            value = {
                "id long, a long; Column 'a' landed as int and is now long",
                "id long, a string; types: {a: \"int\"}",
                "id long, b int, B int; Columns 'b' and 'B' would be one column",
                "id long, __ROWMARKER__ int; Columns '__rowMarker__' and '__ROWMARKER__'",
                "id long, _source_table string; Columns '_source_table' and '_source_table'",
                "id long,  int; A column has no name"
            })
    void whatFabricCannotTakeIsRefused(String columns, String message) {
        audited = true;
        map("id long, a int");

        assertThatThrownBy(() -> map(columns)).isInstanceOf(Failure.class).hasMessageContaining(message);
    }

    @Test
    void tableWithoutColumnsIsRefused() {
        assertThatThrownBy(() -> map(List.of())).hasMessageContaining("no columns to land");
    }

    @ParameterizedTest
    @CsvSource({
        "salt, other, is no longer hashed as it was, reseed",
        "salt, , is no longer hashed as it was, reseed",
        ", salt, has landed unhashed, drop"
    })
    void hashesOfTwoSaltsAreNeverMixed(String before, String now, String cause, String remedy) {
        map(List.of(new Column("id", ColumnType.STRING, before)));

        assertThatThrownBy(() -> map(List.of(new Column("id", ColumnType.STRING, now))))
                .hasMessageContainingAll("'id' " + cause, "landfall " + remedy + " ID --yes");
    }

    @Test
    void unreadableColumnIsRefusedWithItsRemedy() {
        source.unreadable = List.of(new Extract.Unreadable("path", "ltree"));
        assertThatThrownBy(() -> map("id long")).hasMessageContainingAll("has type ltree", "types: {path: \"string\"}");

        source.unreadable = List.of(Extract.Unreadable.because("pay", "The source withholds 'pay'."));
        assertThatThrownBy(() -> map("id long")).hasMessage("The source withholds 'pay'.");
    }
}
