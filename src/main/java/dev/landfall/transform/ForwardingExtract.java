package dev.landfall.transform;

import static java.util.stream.Collectors.toSet;

import dev.landfall.data.Batch;
import dev.landfall.data.Extract;
import dev.landfall.data.ExtractTraits;
import dev.landfall.data.Feed;
import dev.landfall.data.Floor;
import dev.landfall.data.Origin;
import dev.landfall.data.Probe;
import dev.landfall.data.ReadScope;
import dev.landfall.data.RowLookup;
import dev.landfall.data.Schema;
import dev.landfall.data.SourceIdentity;
import dev.landfall.data.Watermark;
import dev.landfall.util.Names;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An extract that passes everything on, except what a step overrides. */
abstract class ForwardingExtract implements Extract {
    final Extract inner;

    ForwardingExtract(Extract inner) {
        this.inner = inner;
    }

    /** The scope in the inner extract's terms. */
    abstract ReadScope inward(ReadScope scope);

    /** Called once per slice. */
    abstract BatchTransform newTransform();

    void afterSlice() {}

    /** Whether a slice's newest watermark is one that the pass has dealt with. */
    boolean showsNewest() {
        return true;
    }

    /** The names that a step's {@code columns} option stands for. */
    static Set<String> resolve(Collection<String> typed, List<String> known, boolean ifPresent, String step) {
        return typed.stream()
                .filter(name -> !ifPresent || known.stream().anyMatch(name::equalsIgnoreCase))
                .map(name -> Names.column(name, known, step))
                .collect(toSet());
    }

    static Set<String> union(Set<String> some, Set<String> others) {
        return Stream.concat(some.stream(), others.stream()).collect(toSet());
    }

    static Set<String> without(Set<String> all, Set<String> some) {
        return all.stream().filter(name -> !some.contains(name)).collect(toSet());
    }

    @Override
    public Schema schema() {
        return inner.schema();
    }

    @Override
    public Origin origin() {
        return inner.origin();
    }

    @Override
    public List<Unreadable> unreadable() {
        return inner.unreadable();
    }

    @Override
    public Probe probe(@Nullable Floor floor) {
        return inner.probe(floor);
    }

    @Override
    public Optional<SourceIdentity> identity() {
        return inner.identity();
    }

    @Override
    public Optional<RowLookup> lookup(Set<String> concealed) {
        return inner.lookup(inward(ReadScope.whole(null, concealed)).concealed());
    }

    @Override
    public Optional<Feed> feed() {
        return inner.feed();
    }

    @Override
    public Optional<byte[]> sourceState() {
        return inner.sourceState();
    }

    @Override
    public ExtractTraits traits() {
        return inner.traits();
    }

    @Override
    public void tryReading() {
        inner.tryReading();
    }

    /** A step that drops or hashes the column leaves none that is the same. */
    @Override
    public Optional<String> markColumn() {
        Schema source = inner.schema();
        return inner.markColumn()
                .filter(name -> schema().columns().contains(source.columns().get(source.indexOf(name))));
    }

    @Override
    public Slices slice(ReadScope scope) {
        Slices slices = inner.slice(inward(scope));
        return new Slices(
                slices.all().stream().map(this::decorate).toList(), slices.mayShareKeys(), slices.estimatedRows());
    }

    private Slice decorate(Slice slice) {
        return new Slice() {
            @Override
            public void read(Consumer<Batch> consumer) {
                try (BatchTransform transform = newTransform()) {
                    slice.read(batch -> consumer.accept(transform.apply(batch)));
                }
                afterSlice();
            }

            @Override
            public List<String> rest() {
                return slice.rest();
            }

            @Override
            public Optional<Slice> sequel() {
                return slice.sequel().map(ForwardingExtract.this::decorate);
            }

            @Override
            public Optional<String> bookmark() {
                return slice.bookmark();
            }

            @Override
            public Optional<Watermark> newestRead() {
                return slice.newestRead().filter(any -> showsNewest());
            }
        };
    }

    @Override
    public boolean mayRepeatRows() {
        return inner.mayRepeatRows();
    }
}
