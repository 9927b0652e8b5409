package dev.landfall.transform;

import dev.landfall.data.Extract;
import dev.landfall.data.RouteCaller;

/** Something that a route does to a table before it lands. Applying it reads no rows. */
public sealed interface RouteStep permits ColumnStep, FilterRows, AddColumns, EachRow {

    Extract apply(Extract extract, RouteCaller routes);
}
