/** Carries the policy out: runs a call where it was sent, verifies it, falls back, and starts trial runs. */
@NullMarked
package dev.tensite.auto.route;

import org.jspecify.annotations.NullMarked;
