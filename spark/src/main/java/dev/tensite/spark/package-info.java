/** Applies a model to the rows of a Spark DataFrame: see {@link dev.tensite.spark.SparkModel}. */
@Export
@Version("1.0.0")
@NullMarked
package dev.tensite.spark;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
