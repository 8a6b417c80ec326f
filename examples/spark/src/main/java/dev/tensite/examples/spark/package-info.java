/** A Spark job that uses Tensite, apart from the other recipes so that those need no Spark. */
@NullMarked
package dev.tensite.examples.spark;

import org.jspecify.annotations.NullMarked;
