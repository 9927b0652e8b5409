package dev.landfall.source.odata;

import dev.landfall.data.ColumnType;
import dev.landfall.data.Extract;
import dev.landfall.data.TypeOverride;
import dev.landfall.data.Watermark;
import dev.landfall.source.Connector;
import dev.landfall.source.DiscoveredTable;
import dev.landfall.source.ReadOptions;
import dev.landfall.source.Source;
import dev.landfall.util.Failure;
import dev.landfall.util.RestartException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** One OData service, shared by the routes of its connection. */
final class ODataConnector implements Connector {
    private final ODataClient client;
    private final ModelCache models;

    ODataConnector(ODataSettings settings) {
        this.client = new ODataClient(settings);
        this.models = new ModelCache(client);
    }

    @Override
    public String ping() {
        Model model = models.fetched();
        return "OData %s with %d entity sets"
                .formatted(model.v4() ? "v4" : "v2", model.sets().size());
    }

    EntityExtract open(EntitySource source, ReadOptions options) {
        Model model = models.get();
        try {
            return open(model, source, options);
        } catch (Failure e) {
            // What the route names may be newer than the cached model.
            if (e.isTransient() || !models.mayBeStale(model)) {
                throw e;
            }
            return open(models.fetched(), source, options);
        }
    }

    private EntityExtract open(Model model, EntitySource source, ReadOptions options) {
        Map<String, TypeOverride> types = new LinkedHashMap<>(options.types());
        // It is text already, and no property of the entity.
        types.remove(ResolvedEntity.COMPANY, TypeOverride.exactly(ColumnType.STRING));
        Entity entity = Entity.of(model, source.entity(), select(model, source, options), types);
        Entity.Leaf watermark =
                options.watermarkColumn() == null ? null : entity.leaf(options.watermarkColumn(), "watermarkColumn");
        if (watermark != null && watermark.edm().watermark().isEmpty()) {
            throw new Failure("watermarkColumn '%s' has type %s. Name a number, a date or a time."
                    .formatted(watermark.name(), watermark.property().type()));
        }
        boolean hasCompanies = !source.companies().isEmpty();
        if (hasCompanies && watermark != null && watermark.watermarkKind() == Watermark.Kind.NUMBER) {
            throw new Failure(
                    "Each company counts '%s' on its own, so one watermark would skip rows. Use a time, or one route for each company's URL."
                            .formatted(watermark.name()));
        }
        List<Entity.Leaf> keys = options.keys().isEmpty()
                ? entity.ownKeys()
                : options.keys().stream()
                        .map(name -> entity.leaf(name, "keys"))
                        .distinct()
                        .toList();
        keys.forEach(key -> key.target().requireExactKey(key.name()));
        Stream<String> company = hasCompanies ? Stream.of(ResolvedEntity.COMPANY) : Stream.empty();
        List<String> keyNames = options.appendOnly()
                ? List.of()
                : Stream.concat(company, keys.stream().map(Entity.Leaf::name)).toList();
        Entity ordered = entity.alsoKeyedBy(keys);
        ResolvedEntity resolved =
                new ResolvedEntity(source, ordered, keyNames, watermark, () -> startOverIfStale(model, entity));
        Query all = Query.of(client, ordered, source.pageSize());
        Query query = source.filter() == null ? all : all.where(source.filter());
        return new EntityExtract(
                resolved, hasCompanies ? Companies.queries(model, query, source.companies()) : List.of(query), null);
    }

    /** What the route selects, and what reading it needs besides. */
    private static List<String> select(Model model, EntitySource source, ReadOptions options) {
        if (source.select().isEmpty()) {
            return List.of();
        }
        Stream<String> changeMode = Entity.of(model, source.entity(), List.of(), Map.of()).leaves().stream()
                .map(Entity.Leaf::name)
                .filter(name -> source.changeTracking() && name.equals(DeltaSlice.ODP_CHANGE_MODE));
        return Stream.of(source.select().stream(), Stream.ofNullable(options.watermarkColumn()), changeMode)
                .flatMap(names -> names)
                .toList();
    }

    private void startOverIfStale(Model used, Entity entity) {
        if (models.mayBeStale(used) && !models.fetched().equals(used)) {
            throw new RestartException(
                    "The $metadata of '%s' has changed, and was fetched again.".formatted(entity.set()), false);
        }
    }

    @Override
    public List<DiscoveredTable> discover(List<Source> routed) {
        Model model = models.fetched();
        return model.sets().keySet().stream()
                .filter(set -> routed.stream()
                        .noneMatch(source -> ((EntitySource) source).entity().equalsIgnoreCase(set)))
                .map(set -> propose(model, set))
                .toList();
    }

    private static DiscoveredTable propose(Model model, String set) {
        try {
            Entity entity = Entity.of(model, set, List.of(), Map.of());
            // A date alone is usually paired with a time of day, and says too little.
            String stamp = entity.leaves().stream()
                    .filter(leaf -> (leaf.edm() == Edm.INSTANT || leaf.edm() == Edm.LOCAL_TIME)
                            && entity.sorting().allows(leaf, true)
                            && !leaf.ofSubtype())
                    .map(Entity.Leaf::name)
                    .filter(DiscoveredTable::isChangeStamp)
                    .findFirst()
                    .orElse(null);
            List<String> keys = entity.ownKeyNames();
            List<String> unknown =
                    entity.unreadable().stream().map(Extract.Unreadable::name).toList();
            boolean perCompany = Companies.contain(model, set);
            return new DiscoveredTable(
                    EntitySource.KIND, set, null, set, keys, true, stamp, unknown, null, List.of(), null, perCompany);
        } catch (Failure e) {
            return DiscoveredTable.refused(EntitySource.KIND, set, null, set, e);
        }
    }
}
