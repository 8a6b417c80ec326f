/** The installer: how a jar becomes a checked candidate, then the serving bundle, and how the old one leaves. */
@NullMarked
package dev.tensite.core.install;

import org.jspecify.annotations.NullMarked;
