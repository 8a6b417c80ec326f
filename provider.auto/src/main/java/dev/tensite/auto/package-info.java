/** The auto site as others meet it: the site contract, the operator's service, and their component. */
@NullMarked
package dev.tensite.auto;

import org.jspecify.annotations.NullMarked;
