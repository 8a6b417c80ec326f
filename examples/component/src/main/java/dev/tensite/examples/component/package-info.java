/** A bundle that uses Tensite through Declarative Services, in any OSGi host. */
@NullMarked
package dev.tensite.examples.component;

import org.jspecify.annotations.NullMarked;
