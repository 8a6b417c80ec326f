/** Starts an embedded Apache Felix from the bundles that this jar carries, for plain Java and the command line. */
@NullMarked
package dev.tensite.launcher;

import org.jspecify.annotations.NullMarked;
