/**
 * What a program becomes before any driver is involved: kernel launches over one block of device memory and some
 * weights. A plan is plain data, so it can be run eagerly, captured as a graph or inspected in a test.
 */
@NullMarked
package dev.tensite.cuda.plan;

import org.jspecify.annotations.NullMarked;
