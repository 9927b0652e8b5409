package dev.landfall.step;

import dev.landfall.table.Extract;

/** Something that a route does to a table before it lands. Applying it reads no rows. */
public sealed interface Step permits DeletedFlag, DropColumns, HashColumns, RenameColumns {
    Extract apply(Extract extract);
}
