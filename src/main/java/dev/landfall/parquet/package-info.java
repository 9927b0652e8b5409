/** The one Parquet encoder. parquet-java owns the file format; no Hadoop class is loaded. */
@NullMarked
package dev.landfall.parquet;

import org.jspecify.annotations.NullMarked;
