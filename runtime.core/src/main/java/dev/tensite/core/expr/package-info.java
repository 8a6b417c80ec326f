/** The front end for formulas written in Java. */
@NullMarked
package dev.tensite.core.expr;

import org.jspecify.annotations.NullMarked;
