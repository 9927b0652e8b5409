package dev.landfall.source.odata;

import dev.landfall.source.PathTemplate;
import dev.landfall.source.SourceContext;
import dev.landfall.source.http.ApiClient;
import dev.landfall.source.http.Links;
import dev.landfall.util.Failure;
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
                            source.path(), column -> inPath(column, row.get(columns.indexOf(column)))));
                    (hasCompanies ? inCompany(row.get(columns.indexOf(ResolvedEntity.COMPANY))) : byCompany)
                            .forEach(query -> queries.accept(query.at(path)));
                })
                .iterator();
    }

    /** Only within a literal is an apostrophe doubled. */
    private String inPath(String column, String value) {
        String before = source.path().substring(0, source.path().indexOf("{" + column + "}"));
        boolean isQuoted = before.chars().filter(each -> each == '\'').count() % 2 == 1;
        return ApiClient.escape(isQuoted ? value.replace("'", "''") : value);
    }

    /** None for a company that the route leaves out. */
    private List<Query> inCompany(String company) {
        List<Query> found = byCompany.stream()
                .filter(query -> company.equalsIgnoreCase(query.company()))
                .toList();
        if (found.isEmpty() && source.companies().equals(List.of("*"))) {
            throw new Failure(
                    "A row of the parent has a %s that is not the key of any company of the service. Mend it at the source."
                            .formatted(ResolvedEntity.COMPANY));
        }
        return found;
    }
}
