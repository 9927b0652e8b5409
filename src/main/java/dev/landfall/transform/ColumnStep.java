package dev.landfall.transform;

import dev.landfall.data.Extract;
import dev.landfall.data.RouteCaller;

/** A step that calls no route, and treats every row alike. */
public sealed interface ColumnStep extends RouteStep permits DeletedFlag, DropColumns, HashColumns, RenameColumns {
    Extract apply(Extract extract);

    @Override
    default Extract apply(Extract extract, RouteCaller routes) {
        return apply(extract);
    }
}
