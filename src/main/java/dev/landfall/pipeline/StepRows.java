package dev.landfall.pipeline;

import static dev.landfall.pipeline.ControlColumn.DEPENDENT_NOTEBOOK;
import static dev.landfall.pipeline.ControlColumn.DEPENDENT_TABLE_NAME;
import static dev.landfall.pipeline.ControlColumn.ENABLED;
import static dev.landfall.pipeline.ControlColumn.NB_ID;
import static dev.landfall.pipeline.ControlColumn.NOTEBOOK_LEVEL;
import static dev.landfall.pipeline.ControlColumn.NOTEBOOK_NAME;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.landfall.config.Parsers;
import dev.landfall.data.TableName;
import dev.landfall.source.TableFilter;
import dev.landfall.sql.ScriptFile;
import dev.landfall.storage.onelake.OneLakeUrl;
import dev.landfall.util.Names;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * Turns the rows of a job control table into steps.
 *
 * @param model has the connection that SQL files run on, and a job without its item
 */
record StepRows(StepSpec model, boolean refreshes) implements ControlSpec.RowReader {
    /** A row with its id. It has no level if that cannot be read. */
    private record Named(ControlRow row, String name, String id, Optional<Integer> level) {}

    @Override
    public ControlColumn key() {
        return NOTEBOOK_NAME;
    }

    @Override
    public Set<ControlColumn> required() {
        return Set.of(NOTEBOOK_NAME, NOTEBOOK_LEVEL, ENABLED);
    }

    @Override
    public List<Spec> read(ControlSpec control, List<ControlRow> rows, Pipeline known) {
        Set<String> otherIds = known.specs().stream().map(Spec::id).collect(toSet());
        List<Named> all = rows.stream()
                .map(row -> {
                    String name = row.value(NOTEBOOK_NAME).orElse("unnamed");
                    return new Named(row, name, row.id(name, otherIds), levelOf(row));
                })
                .toList();
        List<Named> enabled =
                all.stream().filter(named -> !named.row.isSwitchedOff()).toList();
        Map<String, Spec> byId = new TreeMap<>();
        for (Named named : enabled) {
            byId.merge(
                    named.id,
                    step(named, all, enabled, known),
                    (one, other) ->
                            control.invalid(named.id, control.nameOf(NOTEBOOK_NAME) + " is also that of another row"));
        }
        // A row that is switched off may hold anything.
        all.forEach(named ->
                byId.putIfAbsent(named.id, model.listed(named.id, false, "", List.of(), model.work(), named.row)));
        return List.copyOf(byId.values());
    }

    private static Optional<Integer> levelOf(ControlRow row) {
        try {
            return row.optional(NOTEBOOK_LEVEL, ControlRow::wholeNumber);
        } catch (IllegalArgumentException e) {
            return Optional.empty();
        }
    }

    private Spec step(Named named, List<Named> all, List<Named> enabled, Pipeline known) {
        ControlRow row = named.row;
        try {
            row.required(NOTEBOOK_NAME, StepRows::plainName);
            Set<String> after = new LinkedHashSet<>(model.after());
            after.addAll(below(row.required(NOTEBOOK_LEVEL, ControlRow::wholeNumber), enabled));
            row.names(DEPENDENT_NOTEBOOK).forEach(name -> after.add(sibling(name, named, all)));
            row.names(DEPENDENT_TABLE_NAME).forEach(name -> after.addAll(tables(name, row, known)));
            StepSpec.Work work = row.required(
                    row.value(NB_ID).isEmpty() && isFile(named.name) ? NOTEBOOK_NAME : NB_ID,
                    text -> work(text, known));
            return model.listed(
                    named.id,
                    row.isEnabled(),
                    work instanceof StepSpec.Job ? StepSpec.FABRIC : model.connection(),
                    List.copyOf(after),
                    work,
                    row);
        } catch (IllegalArgumentException e) {
            return row.control().invalid(named.id, String.valueOf(e.getMessage()));
        }
    }

    private static String plainName(String name) {
        Parsers.require(!TableFilter.isPattern(name) && !name.contains(","), "leave out *, ? and commas");
        return name;
    }

    /** The nearest level that has rows. A row whose level cannot be read may belong before any other. */
    private static List<String> below(int level, List<Named> enabled) {
        Optional<Integer> nearest = enabled.stream()
                .flatMap(other -> other.level.stream())
                .filter(other -> other < level)
                .max(Integer::compare);
        return enabled.stream()
                .filter(other -> other.level.isEmpty() || other.level.equals(nearest))
                .map(Named::id)
                .toList();
    }

    private static String sibling(String typed, Named own, List<Named> all) {
        Map<String, String> ids = all.stream()
                .filter(other -> !other.id.equals(own.id))
                .collect(toMap(Named::name, Named::id, (one, same) -> one));
        return Names.match(typed, ids.keySet())
                .map(ids::get)
                .orElseThrow(() -> new IllegalArgumentException("%s names '%s', which is no other row"
                        .formatted(own.row.control().nameOf(DEPENDENT_NOTEBOOK), typed)));
    }

    /** By id, or by the name that it lands under. Until every listing has been read, the step waits for those that have not. */
    private static List<String> tables(String typed, ControlRow row, Pipeline known) {
        List<String> found = known.specs().stream()
                .filter(spec -> spec.kind() == Spec.Kind.TABLE)
                .filter(spec -> spec.id().equalsIgnoreCase(typed) || landsAs(spec, typed))
                .map(Spec::id)
                .toList();
        List<String> unread = known.specs().stream()
                .filter(spec -> spec instanceof Listing listing && !listing.listsSteps() && known.isUnread(listing))
                .map(Spec::id)
                .toList();
        Parsers.require(
                !found.isEmpty() || !unread.isEmpty(),
                "%s names '%s', which no route lands".formatted(row.control().nameOf(DEPENDENT_TABLE_NAME), typed));
        return found.isEmpty() ? unread : found;
    }

    private static boolean landsAs(Spec spec, String typed) {
        if (!(spec instanceof TableSpec table)) {
            return spec.id().equalsIgnoreCase(spec.route() + "." + typed);
        }
        TableName name = table.placement().settings().qualified(table.target());
        return typed.equalsIgnoreCase(name.table())
                || Names.fold(typed).replace('.', '/').equals(name.identity());
    }

    private static boolean isFile(String text) {
        return Names.fold(text).endsWith(".sql");
    }

    private StepSpec.Work work(String text, Pipeline known) {
        Settings settings = known.settings();
        if (!isFile(text)) {
            Parsers.require(
                    text.matches(OneLakeUrl.GUID), "write the notebook's id, or the name of a file that ends in .sql");
            Parsers.require(settings.reachesFabric(), "a notebook needs a target in Fabric to sign in as");
            return new StepSpec.Job(((StepSpec.Job) model.work()).job().of(text));
        }
        // Whoever can edit a row must not be able to run any file on this machine.
        Path file = known.dir().resolve(text.replace('\\', '/'));
        Parsers.require(file.startsWith(known.dir().resolve("")), "the file must be in the config folder");
        Parsers.require(settings.runsSqlOn(model.connection()), "the route needs a warehouse to run it on");
        return new StepSpec.SqlFile(new ScriptFile(file, settings.variables()), refreshes);
    }
}
