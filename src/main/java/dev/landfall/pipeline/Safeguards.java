package dev.landfall.pipeline;

import dev.landfall.config.Options;
import dev.landfall.config.Parsers;
import dev.landfall.config.RouteOption;
import dev.landfall.data.BadRow;
import dev.landfall.data.TableName;
import dev.landfall.source.ReadOptions;
import dev.landfall.util.Names;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The shared route options that say what a table must not put up with.
 *
 * @param maxDeletePercent null for the usual guard
 */
public record Safeguards(
        boolean quarantines,
        int maxBadRows,
        OnSchemaChange onSchemaChange,
        @Nullable Integer maxDeletePercent,
        @Nullable Duration freshness,
        List<TableCheck> checks,
        @Nullable Duration compareEvery) {

    public static final Safeguards USUAL = new Safeguards(false, 100, OnSchemaChange.ADD, null, null, List.of(), null);

    static final List<RouteOption> OPTIONS = List.of(
            new RouteOption(
                    "onBadRow",
                    RouteOption.Form.TEXT,
                    ReadOptions.ON_BAD_ROW,
                    "quarantine puts a row that cannot land in NAME_rejects. Default: fail."),
            RouteOption.number("maxBadRows", "How many new rows one run may quarantine. Default: 100."),
            RouteOption.choice("onSchemaChange", OnSchemaChange.class, "What becomes of a new column. Default: add."),
            RouteOption.number("maxDeletePercent", "How much of the table one run may delete. Default: 50."),
            RouteOption.text("freshness", "The table fails when its newest watermark is older than this."),
            new RouteOption(
                    "checks",
                    RouteOption.Form.LIST,
                    List.of(),
                    "What the landed rows must meet: notNull, unique, minRows or sql."),
            RouteOption.text("compareEvery", "How often a run also compares the table with its source."));

    public enum OnSchemaChange {
        ADD,
        FAIL,
        IGNORE;

        @Override
        public String toString() {
            return Names.fold(name());
        }
    }

    static Safeguards read(Options options, TableName target, boolean hasNewestValue) {
        boolean quarantines = ReadOptions.quarantines(options);
        if (!quarantines) {
            options.unfit("maxBadRows", "maxBadRows needs onBadRow: quarantine. Add that, or remove maxBadRows.");
        } else if (!target.canHaveRejects()) {
            options.problem(
                    "onBadRow",
                    "The name %s leaves no room for _rejects. Give it a shorter targetTable.".formatted(target));
        }
        if (!hasNewestValue) {
            options.unfit("freshness", "freshness needs a watermarkColumn. Add one, or use a check with sql.");
        }
        return new Safeguards(
                quarantines,
                options.value("maxBadRows", Parsers.between(0, BadRow.MOST_IN_A_PASS))
                        .orElse(USUAL.maxBadRows),
                options.value("onSchemaChange", Parsers.oneOf(OnSchemaChange.class))
                        .orElse(USUAL.onSchemaChange),
                options.value(
                                "maxDeletePercent",
                                text -> Parsers.between(0, 100).apply(text.replaceFirst(" ?%$", "")))
                        .orElse(null),
                options.value("freshness", Parsers::duration).orElse(null),
                TableCheck.read(options),
                options.value("compareEvery", Parsers::duration).orElse(null));
    }

    Safeguards withoutFreshness() {
        return new Safeguards(quarantines, maxBadRows, onSchemaChange, maxDeletePercent, null, checks, compareEvery);
    }
}
