package dev.landfall.source.file;

import dev.landfall.source.Connector;
import dev.landfall.source.Source;
import dev.landfall.source.file.format.FileDialect;
import dev.landfall.source.file.store.DropFile;
import dev.landfall.source.file.store.Glob;
import dev.landfall.table.Extract;
import dev.landfall.table.Names;
import dev.landfall.table.ReadOptions;
import dev.landfall.table.Visit;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;

/**
 * The options of a {@code file-drop} route.
 *
 * @param traced whether each row says which file it came from
 * @param showsValues false if a step hides columns, so that no message may quote a file
 */
public record DropSource(
        Glob include,
        FileDialect dialect,
        OnBadFile onBadFile,
        Order order,
        Duration settle,
        boolean traced,
        boolean showsValues)
        implements Source {
    public static final String KIND = "file-drop";

    public enum OnBadFile {
        STOP,
        SKIP;

        @Override
        public String toString() {
            return Names.fold(name());
        }
    }

    public enum Order {
        MODIFIED,
        NAME;

        Comparator<DropFile> ofFiles() {
            return this == NAME
                    ? Comparator.comparing(DropFile::name)
                    : Comparator.comparing(DropFile::modified).thenComparing(DropFile::name);
        }

        @Override
        public String toString() {
            return Names.fold(name());
        }
    }

    @Override
    public Extract open(Connector connector, ReadOptions options, Visit visit) {
        DropSettings settings = ((Drop) connector).settings();
        Register register = visit.memo().map(Register::read).orElse(Register.EMPTY);
        Triage triage = new Triage(this, settings, register, visit);
        Arrivals arrivals = new Arrivals(this, settings.store(), register, visit);
        Survey survey = new Survey(this, options, register, visit);
        List<Survey.Seen> seen =
                triage.each(arrivals.files(), file -> file, file -> survey.look(file, settings.store()));
        return new DropExtract(this, settings, register, arrivals, triage, survey.shape(seen), seen, visit);
    }
}
