package dev.landfall.load;

import static java.util.stream.Collectors.joining;

import dev.landfall.data.Extract;
import dev.landfall.data.Feed;
import dev.landfall.load.plan.Checkpoint;
import dev.landfall.pipeline.Safeguards;
import dev.landfall.transform.DropColumns;
import dev.landfall.transform.SyntheticKey;
import dev.landfall.util.Failure;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Applies {@code onSchemaChange}, where that is not {@code add}. */
public final class SchemaGuard {

    public boolean isWanted(PassInput input) {
        return input.load().safeguards().onSchemaChange() != Safeguards.OnSchemaChange.ADD
                && !input.load().startsEmpty();
    }

    public PassInput apply(PassInput input) {
        Optional<Checkpoint.LandedColumns> landed =
                Checkpoint.of(input.load().target().state()).map(Checkpoint::shape);
        if (landed.isEmpty()) {
            return input;
        }
        Extract extract = input.extract();
        List<String> now = Stream.concat(
                        extract.schema().names().stream(),
                        extract.unreadable().stream().map(Extract.Unreadable::name))
                .toList();
        List<String> before = landed.get().schema().names().stream()
                .filter(name -> !landed.get().absent().contains(name))
                .toList();

        if (input.load().safeguards().onSchemaChange() == Safeguards.OnSchemaChange.FAIL) {
            refuse(lacking(now, before), lacking(before, now));
        }
        List<String> gained = lacking(now, landed.get().schema().names());
        if (gained.isEmpty()) {
            return input;
        }
        input.context().note("Left out, as onSchemaChange: ignore asks: " + String.join(", ", gained) + ".");
        return new PassInput(input.context(), new DropColumns(gained, false).apply(extract), input.feed());
    }

    /** Landfall's own columns come and go by the route's options. */
    private static List<String> lacking(List<String> some, List<String> others) {
        return some.stream()
                .filter(name -> others.stream().noneMatch(name::equalsIgnoreCase)
                        && !name.equals(Feed.SOURCE_FILE)
                        && !name.equals(SyntheticKey.COLUMN.name()))
                .toList();
    }

    private static void refuse(List<String> gained, List<String> lost) {
        String changes = Stream.concat(
                        gained.stream().map("'%s' is new"::formatted),
                        lost.stream().map("'%s' is gone"::formatted))
                .collect(joining(", "));
        if (!changes.isEmpty()) {
            throw new Failure(
                    "The columns have changed, and the route has onSchemaChange: fail: %s. To accept that, make one run with onSchemaChange: add."
                            .formatted(changes));
        }
    }
}
