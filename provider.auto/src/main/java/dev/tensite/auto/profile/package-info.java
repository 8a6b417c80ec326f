/** Device profiles: how they are measured, stored, and turned into a prediction. */
@NullMarked
package dev.tensite.auto.profile;

import org.jspecify.annotations.NullMarked;
