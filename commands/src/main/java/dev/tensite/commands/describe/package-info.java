/** Reports on what is there, without computing: a model file, or the sites. */
@NullMarked
package dev.tensite.commands.describe;

import org.jspecify.annotations.NullMarked;
