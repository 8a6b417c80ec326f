/** What should be done, as pure functions of evidence, settings and the time. */
@NullMarked
package dev.tensite.auto.policy;

import org.jspecify.annotations.NullMarked;
