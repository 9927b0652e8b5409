package dev.landfall.source.odata;

import dev.landfall.source.PathTemplate;
import dev.landfall.source.SourceContext;
import dev.landfall.source.http.ApiClient;
import dev.landfall.source.http.Links;
import java.util.Iterator;
import java.util.List;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/**
 * The queries for an entity set that a service gives only below a row of another, such as an order's lines.
 *
 * @param byCompany the set's own query, or one for each company
 */
record ParentQueries(EntitySource source, List<Query> byCompany, SourceContext context) {

    /** One for each row of the parent, made when it is needed. A parent's row is only in its own company. */
    Iterator<Query> all() {
        boolean hasCompanies = !source.companies().isEmpty();
        List<String> columns = PathTemplate.columnsIn(
                Stream.of(source.path(), hasCompanies ? "{" + ResolvedEntity.COMPANY + "}" : ""));
        Spliterator<List<String>> rows =
                Spliterators.spliteratorUnknownSize(context.parentRows(columns), Spliterator.ORDERED);
        return StreamSupport.stream(rows, false)
                .<Query>mapMulti((row, queries) -> {
                    String path = Links.legal(PathTemplate.fill(
                            source.path(),
                            column -> ApiClient.escape(
                                    row.get(columns.indexOf(column)).replace("'", "''"))));
                    byCompany.stream()
                            .filter(query -> !hasCompanies
                                    || row.get(columns.indexOf(ResolvedEntity.COMPANY))
                                            .equals(query.company()))
                            .forEach(query -> queries.accept(query.at(path)));
                })
                .iterator();
    }
}
