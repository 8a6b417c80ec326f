/** Puts a server together from the sibling packages, and takes it apart in an order that loses no request. */
@NullMarked
package dev.tensite.server;

import org.jspecify.annotations.NullMarked;
