/** The server's side of HTTP: the socket in Felix's Jetty, the routes, and the course of one request. */
@NullMarked
package dev.tensite.server.http;

import org.jspecify.annotations.NullMarked;
