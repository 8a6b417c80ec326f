/** Short programs that use Tensite as an application would. */
@NullMarked
package dev.tensite.examples;

import org.jspecify.annotations.NullMarked;
